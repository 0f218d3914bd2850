def report(what, measured, against="", ratio=None, target=""):
    ratio = "" if ratio is None else f"{ratio:.3g}×"
    print(f"| {what} | {measured} | {against} | {ratio} | {target} |", flush=True)
