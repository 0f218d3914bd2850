"""The Playground's numbers: however they are reached, and for any settings."""

import random

import numpy as np
import pytest

import mazegap
from sim.agents.actor_critic import forward
from sim.agents.sensors import Sensors
from sim.experiments import playground, recipes
from sim.experiments.playground import Settings
from sim.experiments.runner import Cache, Job, run
from sim.formats import code
from sim.mazes.maze import Mazes
from sim.measure.inside import look

SMALL = "S.#\n#.G"


def rows(cache, **settings):
    job = Job(playground, Settings(**settings), cache)
    job.advance()
    return job.result().rows()


def test_by_default_it_overfits_and_has_a_row_for_each_checkpoint():
    table = mazegap.experiment("playground")
    assert [row["steps"] for row in table.rows] == list(range(0, 300_001, 10_000))
    first, last = table.rows[0], table.rows[-1]
    assert first["seen"] < 0.2
    assert last["seen"] > 0.9 > last["compass"] > last["unseen_high"]


def test_a_longer_training_repeats_nothing_and_ends_as_a_straight_one_does(monkeypatch):
    cache, updates = Cache(10**7), []
    straight = rows(Cache(10**7), steps=35_000)
    assert rows(Cache(limit=0), steps=35_000) == straight, "nor does a cache that keeps nothing"
    update = playground.Learner.update
    monkeypatch.setattr(playground.Learner, "update", lambda *a: updates.append(update(*a)))
    assert rows(cache, steps=20_000) == straight[:3]
    assert rows(cache, steps=35_000) == straight
    assert len(updates) == 35_000 // 512


def test_the_exam_is_of_the_chosen_agent_in_the_test_mazes():
    result = run(playground, Settings(steps=40_000, at=27_000, exam=True))
    assert [row["steps"] for row in result.rows() if "test" in row] == [20_000]
    agent = run(playground, Settings(steps=20_000)).agent
    for split, count, score in (
        ("test", 500, result.exam),
        ("validation", 100, result.run.scores[2].unseen),
    ):
        mazes = mazegap.generate_mazes(count, split=split)
        assert np.mean([solves(agent, maze) for maze in mazes]) == pytest.approx(score)


def solves(agent, maze):
    """One step at a time, with its own walls, footprints and budget."""
    walls, here, trail = np.pad(maze.walls, 2, constant_values=True), maze.start, []
    for _ in range(2 * maze.shortest):
        row, col = here
        beside = [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]
        offset = np.subtract(maze.goal, here)
        prints = [min(trail.count(tile), 3) / 2 for tile in beside]
        view = walls[row : row + 5, col : col + 5].ravel() - 0.5
        inputs = np.array([*view, *offset / 8, *np.sign(offset), *prints])
        logits = np.maximum(inputs @ agent.weights.first, 0) @ agent.weights.second
        trail.append(here)
        here = beside[max((m for m in range(4) if not maze.walls[beside[m]]), key=logits.item)]
        if here == maze.goal:
            return True
    return False


@pytest.mark.parametrize(("corner", "count"), [(0.25, 10), (0.99, 40), (1, 40)])
def test_that_share_of_training_mazes_has_its_goal_in_the_corner(corner, count):
    recipe = Settings(n=40, corner=corner).recipe
    mazes = list(recipes.training_grid(recipe).mazes)
    assert all(maze.goal == (1, 11) and maze.shortest for maze in mazes[:count])
    assert mazes[count:] == mazegap.generate_mazes(40)[count:]
    assert list(recipes.held_out(recipe, "test", 9)) == mazegap.generate_mazes(9, split="test")


def test_it_trains_in_own_mazes_of_any_size_and_is_never_tested_in_them():
    leaked, *others = mazegap.generate_mazes(4, split="validation")
    wide = mazegap.read_maze("S" + "." * 18 + "G")
    recipe = Settings(n=5, own=[mazegap.read_maze(SMALL), leaked, wide]).recipe
    expected = [mazegap.read_maze(SMALL), leaked, wide, *mazegap.generate_mazes(2)]
    assert [recipes.training_maze(recipe, index) for index in range(5)] == expected
    assert recipes.training_grid(recipe).mazes.shortest.tolist() == [m.shortest for m in expected]
    assert list(recipes.held_out(recipe, "validation", 3)) == others
    last = mazegap.experiment("playground", n=1, own=wide, maze=wide, steps=20_000).rows[-1]
    assert (last["seen"], last["solved"]) == (1, True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"view": 4}, "view must be one of 3, 5, 7"),
        ({"own": "1.1.3.0.2.QA"}, "no route"),
        ({"maze": "1.1.26.0.1.AAAAAA"}, "up to 25×25"),
        ({"own": ["1.2.3.0.2.QA"] * 9}, "up to 8 entries"),
        ({"earlier": "16"}, "like n:16,view:3"),
        ({"earlier": "n:0"}, "n must be a whole number from 1"),
        ({"earlier": "smell:1"}, "no setting 'smell'"),
    ],
)
def test_a_refusal_names_its_cause(settings, cause):
    with pytest.raises(mazegap.MazegapError, match=cause):
        mazegap.experiment("playground", **settings)


def test_any_settings_train_and_are_read_back_as_an_earlier_run():
    luck, own = random.Random(0), code.encode(mazegap.read_maze(SMALL))
    choices = {"n": (1, 3, 70), "view": (3, 5, 7), "hidden": (1, 128), "corner": (0, 0.5, 1)}
    choices |= dict.fromkeys(("goal", "footprints", "position"), (False, True))
    choices |= {"mazes": ("loopy", "binary-tree"), "own": ("", f"{own}*{own}")}
    choices |= {"learning_rate": (0.0001, 0.1), "entropy": (0, 1), "steps": (1000, 4321)}
    for _ in range(10):
        settings = {name: luck.choice(values) for name, values in choices.items()}
        alone = mazegap.experiment("playground", **settings).rows
        spelt = Settings(**settings).spelt
        beside = mazegap.experiment("playground", steps=1000, earlier=spelt).rows
        assert beside[:2] == [{"run": spelt} | row for row in alone]


def test_what_mattered_is_how_far_covering_an_input_shifts_the_logits():
    result = run(playground, Settings(steps=30_000))
    agent, mazes, route = result.agent, Mazes.of([result.mazes[1]]), result.sights[-1].new.route
    seen = look(agent, mazes, 0, route[1], route)
    assert sum(seen.footprints) == 1
    [inputs] = Sensors(agent.wiring, mazes).read(np.array(route[1:2]), np.array([seen.footprints]))

    is_open = inputs[[7, 13, 17, 11]] < 0

    def logits(*covered):
        shown = np.where(np.isin(np.arange(33), covered), 0, inputs)
        return forward(agent.weights, shown[None])[1][0, :4][is_open]

    def shift(*covered):
        moved = logits(*covered) - logits()
        return max(a - b for a in moved for b in moved)

    odds = np.exp(logits())
    assert np.array(seen.odds)[is_open] == pytest.approx(100 * odds / odds.sum(), abs=0.51)
    walls = [tile for tile in range(25) if tile != 12]
    senses = np.array([shift(*walls), shift(25, 26, 27, 28), shift(29, 30, 31, 32)])
    assert list(seen.senses.values()) == pytest.approx(100 * senses / senses.sum(), abs=0.51)
    each = [100 * shift(tile) / senses.sum() if tile in walls else 0 for tile in range(25)]
    assert list(seen.walls) == pytest.approx(each, abs=0.51)
