"""The built article in Chromium."""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from app.site import archives, fetch
from tests.benchmarks.report import report
from tests.browser.hosts import StaticHost

PROBE = Path(__file__).with_name("probe.js")
STOCK_PAGE = """<!doctype html><script type=module>
window.readyAt = (async () => {
  const pyodide = await (await import("./pyodide.mjs")).loadPyodide();
  await pyodide.loadPackage("./%s");
  pyodide.runPython("import numpy");
  return performance.now();
})();
</script>"""
# Emscripten's memory is one of the exports of the WebAssembly instance.
KEEP_MEMORY = """() => {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    const made = await instantiate(source, imports);
    self.memory = made.instance.exports.memory ?? imports.env.memory;
    return made;
  };
}"""


def open_page(browser, url, **options):
    page = browser.new_context(viewport={"width": 1200, "height": 900}, **options).new_page()
    page.add_init_script(path=PROBE)
    page.goto(url, wait_until="commit")
    return page


def cold_start(playwright, launch, host):
    """Seconds to ready, in a browser that has just been started."""
    browser = launch(playwright)
    page = open_page(browser, host.url, service_workers="block")
    page.wait_for_load_state("domcontentloaded")
    seconds = page.evaluate("readyAt") / 1000
    browser.close()
    return seconds


def write_stock_site(folder):
    for name, content in archives.read_tar(
        fetch.npm_package(fetch.PYODIDE, fetch.PYODIDE_INTEGRITY)
    ).items():
        (folder / Path(name).name).write_bytes(content)
    numpy = next(wheel for wheel in fetch.wheels() if wheel.name.startswith("numpy"))
    shutil.copy(numpy, folder)
    (folder / "index.html").write_text(STOCK_PAGE % numpy.name)


def start(playwright, launch, site):
    with tempfile.TemporaryDirectory() as folder:
        write_stock_site(Path(folder))
        hosts = [StaticHost(each, compress=True) for each in (site, folder)]
        times = [[cold_start(playwright, launch, host) for host in hosts] for _ in range(8)]
        ours, stock = map(median, zip(*times[1:], strict=True))  # the first fills the gzip cache
    report(
        "Cold start to `ready`",
        f"{ours:.2f} s",
        f"stock Pyodide with numpy, {stock:.2f} s",
        ours / stock,
        "at most 1.25×",
    )
    host = hosts[0]
    report(
        "Fetched to `ready`, with gzip",
        f"{host.sent() / len(times) / 1e6:.2f} MB",
        target="at most 12.5 MB",
    )

    browser = launch(playwright)
    page = open_page(browser, host.url)
    page.wait_for_selector("html[data-offline=ready]", timeout=120_000)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    host.log.clear()
    page.reload()
    seconds = page.evaluate("readyAt") / 1000
    report(
        "Repeat visit",
        f"{host.sent('assets/')} runtime bytes, ready in {seconds:.2f} s",
        target="0 bytes",
    )
    browser.close()


def slow_line(playwright, launch, site):
    host = StaticHost(site, compress=True)
    cold_start(playwright, launch, host)  # fills the gzip cache
    host.throttle(10e6)
    browser = launch(playwright)
    page = open_page(browser, host.url, service_workers="block")
    page.wait_for_load_state("domcontentloaded")
    ready = page.evaluate("readyAt") / 1000
    playable = page.evaluate("performance.getEntriesByType('navigation')[0].domInteractive") / 1000
    report(
        "Start-up at 10 Mbit/s", f"episode 1 plays at {playable:.2f} s, `ready` at {ready:.1f} s"
    )
    browser.close()


def dial(playwright, launch, site):
    browser = launch(playwright)
    page = open_page(browser, StaticHost(site).url, service_workers="block")
    page.wait_for_selector("html[data-state=ready]", timeout=120_000)
    times = page.evaluate("moveSliders(114)")
    ours, idle, bare = (
        median(each[moment] for each in times[slider])
        for slider, moment in (("dial", "painted"), ("idle", "painted"), ("idle", "answered"))
    )
    report(
        "Dial input to painted result",
        f"{ours:.1f} ms",
        f"do-nothing slider, to painted, {idle:.1f} ms",
        ours / idle,
        "at most 3×",
    )
    report(
        "The same", f"{ours:.1f} ms", f"that slider's bare round trip, {bare:.1f} ms", ours / bare
    )
    first = [each["painted"] for each in times["dial"][:19]]
    answered = median(each["answered"] for each in times["dial"])
    report(
        "The dial's first pass, nothing cached",
        f"median {median(first):.0f} ms, slowest {max(first):.0f} ms",
        f"all passes before painting, {answered:.1f} ms",
    )
    browser.close()


def heap(playwright, launch, site):
    host = StaticHost(site)
    host.faults[".wasm"] = "hold"
    browser = launch(playwright)
    page = open_page(browser, host.url, service_workers="block")
    while not page.workers:
        page.wait_for_timeout(20)
    page.workers[0].evaluate(KEEP_MEMORY)
    host.released.set()
    page.wait_for_selector("html[data-state=ready]", timeout=120_000)
    sizes = []
    for moves, races in ((50, 50), (450, 150)):
        page.evaluate(f"moveSliders({moves}).then(() => race({races}))")
        sizes.append(page.workers[0].evaluate("memory.buffer.byteLength") / 1e6)
    early, late = sizes
    report(
        "WebAssembly heap after 500 dial moves and 200 races",
        f"{late:.0f} MB",
        f"after 50 of each, {early:.0f} MB",
        late / early,
        "at most 1.1×, under 200 MB",
    )
    browser.close()
