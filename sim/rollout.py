"""The one rollout: any agent, in a batch of mazes, with a record of why each episode ended."""

from dataclasses import dataclass, fields
from enum import Enum, IntEnum, auto
from itertools import permutations

import numpy as np

from sim import chance
from sim.agents import Agent
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import move_offsets
from sim.senses import OPEN_MOVES, Senses, compass_readings, walls_around
from sim.work import Work, complete

BUDGET = 2  # an episode may take this many times the shortest route


class Rule(Enum):
    """How an agent's preferences become a move. A seeded draw breaks any tie that is left."""

    MEMORY = auto()  # of the open moves, the least visited, and of those the most preferred
    NO_MEMORY = auto()  # of the open moves, the most preferred
    FREE = auto()  # the most preferred, even into a wall, which wastes the step
    BARE = auto()  # the most preferred; a wall, or having no preference, ends the episode


class Ending(IntEnum):
    SOLVED = 0
    OUT_OF_STEPS = 1
    HIT_WALL = 2
    NO_ARROW = 3
    NO_ROUTE = 4  # the maze's fault, not the agent's

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class World:
    """The ordinary world. Subclasses disturb what an agent senses or what its moves do."""

    def sense(self, senses: Senses) -> Senses:
        """What the agent is told, given the truth."""
        return senses

    def act(self, senses: Senses, moves: Ints) -> Ints:
        """The moves that happen, given those that were chosen."""
        return moves

    def land(self, senses: Senses, tiles: Ints) -> Ints:
        """The tiles where the agents end up, given where their moves took them."""
        return tiles


@dataclass(frozen=True, eq=False)
class Rollouts:
    """One episode per maze. Entries past an episode's `steps` mean nothing, except as noted."""

    mazes: Mazes
    endings: Ints  # (episodes,) an Ending
    steps: Ints  # (episodes,) moves made
    tiles: Ints  # (episodes, longest + 1) where it stood, the start first
    moves: Ints  # (episodes, longest); after HIT_WALL, the entry at `steps` is the move that hit
    preferences: Floats  # (episodes, longest, moves)

    def take(self, which: slice | Ints | Bools) -> "Rollouts":
        arrays = (getattr(self, field.name)[which] for field in fields(self)[1:])
        return Rollouts(self.mazes.take(which), *arrays)

    def route(self, episode: int) -> list[int]:
        tiles: list[int] = self.tiles[episode, : self.steps[episode] + 1].tolist()
        return tiles

    @property
    def solved(self) -> Bools:
        solved: Bools = self.endings == Ending.SOLVED
        return solved

    @property
    def success(self) -> float:
        return float(self.solved.mean())

    @property
    def taken(self) -> Bools:
        """(episodes, longest): which steps happened."""
        return np.arange(self.moves.shape[1]) < self.steps[:, None]

    @property
    def known(self) -> Bools:
        """(episodes, longest): steps on which the agent had a preference; the rest are guesses."""
        known: Bools = self.taken & self.preferences.any(axis=-1)
        return known

    @property
    def overruled(self) -> Bools:
        """(episodes, longest): steps on which a better-liked open move was passed over."""
        episodes = np.arange(len(self.steps))[:, None]
        is_open = OPEN_MOVES[walls_around(self.mazes)[episodes, self.tiles[:, :-1]]]
        favourite = np.where(is_open, self.preferences, -np.inf).max(axis=-1)
        chosen = np.take_along_axis(self.preferences, self.moves[..., None], axis=-1)[..., 0]
        overruled: Bools = self.known & (chosen < favourite)
        return overruled

    @property
    def recognized(self) -> float:
        """The share of all steps that were not guesses."""
        return int(self.known.sum()) / max(int(self.steps.sum()), 1)


def rollout(
    agent: Agent,
    mazes: Mazes,
    seed: int,
    rule: Rule = Rule.MEMORY,
    budget: float = BUDGET,
    world: World | None = None,
    numbers: Ints | None = None,
) -> Rollouts:
    """Run one episode in each maze.

    `numbers` name the episodes for tie-breaks (0, 1, 2… by default), so that an episode runs the
    same alone as in any batch.
    """
    return complete(playing(agent, mazes, seed, rule, budget, world, numbers))


