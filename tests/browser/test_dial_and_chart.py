"""The diversity dial and the gap chart in a browser, against the same code run natively."""

import re

import pytest
from playwright.sync_api import expect

import sim
from tests.browser.driving import Figure, state
from tests.episodes.showing import show

SMALL_SCREENS = [{"width": 375, "height": 667}, {"width": 750, "height": 450}]


def native_csv(name, **settings):
    return sim.experiment(name, **settings).to_csv()


def plays_its_animation(figure):
    last = int(figure.slider("Frame").get_attribute("max"))
    figure.pauses_and_steps(last)
    figure.slider("Frame").press("Home")
    figure.root.get_by_role("combobox", name="Speed").select_option("16")
    figure.button("Play").click()
    expect(figure.slider("Frame")).to_have_value(str(last))
    expect(figure.button("Play")).to_be_visible()


def exports_agree(figure):
    assert figure.drawer("Table").get_by_role("row").count() >= 2
    scope = {}
    exec(figure.text("Python"), scope)
    assert scope["table"].to_csv() == figure.text("CSV")
    expect(figure.drawer("Image").get_by_role("img")).to_be_visible()


def works_the_dial(dial):
    expect(dial.root.get_by_role("radio", name="Goals only")).to_be_hidden()
    assert dial.slide("Training mazes", "End").startswith("With 1024 training mazes it solves")
    assert dial.text("CSV") == native_csv("diversity-dial", seed=7, n=1024)
    # The same mazes as natively, wall for wall and step for step.
    paths = dial.root.locator(".held-out path").evaluate_all(
        "all => all.map(p => p.getAttribute('d'))"
    )
    native = show("diversity-dial", seed=7, n=1024)["body"].split('"gallery held-out')[1]
    assert paths == re.findall(r'<path d="([^"]*)"', native)[: len(paths)]
    assert len(paths) >= 90
    assert "The Compass follower solves" in dial.press("Try binary-tree mazes")
    dial.press("Back to mazes with loops")
    assert "with the same goal" in dial.choose("Walls only")
    dial.root.get_by_role("button", name="Maze 3:").click()
    expect(dial.root).to_contain_text("overruled by memory")
    plays_its_animation(dial)
    dial.drawer("How this works")
    dial.slide("Step budget", "ArrowRight")
    dial.toggle("Memory rule")
    dial.choose("Position only")
    dial.choose("Binary tree")
    dial.press("Draw new mazes")
    dial.press("Close replay")
    changed = {"budget": 3, "memory": False, "senses": "position", "mazes": "binary-tree"}
    assert dial.text("CSV") == native_csv("diversity-dial", seed=8, n=256, vary="walls", **changed)
    exports_agree(dial)


def works_the_chart(chart):
    unseen = chart.root.locator("text:visible", has_text="Unseen")
    expect(unseen).to_have_count(0)
    assert "unseen" in chart.press("Reveal the held-out scores")
    expect(unseen).to_have_count(2)
    chart.press("Run with new mazes")
    assert chart.text("CSV") == native_csv("gap-chart", seed=8)
    plays_its_animation(chart)
    chart.root.locator("[data-tip]:visible").first.hover()
    rate = sim.experiment("gap-chart", seed=8).rows[0]["unseen"]
    expect(chart.root.locator(".tip")).to_contain_text(f"Unseen: {round(1000 * rate) / 10:.1f}%")
    assert chart.choose("Perfect routes").startswith("In perfect routes")

    chart.root.get_by_role("radio", name="Network").check()
    expect(chart.status).to_contain_text("runs done")
    chart.button("Stop").click()
    expect(chart.drawer("Table").get_by_role("row").nth(1)).to_be_visible()
    chart.button("Continue").click()
    chart.drawer("How this works")
    assert "with 1024," in chart.slide("Runs", "Home")
    chart.root.get_by_role("radio", name="REINFORCE").check()
    assert "with 64," in chart.slide("Runs", "Home")
    chart.choose("Generalist")
    chart.slide("Runs", "Home")
    chart.choose("Goals only")
    chart.choose("Binary tree")
    changed = {"runs": 1, "vary": "goals", "mazes": "binary-tree"}
    assert chart.text("CSV") == native_csv("gap-chart", seed=8, **changed)
    exports_agree(chart)


