import pytest
from playwright.sync_api import expect

from tests.browser.driving import Figure, state


@pytest.fixture
def lab(visit, server):
    def open_lab(name, query):
        page = visit(f"{server.url}?episode={name}&{query}", reduced_motion="reduce")
        figure = Figure(state(page), name)
        figure.settled()
        return figure

    return open_lab


def test_shortcut_answers_for_the_agents_on_screen_and_each_can_be_watched(lab):
    shortcut = lab("shortcut", "stage=0")
    scores = shortcut.root.locator(".agents b")
    expect(scores.first).to_be_hidden()
    shortcut.slider("Your guess").fill("73")
    assert "3 steps off" in shortcut.press("Set the timers wrong")
    expect(shortcut.root.locator(".stat", has_text="your guess")).to_contain_text("73%")
    expect(scores.first).to_be_visible()

    shortcut.button("Watch agent 1").press("ArrowDown")
    expect(shortcut.button("Watch agent 5")).to_be_focused()
    shortcut.press("Watch agent 5")
    expect(shortcut.root.locator(".maze > .heading")).to_have_text("Agent 5")
    shortcut.press("Show all agents")
    expect(scores).to_have_count(12)


def test_skipping_ahead_answers_the_question_that_was_asked(lab):
    shortcut = lab("shortcut", "stage=0")
    shortcut.section.get_by_role("button", name="Skip ahead to the answer").click()
    assert "3 steps off" in shortcut.settled()


def test_shift_test_with_no_guess_and_no_answer_button_is_no_dead_end(lab):
    shift = lab("shift-test", "hide=guess,answer")
    assert shift.settled().startswith("Sensor noise, 15%: it solves")
    assert "with randomization" in shift.next()
    assert shift.next().startswith("Floor colour, 50%")
    assert shift.select("Shift", "Shove").startswith("Shove, 4 moves")
    assert "of 8 shifts" in shift.next()
    assert "obstacles help" in shift.next()


def test_context_keeps_what_another_start_does_until_it_is_asked(lab):
    context = lab("context", "runs=1&n=4&stage=4")
    prose = context.root.locator(".lead").get_by_text("It picked up one route")
    gold = context.root.locator(".board .attention")
    expect(context.section.get_by_text("So the habit takes two things")).to_be_visible()
    context.next()
    for answer in (prose, gold, context.root.locator(".commentary")):
        expect(answer).to_be_hidden()
    assert context.press("Run it").endswith("It learned just one route.")
    for answer in (prose, gold):
        expect(answer).to_be_visible()
