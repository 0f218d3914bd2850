"""Ways to get more out of a few training mazes. Each makes an agent from a seed and n mazes."""

from collections.abc import Generator
from functools import lru_cache

import numpy as np

from sim import chance
from sim.agents import Training, committee
from sim.agents.votes import VoteTable, count_votes
from sim.arrays import Floats, Ints
from sim.mazes.generate import MIN_ROUTE, SPLITS, cached, generate, split_of
from sim.mazes.maze import Mazes
from sim.world.rollout import rollout
from sim.world.rules import Rule
from sim.world.senses import SITUATIONS, Senses, compass_readings, situation, walls_around

LABELLED_STEPS = 2000
ACTION_NOISE = 0.3
POOL = 128  # mazes that choosing by regret picks from
_BLOCK = 64


def every_tile(seed: int, n: int) -> Training:
    """The Generalist as usual."""
    yield 0.0
    return count_votes(cached(seed, "train", n))


def by_committee(seed: int, n: int) -> Training:
    return committee.train(cached(seed, "train", n), seed)


def along_routes(seed: int, n: int, noise: float = 0) -> Training:
    """The solver labels only the tiles it walks on, until the budget of steps is spent."""
    yield 0.0
    mazes = cached(seed, "train", n)
    maze, tile = walk(mazes, seed, noise)
    sensed = situation(walls_around(mazes), compass_readings(mazes))[maze, tile]
    step, move = np.nonzero(mazes.optimal[maze, tile])
    votes = np.bincount(sensed[step] * 4 + move, minlength=SITUATIONS * 4)
    return VoteTable(votes.reshape(SITUATIONS, 4).astype(np.float32))


def walk(mazes: Mazes, seed: int, noise: float) -> tuple[Ints, Ints]:
    """The maze and tile of LABELLED_STEPS steps by the solver, from each maze's own start.

    The mazes take turns, an episode each. With chance `noise`, a move is any of the four.
    """
    owners = np.arange(LABELLED_STEPS // MIN_ROUTE + 1) % len(mazes)  # always enough episodes
    episodes = mazes.take(owners)
    walked = rollout(_NoisySolver(episodes, noise, seed), episodes, seed, Rule.FREE)
    episode, step = (index[:LABELLED_STEPS] for index in np.nonzero(walked.taken))
    return owners[episode], walked.tiles[episode, step]


class _NoisySolver:
    def __init__(self, mazes: Mazes, noise: float, seed: int) -> None:
        self._optimal, self._noise = mazes.optimal, noise
        self._luck = chance.bits(seed, "action noise", np.arange(len(mazes)))

    def preferences(self, senses: Senses) -> Floats:
        draw = chance.step_bits(self._luck[senses.episodes], senses.step) / 2.0**32
        heeded = self._optimal[senses.episodes, senses.tiles] & (draw >= self._noise)[:, None]
        # With no preference, the tie-break picks the move.
        return heeded.astype(np.float32)


def unturned(seed: int, n: int) -> Training:
    """The baseline for `turned`: the same mazes, without their copies."""
    return count_votes((yield from turnable(seed, n)))


def turned(seed: int, n: int) -> Training:
    return count_votes(symmetries((yield from turnable(seed, n))))


def turnable(seed: int, n: int) -> Generator[float, None, Mazes]:
    """The first n training mazes whose eight copies are all training layouts too.

    The split goes by a hash of the walls, so a training maze's mirror image may well be held out.
    About one maze in eight is safe in all eight positions.
    """
    blocks: list[Mazes] = []
    while (found := sum(map(len, blocks))) < n:
        yield found / n
        blocks.append(_turnable_block(seed, len(blocks)))
    return Mazes.join(blocks).first(n)


@lru_cache(maxsize=512)  # about 5 kB each
def _turnable_block(seed: int, index: int) -> Mazes:
    mazes = generate(seed, "train", _BLOCK, first=index * _BLOCK)
    splits = split_of(symmetries(mazes).walls).reshape(8, -1)
    return mazes.take((splits == SPLITS.index("train")).all(axis=0))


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


def by_regret(seed: int, n: int) -> Training:
    for size in _doublings(n):
        yield size / n / 2
        chosen = chosen_by_regret(seed, size)
    return count_votes(cached(seed, "train", POOL).take(np.array(chosen)))


@lru_cache(maxsize=512)
def chosen_by_regret(seed: int, n: int) -> tuple[int, ...]:
    """The numbers of n mazes from the pool, starting from maze 0.

    Each round plays the whole pool, and doubles the training set with the mazes where the agent
    so far takes most steps for each of the solver's. A difference in place of that ratio would pick
    the mazes with the longest routes, which teach less than mazes picked by chance.
    """
    if n == 1:
        return (0,)
    pool, chosen = cached(seed, "train", POOL), chosen_by_regret(seed, _doublings(n)[-2])
    played = rollout(count_votes(pool.take(np.array(chosen))), pool, seed)
    regret = played.steps / pool.shortest
    worst_first = np.argsort(-regret, kind="stable").tolist()
    return (*chosen, *(maze for maze in worst_first if maze not in chosen))[:n]


def _doublings(n: int) -> list[int]:
    """
    >>> _doublings(6)
    [1, 2, 4, 6]
    """
    return [*(2**power for power in range((n - 1).bit_length())), n]