@pytest.mark.parametrize("where", ["server", pytest.param("host", marks=pytest.mark.smoke)])
def test_every_control_works_and_gives_the_native_numbers(where, request, visit):
    page = state(visit(request.getfixturevalue(where).url + "?seed=7"))
    for name, works in (("diversity-dial", works_the_dial), ("gap-chart", works_the_chart)):
        figure = Figure(page, name)
        figure.settled()
        works(figure)


def test_a_fast_drag_answers_on_the_way_and_ends_on_its_last_value(host, visit):
    page = state(visit(host.url + "embed/diversity-dial.html?seed=7"))
    dial = Figure(page, "diversity-dial")
    dial.settled()
    box = dial.slider("Training mazes").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 10, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, y)
    expect(dial.status).not_to_contain_text("With 1 training maze ")
    for share in (1, 0.1, 0.9, 0.3, 0.37):
        page.mouse.move(box["x"] + box["width"] * share, y, steps=12)
    page.mouse.up()
    n = int(dial.slider("Training mazes").get_attribute("aria-valuetext"))
    solved = round(30 * sim.experiment("diversity-dial", seed=7, n=n).rows[0]["unseen"])
    assert dial.settled() == f"With {n} training mazes it solves {solved} of 30 new ones."


def test_the_wall_is_one_tab_stop_with_arrow_keys(server, visit):
    page = state(visit(server.url + "?episode=diversity-dial", viewport=SMALL_SCREENS[0]))
    dial = Figure(page, "diversity-dial")

    def lands_on(number, *keys):
        for key in keys:
            page.keyboard.press(key)
        expect(dial.root.get_by_role("button", name=f"Maze {number}:")).to_be_focused()

    dial.slider("Training mazes").focus()
    lands_on(1, "Tab")
    lands_on(1, "ArrowLeft", "ArrowUp")
    lands_on(30, "End")
    lands_on(8, "Home", "ArrowRight", "ArrowDown")
    lands_on(8, "Tab", "Shift+Tab")
    expect(dial.root.locator("[data-wall] [tabindex='0']")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(dial.root).to_contain_text("Held-out maze 8")
    dial.button("Close replay").press("Enter")
    expect(dial.root).not_to_contain_text("Held-out maze 8")
    lands_on(8)


def in_view(figure, *selectors):
    """Whole, and not under the sentence that sticks to the bottom of the screen."""
    floor = figure.root.locator(".verdict").bounding_box()["y"]
    for selector in selectors:
        box = figure.root.locator(f"{selector}:visible").first.bounding_box()
        assert -1 <= box["y"] <= floor - box["height"] + 1, selector


@pytest.mark.parametrize("screen", SMALL_SCREENS, ids=["phone", "embed"])
def test_a_control_and_its_effect_are_in_view_together(screen, server, visit):
    page = state(visit(server.url + "?episode=diversity-dial", viewport=screen))
    dial = Figure(page, "diversity-dial")
    dial.slider("Training mazes").press("End")
    expect(dial.status).to_contain_text("With 1024")
    in_view(dial, ".slider.large", "[data-control=vary]", ".training", ".stat b.unseen")
    dial.root.get_by_role("button", name="Maze 3:").click()
    expect(dial.button("Step")).to_be_visible()
    in_view(dial, ".replay .board", ".replay .senses", ".commentary", ".player")

    page.goto(server.url + "?episode=gap-chart")
    chart = Figure(state(page), "gap-chart")
    chart.button("Reveal the held-out scores").click()
    in_view(chart, "[data-control=learner].choice", ".plot", ".player", "[data-control=vary]")

    page.goto(server.url + "?episode=gap-chart&learner=wide&runs=1")
    Figure(state(page), "gap-chart").settled()
    chart.button("Watch Wide view").click()
    window = chart.root.locator(".window > g")
    expect(window).to_be_visible()
    in_view(chart, ".dead-end .board", ".commentary", ".player")
    chart.slider("Frame").press("Home")
    before = window.get_attribute("transform")
    chart.button("Step").click()
    assert window.get_attribute("transform") != before
    expect(chart.root).to_contain_text("We chose this maze")
