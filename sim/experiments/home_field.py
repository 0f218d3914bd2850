"""Episode 1: the Specialist trains in one maze and is tested in that same maze."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sim.agents.q_learning import QLearner
from sim.agents.specialist import Specialist, value_iteration
from sim.arrays import Floats, Ints
from sim.formats import code
from sim.formats.table import Row
from sim.mazes.generate import cached, with_random_starts
from sim.mazes.maze import Maze, Mazes
from sim.measure.scoring import SEEN_EPISODES, control_rates, seen_episodes
from sim.settings import BaseSettings, choice, own_maze, whole
from sim.work import Work
from sim.world.rollout import Ending, Rollouts, rollout
from sim.world.rules import Rule

# Q-learning makes this many attempts, then goes on until it settles or has used all its steps.
FEWEST_ATTEMPTS = 120
MOST_STEPS = 2_000_000


@dataclass(frozen=True)
class Settings(BaseSettings):
    learner: str = choice(
        {"value-iteration": "Value iteration", "q-learning": "Q-learning"},
        "Train by",
        "Plan with a map of the maze, or learn by trial and error.",
    )
    draw: int = whole(0, 0, 9999, "Start", "0 is Maze A's own start; others are random ones.")
    maze: str = own_maze("Train in this maze instead of Maze A.")


@dataclass(frozen=True)
class Planning:
    rounds: int  # sweeps
    reached: Ints  # (rows, cols) the sweep at which each tile got its value, or -1


@dataclass(frozen=True)
class Practice:
    rounds: int  # attempts
    lengths: list[int]  # steps taken in each attempt
    snapshots: dict[int, tuple[Specialist, Floats]]  # its arrows and values after some attempts
    settled_at: int | None  # the attempt from which it stayed settled


@dataclass(frozen=True)
class Result:
    learner: str
    maze: Maze
    agent: Specialist
    training: Planning | Practice
    attempt: Rollouts
    scores: dict[str, float]  # from the starts it trained on: its own ("seen") and the controls'

    def rows(self) -> list[Row]:
        row: Row = {
            "learner": self.learner,
            "rounds": self.training.rounds,
            "shortest": self.maze.shortest,
            "steps": int(self.attempt.steps[0]),
            "ending": Ending(self.attempt.endings[0]).label,
        }
        scores = self.scores if self.maze.shortest else dict.fromkeys(self.scores)  # no route
        return [{**row, **scores}]


def maze_a(seed: int) -> Maze:
    """The Specialist's home: training maze 0."""
    return cached(seed, "train", 1)[0]


@lru_cache(maxsize=64)
def trained_at_home(seed: int) -> Specialist:
    return value_iteration(maze_a(seed))[0]


def cases(settings: Settings) -> list[Settings]:
    return [settings]


def measure(case: Settings) -> Work[Result]:
    seed = case.seed
    home = Mazes.of([code.decode(case.maze) if case.maze else maze_a(seed)])
    if case.draw and not case.maze:
        home = with_random_starts(home, seed, "home start", case.draw)
    training: Planning | Practice
    if case.learner == "q-learning":
        training = yield from _practise(home[0], seed, case.draw)
        agent = training.snapshots[training.rounds][0]
        starts = home.take(np.zeros(SEEN_EPISODES, int))
    else:
        agent, reached = value_iteration(home[0])
        training, starts = Planning(int(reached.max()), reached), seen_episodes(home, seed)
    scores = {"seen": rollout(agent, starts, seed, Rule.BARE).success} | control_rates(starts, seed)
    attempt = rollout(agent, home, seed, Rule.BARE)
    return Result(case.learner, home[0], agent, training, attempt, scores)


def summarize(settings: Settings, measured: dict[Settings, Result]) -> Result | None:
    return measured.get(settings)


def _practise(maze: Maze, seed: int, draw: int) -> Work[Practice]:
    learner, lengths, snapshots = QLearner(maze, seed, draw), [], {}
    attempts, steps, settled_at = 0, 0, None
    every, most_snapshots = 4, min(30, 3 + 5000 // maze.walls.size)
    while attempts < FEWEST_ATTEMPTS or (maze.shortest and not settled_at and steps < MOST_STEPS):
        lengths.append(learner.attempt())
        attempts, steps = attempts + 1, steps + lengths[-1]
        settled_at = (settled_at or attempts) if learner.is_settled() else None
        if attempts % every == 0:
            snapshots[attempts] = learner.snapshot()
        if len(snapshots) > most_snapshots:  # keep every other one
            every *= 2
            snapshots = {after: kept for after, kept in snapshots.items() if after % every == 0}
        yield steps / MOST_STEPS
    return Practice(attempts, lengths, snapshots | {attempts: learner.snapshot()}, settled_at)
