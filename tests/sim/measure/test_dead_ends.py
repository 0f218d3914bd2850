import numpy as np

import mazegap
from sim.agents.controls import Compass
from sim.agents.votes import count_votes
from sim.mazes.generate import generate
from sim.mazes.maze import Mazes
from sim.measure.dead_ends import example, in_dead_end
from sim.world.rollout import rollout

# After one step down, the way right points at the goal but ends two tiles on.
TRAP = "S####\n...#G\n.###.\n....."
OPEN = "S....\n.....\n.....\n....G"


def compare(*texts, reach=3):
    mazes = Mazes.of([mazegap.read_maze(text) for text in texts])

    class Solver:
        def preferences(self, senses):
            return mazes.optimal[senses.episodes, senses.tiles].astype(float)

    return example(rollout(Solver(), mazes, 1), rollout(Compass(), mazes, 1), reach)


def test_the_first_maze_with_a_fork_is_shown_and_all_are_counted():
    found = compare(OPEN, TRAP, TRAP)
    assert (found.maze, found.fork, found.forks) == (1, 1, 2)
    assert (found.agent_dead_ends, found.rival_dead_ends) == (0, 2)
    assert found.rival.route(0)[:5] == [0, 5, 6, 7, 6]
    assert found.agent.route(0)[:3] == [0, 5, 10]


def test_a_dead_end_out_of_sight_is_no_fork():
    assert compare(TRAP, reach=2).fork == 1
    found = compare(OPEN, TRAP, reach=1)
    assert (found.maze, found.fork, found.forks, found.rival_dead_ends) == (0, None, 0, 1)


def test_dead_ends_are_the_tiles_with_three_walls_on_the_way():
    mazes = generate(2, "test", 60)
    episodes = rollout(count_votes(generate(2, "train", 2)), mazes, 2)
    found = in_dead_end(episodes)
    for index, maze in enumerate(mazes):
        expected = []
        for step, tile in enumerate(episodes.route(index)):
            y, x = divmod(tile, 13)
            walls = maze.walls[[y - 1, y + 1, y, y], [x, x, x - 1, x + 1]].sum()
            if step and walls == 3 and (y, x) != maze.goal:
                expected.append(step)
        assert np.flatnonzero(found[index]).tolist() == expected
    assert found.any()
