from dataclasses import replace
from itertools import islice

import pytest

from sim.errors import MazegapError
from sim.experiments import finish, offline
from sim.experiments.offline import LEARNERS, ONLINE, Bench, Case, Conditions, Settings
from sim.mazes.generate import cached
from sim.work import complete

OFFLINE = [learner for learner in LEARNERS if learner != "reinforce"]


def measure(cases, **settings):
    conditions = Conditions.of(Settings(**{"seed": 200, "runs": 16} | settings))
    bench = Bench(conditions)
    return [complete(bench.measure(case)) for case in cases]


def bars(data, n=40, transitions=10_000, **settings):
    points = measure([Case(learner, data, n, transitions) for learner in OFFLINE], **settings)
    return dict(zip(OFFLINE, points, strict=True))


@pytest.mark.parametrize(("data", "lead"), [("expert", 0.04), ("mixed", 0.2)])
def test_cloning_beats_plain_q_learning_and_the_careful_learners_only_catch_up(data, lead):
    unseen = {learner: point.unseen.value for learner, point in bars(data).items()}
    assert unseen["bc"] > unseen["q"] + lead
    for learner in ("bcq", "cql", "iql", "rcbc"):
        assert unseen["q"] + lead / 2 < unseen[learner] < unseen["bc"] + 0.04


def test_random_play_in_many_mazes_teaches_next_to_nothing():
    assert all(point.unseen.value < 0.3 for point in bars("random", runs=10).values())


def test_in_one_maze_q_learning_finds_a_route_in_random_play_and_cloning_does_not():
    cases = [Case(learner, "random", 1, 40_000) for learner in ("bc", "q")]
    cloning, q_learning = measure(cases, senses="position", memory=False)
    assert cloning.seen.value < 0.1
    assert q_learning.seen.value > 0.6
    assert q_learning.unseen.value < 0.05


def test_more_mazes_help_and_more_transitions_do_not():
    cases = [Case("bc", "expert", n, size) for n in (4, 64) for size in (4000, 40_000)]
    few, few_long, many, many_long = (point.unseen.value for point in measure(cases))
    assert many > few_long + 0.35
    assert few_long == pytest.approx(few, abs=0.03)
    assert many_long == pytest.approx(many, abs=0.03)


def test_trial_and_error_overtakes_imitation_only_on_seen_mazes():
    rivals = (("bc", "expert"), ("reinforce", ONLINE))
    cases = [Case(*rival, 40, steps) for steps in (4000, 160_000) for rival in rivals]
    early_cloning, early_online, late_cloning, late_online = measure(cases, runs=12)
    assert early_online.seen.value < early_cloning.seen.value - 0.15
    assert late_online.seen.value > late_cloning.seen.value
    assert early_online.unseen.value < early_cloning.unseen.value - 0.15
    assert late_online.unseen.value == pytest.approx(late_cloning.unseen.value, abs=0.05)


def test_the_choice_follows_the_validation_mazes_and_ignores_the_test_mazes(monkeypatch):
    case = Case("bcq", "mixed", 40, 10_000)
    [honest] = measure([case], runs=3)
    assert honest.setting == "threshold"
    assert honest.chosen > 0.3

    def spoil(spoiled):
        def mazes(seed, split, count):
            real = cached(seed, split, count)
            # With no budget of steps, every candidate scores nothing.
            return replace(real, distance=real.distance * 0) if split == spoiled else real

        monkeypatch.setattr(offline, "cached", mazes)
        return measure([case], runs=3)[0]

    without_test = spoil("test")
    assert (without_test.chosen, without_test.unseen.value) == (honest.chosen, 0)
    assert spoil("validation").chosen == 0.3


def test_a_maze_that_the_log_never_reached_does_not_count_as_seen():
    [point] = measure([Case("bc", "expert", 256, 1000)], runs=1)
    assert 55 < point.mazes_played < 85
    assert set(point.to_watch[0].seen.mazes) <= set(cached(200, "train", int(point.mazes_played)))


def test_a_run_gives_the_bars_first_and_one_row_per_case():
    steps = list(offline.run(Settings(seed=201, runs=1)))
    done = [step.done for step in steps]
    assert done == sorted(done)
    assert done[-1] == 1
    results = [step.result for step in steps if step.result]
    assert [point.case.learner for point in results[7].bars] == list(LEARNERS)
    assert not results[7].diversity

    rows = results[-1].rows()
    cases = [(row["learner"], row["data"], row["n"], row["transitions"]) for row in rows]
    assert len(set(cases)) == len(cases)
    assert {("bc", "expert", n, size) for n in (4, 64) for size in (4000, 40_000)} <= set(cases)
    for row in rows:
        assert (row["chosen"] is None) == (row["learner"] == "bc")
        for name in ("seen", "unseen", "untrained", "compass"):
            assert 0 <= row[f"{name}_low"] <= row[name] <= row[f"{name}_high"] <= 1
    for point in (*results[-1].bars, *results[-1].checkpoints):
        assert point.to_watch[0].unseen.success == point.unseen.value
        assert list(point.to_watch[0].unseen.mazes) == list(cached(201, "test", 40))


def test_kept_points_are_reused_and_change_no_number():
    settings = Settings(seed=202, runs=1, data="mixed", transitions=3000)
    list(islice(offline.run(settings), 30))  # stopped part of the way
    before = finish(offline.run(Settings(seed=202, runs=1)))
    after = finish(offline.run(settings))
    for part in ("diversity", "checkpoints"):
        pairs = zip(getattr(before, part), getattr(after, part), strict=True)
        assert all(old is new for old, new in pairs)
    with pytest.raises(ValueError, match="read-only"):
        after.bars[0].to_watch[0].seen.tiles[0, 0] = 0
    offline._kept.cache_clear()
    assert finish(offline.run(settings)).rows() == after.rows()


@pytest.mark.parametrize("given", [{"n": 257}, {"transitions": 999}, {"runs": 21}, {"data": "x"}])
def test_settings_are_bounded(given):
    with pytest.raises(MazegapError, match=f"{next(iter(given))} must be"):
        Settings(**given)
