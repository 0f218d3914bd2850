"""Ways to get more out of a few training mazes: which steps to label, and which mazes to use."""

from functools import lru_cache

import numpy as np

from sim import chance
from sim.agents.demonstrator import Demonstrator
from sim.agents.votes import PreferenceTable, count_votes, tally
from sim.arrays import Ints
from sim.mazes.generate import MIN_ROUTE, SPLITS, cached, split_of
from sim.mazes.maze import Mazes
from sim.world.rollout import rollout
from sim.world.rules import Rule
from sim.world.senses import situations

LABELLED_STEPS = 2000
ACTION_NOISE = 0.3  # it does little here, though random actions helped most of all in CoinRun


def along_routes(mazes: Mazes, seed: int, noise: float = 0) -> PreferenceTable:
    """The solver labels only the tiles it walks on, until the budget of steps is spent."""
    walked = walk(mazes, seed, noise)
    return PreferenceTable(tally(situations(mazes)[walked], mazes.optimal[walked]))


def walk(mazes: Mazes, seed: int, noise: float) -> tuple[Ints, Ints]:
    """The maze and tile of LABELLED_STEPS steps by the solver, from each maze's own start.

    The mazes take turns, an episode each. With chance `noise`, a move is any of the four.
    """
    numbers = np.arange(LABELLED_STEPS // MIN_ROUTE + 1)  # always enough episodes
    maze, luck = numbers % len(mazes), chance.bits(seed, "action noise", numbers)
    walker = Demonstrator(mazes.optimal, maze, np.full(len(maze), noise), luck)
    walked = rollout(walker, mazes.take(maze), seed, Rule.FREE)
    episode, step = (index[:LABELLED_STEPS] for index in np.nonzero(walked.taken))
    return maze[episode], walked.tiles[episode, step]


def symmetries(mazes: Mazes) -> Mazes:
    """Square mazes in their four rotations, then the mirror image of each; the originals first."""
    tiles = np.arange(mazes.rows * mazes.cols).reshape(mazes.rows, mazes.cols)
    copies = []
    for grid in (tiles, tiles[:, ::-1]):
        for turns in range(4):
            came_from = np.rot90(grid, turns).ravel()
            went_to = np.argsort(came_from, kind="stable")
            walls = mazes.walls.reshape(len(mazes), -1)[:, came_from].reshape(mazes.walls.shape)
            ends = went_to[mazes.starts], went_to[mazes.goals]
            copies.append(Mazes(walls, *ends, mazes.distance[:, came_from]))
    return Mazes.join(copies)


@lru_cache(maxsize=16)
def turnable(seed: int, n: int) -> Mazes:
    """The first n training mazes whose eight copies are all training layouts too.

    The split goes by a hash of the walls, so a training maze's mirror image may well be held out.
    About one maze in eight is safe in all eight positions.
    """
    count = 8 * n
    while True:
        mazes = cached(seed, "train", count)
        splits = split_of(symmetries(mazes).walls).reshape(8, -1)
        safe = mazes.take((splits == SPLITS.index("train")).all(axis=0))
        if len(safe) >= n:
            return safe.first(n)
        count += 64


def by_regret(pool: Mazes, n: int, seed: int) -> Mazes:
    """n mazes from a pool, starting with its first.

    Each round plays the whole pool, and doubles the training set with the mazes where a vote table
    of those so far takes most steps for each of the solver's. A difference in place of that ratio
    would pick the mazes with the longest routes, which teach less than mazes picked by chance.
    """
    chosen = np.array([0])
    while len(chosen) < n:
        regret = rollout(count_votes(pool.take(chosen)), pool, seed).steps / pool.shortest
        regret[chosen] = 0
        worst_first = np.argsort(-regret, kind="stable")
        chosen = np.append(chosen, worst_first[: len(chosen)])
    return pool.take(chosen[:n])
