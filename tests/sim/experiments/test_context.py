from pathlib import Path

import numpy as np
import pytest

from sim.agents.in_context import LENGTH, Demonstrations, InContext, examples, from_elsewhere, train
from sim.agents.tree import solver_routes
from sim.experiments import context
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.mazes.solver import move_offsets
from sim.work import complete
from sim.world.rollout import rollout

POINTS = ((256, 0.0), (256, 0.5), (256, 1.0), (4, 1.0))
RUNS = 5


def documented(lab):
    """The last table of a lab's page, as one dict for each line."""
    page = (Path(__file__).parents[3] / f"docs/labs/{lab}.md").read_text("utf-8")
    lines = [line for line in page.split("## Figures")[1].splitlines() if line.startswith("|")]
    header, _, *rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def result():
    settings = context.Settings(seed=11, runs=RUNS)
    measured = {
        case: complete(context.measure(case))
        for case in context.cases(settings)
        if isinstance(case, context.Controls) or (case.n, case.burstiness) in POINTS
    }
    return context.summarize(settings, measured)


def test_a_demonstration_is_the_start_of_a_shortest_route():
    mazes = cached(5, "train", 256)
    shown = Demonstrations.of(mazes)
    lengths = shown.present.sum(axis=1)
    assert mazes.shortest.max() > LENGTH
    assert (lengths == np.minimum(mazes.shortest, LENGTH)).all()
    travel = (move_offsets(mazes.cols)[shown.moves.argmax(axis=-1)] * shown.present).sum(axis=1)
    assert (mazes.distance[np.arange(256), mazes.starts + travel] == mazes.shortest - lengths).all()


@pytest.mark.parametrize("burstiness", [0, 0.25, 1])
def test_burstiness_is_the_share_of_examples_with_their_own_demonstration(burstiness):
    present = np.arange(5) < np.array([[2], [5], [3]])
    maze, step, shown = examples(present, burstiness, seed=4)
    assert (maze == shown).mean() == pytest.approx(burstiness, rel=0.03)
    assert present[maze, step].all()


@pytest.mark.smoke
def test_every_run_copies_only_if_training_was_bursty_and_varied(result):
    def perfect(*point):
        return np.array(result.rate("perfect", *point).runs)

    assert len(perfect(4, 1, "own")) == RUNS
    assert perfect(256, 1, "own").min() > 0.9
    assert perfect(256, 1, "other").max() < 0.25
    assert abs(perfect(256, 0, "own") - perfect(256, 0, "other")).max() < 0.07
    assert abs(perfect(4, 1, "own") - perfect(4, 1, "other")).max() < 0.1
    assert (perfect(256, 0, "own") < perfect(256, 0.5, "own")).all()
    assert result.rate("seen_perfect", 4, 1, "own").value == 1
    assert result.rate("seen_perfect", 4, 1, "other").value > 0.9, "it memorized its mazes"


@pytest.mark.smoke
def test_an_agent_that_copies_attends_to_the_step_where_it_stands(result):
    attempts = result.points[256, 1][0]["own"].attempts
    assert len(attempts) == context.WATCHED
    shares = np.concatenate([attempt.attention.diagonal() for attempt in attempts])
    assert shares.mean() > 60
    for attempt in attempts:
        assert attempt.attention.sum(axis=1, dtype=int) == pytest.approx(100, abs=6)
        assert attempt.recording.replay().solved[0] == attempt.recording.solved


@pytest.mark.smoke
def test_the_documented_figures(result):
    table = documented("context")
    assert {line["start"] for line in table} == set(context.STARTS)
    for line in table:
        named = {name: line.pop(name) for name in ("start", "demonstration")}
        named |= {name: float(line.pop(name)) for name in ("n", "burstiness")}
        rows = result.from_start(named["start"]).rows()
        [row] = [row for row in rows if named.items() <= row.items()]
        assert line == {name: percent(row[name]).removesuffix("%") for name in line}


def test_another_start_is_off_the_demonstrated_route_and_far_from_the_goal():
    mazes = cached(5, "test", 100)
    moved = from_elsewhere(mazes, 5)
    assert not (solver_routes(mazes) == moved.starts[:, None]).any()
    assert (moved.walls == mazes.walls).all() and (moved.goals == mazes.goals).all()
    assert moved.shortest.min() > 6 and (moved.shortest >= 12).mean() > 0.8


@pytest.mark.smoke
def test_it_learns_the_route_and_not_the_maze(result):
    elsewhere = result.from_start("other")
    copier, ignorer = (elsewhere.rate("perfect", 256, bursty, "own") for bursty in (1, 0))
    assert max(copier.runs) < 0.7
    assert copier.value == pytest.approx(ignorer.value, abs=0.06)
    assert copier.low < elsewhere.baseline("compass_perfect").value < copier.high


@pytest.mark.smoke
@pytest.mark.parametrize("start", context.STARTS)
def test_how_typical_a_watched_attempt_is(result, start):
    tested = result.from_start(start).points[256, 1][0]["other"]
    policy = complete(train(cached(11, "train", 256), 1, 11))
    mazes = cached(11, "test", context.TESTS)
    agent = InContext(policy, Demonstrations.of(mazes.take(np.roll(np.arange(len(mazes)), -1))))
    played = rollout(agent, mazes if start == "same" else from_elsewhere(mazes, 11), 11)
    ends = np.select([played.perfect, played.solved], ["perfect", "longer"], "failed").tolist()
    for maze in range(context.WATCHED):
        assert tested.attempts[maze].recording.replay().route(0) == played.route(maze)
        assert tested.alike(maze) == (ends[maze], ends.count(ends[maze]))
