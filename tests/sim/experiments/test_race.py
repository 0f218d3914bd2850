import numpy as np
import pytest

import mazegap
from sim.agents import votes, wide
from sim.agents.controls import Compass
from sim.experiments import race, runner
from sim.mazes.generate import cached
from sim.measure.scoring import score
from sim.work import complete


def mean_hundred(seeds, **settings):
    rows = [mazegap.experiment("race", seed=seed, batch=1, **settings).rows[-1] for seed in seeds]
    return {key: 100 * np.mean([row[key] for row in rows]) for key in list(rows[0])[2:]}


@pytest.mark.parametrize(("bare", "expected"), [(False, (78, 5, 5, 13)), (True, (85, 0, 0, 15))])
def test_the_worse_training_score_usually_wins(bare, expected):
    row = mean_hundred(range(100, 150), bare=bare)
    outcomes = [row[key] for key in ("generalist_wins", "specialist_wins", "tie", "neither")]
    assert outcomes == pytest.approx(expected, abs=5)
    assert sum(outcomes) == pytest.approx(100)
    assert row["generalist_seen"] < row["specialist_seen"] == 100


def test_the_wide_view_wins_the_final_though_many_races_are_ties():
    row = mean_hundred(range(100, 103), final=True)
    outcomes = [row[key] for key in ("wide_wins", "compass_wins", "final_tie", "final_neither")]
    assert row["wide_wins"] > 2 * row["compass_wins"] > 0
    assert row["final_tie"] > 30
    assert sum(outcomes) == pytest.approx(100)


@pytest.mark.parametrize("pair", [race.FIRST_ROUND, race.FINAL])
def test_a_race_counts_the_same_on_the_scoreboard_as_on_the_screen(pair):
    results = [runner.run(race, race.Settings(draw=draw, final=True)) for draw in range(1, 13)]
    shown = [race.outcomes(result.tests["shown"], pair)[0] for result in results]
    assert race.outcomes(results[-1].tests["tally"], pair).tolist() == shown


def test_the_fewer_steps_win():
    times = {"a": [3, 5, 4, np.inf, 9], "b": [5, 3, 4, np.inf, np.inf]}
    races = {who: race.Lane(None, np.array(each), None) for who, each in times.items()}
    assert race.outcomes(races, ("a", "b")).tolist() == [0, 1, 2, 3, 0]
    assert race.scoreboard(races, ("a", "b")) == [2, 1, 1, 1]


def test_only_the_final_trains_the_wide_view_and_every_race_shares_that_training():
    def trainings(**settings):
        cases = race.cases(race.Settings(**settings))
        return [case for case in cases if isinstance(case, race.WideTraining)]

    assert trainings(batch=1, third=True) == []
    assert trainings(final=True) == trainings(final=True, draw=9, batch=2, bare=True) != []


def test_the_final_leaves_the_first_rounds_numbers_alone():
    first, final = (
        mazegap.experiment("race", batch=1, final=final).rows for final in (False, True)
    )
    assert all(old.items() < new.items() for old, new in zip(first, final, strict=True))


def test_what_the_articles_ending_says_of_the_wide_view():
    def perfect(learner, n):
        rates = []
        for seed in (100, 101, 102):
            training = cached(seed, "train", n)
            agent = complete(learner(training, seed))
            scores = score(agent, training, cached(seed, "test", 200), seed)
            rates.append([scores.seen.perfect.mean(), scores.unseen.perfect.mean()])
        return np.mean(rates, axis=0)

    wide_seen, wide_unseen = perfect(wide.train, 4)
    votes_seen, votes_unseen = perfect(votes.train, 4)
    assert wide_seen > votes_seen
    assert wide_seen - wide_unseen > votes_seen - votes_unseen
    assert perfect(wide.train, 1024)[1] == pytest.approx(0.7, abs=0.06)
    assert perfect(lambda *_: Compass(), 1)[1] == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(("name", "tests"), [("race", ["shown"]), ("maze-swap", ["home", "shown"])])
def test_with_a_readers_own_maze_no_row_is_of_mazes_that_are_not_on_screen(name, tests):
    rows = mazegap.experiment(name, maze=cached(2, "test", 1)[0], draw=3, batch=1).rows
    assert [row["test"] for row in rows] == tests
