"""Nobody waits: what the page does before Python arrives, and what it costs."""

from playwright.sync_api import expect

import mazegap
from tests.browser.driving import EPISODES, Figure, state

WATCH_LAYOUT = """
window.shifted = 0;
new PerformanceObserver((list) => list.getEntries().forEach((e) => (shifted += e.value)))
  .observe({ type: "layout-shift" });
"""
COUNT_WORK = """
window.work = 0;
const owners = { requestAnimationFrame: window, setTimeout: window, postMessage: Worker.prototype };
for (const [name, owner] of Object.entries(owners)) {
  const original = owner[name];
  owner[name] = function (...given) { work += 1; return original.apply(this, given); };
}
"""


def sentence(**settings):
    row = mazegap.experiment("diversity-dial", **settings).rows[0]
    return f"With {row['n']} training mazes it solves {round(30 * row['unseen'])} of 30 new ones."


def test_prose_and_pictures_need_no_script_and_little_data(host, visit):
    host.compress = True
    page = visit(host.url, java_script_enabled=False)
    assert host.sent() <= 100_000
    expect(page.get_by_text("Five small experiments")).to_be_visible()
    for name in EPISODES:
        figure = Figure(page, name)
        expect(figure.root.locator(".board, .plot").filter(visible=True).first).to_be_visible()
        expect(figure.status).to_contain_text(" ")
    expect(Figure(page, "home-field").root.locator("polyline")).to_be_visible()
    shared = Figure(page, "gap-chart").drawer("Share")
    assert shared.get_by_role("row").count() == 7


def test_what_the_reader_does_before_python_is_kept(host, visit):
    host.faults |= {"pictures-": "missing", "assets/": "hold"}
    page = visit(host.url, script=WATCH_LAYOUT)
    home, dial, race = (Figure(page, name) for name in ("home-field", "diversity-dial", "race"))
    home.root.get_by_role("combobox", name="Speed").select_option("16")
    home.button("Train").click()
    expect(home.status).to_contain_text("is ready to run")
    home.button("Run").click()
    expect(home.status).to_contain_text("reaches the goal")
    assert host.sent() <= 1_200_000

    race.press("Start the race")
    for _ in range(2):  # but no race is passed over unseen
        race.button("New race").click()
    dial.button("Train it").click()
    for _ in range(5):
        dial.slider("Training mazes").press("ArrowRight")
    expect(dial.status).to_contain_text("need Python")
    expect(dial.root.locator(".stat b").first).to_be_hidden()
    page.wait_for_timeout(600)  # shifts just after input don't count, so let that pass
    assert page.locator("html").get_attribute("data-state") == "loading"
    page.evaluate("shifted = 0")

    host.released.set()
    state(page)
    expect(dial.status).to_have_text(sentence(n=8))
    expect(dial.slider("Training mazes")).to_be_focused()
    assert page.evaluate("shifted") < 0.01
    race.settled()
    expect(race.root.locator(".picture").get_by_text("Race 2", exact=True)).to_be_visible()
    expect(home.status).to_contain_text("reaches the goal")
    page.problems[:] = [line for line in page.problems if "404" not in line]


def test_a_link_never_shows_the_default_numbers_and_a_slow_line_is_no_failure(host, visit):
    host.faults["packages"] = "slow"
    page = visit(host.url + "?seed=7&diversity-dial.n=16")
    page.clock.install()
    expect(page.locator("#runtime-words")).to_contain_text(" MB")
    page.wait_for_function("document.getElementById('runtime-progress').value > 0.7")
    assert page.locator("#runtime-progress").evaluate("bar => bar.value") < 0.95
    page.clock.run_for(20_000)
    assert page.locator("html").get_attribute("data-state") == "loading"
    for name in EPISODES:
        figure = Figure(page, name)
        expect(figure.status).to_contain_text("need Python")
        assert (
            figure.root.locator(".stat b:visible, .board:visible, .result .plot:visible").count()
            == 0
        )
    dial = Figure(page, "diversity-dial")
    expect(dial.drawer("CSV").get_by_role("button", name="Download")).to_be_disabled()
    home = Figure(page, "home-field")
    home.button("Train").click()
    host.released.set()
    state(page)
    assert dial.status.text_content() == sentence(seed=7, n=16)
    home.root.scroll_into_view_if_needed()
    expect(home.status).to_contain_text("is ready to run")


def test_the_download_is_small_and_idle_pages_do_nothing(host, visit):
    host.compress = True
    page = state(visit(host.url, script=COUNT_WORK))
    assert host.sent() <= 11_000_000
    assert host.sent("labs") == host.sent("homework") == 0

    def is_idle():
        page.wait_for_timeout(1000)
        before = page.evaluate("work")
        page.wait_for_timeout(700)
        return page.evaluate("work") == before

    swap, chart, dial = (
        Figure(page, name) for name in ("maze-swap", "gap-chart", "diversity-dial")
    )
    swap.button("Run it").click()
    expect(swap.button("Replay")).to_be_visible()
    assert is_idle(), "a finished animation"
    swap.root.get_by_role("combobox", name="Speed").select_option("0.25")
    swap.button("Replay").click()
    chart.press("Reveal the held-out scores")
    chart.drawer("More")
    chart.select("Learner", "Network")
    chart.root.locator("[data-control=seed]").click()  # new mazes are never a built result
    expect(chart.root.locator(".work:has(progress)")).to_be_visible()
    assert not is_idle()
    dial.button("Train it").dispatch_event("click")
    dial.slider("Training mazes").evaluate(
        "s => { s.value = 5; s.dispatchEvent(new Event('input', {bubbles: true})) }"
    )
    expect(dial.status).to_have_text(sentence(n=8))
    # Long work let the dial through.
    expect(chart.root.locator(".work:has(progress)")).to_be_visible()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    # The turn that is under way ends first.
    assert any(is_idle() for _ in range(5)), "an animation and long work, both off screen"
    expect(chart.root.locator(".work:has(progress)")).to_be_visible()
