from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import driving
from tests.browser.hosts import PanelServer, StaticHost


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # With no graphics card, Chromium would spend much of the run emulating one.
        flags = "--disable-gpu", "--disable-software-rasterizer"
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


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. Any console error or outside request fails the test.

    A test that expects errors clears `page.problems` itself.
    """
    contexts, problems = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", "localhost"):
            problems.append(f"asked {request.url}")

    def open_page(address, script=None, **options):
        usual = {"viewport": {"width": 1200, "height": 900}, "service_workers": "block"}
        contexts.append(context := browser.new_context(**usual | options))
        context.on("request", note_request)
        context.on("console", lambda line: line.type == "error" and problems.append(line.text))
        context.on("weberror", lambda failure: problems.append(str(failure.error)))
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.problems = problems
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
