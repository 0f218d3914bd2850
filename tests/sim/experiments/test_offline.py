from dataclasses import replace

import pytest

from sim.agents.offline import sequence
from sim.agents.offline.log import record
from sim.chance import run_seed
from sim.errors import MazegapError
from sim.experiments import offline, runner
from sim.experiments.offline import Settings
from sim.formats.rounding import points
from sim.mazes.generate import cached
from sim.measure.intervals import gain
from sim.work import complete
from sim.world.rollout import rollout
from tests.sim.experiments.lab_tables import part_of, table_under

TABLES = ("bc", "q", "bcq", "cql", "iql", "rcbc")
ONE_MAZE = {"data": "random", "n": 1, "transitions": 40_000, "senses": "position", "memory": False}


def measured(settings, training):
    return part_of(offline, settings, offline.runs_of(settings, training)).points[training]


def bar(learner, **given):
    settings = Settings(**{"seed": 2, "runs": 10, "learner": learner} | given)
    return measured(settings, offline.bars(settings)[learner])


def checkpoint(learner, n, steps):
    training = offline.rivals(n, steps)[learner == "reinforce"]
    return measured(Settings(seed=2, runs=6, n=n), training)


def lead(point, over):
    return gain(point.unseen.runs, over.unseen.runs, 40)


def flags(text):
    words = text.replace("--", "").split()
    return dict(zip(words[::2], words[1::2], strict=True))


def both(point):
    return f"{points(point.seen.value)} / {points(point.unseen.value)}"


@pytest.mark.smoke
@pytest.mark.parametrize(("heading", "runs"), [("Every learner", 10), ("Sequence models", 6)])
def test_the_docs_tables_of_learners(heading, runs):
    (_, *learners), *rows = table_under(heading, "offline.md")
    for given, *cells in rows:
        assert [both(bar(name, runs=runs, **flags(given))) for name in learners] == cells


@pytest.mark.smoke
def test_the_docs_table_of_mazes_and_transitions():
    (_, *sizes), *rows = table_under("More mazes, or more transitions", "offline.md")
    for given, *cells in rows:
        assert [str(points(bar("bc", n=n, **flags(given)).unseen.value)) for n in sizes] == cells


@pytest.mark.smoke
def test_the_docs_table_of_checkpoints():
    (_, _, *stops), *rows = table_under("Imitation, or trial and error", "offline.md")
    for learner, n, *cells in rows:
        assert [both(checkpoint(learner, int(n), steps)) for steps in map(int, stops)] == cells


@pytest.mark.parametrize(("data", "ahead"), [("expert", 0.04), ("mixed", 0.2)])
def test_cloning_beats_plain_q_learning_and_the_careful_learners_only_catch_up(data, ahead):
    unseen = {learner: bar(learner, data=data).unseen.value for learner in TABLES}
    assert unseen["bc"] > unseen["q"] + ahead
    for learner in ("bcq", "cql", "iql", "rcbc"):
        assert unseen["q"] + ahead / 2 < unseen[learner] < unseen["bc"] + 0.04


@pytest.mark.smoke
@pytest.mark.parametrize("data", ["expert", "mixed"])
def test_the_sequence_models_tie_with_cloning(data):
    for learner in ("bct", "dt"):
        difference = lead(bar(learner, data=data, runs=6), bar("bc", data=data, runs=6))
        assert difference.low < 0 < difference.high and abs(difference.value) < 0.06


def test_random_play_in_many_mazes_teaches_next_to_nothing():
    assert all(bar(learner, data="random").unseen.value < 0.3 for learner in TABLES)


def test_in_one_maze_q_learning_finds_a_route_in_random_play_and_cloning_does_not():
    cloning, q_learning = bar("bc", **ONE_MAZE), bar("q", **ONE_MAZE)
    assert cloning.seen.value < 0.1
    assert q_learning.seen.value > 0.6
    assert q_learning.unseen.value < 0.05


def test_more_mazes_help_and_more_transitions_help_only_a_mixed_log():
    few, few_long, many, many_long = (
        bar("bc", n=n, transitions=size).unseen.value for n in (4, 64) for size in (4000, 40_000)
    )
    assert many > few_long + 0.35
    assert few_long == pytest.approx(few, abs=0.03)
    assert many_long == pytest.approx(many, abs=0.03)
    assert lead(bar("bc", data="mixed"), bar("bc", data="mixed", transitions=1000)).low > 0.05


