"""Every control of every episode, on the built site, against the same code run natively."""

import re

import pytest
from playwright.sync_api import expect

import sim
from episodes import CATALOGUE
from tests.browser.driving import EPISODES, Figure, state
from tests.browser.hosts import PanelServer


def native_csv(name, **settings):
    return sim.experiment(name, **settings).to_csv()


def plays_its_animation(figure):
    last = int(figure.slider("Frame").get_attribute("max"))
    figure.root.get_by_role("combobox", name="Speed").select_option("0.25")
    figure.button("Replay").click()
    figure.button("Pause").click()
    paused = figure.frame
    assert paused < last
    figure.button("Step").click()
    assert figure.frame == paused + 1
    figure.slider("Frame").press("Home")
    figure.root.get_by_role("combobox", name="Speed").select_option("16")
    figure.button("Play").click()
    expect(figure.slider("Frame")).to_have_value(str(last))
    expect(figure.button("Play")).to_be_visible()


def home_field(figure):
    arrows = figure.root.locator(".board path[data-in]:visible")
    assert arrows.count() == 0
    expect(figure.status).to_have_text("The Specialist is not trained yet.")
    figure.root.get_by_role("combobox", name="Speed").select_option("16")
    figure.button("Train").click()
    expect(figure.root.locator(".commentary")).to_contain_text("Trained.")
    assert arrows.count() > 10
    expect(figure.status).to_contain_text("it has its arrows")
    figure.button("Run").click()
    expect(figure.status).to_contain_text("a shortest route")
    expect(figure.root.locator(".commentary")).to_contain_text("reached the goal")
    plays_its_animation(figure)
    assert "a shortest route" in figure.press("New start")
    assert "120 episodes of Q-learning" in figure.choose("Q-learning")
    expect(figure.root.get_by_role("img", name="Steps in each practice episode")).to_be_visible()
    assert figure.text("CSV") == native_csv("home-field", seed=7, draw=1, learner="q-learning")


def maze_swap(figure):
    assert "In new maze 2" in figure.press("New maze")
    expect(figure.root).to_contain_text(re.compile(r"\d of 2\s*new mazes solved"))
    assert "is still open" in figure.press("Add one wall")
    assert "Back home it reached the goal" in figure.press("Back home")
    plays_its_animation(figure)
    figure.slide("Your guess", "End")
    assert re.fullmatch(
        r"It solves \d+ of 100 new mazes; you guessed 100\.", figure.press("Run 100 mazes")
    )
    assert figure.root.locator(".hundred .board").count() == 100
    assert figure.text("CSV") == native_csv(
        "maze-swap", seed=7, draw=2, wall=1, walls="home", batch=1
    )


def diversity_dial(figure):
    assert figure.slide("Training mazes", "End").startswith("With 1024 training mazes it solves")
    assert figure.text("CSV") == native_csv("diversity-dial", seed=7, n=1024)
    # The same mazes as natively, wall for wall and step for step.
    pictures = figure.root.locator(".held-out path").evaluate_all(
        "all => all.map(p => p.getAttribute('d'))"
    )
    native = CATALOGUE.figure("diversity-dial").work_on({"seed": "7", "n": "1024"}, 60)["regions"][
        "body"
    ]
    assert (
        pictures
        == re.findall(r'<path d="([^"]*)"', native.split('"gallery held-out')[1])[: len(pictures)]
    )
    assert len(pictures) >= 90
    figure.root.get_by_role("button", name="Maze 3:").click()
    expect(figure.root).to_contain_text("overruled by memory")
    plays_its_animation(figure)
    figure.drawer("How this works")
    figure.slide("Step budget", "ArrowRight")
    figure.toggle("Memory rule")
    figure.choose("Position only")
    figure.choose("Binary tree")
    figure.press("Draw new mazes")
    figure.press("Close replay")
    changed = {"budget": 3, "memory": False, "senses": "position", "mazes": "binary-tree"}
    assert figure.text("CSV") == native_csv("diversity-dial", seed=8, n=1024, **changed)


