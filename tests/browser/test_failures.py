"""Each way of failing ends in a plain message, keeps the page, and can be retried."""

import hashlib
import html
import random
import re

import pytest
from playwright.sync_api import expect

from app import assets
from tests.browser.driving import Figure, state
from tests.browser.hosts import PanelServer

DIAL = "embed/diversity-dial.html?n=16&seed=7"  # a seed that has no built results


def failure_message(page):
    state(page, "failed")
    page.problems[:] = [line for line in page.problems if "Failed to load resource" not in line]
    return page.locator("[data-failure]:visible").first.inner_text()


def retry(page):
    page.get_by_role("button", name="Try again").first.click()
    state(page)


@pytest.mark.parametrize(
    ("file", "fault", "cause"),
    [
        ("worker", "missing", "is missing: the host answered 404"),
        ("panel.min", "short", "was cut off"),
        ("packages", "cut", "was cut off"),
        pytest.param("stdlib", "missing", "is missing", marks=pytest.mark.smoke),
        ("numpy", "busy", "is busy or down: it answered 503"),
        (".mjs", "damaged", "arrived damaged"),
        ("bokeh.min", "damaged", "arrived damaged"),
    ],
)
def test_a_bad_file_is_named(host, visit, file, fault, cause):
    host.faults[file] = fault
    page = visit(host.url + DIAL)
    message = failure_message(page)
    assert file in message
    assert cause in message
    assert ("missing" in message) == (fault == "missing")


def test_a_plain_host_with_no_https_and_no_mime_types(host, visit):
    host.faults |= {"packages": "damaged", "assets/": "mime"}
    page = visit(host.url + DIAL, script="delete Crypto.prototype.subtle; delete window.caches")
    assert re.search(r"packages\S+ arrived damaged", failure_message(page))
    del host.faults["packages"]
    retry(page)
    assert Figure(page, "diversity-dial").settled().startswith("With 16 ")


@pytest.mark.parametrize("fault", ["hold", "slow"])  # before the first byte, and halfway
def test_a_stalled_download_ends_after_30_seconds(host, visit, fault):
    host.faults["packages"] = fault
    page = visit("about:blank", "Worker.prototype.postMessage = () => {}")  # Python need not start
    page.clock.install()
    page.goto(host.url + DIAL)
    page.wait_for_function("document.getElementById('runtime-progress').value > 0.75")
    page.clock.run_for(20_000)
    assert page.locator("html").get_attribute("data-state") == "loading"
    for _ in range(3):  # the other files' last bytes may have started the count again
        page.clock.run_for(15_000)
    assert re.search(r"Nothing of packages\S+ has arrived for 30 seconds", failure_message(page))
    expect(page.locator("#runtime").get_by_role("button", name="Try again")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("window.ResizeObserver = window.URL = null", "Its script stopped"),
        ("window.Worker = function () { throw new Error('No workers.') }", "No workers."),
    ],
)
def test_an_error_while_starting(host, visit, script, cause):
    page = state(visit(host.url + DIAL, script=script), "failed")
    expect(page.locator("#runtime")).to_contain_text(cause)
    expect(page.locator("#runtime").get_by_role("button", name="Try again")).to_be_visible()
    page.problems.clear()


def test_a_start_that_hangs(host, visit):
    page = visit("about:blank", script="Worker.prototype.postMessage = () => {}")
    page.clock.install()
    page.goto(host.url + DIAL)
    page.wait_for_function("window.Bokeh")
    page.clock.run_for(121_000)
    assert "did not start within" in failure_message(page)


def test_a_page_pasted_into_srcdoc(host, visit):
    pasted = html.escape((host.folder / "embed/race.html").read_text("utf-8"))
    page = visit(host.foreign_page(f'<meta charset=utf-8><iframe srcdoc="{pasted}"></iframe>'))
    state(frame := page.frames[1], "failed")
    expect(frame.locator("#runtime")).to_contain_text("Embed it by its address")
    page.problems.clear()


