from html import unescape

import pytest
from playwright.sync_api import expect

import sim
from tests.browser.driving import Figure, state
from tests.browser.test_shortcut_and_shift_test import (
    SCREENS,
    changes,
    fits_a_projector,
    guess_and_answer,
    in_view,
)


@pytest.fixture
def lab(visit, server):
    def open_lab(name, query="runs=1&stage=0", **options):
        page = visit(f"{server.url}?episode={name}&{query}", reduced_motion="reduce", **options)
        figure = Figure(state(page), name)
        assert "%" not in figure.settled()
        expect(figure.root.locator(".maze [data-in]:visible")).to_have_count(0)  # no ending yet
        expect(figure.root.locator(".chart:visible, .choice:visible")).to_have_count(0)
        return figure

    return open_lab


def ends_well(figure, name, **settings):
    figure.slider("Frame").fill("0")
    figure.button("Step").click()
    expect(figure.root.locator(".commentary")).to_contain_text("tep 1.")
    assert unescape(figure.text("CSV")) == sim.experiment(name, seed=2, **settings).to_csv()
    figure.has_an_image_and_fits_a_phone()


def test_every_control_of_offline_works(lab):
    figure = lab("offline")
    expect(figure.root.locator(".stat:visible")).to_have_count(0)
    assert "10,000 expert moves in 40 mazes" in guess_and_answer(figure, "Test it in new mazes")
    figure.press("Next: change the log")
    figure.press("Next: learners that use the reward")
    assert "in 1 maze (position only, memory rule off)" in figure.press("Try random play")
    assert "mixed moves in 40 mazes, Cloning" in figure.choose("Mixed")
    assert "4,000 mixed" in figure.slide("Log length", "ArrowLeft")
    for learner in ("Q-learning", "BCQ", "CQL", "IQL", "By return", "Online", "DT", "Cloning"):
        assert f"{learner} solves" in figure.choose(learner)
    changes(figure, figure.choose, "Training mazes")
    changes(figure, figure.press, "Watch another maze")
    figure.press("Next: let it practise instead")
    fits_a_projector(figure)
    assert "At the checkpoint" in figure.slide("Checkpoint", "End")
    expect(figure.drawer("How this works")).to_contain_text("Chosen on validation mazes: step size")
    figure.root.get_by_role("radio", name="Position only").check()
    figure.root.get_by_role("checkbox", name="Memory rule").click()
    figure.slider("Runs").press("ArrowRight")
    figure.slider("Training mazes").press("ArrowLeft")
    assert "in 16 mazes" in figure.press("Run with new mazes")
    sensing = {"senses": "position", "memory": False}
    ends_well(figure, "offline", runs=2, data="mixed", transitions=4000, n=16, **sensing)
    assert "%" not in figure.press("Start over")
    expect(figure.root.locator("[data-shows=guess]").first).to_have_text("no guess")
    assert "10,000 expert moves in 40 mazes, Cloning" in figure.press("Test it in new mazes")


@pytest.mark.parametrize(
    ("name", "button"), [("offline", "Test it in new mazes"), ("remedies", "Test them both")]
)
def test_on_a_phone_start_over_leads_back_to_the_question(lab, name, button):
    figure = lab(name, viewport=SCREENS["phone"])
    figure.press(button)
    figure.button("Start over").click()
    expect(figure.button(button)).to_be_in_viewport(ratio=1)


def test_every_control_of_remedies_works(lab):
    figure = lab("remedies")
    expect(figure.root.locator(".stat:visible b").last).to_have_text("?")
    assert "More mazes, with 8 mazes" in guess_and_answer(figure, "Test them both")
    assert "Symmetry, with 1 maze" in figure.press("Next: turn and mirror one maze")
    assert "Imagined mazes, with 1 maze" in figure.press("Next: imagine mazes")
    expect(figure.root.locator(".examples .board")).to_have_count(9)
    changes(figure, figure.choose, "By regret")
    assert "Masking for the Wide view" in figure.press("Next: remedies for a neural network")
    for learner, count in (("Wide view", 5), ("Vote table", 7)):
        figure.choose(learner)
        names = figure.root.locator("[data-control=remedy] label").all_inner_texts()
        assert [figure.choose(name)[: len(name)] for name in names] == names
        assert len(names) == count
    figure.choose("Regret")
    fits_a_projector(figure)
    assert "with 2 mazes" in figure.slide("Training mazes", "ArrowRight")
    changes(figure, figure.press, "Watch another maze")
    figure.drawer("How this works")
    figure.slider("Runs").press("ArrowRight")
    changes(figure, figure.press, "Run with new mazes")
    ends_well(figure, "remedies", runs=3, dreams="regret")


@pytest.mark.parametrize("screen", SCREENS)
def test_the_effect_of_a_control_is_in_view(lab, screen):
    def use(name):  # without scrolling afterwards, as `press` would
        figure.button(name).click()
        figure.root.page.wait_for_timeout(100)
        expect(figure.root.locator(".work")).to_be_hidden()
        expect(figure.section.locator(".figure.outdated")).to_have_count(0)

    figure = lab("offline", viewport=SCREENS[screen])
    for button, effect in (
        ("Test it in new mazes", ".stats"),
        ("Watch another maze", ".maze .board"),
        ("Next: change the log", ".chart"),
    ):
        use(button)
        assert in_view(figure, effect), button
    assert in_view(figure, "[data-control=transitions]") and in_view(figure, "[data-control=n]")

    figure = lab("remedies", viewport=SCREENS[screen])
    for button, effect in (
        ("Test them both", ".stats"),
        ("Watch another maze", ".maze .board"),
        ("Next: turn and mirror one maze", ".examples"),
        ("Next: imagine mazes", ".examples"),
    ):
        use(button)
        assert in_view(figure, effect), button


@pytest.mark.smoke
@pytest.mark.parametrize(
    ("name", "settings"),
    [("offline", {"learner": "dt", "data": "mixed"}), ("remedies", {"learner": "wide"})],
)
def test_the_browser_computes_the_commands_numbers(visit, host, name, settings):
    settings = settings | {"seed": 2, "runs": 1}
    query = "&".join(f"{key}={value}" for key, value in settings.items())
    figure = Figure(state(visit(f"{host.url}embed/{name}.html?{query}")), name)
    figure.settled()
    assert unescape(figure.text("CSV")) == sim.experiment(name, **settings).to_csv()
