from pathlib import Path

import pytest

from sim.experiments import runner, shortcut
from sim.experiments.shortcut import Probed, Settings, Tampered
from sim.formats.rounding import rounded

DOCS = Path(__file__).parents[3] / "docs" / "labs" / "shortcut.md"


def at_the_dial(**values):
    """The result without the rest of the curve."""
    settings = Settings(**values)
    cases = [case for case in shortcut.cases(settings) if getattr(case, "n", 0) in (0, settings.n)]
    return shortcut.summarize(settings, {case: shortcut.measure(case) for case in cases})


@pytest.fixture(scope="module")
def rows():
    result = runner.run(shortcut, Settings(seed=11, runs=24, clock=3))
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


def test_the_table_in_the_docs(rows):
    section = DOCS.read_text(encoding="utf-8").split("## Figures")[1]
    assert "shortcut --seed 11 --runs 24 --clock 3`" in section
    lines = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")]
    (_, *columns), *body = ([cell.strip("` ") for cell in line] for line in lines)
    assert body == [
        [str(n), *("" if row[name] is None else str(rounded(row[name], 2)) for name in columns)]
        for n, row in rows.items()
    ]


@pytest.mark.parametrize("seed", [1, 41])
def test_the_prose_holds_as_the_page_opens_and_in_other_mazes(seed):
    [one] = at_the_dial(seed=seed, clock=3).rows()
    assert one["seen"] == 1 and min(one["walls_masked"], one["compass_masked"]) > 0.8
    assert 0.25 <= one["timer_masked"] <= 0.67 and 0.25 <= one["tampered"] <= 0.67
    assert one["unseen"] < one["untrained"] + 0.08
    [many] = at_the_dial(seed=seed, n=256).rows()
    assert many["timer_masked"] == pytest.approx(many["seen"], abs=0.05)
    assert many["unseen"] > 0.7 and many["compass_masked"] < 0.2


@pytest.mark.parametrize("sense", ["walls", "compass", "timer"])
def test_the_readers_cover_is_the_bars_mask(sense):
    result = at_the_dial(seed=11, n=3, runs=2, **{f"cover_{sense}": True})
    assert result.tampered == result.rate(f"{sense}_masked", 3)
    assert [agent.before / 40 for agent in result.agents] == list(result.rate("seen", 3).runs)


def test_the_agents_to_watch_come_first_then_the_dials_point_then_one_whole_curve():
    cases = shortcut.cases(Settings(n=3, runs=2))
    assert [type(case) for case in cases[:2]] == [Tampered] * 2
    assert [case.n for case in cases if isinstance(case, Probed)] == [3, 3, *shortcut.SIZES * 2]


def test_a_stopped_job_has_rows_for_what_it_measured():
    job = runner.Job(shortcut, Settings(seed=11, n=3, runs=2), runner.Cache(10**6))
    counts = []
    while not job.finished:
        job.advance(0)
        row = next(row for row in job.result().rows() if row["n"] == 3)
        counts.append((row["tampered_runs"], row["runs"]))
    assert counts[:4] == [(1, 0), (2, 0), (2, 1), (2, 2)]
    assert [row["n"] for row in job.result().rows()] == [1, 3, 4, 16, 64, 256]


def test_moving_the_clock_retrains_nothing(monkeypatch):
    cache = runner.Cache(10**6)
    before, after = (runner.Job(shortcut, Settings(11, runs=1, clock=c), cache) for c in (0, -4))
    before.advance()
    monkeypatch.setattr(shortcut, "grow", lambda *_: pytest.fail("a tree was grown again"))
    after.advance(0)
    assert after.finished and after.result().curve == before.result().curve
    routes = [job.result().agents[0].example.route(0) for job in (before, after)]
    assert routes[0] != routes[1]


def test_the_example_is_an_attempt_that_fails_if_the_agent_was_hurt():
    agents = at_the_dial(seed=11, n=1, runs=8, clock=1).agents
    assert {agent.loss >= 4 for agent in agents} == {True, False}
    for agent in agents:
        assert agent.example.solved.tolist() == [agent.loss < 4 and agent.after >= 20]
