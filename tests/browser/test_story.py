"""The opening, home field, maze swap and the race, played as a reader would."""

import json
import re

import pytest
from playwright.sync_api import expect

import sim
from tests.browser.driving import Figure, state

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 680}}
EMBED = {"viewport": {"width": 750, "height": 450}}
CALM = {"reduced_motion": "reduce"}
NO_PYTHON = "window.Worker = class extends EventTarget { postMessage() {} }"  # it never answers
KEYS = ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft")


@pytest.fixture
def figure(server, visit):
    def open_figure(name, query="", **options):
        found = Figure(state(visit(f"{server.url}?episode={name}&{query}", **options)), name)
        found.settled()
        return found

    return open_figure


def gives(figure, name, **settings):
    """The CSV is the native one, and the Python snippet reproduces it."""
    scope = {}
    exec(figure.text("Python"), scope)
    assert figure.text("CSV") == scope["table"].to_csv()
    assert figure.text("CSV") == sim.experiment(name, **settings).to_csv()


def is_in_view(figure, part):
    """All of it, and clear of the sentence, which sticks to the bottom of the screen."""
    expect(part).to_be_in_viewport(ratio=0.95)
    expect(figure.status).to_be_in_viewport(ratio=0.95)
    box = part.bounding_box()
    assert box["y"] + box["height"] <= figure.status.bounding_box()["y"]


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
    expect(says).to_contain_text("walked into a wall after 11 steps, though the dotted way round")
    toy.get_by_role("button", name="Take it away").press("Enter")
    expect(wall).to_have_count(0)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    expect(says).to_contain_text("walked into a wall")


def test_the_default_path_plays_without_python(host, visit):
    page = visit(host.url, script=NO_PYTHON, **CALM)
    home, swap, race = (Figure(page, name) for name in ("home-field", "maze-swap", "race"))
    assert "practice attempts" in home.choose("Q-learning")
    assert "In new maze 1" in swap.press("Run it")
    assert "In new maze 2" in swap.press("New maze")
    assert "is still open" in swap.press("Add one wall")
    assert swap.press("Run 100 mazes") == "It solves 2 of 100 new mazes."
    assert race.press("Start the race").startswith("Race 1:")
    assert race.press("On to the final").startswith("Race 1:")
    assert race.press("Run 100 races").startswith("Of 100 races the Wide view wins")
    assert race.press("Race them yourself").startswith("Race 2: you against the Wide view")
    race.button("Give up").click()
    expect(race.root.locator(".says")).to_contain_text("The shortest route is")


def test_home_field(figure):
    home = figure("home-field", "seed=7")
    arrows = home.root.locator(".board path[data-in]:visible")
    assert arrows.count() == 0
    expect(home.status).to_have_text("The Specialist is not trained yet.")
    assert "it has its arrows" in home.press("Train")
    expect(home.root.locator(".commentary")).to_contain_text("Trained.")
    assert arrows.count() > 10
    assert "a shortest route" in home.press("Run")
    expect(home.root.locator(".commentary")).to_contain_text("reached the goal")

    last = home.frame
    home.pauses_and_steps(last)
    expect(home.status).to_have_text("Training is under way.")
    home.root.get_by_role("combobox", name="Speed").select_option("16")
    home.button("Play").click()
    expect(home.slider("Frame")).to_have_value(str(last))
    expect(home.button("Play")).to_be_visible()

    assert "a shortest route" in home.press("New start")
    assert "120 practice attempts" in home.choose("Q-learning")
    expect(home.root.get_by_role("img", name="Steps in each practice attempt")).to_be_visible()
    gives(home, "home-field", seed=7, draw=1, learner="q-learning")


def test_maze_swap(figure):
    swap = figure("maze-swap", "seed=7", **PHONE)
    assert (swap.settled().endswith("?"), swap.frame) == (True, 0)
    assert "new mazes solved" not in swap.root.inner_text()
    assert "In new maze 1" in swap.press("Run it")
    expect(swap.button("New maze")).to_be_focused()
    assert "In new maze 2" in swap.press("New maze")
    is_in_view(swap, swap.root.locator(".maze").last)
    expect(swap.root).to_contain_text(re.compile(r"\d of 2\s*new mazes solved \(mazes 1 to 2\)"))
    assert "is still open" in swap.press("Add one wall")
    assert "Back home it reached the goal" in swap.press("Back home")
    swap.slide("Your guess", "End")
    assert re.fullmatch(r"It solves \d+ of 100 new mazes\.", swap.press("Run 100 mazes"))
    expect(swap.root.locator(".inset")).to_contain_text(re.compile(r"100\s*your guess"))
    assert swap.root.locator(".hundred .board").count() == 100
    gives(swap, "maze-swap", seed=7, draw=2, batch=1)
    assert swap.press("Run 100 mazes").startswith("Another hundred")
    assert swap.press("Back to the first hundred").startswith("It solves")
    swap.press("New maze")
    expect(swap.slider("Your guess")).to_be_disabled()


