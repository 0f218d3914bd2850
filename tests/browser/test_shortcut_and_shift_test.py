import re
from html import unescape

import pytest
from playwright.sync_api import expect

import sim
from tests.browser.driving import Figure, state

SCREENS = {"phone": {"width": 375, "height": 667}, "embed": {"width": 750, "height": 450}}


@pytest.fixture
def lab(visit, server):
    def open_lab(name, query="", **options):
        page = visit(f"{server.url}?episode={name}&{query}", reduced_motion="reduce", **options)
        figure = Figure(state(page), name)
        figure.settled()
        return figure

    return open_lab


def changes(figure, action, *arguments):
    """Works a control, which must change the picture."""
    body = figure.root.locator("[data-region=body]")
    before = body.inner_html()
    action(*arguments)
    assert body.inner_html() != before, arguments


def guess_and_answer(figure, button):
    figure.slider("Your guess").fill("73")
    sentence = figure.press(button)
    expect(figure.root.locator(".stat:visible", has_text="your guess")).to_contain_text("73%")
    expect(figure.slider("Your guess")).to_be_hidden()
    return sentence


def plays(figure):
    figure.slider("Frame").fill("0")
    figure.button("Step").click()
    assert figure.frame == 1
    expect(figure.root.locator(".commentary")).to_contain_text("Step 2")
    figure.button("Play").click()
    expect(figure.slider("Frame")).not_to_have_value("1")


def fits_a_projector(figure):
    """The maze, the score and a chart end above the sentence at the foot of the screen."""
    page, before = figure.root.page, figure.root.page.viewport_size
    figure.root.evaluate("node => node.classList.add('presenting')")
    for width, height in ((1920, 1080), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        foot = figure.root.locator(".verdict").bounding_box()["y"]
        for part in (".maze .board", ".stats", ".chart", ".player", ".slider:visible"):
            box = figure.root.locator(part).first.bounding_box()
            assert 0 < box["y"] < box["y"] + box["height"] <= foot <= height, (part, width)
    figure.root.evaluate("node => node.classList.remove('presenting')")
    page.set_viewport_size(before)


def ends_well(figure, name, **settings):
    plays(figure)
    fits_a_projector(figure)
    assert unescape(figure.text("CSV")) == sim.experiment(name, seed=2, **settings).to_csv()
    figure.has_an_image_and_fits_a_phone()


def test_every_control_of_the_shortcut_works(lab):
    figure = lab("shortcut", "runs=1&stage=0")
    assert "%" not in figure.settled()
    expect(figure.root.locator(".stat:visible")).to_have_count(1)
    expect(figure.root.locator(".chart:visible, .gallery:visible")).to_have_count(0)
    assert "the clock 3 steps ahead" in guess_and_answer(figure, "Set the clock wrong")
    assert "2 steps ahead" in figure.slide("Clock error", "ArrowLeft")
    assert "the timer covered" in figure.press("Next: cover its timer")
    assert "walls and timer covered" in figure.toggle("Cover the walls")
    assert "Trained on 256 mazes" in figure.press("Next: train it on 256 mazes")
    assert "compass and timer covered" in figure.toggle("Cover the compass")
    assert "Trained on 1 maze" in figure.slide("Training mazes", "Home")
    changes(figure, figure.press, "Run with new mazes")
    figure.drawer("How this works")
    figure.slide("Runs", "ArrowRight")
    figure.root.get_by_role("button", name="Agent 3:").click()
    expect(figure.root).to_contain_text("Agent 3 in its training maze")
    ends_well(figure, "shortcut", runs=3, cover_compass=True, cover_timer=True)


def test_every_control_of_the_shift_test_works(lab):
    figure = lab("shift-test", "runs=1&stage=0")
    assert "%" not in figure.settled() and figure.frame == 0
    expect(figure.root.locator(".stat:visible")).to_have_count(1)
    expect(figure.root.locator(".chart:visible, .report:visible")).to_have_count(0)
    assert guess_and_answer(figure, "Test it with noise").startswith("Sensor noise, 15% of")
    assert "with randomization" in figure.press("Next: add noise to its training")
    assert "Floor colour, 50% of the" in figure.press("Next: repaint the floor instead")
    assert "with randomization" in figure.toggle("Domain randomization")
    figure.press("Next: see its report card")
    for shift in figure.root.get_by_role("radiogroup").locator("label").all_inner_texts():
        assert figure.choose(shift).startswith(shift)
        expect(figure.root.locator("tr[aria-current]")).to_contain_text(shift)
    assert "75% of the floor" in figure.slide("Severity", "ArrowLeft")
    expect(figure.root.locator("[data-shows=level]")).to_have_text("75%")
    changes(figure, figure.press, "Watch another maze")
    figure.drawer("How this works")
    # Three settings in a row, without waiting: only the last is run to its end.
    figure.slider("Training mazes").press("ArrowLeft")
    figure.slider("Runs").press("ArrowRight")
    changes(figure, figure.press, "Run with new mazes")
    ends_well(figure, "shift-test", runs=2, n=128)


def in_view(figure, selector):
    box, foot = (figure.root.locator(each).first.bounding_box() for each in (selector, ".verdict"))
    return box["y"] > -1 and box["y"] + box["height"] <= foot["y"] + 1


@pytest.mark.parametrize("screen", SCREENS)
def test_on_a_small_screen_what_a_control_changes_is_in_view(lab, screen):
    figure = lab("shift-test", "runs=1", viewport=SCREENS[screen])
    for control in (figure.button("Watch another maze"), figure.root.get_by_label("Shove")):
        figure.root.page.evaluate("scrollTo(0, document.body.scrollHeight)")
        control.first.click()
        expect(figure.section.locator(".outdated, .working")).to_have_count(0)
        expect(figure.root.locator(".maze .board")).to_be_in_viewport(ratio=0.95)
    figure.slider("Severity").press("ArrowLeft")
    expect(figure.status).to_contain_text("2 moves back")
    expect(figure.status).to_be_in_viewport(ratio=1)
    assert in_view(figure, ".stats")


def test_start_over_asks_the_question_again(lab):
    query = "runs=1&n=4&clock=-2&cover_walls=1&pick=1&guess=20"
    figure = lab("shortcut", query, viewport=SCREENS["phone"])
    figure.button("Start over").click()
    expect(figure.button("Set the clock wrong")).to_be_in_viewport()
    expect(figure.root.locator("[data-shows=guess]").first).to_have_text("no guess")
    expect(figure.root).to_contain_text("Agent 1 in its training maze")
    expect(figure.root.page).not_to_have_url(re.compile("clock|cover|pick|guess|runs"))


@pytest.mark.parametrize(
    ("name", "button"), [("shortcut", "Set the clock wrong"), ("shift-test", "Test it with noise")]
)
def test_on_a_phone_the_answer_and_the_maze_come_into_view_together(lab, name, button):
    figure = lab(name, "runs=1&stage=0", viewport=SCREENS["phone"])
    figure.button(button).click()
    expect(figure.status).to_contain_text("%")
    assert in_view(figure, ".stats") and in_view(figure, ".maze .board")
