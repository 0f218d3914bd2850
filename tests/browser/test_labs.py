import csv
import io

import pytest
from playwright.sync_api import expect

import sim
from tests.browser.driving import Figure, state

LABS = ("shortcut", "shift-test", "offline", "remedies")
QUICK = "&".join(f"{name}.runs=1" for name in LABS)


def changes(figure, action, *arguments):
    """Works a control, which must change the picture, and returns the new sentence."""
    body = figure.root.locator("[data-region=body]")
    before = body.inner_html()
    sentence = action(*arguments)
    assert body.inner_html() != before, arguments
    return sentence


def guess_and_answer(figure, button):
    figure.slider("Your guess").fill("73")
    sentence = figure.press(button)
    expect(figure.root.locator(".stat", has_text="your guess")).to_contain_text("73%")
    return sentence


def plays(figure):
    figure.slider("Frame").fill("0")
    figure.button("Step").click()
    assert figure.frame == 1
    figure.button("Play").click()
    expect(figure.slider("Frame")).not_to_have_value("1")


def fits_a_projector(figure):
    """The first maze, score and chart end above the sentence at the foot of the screen."""
    page, before = figure.root.page, figure.root.page.viewport_size
    figure.root.evaluate("node => node.classList.add('presenting')")
    for width, height in ((1920, 1080), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        foot = figure.root.locator(".verdict").bounding_box()["y"]
        for part in (".maze .board", ".stats", ".chart", ".player", ".slider"):
            box = figure.root.locator(f".panels {part}").first.bounding_box()
            assert 0 < box["y"] < box["y"] + box["height"] <= foot <= height, (part, width)
    figure.root.evaluate("node => node.classList.remove('presenting')")
    page.set_viewport_size(before)


def agrees(figure, name, **settings):
    shown, native = (
        list(csv.reader(io.StringIO(text)))
        for text in (figure.text("CSV"), sim.experiment(name, **settings).to_csv())
    )
    for shown_row, native_row in zip(shown, native, strict=True):
        for cell, expected in zip(shown_row, native_row, strict=True):
            assert cell == expected or float(cell) == pytest.approx(float(expected), abs=1e-9)


def work_shortcut(lab):
    assert "the clock 3 steps ahead" in guess_and_answer(lab, "Set the clock wrong")
    assert "2 steps ahead" in lab.slide("Clock error", "ArrowLeft")
    for sense in ("walls", "compass", "timer"):
        assert f"{sense} covered" in lab.toggle(f"Cover the {sense}")
    assert "Trained on 2 mazes" in lab.slide("Training mazes", "ArrowRight")
    changes(lab, lab.press, "Run with new mazes")
    lab.drawer("How this works")
    lab.slide("Runs", "ArrowRight")
    lab.root.get_by_role("button", name="Agent 3:").click()
    expect(lab.root).to_contain_text("Agent 3, at home")
    covers = {f"cover_{sense}": True for sense in ("walls", "compass", "timer")}
    return {"runs": 3, "n": 2, "clock": 2, **covers}


def work_shift_test(lab):
    assert guess_and_answer(lab, "Repaint the floor").startswith("Floor colour, 50% of the")
    assert "with randomization" in lab.toggle("Domain randomization")
    for shift in lab.root.get_by_role("radiogroup").locator("label").all_inner_texts():
        assert lab.choose(shift).startswith(shift)
        expect(lab.root.locator("tr[aria-current]")).to_contain_text(shift)
    assert "75% of the floor" in lab.slide("Severity", "ArrowLeft")
    changes(lab, lab.press, "Watch another maze")
    lab.drawer("How this works")
    # Three settings in a row, without waiting: only the last request is run to its end.
    lab.slider("Training mazes").press("ArrowLeft")
    lab.slider("Runs").press("ArrowRight")
    changes(lab, lab.press, "Run with new mazes")
    return {"runs": 2, "n": 128}


def work_offline(lab):
    assert "in 1 maze (position only, memory rule off)" in guess_and_answer(lab, "Try random play")
    assert "expert play in 40 mazes" in lab.press("Start over")
    assert "mixed play" in lab.choose("Mixed")
    assert "4,000 steps" in lab.slide("Transitions", "ArrowLeft")
    for learner in ("Plain Q", "BCQ", "CQL", "IQL", "By return", "Online"):
        changes(lab, lab.choose, learner)
    changes(lab, lab.choose, "Seen mazes")
    changes(lab, lab.press, "Watch another run")
    assert "at the checkpoint" in lab.slide("Checkpoint", "End")
    expect(lab.root.locator(".inset")).to_contain_text("chosen on validation mazes")
    lab.drawer("How this works")
    lab.root.get_by_role("radio", name="Position only").check()
    lab.root.get_by_role("checkbox", name="Memory rule").click()
    lab.slider("Runs").press("ArrowRight")
    lab.slider("Training mazes").press("ArrowLeft")
    assert "in 16 mazes" in lab.press("Run with new mazes")
    sensing = {"senses": "position", "memory": False}
    return {"runs": 2, "data": "mixed", "transitions": 4000, "n": 16, **sensing}


def work_remedies(lab):
    assert "mirrors, with 1 maze" in guess_and_answer(lab, "Turn and mirror it")
    assert "with 2 mazes" in lab.slide("Training mazes", "ArrowRight")
    remedies = lab.root.get_by_role("radiogroup").locator("label").all_inner_texts()
    assert len({lab.choose(remedy) for remedy in remedies}) == 6
    changes(lab, lab.press, "Watch another maze")
    lab.drawer("How this works")
    lab.slider("Runs").press("ArrowRight")
    changes(lab, lab.press, "Run with new mazes")
    return {"runs": 3}


def test_every_control_of_every_lab_works_and_the_numbers_are_the_commands(visit, host):
    page = state(visit(f"{host.url}labs.html?{QUICK}", reduced_motion="reduce"))
    works = (work_shortcut, work_shift_test, work_offline, work_remedies)
    for name, work in zip(LABS, works, strict=True):
        lab = Figure(page, name)
        settings = work(lab)
        plays(lab)
        fits_a_projector(lab)
        agrees(lab, name, seed=2, **settings)
        expect(lab.drawer("Image").locator("img")).to_be_visible()
        expect(lab.root.locator("[data-failure]")).to_be_hidden()
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_labs_play_on_the_server(visit, server):
    page = state(visit(f"{server.url}?page=labs&{QUICK}", reduced_motion="reduce"))
    answers = ("Set the clock wrong", "Repaint the floor", "Try random play", "Turn and mirror it")
    for name, button in zip(LABS, answers, strict=True):
        lab = Figure(page, name)
        assert lab.settled() != guess_and_answer(lab, button)
        plays(lab)
