"""The new kinds of guess, the steps' paragraphs and the dial's `why`, all before Python."""

import re

from playwright.sync_api import expect

from tests.browser.driving import NO_PYTHON, Figure

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "reduced_motion": "reduce"}


def test_the_dial_answers_a_mark_and_then_shows_why(host, visit):
    host.compress = True
    page = visit(host.url, NO_PYTHON, **PHONE)
    for name in ("home-field", "maze-swap", "diversity-dial"):
        (dial := Figure(page, name)).settled()
    (_, html), *_ = host.log
    assert html + host.sent("pictures-") + host.sent(".woff") <= 200_000
    reply, lead = dial.root.locator(".reply"), dial.root.locator(".lead p:visible")
    expect(lead).to_contain_text("Meet the Generalist")
    assert "%" not in dial.drawer("More").inner_text()
    dial.close_drawer()
    dial.slide("Your guess", "End")
    dial.press("Train it")
    expect(lead).to_contain_text("turn the dial")
    expect(dial.root.locator(".flag")).to_be_visible()
    expect(reply).to_have_count(0)
    dial.slide("Training mazes", "End")
    expect(reply).to_have_text("You marked 1,024. It first gets there at 32.")

    dial.next()
    expect(dial.slider("Your guess")).to_have_attribute("aria-valuetext", "none")
    dial.slide("Your guess", "End")
    assert dial.press("Show me") == "After 1 maze it has votes for 10 of these 80 tiles."
    expect(reply).to_have_text("You guessed 100%. It is 12%.")
    says, voters = dial.root.locator(".says"), dial.root.locator(".voters li:not(.unvoted)")
    expect(says).to_contain_text("here it is a detour")
    expect(voters).to_have_text(["Maze 1 →→←"])
    dial.slider("Training mazes").fill("6")
    expect(says).to_have_text("Maze 1’s quirk is outvoted, 7 to 3.")
    expect(dial.root.locator(".side text:visible")).to_have_text(["3", "7"])
    expect(voters).to_have_count(4)

    maze, marked = dial.root.locator("[data-tiles]"), dial.root.locator(".chosen")
    tile = maze.bounding_box()["width"] / 12.3
    maze.tap(position={"x": 3.15 * tile, "y": 2.15 * tile})
    expect(marked).to_have_attribute("transform", "translate(3,2)")
    expect(says).to_contain_text("must guess")
    expect(voters).to_have_count(0)
    for key, place in (("ArrowRight", "7,2"), ("ArrowUp", "7,1"), ("ArrowUp", "7,1")):
        maze.press(key)
        expect(marked).to_have_attribute("transform", f"translate({place})")
    dial.slide("Training mazes", "End")
    expect(marked).to_have_attribute("transform", "translate(7,1)")

    dial.next()
    dial.root.get_by_role("radio", name="New goals").press("Space")
    assert dial.press("Train and test").startswith("On average")
    expect(reply).to_have_text("You picked “New goals”. Right!")


def test_a_curve_is_sketched_by_keys_or_by_hand(host, visit):
    page = visit(f"{host.url}embed/gap-chart.html", NO_PYTHON, reduced_motion="reduce")
    chart = Figure(page, "gap-chart")
    sketch, reply = chart.slider("Your sketch"), chart.root.locator(".reply")
    chart.settled()
    for key in ("ArrowDown", *["ArrowRight"] * 6, "ArrowUp", "ArrowUp"):
        sketch.press(key)
    expect(sketch).to_have_attribute("aria-valuetext", "55% at 64")
    chart.press("Reveal the held-out scores")
    expect(reply).to_have_text("Your sketch ends at 55%, and the real curve at 86%.")
    expect(chart.root.locator(".sketch:visible polyline")).to_have_attribute(
        "points", re.compile(r"^0,55 .* 100,45$")
    )

    chart.next()
    box = sketch.bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + box["height"] * 0.9)
    page.mouse.down()
    for across, down in ((0.01, 0.9), (0.99, 0.1)):
        page.mouse.move(box["x"] + box["width"] * across, box["y"] + box["height"] * down)
    page.mouse.up()
    assert chart.press("Train it") == "After 300,000 moves it scores 98% seen and 47% unseen."
    expect(reply).to_have_text("Your sketch ends at 90%, and the real curve at 47%.")
    chart.slider("Frame").press("Home")
    expect(chart.status).to_contain_text("After 0 moves")
    chart.go("gap")
    expect(reply).to_contain_text("ends at 55%")
