from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import driving
from tests.browser.hosts import PanelServer, StaticHost

MOST_IDLE = 5


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # With no graphics card, Chromium would spend much of the run emulating one.
        flags = "--disable-gpu", "--disable-software-rasterizer"
        # Most tests are over before it would pay to optimize Python's WebAssembly a second time.
        flags += ("--js-flags=--wasm-tiering-budget=200000000 --no-wasm-inlining",)
        # The shell is the same engine with no window around it, and opens pages far sooner.
        chromium = driving.launch(playwright, *flags, preferred="chromium-headless-shell")
        yield chromium
        chromium.close()


@pytest.fixture
def host(site):
    static = StaticHost(site)
    yield static
    static.close()


@pytest.fixture(scope="session")
def server():
    panel = PanelServer()
    yield panel
    panel.close()


class Visitor:
    """A page in a context of its own, which notes console errors and outside requests."""

    def __init__(self, browser, script, options):
        self.kind = script, options
        self.context = browser.new_context(**options)
        self.context.on("request", self.note_request)
        self.context.on("console", lambda line: line.type == "error" and self.note(line.text))
        self.context.on("weberror", lambda failure: self.note(str(failure.error)))
        if script:
            self.context.add_init_script(script)
        self.page = self.context.new_page()

    def note(self, problem):
        self.page.problems.append(problem)

    def note_request(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", "localhost"):
            self.note(f"asked {request.url}")

    def forget(self):
        """Leaves nothing of the last test but a running process, with its compiled scripts."""
        page, (_, options) = self.page, self.kind
        for other in self.context.pages[1:]:
            other.close()
        page.evaluate("try { localStorage.clear(), sessionStorage.clear() } catch {}")
        page.goto("about:blank")
        page.mouse.move(0, 0)
        page.set_viewport_size(options["viewport"])
        page.emulate_media(
            media="null",
            color_scheme=options.get("color_scheme", "light"),
            reduced_motion=options.get("reduced_motion", "no-preference"),
        )


@pytest.fixture(scope="session")
def idle(browser):
    """Visitors that a later test may have, the oldest first."""
    return []


@pytest.fixture
def visit(browser, idle, request):
    """Opens an address as a new visitor. Any console error or outside request fails the test.

    A test that expects errors clears `page.problems` itself. A page of the shared server, or one
    with NO_PYTHON, is `warm`: an earlier test may have had it, so give it no routes and no clock.
    """
    visitors, problems = [], []

    def open_page(address, script=None, warm=None, **options):
        usual = {"viewport": {"width": 1200, "height": 900}, "service_workers": "block"}
        kind = script, usual | options
        if warm is None:
            is_served = "server" in request.fixturenames and not script
            warm = (is_served or script == driving.NO_PYTHON) and "service_workers" not in options
        if visitor := next((each for each in idle if warm and each.kind == kind), None):
            idle.remove(visitor)
        visitor = visitor or Visitor(browser, *kind)
        visitors.append((visitor, warm))
        visitor.page.problems = problems
        visitor.page.goto(address)
        return visitor.page

    yield open_page
    found = list(problems)
    for visitor, warm in visitors:
        if warm and visitor.kind[1].get("java_script_enabled", True):
            visitor.forget()
            idle.append(visitor)
        else:
            visitor.context.close()
    while len(idle) > MOST_IDLE:
        idle.pop(0).context.close()
    assert found == []
