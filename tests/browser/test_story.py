"""The opening, home field, maze swap and the race, played as a reader would."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import mazegap
from episodes.race import UNWATCHED
from tests.browser.driving import NO_PYTHON, Figure, state

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 680}}
CALM = {"reduced_motion": "reduce"}
KEYS = ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft")


@pytest.fixture
def figure(server, visit):
    def open_figure(name, query="", **options):
        found = Figure(state(visit(f"{server.url}?episode={name}&{query}", **options)), name)
        found.settled()
        return found

    return open_figure


def gives(figure, viewer, **settings):
    """The CSV is the native one, and the Python snippet reproduces it."""
    scope = {}
    exec(figure.text("Python"), scope)
    native = viewer(step=figure.step, **settings).table()
    assert figure.text("CSV") == scope["table"].to_csv() == native.to_csv()


@pytest.mark.parametrize("screen", [PHONE, LAPTOP | CALM], ids=["phone", "calm laptop"])
def test_the_opening_is_played_on_the_first_screen_without_python(host, visit, screen):
    page = visit(host.url, script=NO_PYTHON, **screen)
    toy = page.locator("#opening")
    says, wall = toy.locator(".says"), toy.locator("[data-blocks]:not([display])")
    expect(toy).to_be_in_viewport(ratio=1)
    expect(says).to_contain_text("reached the goal in 22 steps")
    board = toy.locator(".board")
    tile = board.bounding_box()["width"] / 12.3
    board.click(position={"x": 7.15 * tile, "y": 7.15 * tile})
    expect(wall).to_have_attribute("data-blocks", "7,7")
    assert toy.evaluate("toy => toy.getAnimations({subtree: true}).length > 0") == (screen is PHONE)
    expect(says).to_contain_text("walked into a wall after 11 steps. Yet the dotted way round")
    toy.get_by_role("button", name="Take it away").press("Enter")
    expect(wall).to_have_count(0)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    expect(says).to_contain_text("walked into a wall")


def test_the_story_plays_without_python_and_ends_on_the_readers_guesses(host, visit):
    page = visit(host.url, script=NO_PYTHON, **CALM)
    home, swap, race = (Figure(page, name) for name in ("home-field", "maze-swap", "race"))
    guesses = page.locator("[data-guesses]")
    home.press("Train")
    assert "a shortest route" in home.press("Run")
    home.go("practice")
    assert home.press("Train and run").startswith("From attempt")

    swap.press("Run it")
    swap.press("New maze")
    expect(swap.root).to_contain_text("New maze 2")
    swap.next()
    swap.slider("Your guess").fill("80")
    expect(guesses).to_be_hidden()
    assert swap.press("Run 100 mazes") == "It solves 2 of 100 new mazes."
    swap.press("Another hundred")  # which the guess was not about
    swap.go("wall")
    assert "is still open" in swap.press("Run it")

    race.choose("Specialist")
    race.press("Start the race")
    expect(race.root.locator(".reply")).to_have_text("You picked “Specialist”. Not this time.")
    race.press("New race")
    expect(race.root.locator(".reply")).to_be_empty()
    race.next()
    race.slider("Your guess").fill("35")
    wins = re.search(r"Generalist (\d+)", race.press("Run 100 races"))[1]
    race.next()
    assert race.press("Run 100 races").endswith("Generalist 13, Compass follower 21.")
    race.next()
    assert race.press("Start the race").endswith(hundred := "Wide view 29, Compass follower 9.")
    assert race.press("Run 100 races").endswith(hundred)
    race.go("you")
    assert race.press("Give up") == "You gave up."

    told = [
        re.compile(r"new mazes will it solve\?Your guess80What happened2$"),
        re.compile(r"you hire.*Your guessSpecialistWhat happenedGeneralist$"),
        re.compile(rf"Generalist win\?Your guess35What happened{wins}$"),
    ]
    expect(guesses).to_be_visible()
    expect(guesses.locator("li")).to_have_text(told)
    page.reload()
    expect(guesses.locator("li")).to_have_text(told)
    page.locator(".masthead").get_by_role("link", name="Labs").click()
    page.locator(".masthead").get_by_role("link", name="Episodes").click()
    expect(guesses.locator("li")).to_have_text(told)
    page.goto(host.url)
    expect(swap.root).to_have_attribute("data-phase", "asking")


def test_on_a_phone_next_skips_neither_a_question_nor_the_good_and_bad_cases(host, visit):
    page = visit(host.url, script=NO_PYTHON, **PHONE, **CALM)
    swap = Figure(page, "maze-swap")
    swap.press("Run it")
    onward = swap.button(re.compile("^Next: "))
    for unread in (".question", ".callouts"):
        onward.evaluate("button => button.scrollIntoView({block: 'end'})")
        onward.tap()
        expect(swap.section.locator(unread)).to_be_in_viewport(ratio=1)
        if swap.phase == "asking":
            swap.press("Run 100 mazes")
    expect(page.locator("#diversity-dial h2")).to_be_in_viewport()


def test_home_field(figure):
    home = figure("home-field", "seed=7")
    arrows = home.root.locator(".board path[data-in]:visible")
    assert arrows.count() == 0
    expect(home.status).to_contain_text("Then press Train.")
    assert "is ready to run" in home.press("Train")
    assert arrows.count() > 10
    assert "a shortest route" in home.press("Run")

    home.plays_its_film()
    home.slider("Frame").press("Home")
    expect(home.status).to_have_text("Training is under way.")

    assert "a shortest route" in home.press("New start")
    gives(home, mazegap.HomeField, seed=7, draw=1)
    home.go("practice")
    assert " of 120 on" in home.press("Train and run")
    expect(home.root.get_by_role("img", name="Steps in each attempt")).to_be_visible()
    home.drawer("More")
    home.press("New start")
    gives(home, mazegap.HomeField, seed=7, draw=1, learner="q-learning")


def test_maze_swap(figure):
    swap = figure("maze-swap", "seed=7", **PHONE)
    assert (swap.phase, swap.frame) == ("asking", 0)
    assert "solved so far" not in swap.root.inner_text()
    swap.press("Run it")
    expect(swap.button("New maze")).to_be_focused()
    swap.press("New maze")
    expect(swap.root).to_contain_text(re.compile(r"\d of 2\s*solved so far"))
    gives(swap, mazegap.MazeSwap, seed=7, draw=2)

    swap.next()
    swap.slide("Your guess", "End")
    assert re.fullmatch(r"It solves \d+ of 100 new mazes\.", first := swap.press("Run 100 mazes"))
    expect(swap.root.locator(".stat:visible", has_text="your guess")).to_contain_text("100")
    assert swap.root.locator(".hundred .board").count() == 100
    gives(swap, mazegap.MazeSwap, seed=7, batch=1)
    assert "mazes 101 to 200" in swap.press("Another hundred")
    assert swap.press("The first hundred") == first

    swap.go("wall")
    assert "is still open" in swap.press("Run it")
    assert "At home it always will." in swap.press("Take it away")
    swap.go("hundred")
    expect(swap.slider("Your guess")).to_be_hidden()


def test_a_link_shows_its_result_and_ends_the_guessing_only_with_the_hundred(figure):
    race = figure("race", "draw=4")
    assert race.phase == "told"
    expect(race.root).to_contain_text("Race 4")
    race = figure("race", "draw=4&stage=1")
    race.next()
    expect(race.slider("Your guess")).to_be_visible()
    race = figure("race", "batch=1&guess=40")
    expect(race.root.locator(".stat:visible", has_text="your guess")).to_contain_text("40")
    expect(race.slider("Your guess")).to_be_hidden()


def test_race(figure):
    race = figure("race", "seed=7", **PHONE)
    assert (race.phase, race.frame) == ("asking", 0)
    race.press("Start the race")
    race.press("New race")
    race.drawer("More")
    race.toggle("Bare Specialist")
    race.toggle("Third runner")
    expect(race.root.locator("[data-route]")).to_have_count(3)
    gives(race, mazegap.Race, seed=7, draw=2, bare=True, third=True)

    race.next()
    race.slide("Your guess", "ArrowRight")
    assert race.press("Run 100 races").startswith("Wins in races 1 to 100: Generalist")
    expect(race.root.locator(".stat:visible", has_text="your guess").locator("b")).to_have_text("0")
    gives(race, mazegap.Race, seed=7, batch=1, bare=True, third=True)


MOODS = """(root, last) => [Array.from({ length: last + 1 }, (_, frame) => {
  const slider = Object.assign(root.querySelector("[data-act=seek]"), { value: frame });
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  root.getAnimations({ subtree: true }); // styles are worked out, as between two real frames
  const [face, ...others] = root.querySelectorAll("[data-route] [data-face]:not([display=none])");
  const { e, f } = face.lastChild.transform.baseVal.consolidate()?.matrix ?? { e: 0, f: 0 };
  return others.length ? "two faces" : [face.dataset.face, Math.sign(e), Math.sign(f)];
}), root.querySelector("[data-route]").getAnimations({ subtree: true }).length > 0]"""


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_face_looks_where_it_goes_winces_at_a_wall_and_cheers_at_the_goal(host, visit, motion):
    page = visit(f"{host.url}embed/maze-swap.html?step=wall", NO_PYTHON, reduced_motion=motion)
    swap = Figure(page, "maze-swap")
    runner = swap.root.locator("[data-route]")

    def ends_with(mood):
        route = np.array([place.split(",") for place in runner.get_attribute("data-route").split()])
        moves = np.diff(route.astype(int), axis=0).tolist()
        (*on_the_way, last), is_moving = swap.root.evaluate(MOODS, len(moves))
        assert on_the_way == [["look", *move] for move in moves] != []
        assert last[0] == mood
        assert is_moving == (motion == "no-preference")

    assert "walked into a wall" in swap.settled()
    ends_with("wince")
    swap.press("Take it away")
    ends_with("cheer")


def shortest_moves(draw, course):
    distance = mazegap.generate_mazes(draw, split="test")[-1].distance
    place = course["start"]
    while place != course["goal"]:
        options = course["tiles"][place]["to"]
        place = min(filter(None, options), key=lambda to: distance[*map(int, to.split(",")[::-1])])
        yield options.index(place)


def test_the_reader_races_in_fog_by_keys_swipes_and_buttons_and_a_reload_keeps_the_run(host, visit):
    page = visit(f"{host.url}embed/race.html?step=you", NO_PYTHON, **PHONE, **CALM)
    race = Figure(page, "race")
    fog, left = race.root.locator(".foggy"), race.root.locator(".in-fog .stat b")
    assert "gold needle" in race.settled()
    expect(fog.locator(".hidden-in-fog")).to_have_css("opacity", "0")
    course = json.loads(fog.get_attribute("data-fog"))
    first, second, *rest = shortest_moves(UNWATCHED, course)
    scrolled = page.evaluate("scrollY")

    fog.press(KEYS[course["tiles"][course["start"]]["to"].index(None)])
    expect(race.status).to_contain_text("That is a wall.")
    expect(fog.locator("[data-face=wince]")).to_be_visible()
    page.keyboard.press(KEYS[first])
    box = fog.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    right, down = ((0, -50), (50, 0), (0, 50), (-50, 0))[second]
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [(x, y)]), ("Move", [(x + right, y + down)]), ("End", [])):
        points = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(left).to_have_text(str(course["budget"] - 2))
    assert page.evaluate("scrollY") == scrolled

    sensed = race.settled()
    page.reload()
    assert race.settled() == sensed
    expect(left).to_have_text(str(course["budget"] - 2))
    for move in rest:
        race.button(KEYS[move].removeprefix("Arrow")).dispatch_event("click")
    expect(race.status).to_contain_text(f"reached the goal in {course['budget'] // 2} ")
    expect(fog.locator("[data-face=cheer]")).to_be_visible()
    expect(fog.locator(".hidden-in-fog")).to_have_css("opacity", "1")
    expect(fog).to_have_css("touch-action", "auto")

    # A new race starts afresh, and pacing back and forth uses up the same steps as an agent has.
    race.press("New race")
    course = json.loads(fog.get_attribute("data-fog"))
    move = next(shortest_moves(UNWATCHED + 1, course))
    for step in range(course["budget"]):
        page.keyboard.press(KEYS[(move + 2 * step) % 4])
    expect(race.status).to_have_text(f"You used up your {course['budget']} steps.")
