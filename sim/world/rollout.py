"""The one rollout: any agent, in a batch of mazes, with a record of why each episode ended."""

from dataclasses import dataclass, fields
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sim import chance
from sim.agents import Agent
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import move_offsets
from sim.work import Work, complete
from sim.world.rules import Rule, choose, tie_breaks
from sim.world.senses import OPEN_MOVES, Senses, compass_readings, walls_around

BUDGET = 2  # an episode may take this many times the shortest route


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
    def perfect(self) -> Bools:
        """Solved by a shortest route."""
        perfect: Bools = self.solved & (self.steps == self.mazes.shortest)
        return perfect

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
    budgets = (mazes.shortest * float(budget)).astype(np.intp)
    longest = max(int(budgets.max()), 1)
    luck = chance.bits(seed, "tie-break", np.arange(count) if numbers is None else numbers)
    ties = np.zeros((_AHEAD, count), np.int8)
    offsets = move_offsets(mazes.cols)
    to_neighbours, travel = offsets[:, None], OPEN_MOVES * offsets  # travel is (around, moves)

    # Flat tables, indexed by an episode's origin plus a tile.
    around, compass = walls_around(mazes).ravel(), compass_readings(mazes).ravel()
    visits = np.zeros(count * area, np.uint16)

    # A column for each episode that is still running, so that one call drops those that end.
    live = np.array([np.arange(count), np.arange(count) * area, mazes.goals, budgets], np.intp)
    live = live[:, budgets > 0]
    tiles: Ints = mazes.starts[budgets > 0].astype(np.intp)
    log: list[_Step] = []
    for step in range(longest):
        if not tiles.size:
            break
        if step % 128 == 127:
            yield step / longest
        running, origins, goals, allowed = live[0], live[1], live[2], live[3]
        if step % _AHEAD == 0:
            ties[:, running] = tie_breaks(luck[running], range(step, step + _AHEAD))
        here = origins + tiles
        visits[here] = visits.take(here) + 1
        walls = around.take(here)
        # These two are (moves, running), as `choose` likes them. Beyond the grid's edge the
        # count of visits is some other tile's, but that move is never open.
        is_open = _OPEN_BY_MOVE.take(walls, axis=1)
        visited = visits.take(here + to_neighbours, mode="clip") * is_open
        truth = Senses(mazes, running, step, tiles, walls, compass.take(here), is_open.T, visited.T)
        senses = world.sense(truth)
        preferences = agent.preferences(senses)
        chosen = choose(preferences, senses, rule, ties[step % _AHEAD].take(running))
        moves = world.act(truth, chosen)

        travelled = travel[walls, moves]
        goes_on = allowed > step + 1
        if rule is Rule.BARE:
            travelled *= preferences.any(axis=1)
            goes_on &= travelled != 0
        tiles = world.land(truth, tiles + travelled)
        log.append(_Step(running, tiles, moves, preferences))
        (kept,) = (goes_on & (tiles != goals)).nonzero()
        live, tiles = live.take(kept, axis=1), tiles.take(kept)
    return _record(mazes, log, longest, rule)


class _Step(NamedTuple):
    episodes: Ints
    tiles: Ints  # where the move led
    moves: Ints
    preferences: Floats


def _record(mazes: Mazes, log: list[_Step], longest: int, rule: Rule) -> Rollouts:
    count, each = len(mazes), np.arange(len(mazes))
    tiles = np.zeros((longest + 1, count), np.int32)
    moves = np.zeros((longest, count), np.int8)
    preferences = np.zeros((longest, count, 4), np.float32)
    tiles[0], steps = mazes.starts, np.zeros(count, np.intp)
    if log:
        episodes, reached, moved, liked = (
            np.concatenate(column) for column in zip(*log, strict=True)
        )
        places = episodes + np.repeat(
            np.arange(len(log)) * count, [len(step.moves) for step in log]
        )
        tiles[1:].ravel()[places], moves.ravel()[places] = reached, moved
        rows = np.ascontiguousarray(liked, np.float32).view(_ROW)
        preferences.view(_ROW).ravel()[places] = rows.ravel()
        steps = np.bincount(episodes, minlength=count)

    endings = np.full(count, Ending.OUT_OF_STEPS.value)
    endings[tiles[steps, each] == mazes.goals] = Ending.SOLVED.value
    if rule is Rule.BARE:
        stuck = (steps > 0) & (tiles[steps, each] == tiles[steps - 1, each])
        steps -= stuck
        had_arrow = preferences[steps[stuck], each[stuck]].any(axis=1)
        endings[stuck] = np.where(had_arrow, Ending.HIT_WALL, Ending.NO_ARROW)
    endings[mazes.shortest < 0] = Ending.NO_ROUTE.value
    return Rollouts(mazes, endings, steps, tiles.T, moves.T, preferences.swapaxes(0, 1))


_AHEAD = 20  # steps whose tie-breaks are drawn at once
_ROW = np.dtype("V16")  # four preferences as one item, which numpy copies far faster
_OPEN_BY_MOVE: Bools = OPEN_MOVES.T.copy()