def playing(
    agent: Agent,
    mazes: Mazes,
    seed: int,
    rule: Rule = Rule.MEMORY,
    budget: float = BUDGET,
    world: World | None = None,
    numbers: Ints | None = None,
) -> Work[Rollouts]:
    """`rollout` as long work: an episode in a reader's own maze can take 20,000 steps."""
    world = world or World()
    count, area = mazes.distance.shape
    offsets = move_offsets(mazes.cols)
    budgets = (mazes.shortest * float(budget)).astype(np.intp)
    longest = max(int(budgets.max()), 1)
    tie_breaks = _tie_breaks(seed, np.arange(count) if numbers is None else numbers, longest)

    # Flat tables, indexed by episode * area + tile.
    around, compass = walls_around(mazes).ravel(), compass_readings(mazes).ravel()
    visits = np.zeros(count * area, np.uint16)

    endings = np.where(mazes.shortest < 0, Ending.NO_ROUTE, Ending.OUT_OF_STEPS)
    steps = np.maximum(budgets, 0)
    all_tiles = np.zeros((longest + 1, count), np.int32)
    all_moves = np.zeros((longest, count), np.int8)
    all_preferences = np.zeros((longest, count, 4), np.float32)
    all_tiles[0] = mazes.starts

    running = np.flatnonzero(budgets > 0)
    tiles = mazes.starts[running]
    for step in range(longest):
        if not running.size:
            break
        if step % 128 == 127:
            yield step / longest
        here = running * area + tiles
        visits[here] = visits.take(here) + 1
        walls = around.take(here)
        # These two are (moves, running), for the reason given in `_choose`. Beyond the grid's
        # edge the count of visits is some other tile's, but that move is never open.
        is_open = _OPEN_BY_MOVE.take(walls, axis=1)
        visited = visits.take(here + offsets[:, None], mode="clip") * is_open
        truth = Senses(mazes, running, step, tiles, walls, compass.take(here), is_open.T, visited.T)
        senses = world.sense(truth)
        preferences = agent.preferences(senses)
        moves = world.act(truth, _choose(preferences, senses, rule, tie_breaks[step].take(running)))

        moved = walls >> moves & 1 == 0  # bit i of `walls` is the tile that move i leads to
        if rule is Rule.BARE:
            lost = ~preferences.any(axis=1)
            moved &= ~lost
            endings[running[~moved]] = np.where(lost[~moved], Ending.NO_ARROW, Ending.HIT_WALL)
            steps[running[~moved]] = step
        tiles = world.land(truth, tiles + offsets.take(moves) * moved)
        all_tiles[step + 1][running], all_moves[step][running] = tiles, moves
        all_preferences[step].view(_ROW).put(
            running, np.ascontiguousarray(preferences, np.float32).view(_ROW)
        )

        arrived = running.compress(tiles == mazes.goals.take(running))
        endings[arrived], steps[arrived] = Ending.SOLVED.value, step + 1
        goes_on = steps.take(running) > step + 1
        running, tiles = running.compress(goes_on), tiles.compress(goes_on)
    return Rollouts(mazes, endings, steps, all_tiles.T, all_moves.T, all_preferences.swapaxes(0, 1))


_ROW = np.dtype("V16")  # four preferences as one item, which numpy copies far faster
_VETO = np.float32(1e30)  # outweighs any preference
_OPEN_BY_MOVE: Bools = OPEN_MOVES.T.copy()

# (moves, 24): each of the 24 orders gives every move a rank from 1 to 4. An entry is
# rank * 4 + move, so that the largest entry also tells which move it belongs to.
_RANKED: Ints = np.array(
    [
        [4 * (rank + 1) + move for move, rank in enumerate(order)]
        for order in permutations(range(4))
    ],
    np.int8,
).T.copy()


def _tie_breaks(seed: int, numbers: Ints, longest: int) -> Ints:
    """(longest, episodes): which order of the moves settles a tie at each step."""
    luck = chance.step_bits(chance.bits(seed, "tie-break", numbers), np.arange(longest)[:, None])
    return luck - luck // 24 * 24  # the remainder; numpy's % is several times slower


def _choose(preferences: Floats, senses: Senses, rule: Rule, tie_break: Ints) -> Ints:
    # Arrays here are (moves, running): numpy compares across rows far faster than along them.
    liking = np.ascontiguousarray(preferences.T)
    if rule is Rule.MEMORY:
        visits = senses.visits.T + ~senses.open.T * np.uint16(2**15)  # a wall is never the least
        liking = liking - (visits > np.minimum.reduce(visits)) * _VETO
    elif rule is Rule.NO_MEMORY:
        liking = liking - ~senses.open.T * _VETO
    favourites = _RANKED.take(tie_break, axis=1) * (liking == np.maximum.reduce(liking))
    moves: Ints = (np.maximum.reduce(favourites) & 3).astype(np.intp)
    return moves
