"""The diversity dial and the gap chart in a browser, against the same code run natively."""

import re

import pytest
from playwright.sync_api import expect

import mazegap
from episodes import CATALOGUE
from tests.browser.driving import NO_PYTHON, Figure, state
from tests.episodes.showing import show

PHONE = {"width": 375, "height": 667}


def native_csv(name, **settings):
    return CATALOGUE.viewer(name)(**settings).table().to_csv()


def exports_agree(figure):
    assert figure.drawer("Table").get_by_role("row").count() >= 2
    scope = {}
    exec(figure.text("Python"), scope)
    assert scope["table"].to_csv() == figure.text("CSV")
    expect(figure.drawer("Image").get_by_role("img")).to_be_visible()
    figure.close_drawer()


def works_the_dial(dial):
    expect(dial.root.get_by_role("radio", name="Goals only")).to_be_hidden()
    dial.press("Train it")
    assert dial.slide("Training mazes", "End").startswith("With 1,024 training mazes it solves")
    assert dial.text("CSV") == native_csv("diversity-dial", seed=7, n=1024)
    # The same mazes as natively, wall for wall and step for step.
    paths = dial.root.locator("[data-wall] path").evaluate_all(
        "all => all.map(p => p.getAttribute('d'))"
    )
    native = show("diversity-dial", seed=7, n=1024)["picture"].partition("data-wall")[2]
    assert paths == re.findall(r'<path d="([^"]*)"', native)[: len(paths)]
    assert len(paths) >= 90
    for step, button in (("why", "Show me"), ("variety", "Train and test")):
        dial.next()
        assert dial.press(button) == show("diversity-dial", seed=7, step=step)["answer"]
    dial.go("vary")
    assert "sets of walls and one goal" in dial.press("Test it")
    assert "share one set of walls" in dial.choose("Goals only")
    dial.go("pattern")
    assert "The Compass follower solves" in dial.press("Test it")
    dial.root.get_by_role("button", name="Maze 3:").click()
    dial.settled()
    expect(dial.root).to_contain_text("overruled by memory")
    dial.plays_its_film()
    dial.drawer("More")
    dial.slide("Step budget", "ArrowRight")
    dial.toggle("Memory rule")
    dial.choose("Position only")
    dial.select("Vary", "Walls only")
    dial.press("Draw new mazes")
    dial.close_drawer()
    dial.press("Back to all 30")
    changed = {"budget": 3, "memory": False, "senses": "position", "mazes": "binary-tree"}
    assert dial.text("CSV") == native_csv(
        "diversity-dial", step="pattern", seed=8, n=256, vary="walls", **changed
    )
    exports_agree(dial)


def works_the_chart(chart):
    unseen = chart.root.locator("text:visible", has_text="Unseen")
    expect(unseen).to_have_count(0)
    assert "unseen" in chart.press("Reveal the held-out scores")
    expect(unseen).to_have_count(1)
    chart.drawer("More")
    chart.press("Run with new mazes")
    assert chart.text("CSV") == native_csv("gap-chart", seed=8)
    chart.root.locator("[data-tip]:visible").first.hover()
    rate = mazegap.experiment("gap-chart", seed=8).rows[0]["unseen"]
    expect(chart.root.locator(".tip")).to_contain_text(f"Unseen: {round(1000 * rate) / 10:.1f}%")
    chart.drawer("More")
    chart.choose("Perfect routes")
    expect(chart.root.get_by_text("Share of perfect routes").last).to_be_attached()

    learner = chart.root.get_by_role("combobox", name="Learner")
    learner.select_option(label="Network")
    expect(chart.status).to_contain_text(re.compile(r"[12] of 3 runs done"))
    chart.button("Stop").click()
    expect(chart.drawer("Table").get_by_role("row").nth(1)).to_be_visible()
    chart.drawer("More")
    chart.button("Continue").click()
    assert "With 1,024 it" in chart.slide("Runs", "Home")
    learner.select_option(label="REINFORCE")
    assert "With 64 it" in chart.slide("Runs", "Home")
    learner.select_option(label="Generalist")
    chart.slide("Runs", "Home")
    chart.select("Kind of maze", "Binary tree")
    chart.select("Vary", "Goals only")
    changed = {
        "step": "gap",
        "measure": "perfect",
        "runs": 1,
        "vary": "goals",
        "mazes": "binary-tree",
    }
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
    page = state(visit(host.url + "embed/diversity-dial.html?seed=7&stage=1"))
    dial = Figure(page, "diversity-dial")
    dial.settled()
    box = dial.slider("Training mazes").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 10, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, y)
    expect(dial.status).to_contain_text("training mazes it solves")
    for share in (1, 0.1, 0.9, 0.3, 0.37):
        page.mouse.move(box["x"] + box["width"] * share, y, steps=12)
    page.mouse.up()
    n = int(dial.slider("Training mazes").get_attribute("aria-valuetext"))
    solved = round(30 * mazegap.experiment("diversity-dial", seed=7, n=n).rows[0]["unseen"])
    assert dial.settled() == f"With {n} training mazes it solves {solved} of 30 new ones."


def test_the_wall_is_one_tab_stop_with_arrow_keys(server, visit):
    page = state(visit(server.url + "?episode=diversity-dial&stage=1", viewport=PHONE))
    dial = Figure(page, "diversity-dial")

    def lands_on(number, *keys):
        for key in keys:
            page.keyboard.press(key)
        expect(dial.root.get_by_role("button", name=f"Maze {number}:")).to_be_focused()

    dial.slider("Training mazes").focus()
    lands_on(1, "Shift+Tab")
    lands_on(1, "ArrowLeft", "ArrowUp")
    lands_on(30, "End")
    lands_on(8, "Home", "ArrowRight", "ArrowDown")
    lands_on(8, "Tab", "Shift+Tab")
    expect(dial.root.locator("[data-wall] [tabindex='0']")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(dial.root).to_contain_text("Held-out maze 8")
    dial.button("Back to all 30").press("Enter")
    expect(dial.root).not_to_contain_text("Held-out maze 8")
    lands_on(8)


def test_the_later_charts_and_wide_views_window_play_without_python(host, visit):
    chart = Figure(visit(f"{host.url}embed/gap-chart.html", NO_PYTHON), "gap-chart")
    chart.press("Reveal the held-out scores")
    chart.go("coinrun")
    assert chart.press("Reveal the held-out scores").startswith("Yes. With 100 levels")
    chart.go("learners")
    assert "beats the Compass follower" in chart.press("Reveal the held-out scores")
    chart.go("watch")
    chart.press("Run them")
    expect(chart.root.get_by_text("We chose this maze")).to_be_visible()
    window = chart.root.locator(".window > g")
    chart.slider("Frame").press("Home")
    before = window.get_attribute("transform")
    chart.button("Next frame").click()
    assert window.get_attribute("transform") != before
