"""The rollout, which tests an agent in a batch of mazes. episode.py has the plain loop.

The agent observes `Senses`: the eight tiles around it, and a compass to the goal. A `Rule` picks a
move from its preferences. An episode is cut after BUDGET times the steps of the shortest route.
"""

from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np

from sim.agents import Agent
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.grid import Grid
from sim.world.rules import Rule, allowed_moves, choose, tie_breaks
from sim.world.senses import OPEN_MOVES, Senses, compass_readings, walls_around

BUDGET = 2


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
        return self.taken & self.preferences.any(axis=-1)

    @property
    def overruled(self) -> Bools:
        """(episodes, longest): steps on which a better-liked open move was passed over."""
        episodes = np.arange(len(self.steps))[:, None]
        is_open = OPEN_MOVES[walls_around(self.mazes)[episodes, self.tiles[:, :-1]]]
        favourite = np.where(is_open, self.preferences, -np.inf).max(axis=-1)
        chosen = np.take_along_axis(self.preferences, self.moves[..., None], axis=-1)[..., 0]
        return self.known & (chosen < favourite)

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
    world = world or World()
    grid, count = Grid(mazes), len(mazes)
    compass, visits = compass_readings(mazes).ravel(), np.zeros(count * grid.area, np.intp)
    budgets = (mazes.shortest * float(budget)).astype(np.intp)
    longest = max(int(budgets.max()), 1)
    ties = tie_breaks(seed, np.arange(count) if numbers is None else numbers, longest)
    record = Rollouts(
        mazes,
        endings=np.where(mazes.shortest < 0, Ending.NO_ROUTE, Ending.OUT_OF_STEPS),
        steps=np.zeros(count, np.intp),
        tiles=np.repeat(mazes.starts.astype(np.int32)[:, None], longest + 1, axis=1),
        moves=np.zeros((count, longest), np.int8),
        preferences=np.zeros((count, longest, 4), np.float32),
    )

    running = np.flatnonzero(budgets > 0)  # the episodes that have not ended
    tiles: Ints = mazes.starts[running]
    for step in range(longest):
        if not running.size:
            break
        states = grid.reset(running, tiles)  # wherever the world has put each agent
        visits[states] += 1
        walls, is_open = grid.around.take(states), grid.open_moves(states)
        visited = visits[grid.neighbours(states)] * is_open
        truth = Senses(mazes, running, step, tiles, walls, compass.take(states), is_open, visited)

        senses = world.sense(truth)
        preferences = agent.preferences(senses)
        allowed = allowed_moves(rule, senses.open, senses.visits)
        moves = world.act(truth, choose(preferences, allowed, ties[step][running]))
        record.preferences[running, step], record.moves[running, step] = preferences, moves

        tiles = world.land(truth, grid.step(states, moves).states % grid.area)
        if rule is Rule.BARE:
            no_arrow, hit_wall = ~preferences.any(axis=1), tiles == truth.tiles
            record.endings[running[hit_wall]] = Ending.HIT_WALL
            record.endings[running[no_arrow]] = Ending.NO_ARROW
            moved = ~(hit_wall | no_arrow)
            running, tiles = running[moved], tiles[moved]
        record.tiles[running, step + 1], record.steps[running] = tiles, step + 1

        goes_on = (tiles != mazes.goals[running]) & (budgets[running] > step + 1)
        running, tiles = running[goes_on], tiles[goes_on]
    record.endings[record.tiles[np.arange(count), record.steps] == mazes.goals] = Ending.SOLVED
    return record
