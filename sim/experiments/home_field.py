"""Episode 1: the Specialist trains in one maze and is tested in that same maze."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sim.agents.q_learning import QLearner
from sim.agents.specialist import Specialist, value_iteration
from sim.arrays import Floats, Ints
from sim.experiments import Progress, Row, within
from sim.formats import code
from sim.mazes.generate import cached, with_random_starts
from sim.mazes.maze import Maze, Mazes
from sim.measure.scoring import SEEN_EPISODES, measuring_controls, seen_episodes
from sim.settings import BaseSettings, choice, own_maze, whole
from sim.work import complete
from sim.world.rollout import BUDGET, Ending, Rollouts, playing
from sim.world.rules import Rule

PRACTICE_EPISODES = 120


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
    reached: Ints  # (rows, cols) the sweep at which each tile got its value, or -1

    @property
    def rounds(self) -> int:
        return int(self.reached.max())


@dataclass(frozen=True)
class Practice:
    lengths: Sequence[int]  # steps taken in each episode
    snapshots: Sequence[tuple[Specialist, Floats]]  # evenly spaced; the last is the trained agent
    shortest_from: int | None  # the episode from which its best route stayed a shortest one

    @property
    def rounds(self) -> int:
        return len(self.lengths)


@dataclass(frozen=True)
class Result:
    settings: Settings
    maze: Maze
    agent: Specialist
    training: Planning | Practice
    episode: Rollouts
    seen: float  # from the starts it trained on: any tile when planning, its own when practising
    controls: dict[str, float]

    def rows(self) -> list[Row]:
        scores = {"seen": self.seen, **self.controls}
        return [
            {
                "learner": self.settings.learner,
                "rounds": self.training.rounds,
                "shortest": self.maze.shortest,
                "steps": int(self.episode.steps[0]),
                "ending": Ending(self.episode.endings[0]).label,
                **(scores if self.maze.shortest else dict.fromkeys(scores)),  # no route, no score
            }
        ]


def maze_a(seed: int) -> Maze:
    """The Specialist's home: training maze 0."""
    return cached(seed, "train", 1)[0]


def trained_at_home(seed: int) -> Specialist:
    return complete(value_iteration(maze_a(seed)))[0]


def run(settings: Settings) -> Iterator[Progress[Result]]:
    seed = settings.seed
    home = Mazes.of([code.decode(settings.maze) if settings.maze else maze_a(seed)])
    if settings.draw and not settings.maze:
        home = with_random_starts(home, seed, "home start", settings.draw)
    maze = home[0]
    training: Planning | Practice
    if settings.learner == "q-learning":
        training = yield from _practise(maze, seed, settings.draw)
        agent, trials = training.snapshots[-1][0], home.take(np.zeros(SEEN_EPISODES, int))
    else:
        agent, reached = yield from within(value_iteration(maze), 0, 0.5)
        training = Planning(reached)
        trials = seen_episodes(home, seed)
    seen = yield from within(playing(agent, trials, seed, Rule.BARE), 0.5, 0.2)
    episode = yield from within(playing(agent, home, seed, Rule.BARE), 0.7, 0.1)
    controls = yield from within(measuring_controls(trials, seed), 0.8, 0)
    yield Progress(1, Result(settings, maze, agent, training, episode, seen.success, controls))


def _practise(maze: Maze, seed: int, draw: int) -> Generator[Progress[Result], None, Practice]:
    learner = QLearner(maze, seed, draw)
    every = 4 if maze.walls.size <= 1024 else 40  # a large maze's snapshots are costly to draw
    lengths, snapshots, shortest_from = [], [], None
    for episode in range(1, PRACTICE_EPISODES + 1):
        lengths.append(learner.episode())
        if maze.shortest is None or learner.greedy_steps(BUDGET * maze.shortest) != maze.shortest:
            shortest_from = None
        elif shortest_from is None:
            shortest_from = episode
        if episode % every == 0:
            snapshots.append(learner.snapshot())
        yield Progress(0.5 * episode / PRACTICE_EPISODES)
    return Practice(lengths, snapshots, shortest_from)
