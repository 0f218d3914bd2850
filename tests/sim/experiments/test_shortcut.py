import pytest

from sim.experiments import finish, shortcut


def run(**settings):
    return shortcut.run(shortcut.Settings(seed=11, **settings))


@pytest.fixture(scope="module")
def result():
    return finish(run(runs=24, clock=3))


@pytest.fixture(scope="module")
def rows(result):
    return {row["n"]: row for row in result.rows()}


def test_with_one_maze_it_leans_on_the_timer(rows):
    row = rows[1]
    assert row["seen"] == 1
    assert row["timer_at_root"] > 0.8
    assert row["timer_masked"] < 0.6 and row["tampered"] < 0.7
    assert row["compass_masked"] > 0.8 and row["walls_masked"] > 0.8
    assert row["untrained"] < 0.1 and row["unseen"] < 0.16


def test_many_mazes_cure_it(rows):
    row = rows[256]
    assert (row["timer_at_root"], row["compass_at_root"]) == (0, 1)
    assert row["unseen"] == pytest.approx(0.78, abs=0.05)
    assert row["seen"] - row["timer_masked"] < 0.08
    assert row["seen"] - row["compass_masked"] > 0.65


@pytest.mark.parametrize("sense", ["walls", "compass", "timer"])
def test_the_readers_cover_is_the_bars_mask(sense):
    result = finish(run(n=3, runs=2, **{f"cover_{sense}": True}))
    assert result.tampered == result.current.rates[f"{sense}_masked"]
    assert [row["n"] for row in result.rows()] == [1, 3, 4, 16, 64, 256]


def test_the_agents_to_watch_come_first_then_the_dials_point():
    steps = list(run(n=16, runs=3))
    results = [step.result for step in steps if step.result]
    assert [len(result.every_run) for result in results[:4]] == [0, 1, 2, 3]
    assert [bool(result.tampered) for result in results[:4]] == [False, False, False, True]
    assert [point.n for point in results[4].points] == [16]
    done = [step.done for step in steps]
    assert done == sorted(done) and done[-1] == 1


def test_moving_the_clock_retrains_nothing(monkeypatch):
    before = finish(run(runs=2))
    monkeypatch.setattr(shortcut, "grow", lambda lessons: pytest.fail("a tree was grown again"))
    [only] = [step.result for step in run(runs=2, clock=-4) if step.result]
    assert only.points == before.points
    assert only.every_run[0].route(0) != before.every_run[0].route(0)