def test_trial_and_error_overtakes_imitation_in_new_mazes_only_if_it_trained_on_few():
    early_cloning, early_online, late_cloning, late_online = (
        checkpoint(learner, 40, steps)
        for steps in (4000, 160_000)
        for learner in ("bc", "reinforce")
    )
    assert early_online.seen.value < early_cloning.seen.value - 0.15
    assert late_online.seen.value > late_cloning.seen.value
    assert early_online.unseen.value < early_cloning.unseen.value - 0.15
    assert late_online.unseen.value == pytest.approx(late_cloning.unseen.value, abs=0.05)
    assert lead(checkpoint("reinforce", 4, 160_000), checkpoint("bc", 4, 160_000)).value > 0.05


def test_the_choice_follows_the_validation_mazes_and_ignores_the_test_mazes(monkeypatch):
    settings = Settings(seed=200, runs=3, data="mixed")
    training = offline.bars(settings)["bcq"]

    def spoil(spoiled):
        def mazes(seed, split, count):
            real = cached(seed, split, count)
            # With no budget of steps, every candidate scores nothing.
            return replace(real, distance=real.distance * 0) if split == spoiled else real

        monkeypatch.setattr(offline, "cached", mazes)
        runs = {
            case: complete(offline.measure(case)) for case in offline.runs_of(settings, training)
        }
        return offline.summarize(settings, runs).points[training]

    honest, without_test = spoil(None), spoil("test")
    assert honest.setting == "threshold"
    assert honest.chosen > 0.3
    assert (without_test.chosen, without_test.unseen.value) == (honest.chosen, 0)
    assert spoil("validation").chosen == 0.3


def test_a_maze_that_the_log_never_reached_does_not_count_as_seen():
    [run] = bar("bc", seed=200, n=256, transitions=1000, runs=1).runs
    assert 55 < run.mazes_played < 85
    watched = {recording.replay().mazes[0] for recording in run.episodes["seen"]}
    assert watched <= set(cached(200, "train", run.mazes_played))


def test_a_sequence_model_is_trained_only_when_asked_for():
    usual, asked = (set(offline.cases(Settings(learner=name))) for name in ("bc", "dt"))
    assert not {getattr(case, "learner", None) for case in usual} & {"bct", "dt"}
    assert usual < asked and {case.learner for case in asked - usual} == {"dt"}


def test_reused_cases_and_their_order_change_no_number():
    def job(cache, **given):
        return runner.Job(offline, Settings(seed=202, runs=1, n=4, **given), cache)

    shared, changed = runner.Cache(10**7), {"data": "mixed", "transitions": 3000}
    job(shared).advance()
    reusing = job(shared, **changed)
    reusing.advance(0)  # the cache, and one case more
    assert len(reusing.cases) - len(reusing.measured) <= 7 and not reusing.finished
    reusing.advance()
    fresh = job(runner.Cache(10**7), **changed)
    fresh.advance(first=list(fresh.cases)[::-1])
    rows = fresh.result().rows()
    assert reusing.result().rows() == rows

    names = [(row["learner"], row["data"], row["n"], row["transitions"]) for row in rows]
    assert len(set(names)) == len(names)
    assert {("bc", "expert", n, size) for n in (4, 64) for size in (4000, 40_000)} <= set(names)
    for row in rows:
        assert (row["chosen"] is None) == (row["learner"] == "bc")
        for name in ("seen", "unseen", "untrained", "compass"):
            assert 0 <= row[f"{name}_low"] <= row[name] <= row[f"{name}_high"] <= 1


@pytest.mark.parametrize(
    "given", [{"n": 257}, {"transitions": 999}, {"runs": 21}, {"data": "x"}, {"learner": "ppo"}]
)
def test_settings_are_bounded(given):
    with pytest.raises(MazegapError, match=f"{next(iter(given))} must be"):
        Settings(**given)


@pytest.mark.smoke
def test_attention_adds_nothing_to_bct():
    whole, headless = [], []
    for seed in (run_seed(2, run) for run in range(6)):
        log = record(cached(seed, "train", 40), "expert", 10_000, seed)
        model = complete(sequence.fit(log, seed, by_return=False))
        whole.append(rollout(model, cached(seed, "test", 200), seed).success)
        model.policy.head.value[:] = 0
        headless.append(rollout(model, cached(seed, "test", 200), seed).success)
    added = gain(whole, headless, 200)
    assert [points(sum(rates) / 6) for rates in (whole, headless)] == [81, 81]
    assert [points(added.low), points(added.high)] == [-3, 4]