def gap_chart(figure):
    figure.press("Run with new mazes")
    assert figure.text("CSV") == native_csv("gap-chart", seed=8)
    plays_its_animation(figure)
    figure.root.locator("[data-tip]").first.hover()
    unseen = sim.experiment("gap-chart", seed=8).rows[0]["unseen"]
    expect(figure.root.locator(".tip")).to_contain_text(f"Unseen: {unseen:.1%}")
    figure.root.get_by_role("radio", name="REINFORCE").check()
    figure.button("Stop").click()
    expect(figure.status).to_have_text("Stopped before the end.")
    figure.button("Continue").click()
    figure.drawer("How this works")
    assert "with 64," in figure.slide("Runs", "Home")
    figure.root.get_by_role("radio", name="Network").check()
    assert "with 1024," in figure.slide("Runs", "Home")


def race(figure):
    assert figure.press("New race").startswith("Race 2:")
    plays_its_animation(figure)
    figure.drawer("How this works")
    figure.toggle("Bare Specialist")
    figure.toggle("Third runner")
    assert figure.root.locator(".maze").count() == 3
    figure.slide("Your guess", "ArrowRight")
    assert "(you guessed 0)" in figure.press("Run 100 races")
    assert figure.text("CSV") == native_csv("race", seed=7, draw=2, batch=1, bare=True, third=True)


PLAYS = dict(zip(EPISODES, (home_field, maze_swap, diversity_dial, gap_chart, race), strict=True))


@pytest.mark.parametrize("where", ["host", "server"])
def test_every_control_works_and_gives_the_native_numbers(where, request, visit):
    page = state(visit(request.getfixturevalue(where).url + "?seed=7"))
    for name, play in PLAYS.items():
        figure = Figure(page, name)
        figure.settled()
        play(figure)
        assert figure.drawer("Table").get_by_role("row").count() >= 2
        if name != "gap-chart":  # whose network is slow, and agrees only within a tolerance
            scope = {}
            exec(figure.text("Python"), scope)
            assert scope["table"].to_csv() == figure.text("CSV")
        expect(figure.drawer("Image").get_by_role("img")).to_be_visible()

    for drawer, button, start in (
        ("Image", "Download PNG", b"\x89PNG"),
        ("Image", "Download SVG", b"<svg"),
        ("CSV", "Download", b"test,races"),
    ):
        figure.drawer(drawer)
        with page.expect_download() as download:
            figure.button(button).click()
        assert download.value.path().read_bytes().startswith(start)


def test_a_fast_drag_answers_on_the_way_and_ends_on_its_last_value(host, visit):
    page = state(visit(host.url + "embed/diversity-dial.html"))
    dial = Figure(page, "diversity-dial")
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
    solved = round(30 * sim.experiment("diversity-dial", n=n).rows[0]["unseen"])
    assert dial.settled() == f"With {n} training mazes it solves {solved} of 30 new ones."


def test_server_visitors_share_no_state(server, visit):
    first, second = (Figure(state(visit(server.url)), "race") for _ in range(2))
    first.press("New race")
    assert first.press("New race").startswith("Race 3:")
    assert second.press("New race").startswith("Race 2:")
    assert first.settled().startswith("Race 3:")


def test_the_server_shows_one_episode(server, visit):
    page = state(visit(server.url + "?episode=race&draw=4"))
    assert page.locator("section").count() == 1
    assert Figure(page, "race").settled().startswith("Race 4:")
    page = state(visit(server.url + "?episode=nope"))
    expect(page.locator("#page-notes")).to_contain_text("episode must be one of")


def test_one_episodes_file_can_be_served(visit):
    alone = PanelServer("episodes/race.py")
    try:
        assert Figure(state(visit(alone.url)), "race").press("New race").startswith("Race 2:")
    finally:
        alone.close()
