"""How long a reader waits once Python is ready."""

from contextlib import contextmanager
from itertools import chain
from statistics import median

from tests.benchmarks.report import report
from tests.benchmarks.starting import open_page
from tests.browser.driving import EPISODES, launch
from tests.browser.hosts import StaticHost

LABS = ("shortcut", "shift-test", "offline", "remedies", "doors", "context")


@contextmanager
def ready(playwright, version, address="", script=""):
    host, browser = StaticHost(version.site), launch(playwright)
    page = open_page(browser, host.url + address, script, service_workers="block")
    page.wait_for_selector("html[data-state=ready]", timeout=120_000)
    yield page
    browser.close()
    host.close()


def dial(playwright, ours, released):
    with ready(playwright, ours) as page:
        times = page.evaluate("moveSliders(114, true)")
    built, idle = median(times["dial"]), median(times["idle"])
    against = f"a do-nothing slider, {idle:.1f} ms"
    report(
        "A built result, input to painted", f"{built:.1f} ms", against, built / idle, "at most 1.5×"
    )

    passes = {ours: [], released: []}
    for seed in range(7, 13):
        for version, each in passes.items():
            with ready(playwright, version, f"embed/diversity-dial.html?seed={seed}&n=1") as page:
                each.append(page.evaluate("moveSliders(57)")["dial"])
    for what, moves in (("first pass", slice(19)), ("later passes", slice(19, None))):
        now, then = (median(t for run in each for t in run[moves]) for each in passes.values())
        against = f"the release, {then:.0f} ms"
        report(f"The live dial, {what}", f"{now:.0f} ms", against, now / then, "at most 1.15×")


def labs(playwright, ours, released):
    for lab in LABS:
        with ready(playwright, ours, f"embed/{lab}.html?stage=7") as page:
            opening, *later = page.evaluate("singleMoves()")
        for where, moves in (("the first step", opening), ("later steps", [*chain(*later)])):
            what = f"{lab}: the slowest of {len(moves)} moves in {where}"
            report(what, f"{max(moves, default=0) / 1000:.2f} s")


def steps(playwright, ours, released):
    for figure in (*EPISODES, *LABS):
        with ready(playwright, ours, f"embed/{figure}.html?stage=7") as page:
            waits = page.evaluate("firstNumbers()")
        each = ", ".join(f"{step} {wait / 1000:.2f} s" for step, wait in waits.items())
        report(f"{figure}: first numbers at another seed", each, target="at most 2 s")


def charts(playwright, ours, released):
    for learner in ("network", "reinforce"):
        times = {ours: [], released: []}
        for seed in (7, 8, 9):
            for version, each in times.items():
                with ready(playwright, version, f"embed/gap-chart.html?seed={seed}&runs=3") as page:
                    each.append(page.evaluate("chooseLearner", learner) / 1000)
        now, then = map(median, times.values())
        what = f"The {learner} chart at another seed, 3 runs"
        report(what, f"{now:.1f} s", f"the release, {then:.1f} s", now / then, "at most 1.15×")
