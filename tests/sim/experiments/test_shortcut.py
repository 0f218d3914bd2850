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


def test_many_mazes_cure_it(rows, result):
    row = rows[256]
    assert (row["timer_at_root"], row["compass_at_root"]) == (0, 1)
    assert row["unseen"] == pytest.approx(0.78, abs=0.05)
    reliance = result.points[-1].reliance()
    assert reliance["timer"] < 0.08 and reliance["compass"] > 0.65


@pytest.mark.parametrize("sense", ["walls", "compass", "timer"])
def test_the_readers_cover_is_the_bars_mask(sense):
    result = finish(run(n=3, runs=2, **{f"cover_{sense}": True}))
    assert result.tampered == result.current.rates[f"{sense}_masked"]
    assert result.watch.seen.route(0) == result.every_run[0].route(0)
    assert [row["n"] for row in result.rows()] == [1, 3, 4, 16, 64, 256]


def test_the_agent_to_watch_comes_first_then_the_dials_point():
    steps = list(run(n=16, runs=2))
    first, second, *_ = (step.result for step in steps if step.result)
    assert not first.points and first.watch.intact.solved.any()
    assert [point.n for point in second.points] == [16]
    done = [step.done for step in steps]
    assert done == sorted(done) and done[-1] == 1


def test_moving_the_clock_retrains_nothing(monkeypatch):
    finish(run(runs=2))
    monkeypatch.setattr(shortcut, "grow", lambda lessons: pytest.fail("a tree was grown again"))
    assert finish(run(runs=2, clock=-4)).watch.agent.clock_error == -4
