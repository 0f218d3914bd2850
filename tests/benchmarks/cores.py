"""A live Wide view chart of three runs, on two cores and on one."""

import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from tests.benchmarks.report import report
from tests.benchmarks.waiting import ready

# Each worker first runs a script that keeps Emscripten's memory, an export of its instance.
KEEP_MEMORY = """(() => {
  const keep = () => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (module, imports) => {
      const made = await instantiate(module, imports);
      self.memory ??= made.exports?.memory ?? imports?.env?.memory;
      return made;
    };
  };
  const address = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  window.Worker = class extends Worker {
    constructor(script, options) {
      super(address(`import "${address(`(${keep})()`)}"; import "${script}";`), options);
    }
  };
})()"""


@contextmanager
def on_cores(count):
    """Binds this process, Playwright's, and all that they start. macOS can't, and is only told."""
    own = psutil.Process()
    processes = [own, *own.children()] if hasattr(own, "cpu_affinity") else []
    every = processes and own.cpu_affinity()
    for process in processes:
        process.cpu_affinity(every[:count])
    yield f"Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: {count} }})"
    for process in processes:
        process.cpu_affinity(every)


def in_the_browser(playwright, ours, count):
    address = "embed/gap-chart.html?seed=7&runs=3"
    with on_cores(count) as script, ready(playwright, ours, address, script) as page:
        return page.evaluate("chooseLearner('wide')") / 1000


def by_the_command(playwright, ours, count):
    arguments = f"experiment gap-chart --learner wide --runs 3 --seed 7 --jobs {count}".split()
    with on_cores(count):
        started = time.perf_counter()
        subprocess.check_output([sys.executable, "-m", "episodes", *arguments], cwd=ours.source)
        return time.perf_counter() - started


def measure(playwright, ours, released):
    assert ours.site  # built on all cores
    for what, timed, target in (
        ("A live Wide view chart of 3 runs in the browser, on two cores", in_the_browser, 1.5),
        ("The same by the command", by_the_command, 1.6),
    ):
        two, one = (timed(playwright, ours, count) for count in (2, 1))
        report(what, f"{two:.1f} s", f"one core, {one:.1f} s", one / two, f"{target}× faster")


def heap(playwright, ours, released):
    with ready(playwright, ours, "?seed=7&gap-chart.runs=3", KEEP_MEMORY) as page:
        page.evaluate("moveSliders(500).then(() => race(200)).then(() => chooseLearner('wide'))")
        ended = time.perf_counter()
        main, *helpers = (each.evaluate("memory.buffer.byteLength") / 1e6 for each in page.workers)
        what = "WebAssembly heap after 500 dial moves, 200 races and the Wide view chart, all live"
        report(what, f"{main:.0f} MB", target="under 200 MB")
        while len(page.workers) > 1 and time.perf_counter() < ended + 60:
            page.wait_for_timeout(100)
        if helpers:
            after = f"{time.perf_counter() - ended:.0f} s later, {len(page.workers) - 1} are left"
            measured = f"{max(helpers):.0f} MB; {after}"
            report("An extra worker's heap", measured, target="under 200 MB, and none left")
