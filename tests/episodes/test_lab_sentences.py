"""Away from the defaults, a lab's sentence is true of its table."""

import pytest

from app.ui.prose import read_prose
from episodes import CATALOGUE
from tests.episodes.showing import show
from tests.slips import rates, slips, words

AWAY = {
    "shortcut": [{"n": 256, "cover_timer": True}, {"runs": 1, "clock": 1}, {"n": 16}],
    "shift-test": [
        {"shift": "obstacles", "level": 0.3, "n": 1, "runs": 1},
        {"shift": "floor-colour", "level": 0.5, "randomized": True, "runs": 1},
        {"shift": "shove", "level": 1, "runs": 1},
    ],
    "offline": [{"learner": "cql", "watch": "seen", "pick": 3}, {"runs": 1, "data": "mixed"}],
    "remedies": [{"remedy": "imagined", "curve": True}, {"remedy": "regret", "pick": 2, "n": 1}],
    "doors": [{"n": 8, "room": 40}],
    "context": [{"n": 64}, {"start": "other", "demonstration": "other"}],
}


@pytest.mark.parametrize("name", AWAY)
def test_every_rate_in_the_sentence_is_in_the_table(name):
    viewer = CATALOGUE.viewer(name)
    for step in viewer.STEPS:
        for settings in [{}, *AWAY[name]]:
            figure = viewer(**{**step.sets, **settings, "step": step.name})
            figure.run()
            picture = figure.picture()
            said = picture["answer"].rpartition("%: ")[2].partition("It trained on")[0]
            assert figure.scene().table, (step.name, settings)
            assert rates(said) <= rates(words(picture["regions"]["table"])), (said, settings)
            assert not slips(picture), (step.name, settings)


def test_a_change_that_costs_nothing_is_not_told_as_a_loss():
    said = show("shortcut", step="cover", cover_timer=False, cover_walls=True, runs=1)["answer"]
    assert said == "That costs them nothing: they still solve 100% of attempts."


@pytest.mark.parametrize("step", ["copies", "wrong", "varied"])
def test_context_names_a_changed_start_and_demonstration(step):
    said = show("context", step=step, start="other", demonstration="other")["answer"]
    assert "starts off the demonstration’s route" in said and "wrong demonstration" in said


@pytest.mark.parametrize("step", ["more", "symmetry", "all", "network"])
def test_remedies_offers_its_learner_in_any_step(step):
    assert 'data-control="learner"' in show("remedies", step=step)["more"]


@pytest.mark.parametrize("name", CATALOGUE.labs)
def test_every_step_has_short_paragraphs_and_no_paragraph_lacks_a_step(name):
    viewer = CATALOGUE.viewer(name)
    prose = read_prose(viewer.prose_file)
    parts = {f"{step.name}-after" for step in viewer.STEPS}
    parts |= {f"{step.name}-before" for step in viewer.STEPS if step.asks}
    assert parts == {part for part in prose if "-" in part}
    assert all(0 < len(words(prose[part]).split()) <= 35 for part in parts)


def test_contexts_table_keeps_another_start_for_its_own_step():
    tables = [show("context", step=step)["regions"]["table"] for step in ("copies", "elsewhere")]
    assert ["another start" in table for table in tables] == [False, True]


def test_a_stuck_agent_has_the_same_return_in_the_table_as_under_its_doors():
    picture = show("doors", step="policies")
    assert "Stuck. Return: 0" in picture["picture"]
    assert "A A A</td><td>0.00</td>" in picture["regions"]["table"]
