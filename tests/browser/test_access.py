"""WCAG 2.2 AA, as far as a test can tell."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from app.site import archives, fetch
from episodes import CATALOGUE
from tests.browser.driving import NO_PYTHON, PHONE, Figure, state

AXE = (
    "axe-core@4.14.1",
    "sha512-FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ==",
)
PAGES = [
    "index.html",
    "labs.html",
    "teach.html",
    "workbench.html",
    "embed/diversity-dial.html",
    *(  # whose figures the first two pages have checked
        pytest.param(f"embed/{name}.html", marks=pytest.mark.smoke)
        for name in CATALOGUE.names
        if name != "diversity-dial"
    ),
]
LATER_STEPS = (
    "?home-field.maze=1.2.3.0.2.QA&home-field.learner=q-learning&maze-swap.batch=1&maze-swap.guess=9"
    "&diversity-dial.pick=2&race.you=1&race.third=1&race.draw=x&gap-chart.stage=1"
)
# A figure's drawers take the place of what is on its card, and of each other.
OPEN = """(drawer) => {
  for (const each of document.querySelectorAll("details")) {
    each.open = [undefined, drawer].includes(each.dataset.drawer);
  }
  for (const pane of document.querySelectorAll(".pane")) pane.style.display = "flex";
}"""
DRAWERS = ("more", "how", "share")
SMALL_TARGETS = """() => [...document.querySelectorAll("button, input, select, summary, nav a")]
  .filter((node) => node.checkVisibility())
  .filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 24)
  .map((node) => node.outerHTML.slice(0, 90))"""


@pytest.fixture(scope="module")
def axe():
    source = archives.read_tar(fetch.npm_package(*AXE))["package/axe.min.js"].decode()

    def violations(page, within="html"):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        found = []
        for scheme, rules in (
            ("light", {}),
            ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
        ):
            page.emulate_media(color_scheme=scheme)
            options = rules or {"rules": {"target-size": {"enabled": True}}}
            options |= {"iframes": False, "resultTypes": ["violations"]}
            report = page.evaluate("given => axe.run(...given)", [within, options])
            found += [
                (scheme, rule["id"], node["html"][:120])
                for rule in report["violations"]
                for node in rule["nodes"]
            ]
        return found

    return violations


def is_accessible(page, axe):
    drawers = DRAWERS if page.locator("[data-drawer]").count() else ()
    for drawer in ("none", *drawers):
        page.evaluate(OPEN, drawer)
        assert axe(page, "html" if drawer == "none" else f"[data-drawer={drawer}]") == []
    page.set_viewport_size(PHONE["viewport"])
    for drawer in ("none", *drawers):
        page.evaluate(OPEN, drawer)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        assert page.evaluate(SMALL_TARGETS) == []


@pytest.mark.parametrize("path", PAGES)
def test_every_page(host, visit, axe, path):
    host.faults["assets/"] = "hold"
    is_accessible(visit(host.url + path), axe)


@pytest.mark.smoke
def test_the_article_at_later_steps(server, visit, axe):
    page = state(visit(server.url + LATER_STEPS))
    for name in CATALOGUE.episodes:
        Figure(page, name).settled()
    is_accessible(page, axe)


def test_the_keyboard_reaches_everything_with_visible_focus(host, visit):
    host.faults["assets/"] = "hold"
    page = visit(host.url + "embed/maze-swap.html")
    by_arrows = "label + label > [type=radio], [data-further] + [data-further]"
    stops = page.locator(f":is(a, button, input:enabled, select, summary):not({by_arrows})")
    stops = stops.filter(visible=True)
    for index in range(stops.count()):
        page.keyboard.press("Tab")
        expect(stops.nth(index)).to_be_focused()
        assert stops.nth(index).evaluate("node => getComputedStyle(node).outlineStyle") == "solid"
    page.get_by_role("button", name="Just one wall").press("ArrowRight")
    expect(page.get_by_role("button", name="Your own maze")).to_be_focused()


def test_a_result_is_announced_once_and_a_replay_is_the_same_run(server, visit):
    race = Figure(state(visit(server.url + "?episode=race&stage=1")), "race")
    race.status.evaluate("""p => { window.said = [];
      new MutationObserver(() => said.push(p.textContent))
        .observe(p, { childList: true, characterData: true, subtree: true }) }""")
    race.root.get_by_role("combobox", name="Speed").select_option("4")
    race.button("New race").press("Enter")
    runs = []
    for _ in range(2):
        expect(race.button("Pause")).to_be_visible()
        expect(race.button("Replay")).to_be_visible()
        runs.append(
            race.root.locator("polyline").evaluate_all("all => all.map(line => line.outerHTML)")
        )
        race.button("Replay").dispatch_event("click")
    assert runs[0] == runs[1]
    said = [words for words in race.status.evaluate("said") if words != "Working…"]
    assert 2 <= len(said) <= 5, "at the start and the end of each play, and never on the way"
    assert all(before != after for before, after in pairwise(said))
    expect(race.button("New race")).to_be_focused()


def test_reduced_motion_goes_straight_to_the_end(host, visit):
    page = visit(host.url, NO_PYTHON, reduced_motion="reduce")
    home, race = Figure(page, "home-field"), Figure(page, "race")
    home.button("Train").click()
    assert "is ready to run" in home.status.inner_text()
    race.button("Start the race").click()
    assert race.frame == int(race.slider("Frame").get_attribute("max")) > 0


def test_a_finger_on_a_chart_scrolls_the_page(host, visit):
    host.faults["assets/"] = "hold"
    page = visit(host.url + "?gap-chart.stage=1", **PHONE)
    chart = Figure(page, "gap-chart").root.locator(".plot").filter(visible=True).first
    chart.tap()
    expect(page.locator(".tip")).to_contain_text("Unseen")
    box, before = chart.bounding_box(), page.evaluate("scrollY")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] - 10
    finger = page.context.new_cdp_session(page)
    for kind, height in (
        ("touchStart", y),
        *(("touchMove", y - 20 * step) for step in range(1, 8)),
    ):
        finger.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": height}]}
        )
    page.wait_for_function(f"scrollY > {before + 50}")
