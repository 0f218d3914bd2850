"""What a reader waits for, and downloads, before Python is ready."""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from app.site import archives, fetch
from tests.benchmarks.report import report
from tests.browser.driving import launch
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


def open_page(browser, url, script="", **options):
    page = browser.new_context(viewport={"width": 1200, "height": 900}, **options).new_page()
    page.add_init_script(PROBE.read_text() + script)
    page.goto(url, wait_until="commit")
    return page


def cold_start(playwright, host):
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


def start(playwright, version, released):
    site = version.site
    with tempfile.TemporaryDirectory() as folder:
        write_stock_site(Path(folder))
        hosts = [StaticHost(each, compress=True) for each in (site, folder)]
        times = [[cold_start(playwright, host) for host in hosts] for _ in range(12)]
        ours, stock = map(median, zip(*times[1:], strict=True))  # the first fills the gzip cache
    report(
        "Cold start to `ready`",
        f"{ours:.2f} s",
        f"stock Pyodide with numpy, {stock:.2f} s",
        ours / stock,
        "at most 0.8×",
    )
    host = hosts[0]
    total, built = (host.sent(part) / len(times) / 1e6 for part in ("", "assets/built-"))
    built += host.sent("pictures-") / len(times) / 1e6
    what = "Fetched to `ready`, with gzip, less built results"
    report(
        what, f"{total - built:.2f} MB", f"built results, {built:.2f} MB", target="at most 11 MB"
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


def before_python(playwright, version, released):
    host = StaticHost(version.site, compress=True)
    host.faults |= {"pictures-": None, "assets/": "hold"}
    browser = launch(playwright)
    page = open_page(browser, host.url, service_workers="block")
    page.wait_for_load_state("load")
    what = "Fetched until the opening and episode 1 play"
    report(what, f"{host.sent() / 1e3:.0f} kB", target="at most 100 kB")
    for figure in ("home-field", "maze-swap", "diversity-dial"):  # as a reader scrolls there
        page.locator(f"#{figure} .figure").scroll_into_view_if_needed()
        page.wait_for_timeout(500)
    sent = host.sent()
    page.evaluate("moveSliders(19)")
    report("Fetched until the dial plays", f"{sent / 1e3:.0f} kB", target="at most 200 kB")
    host.close()

    host = StaticHost(version.site, compress=True)
    cold_start(playwright, host)  # fills the gzip cache
    host.throttle(10e6)
    page = open_page(browser, host.url + "embed/diversity-dial.html", service_workers="block")
    page.wait_for_load_state("domcontentloaded")
    playing = page.evaluate("moveSliders(1).then(() => performance.now())") / 1000
    ready = page.evaluate("readyAt") / 1000
    report("An embedded dial at 10 Mbit/s", f"plays at {playing:.1f} s, `ready` at {ready:.1f} s")
    browser.close()
