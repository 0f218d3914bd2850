"""Where one agent turns away from a dead end that another walks into, and how often."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Bools, Ints
from sim.world.rollout import Rollouts
from sim.world.senses import OPEN_MOVES, walls_around


@dataclass(frozen=True)
class Example:
    """One maze to watch, with the counts that say how typical it is."""

    maze: int  # the first that has a fork, or else the first of all
    agent: Rollouts  # its one episode there
    rival: Rollouts
    fork: int | None  # the steps that the two take together
    forks: int  # how many of all the mazes have one
    agent_dead_ends: int  # in how many of all the mazes it walks into a dead end
    rival_dead_ends: int


def example(agent: Rollouts, rival: Rollouts, reach: int) -> Example:
    """From two agents' episodes in the same mazes. `agent` sees `reach` tiles each way."""
    forks = [fork(agent, rival, maze, reach) for maze in range(len(agent.mazes))]
    found = [maze for maze, step in enumerate(forks) if step is not None]
    maze = found[0] if found else 0
    shown = (episodes.take(np.array([maze])) for episodes in (agent, rival))
    trapped = (int(in_dead_end(episodes).any(axis=1).sum()) for episodes in (agent, rival))
    return Example(maze, next(shown), next(shown), forks[maze], len(found), *trapped)


def fork(agent: Rollouts, rival: Rollouts, maze: int, reach: int) -> int | None:
    """The step after which the two part ways, if it goes like this: `agent` takes a shortest
    route, and `rival` walks down a blind alley whose end `agent` can see.
    """
    good, bad = agent.route(maze), rival.route(maze)
    ends = np.flatnonzero(in_dead_end(rival)[maze])
    if not agent.perfect[maze] or not ends.size:
        return None
    together = next(step for step, tile in enumerate(good) if tile != bad[step]) - 1
    is_alley = (_ways_out(rival)[maze, together + 1 : ends[0]] == 2).all()
    rows, cols = np.divmod([bad[together], bad[ends[0]]], agent.mazes.cols)
    in_sight = max(abs(rows[0] - rows[1]), abs(cols[0] - cols[1])) <= reach
    return together if is_alley and in_sight else None


def in_dead_end(episodes: Rollouts) -> Bools:
    """(episodes, longest + 1): after which steps it stands on a tile with only one way out.

    The start and the goal don't count.
    """
    step = np.arange(episodes.tiles.shape[1])
    on_the_way = (step > 0) & (step <= (episodes.steps - episodes.solved)[:, None])
    trapped: Bools = on_the_way & (_ways_out(episodes) == 1)
    return trapped


def _ways_out(episodes: Rollouts) -> Ints:
    around = np.take_along_axis(walls_around(episodes.mazes), episodes.tiles, axis=1)
    return OPEN_MOVES[around].sum(axis=-1)