def test_our_own_sha256_is_the_standard_one(visit):
    page = visit("about:blank")  # which, like plain HTTP, is no secure context
    assert page.evaluate("crypto.subtle") is None
    source = (assets.STATIC / "js/base/sha256.js").read_text("utf-8").replace("export ", "")
    messages = [random.Random(length).randbytes(length) for length in (*range(130), 5000)]
    digests = page.evaluate(
        f"all => {{ {source}; return Promise.all(all.map((m) => sha256(Uint8Array.from(m)))) }}",
        list(map(list, messages)),
    )
    assert digests == [hashlib.sha256(message).hexdigest() for message in messages]


def test_without_webassembly_the_prose_and_pictures_stay(host, visit):
    page = visit(host.url, script="delete window.WebAssembly")
    assert "no WebAssembly" in failure_message(page)
    expect(page.get_by_text("Five small experiments")).to_be_visible()
    home = Figure(page, "home-field")
    home.button("Next frame").click()
    expect(home.root.locator(".commentary")).to_contain_text("Round 1 of")
    expect(Figure(page, "maze-swap").root.locator(".board").first).to_be_visible()


def test_a_damaged_runtime_and_then_a_dead_or_silent_worker(host, visit):
    host.faults[".wasm"] = "damaged"
    page = visit(host.url + DIAL)
    assert re.search(r"\.wasm\S* arrived damaged", failure_message(page))
    host.faults.clear()  # but the bad answer sits in the browser's cache
    retry(page)
    dial = Figure(page, "diversity-dial")
    assert dial.settled().startswith("With 16 ")

    page.workers[0].evaluate("setTimeout(close)")
    assert "worker stopped" in failure_message(page)
    dial.slider("Training mazes").press("End")
    expect(dial.status).to_have_text("No result for these settings.")
    retry(page)
    assert dial.settled().startswith("With 1,024 ")

    page.clock.install()
    page.workers[-1].evaluate("self.onmessage = null")
    dial.slider("Training mazes").press("Home")
    page.clock.run_for(31_000)
    assert "stopped answering" in failure_message(page)


def test_an_exception_in_one_figure_leaves_the_others(host, visit):
    spoil_the_races_requests = """
      const send = Worker.prototype.postMessage;
      window.mend = () => (Worker.prototype.postMessage = send);
      Worker.prototype.postMessage = function (message) {
        const spoil = message.patch?.includes('["draw","50"]');  // only the race is asked for this
        const patch = spoil ? message.patch.replace('["edits",', '$&7],["lost",') : message.patch;
        send.call(this, { ...message, patch });
      };
    """
    address = host.url + "?race.draw=50&maze-swap.draw=20"
    page = state(visit(address, script=spoil_the_races_requests))
    race, swap = Figure(page, "race"), Figure(page, "maze-swap")
    expect(race.root.locator("[data-failure]")).to_contain_text("could not be computed (")
    swap.settled()
    swap.press("New maze")
    expect(swap.root).to_contain_text("New maze 21")  # which only Python can draw
    state(page)
    page.evaluate("() => { mend() }")
    race.press("Try again")
    expect(race.root.locator("[data-failure]")).to_be_hidden()
    expect(race.root.locator(".picture").get_by_text("Race 50", exact=True)).to_be_visible()


def test_a_lost_server(visit):
    server = PanelServer()
    try:
        page = state(visit(server.url + "?episode=race&stage=1"))
        race = Figure(page, "race")
        race.press("New race")
        server.close()
        assert "connection to the server was lost" in failure_message(page)
        expect(race.root.locator(".board").first).to_be_visible()
        race.button("Try again").click()
        assert "could not be reached" in failure_message(page)
        server = PanelServer(port=server.port)
        retry(page)
        race.press("New race")
        expect(race.root.locator(".picture").get_by_text("Race 3", exact=True)).to_be_visible()
    finally:
        server.close()
