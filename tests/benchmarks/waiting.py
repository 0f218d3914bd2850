"""How long a reader waits once Python is ready."""

from contextlib import contextmanager
from statistics import median

from tests.benchmarks.report import report
from tests.benchmarks.starting import open_page
from tests.browser.driving import launch
from tests.browser.hosts import StaticHost

RELEASED_LABS = ("shortcut", "shift-test", "offline", "remedies")
# Emscripten's memory is one of the exports of the WebAssembly instance.
KEEP_MEMORY = """() => {
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = async (module, imports) => {
    const made = await instantiate(module, imports);
    self.memory ??= made.exports?.memory ?? imports?.env?.memory;
    return made;
  };
}"""


@contextmanager
def ready(playwright, version, address=""):
    host, browser = StaticHost(version.site), launch(playwright)
    page = open_page(browser, host.url + address, service_workers="block")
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
    for lab in RELEASED_LABS:
        with ready(playwright, released, f"embed/{lab}.html") as page:
            then = min(page.evaluate("singleMoves(1)"))
            first_then = page.evaluate("firstSentences(1)")[0]
        with ready(playwright, ours, f"embed/{lab}.html?stage=7") as page:
            moves = page.evaluate("singleMoves()")
        with ready(playwright, ours, f"embed/{lab}.html?stage=7") as page:
            first = median(page.evaluate("firstSentences(3)"))
        faster(f"{lab}: the slowest of {len(moves)} single moves", max(moves), then, 10)
        faster(f"{lab}: the first sentence at another seed", first, first_then, 3)


def charts(playwright, ours, released):
    for learner in ("network", "reinforce"):
        times = {ours: [], released: []}
        for seed in (7, 8, 9):
            for version, each in times.items():
                with ready(playwright, version, f"embed/gap-chart.html?seed={seed}&runs=3") as page:
                    each.append(page.evaluate("chooseLearner", learner))
        faster(f"The {learner} chart at another seed, 3 runs", *map(median, times.values()), 2)


def faster(what, now, then, target):
    against = f"the release, {then / 1000:.1f} s"
    report(what, f"{now / 1000:.2f} s", against, then / now, f"{target}× faster")


def heap(playwright, ours, released):
    host = StaticHost(ours.site)
    host.faults[".wasm"] = "hold"
    browser = launch(playwright)
    page = open_page(browser, host.url + "?seed=7", service_workers="block")
    while not page.workers:
        page.wait_for_timeout(20)
    page.workers[0].evaluate(KEEP_MEMORY)
    host.released.set()
    page.wait_for_selector("html[data-state=ready]", timeout=120_000)
    page.evaluate("moveSliders(500).then(() => race(200)).then(() => chooseLearner('wide'))")
    size = page.workers[0].evaluate("memory.buffer.byteLength") / 1e6
    what = "WebAssembly heap after 500 dial moves, 200 races and the Wide view chart, all live"
    report(what, f"{size:.0f} MB", target="under 200 MB")
    browser.close()
