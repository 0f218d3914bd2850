def report(what, measured, against="", ratio=None, target=""):
    ratio = "" if ratio is None else f"{ratio:.2f}×" if ratio < 10 else f"{ratio:.0f}×"
    print(f"| {what} | {measured} | {against} | {ratio} | {target} |", flush=True)
