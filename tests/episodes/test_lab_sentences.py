"""Away from the defaults, a lab's sentence is true of its table."""

import pytest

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