def test_a_link_shows_its_result_and_locks_the_guess_only_with_the_hundred(figure):
    race = figure("race", "draw=4")
    assert race.settled().startswith("Race 4:")
    expect(race.slider("Your guess")).to_be_enabled()
    race = figure("race", "batch=1&guess=40")
    expect(race.slider("Your guess")).to_be_disabled()
    race.press("New race")
    expect(race.slider("Your guess")).to_be_disabled()


@pytest.mark.parametrize("screen", [PHONE, EMBED], ids=["phone", "embed"])
def test_race(figure, screen):
    race = figure("race", "seed=7", **screen)
    assert (race.settled().endswith("?"), race.frame) == (True, 0)
    assert race.press("Start the race").startswith("Race 1:")
    assert race.press("New race").startswith("Race 2:")
    race.toggle("Bare Specialist")
    race.toggle("Third runner")
    is_in_view(race, race.root.locator(".maze").nth(2))
    race.slide("Your guess", "ArrowRight")
    assert race.press("Run 100 races").startswith("Of 100 races the Generalist wins")
    expect(race.root.locator(".inset")).to_contain_text(re.compile(r"0\s*your guess"))
    gives(race, "race", seed=7, draw=2, batch=1, bare=True, third=True)
    assert race.press("On to the final").startswith("Race 1:")
    expect(race.button("Back to round 1")).to_be_focused()
    is_in_view(race, race.root.locator(".maze", has_text="Wide view"))
    assert race.press("Run 100 races").startswith("Of 100 races the Wide view wins")


def shortest_moves(draw, course):
    distance = sim.generate_mazes(draw, split="test")[-1].distance
    place = course["start"]
    while place != course["goal"]:
        options = course["tiles"][place]["to"]
        place = min(filter(None, options), key=lambda to: distance[*map(int, to.split(",")[::-1])])
        yield options.index(place)


def test_the_reader_races_in_fog_by_keys_swipes_and_buttons(figure):
    race = figure("race", **PHONE, **CALM)
    page, fog = race.root.page, race.root.locator(".fog")
    race.press("Start the race")
    assert race.press("Race them yourself").startswith("Race 2: you against")
    is_in_view(race, fog.locator(".pad"))
    is_in_view(race, fog.locator(".foggy"))
    expect(fog.locator(".hidden-in-fog")).to_have_css("opacity", "0")
    course = json.loads(fog.get_attribute("data-fog"))
    first, second, *rest = shortest_moves(2, course)
    scrolled = page.evaluate("scrollY")

    page.keyboard.press(KEYS[course["tiles"][course["start"]]["to"].index(None)])
    expect(fog.locator(".says")).to_contain_text("That is a wall.")
    page.keyboard.press(KEYS[first])
    box = fog.locator(".foggy").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    right, down = ((0, -50), (50, 0), (0, 50), (-50, 0))[second]
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [(x, y)]), ("Move", [(x + right, y + down)]), ("End", [])):
        points = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(fog.locator(".stat b")).to_have_text(str(course["budget"] - 2))
    assert page.evaluate("scrollY") == scrolled
    for move in rest:
        fog.get_by_role("button", name=KEYS[move].removeprefix("Arrow"), exact=True).dispatch_event(
            "click"
        )
    expect(fog.locator(".says")).to_contain_text(f"reached the goal in {course['budget'] // 2} ")
    expect(fog.locator(".hidden-in-fog")).to_have_css("opacity", "1")
    expect(fog.locator(".foggy")).to_have_css("touch-action", "auto")

    # A new race starts afresh, and pacing back and forth uses up the same steps as an agent has.
    race.press("New race")
    course = json.loads(fog.get_attribute("data-fog"))
    move = next(shortest_moves(3, course))
    for step in range(course["budget"]):
        page.keyboard.press(KEYS[(move + 2 * step) % 4])
    expect(fog.locator(".says")).to_contain_text(f"You used up your {course['budget']} steps.")
    assert race.press("Back to watching").startswith("Race 3: the")
