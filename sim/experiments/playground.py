"""The Playground: an actor-critic's scores, seen and unseen, at each checkpoint of its training.

Each case goes on from an earlier one, so training longer repeats nothing. The curve that the reader
tunes against is of validation mazes. Only the final exam touches the test mazes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from sim.agents.actor_critic import BATCH, ActorCritic, Learner
from sim.agents.controls import Compass
from sim.experiments import recipes
from sim.experiments.recipes import CORNER, MOST_STEPS, Recipe, Training, held_out, read_training
from sim.formats import code
from sim.formats.table import Row
from sim.mazes.maze import Maze, Mazes
from sim.measure.inside import Look, Survey, look, survey
from sim.measure.intervals import wilson
from sim.measure.scoring import SEEN_EPISODES, seen_episodes
from sim.settings import entries, listing, own_maze, switch, whole
from sim.work import Work
from sim.world.rollout import Rollouts, rollout
from sim.world.rules import Rule

EVERY = 10_000  # steps between two checkpoints
VALIDATION, EXAM = 100, 500  # mazes
LAST = -1
MOST_EARLIER = 4


def _run(text: str) -> str:
    read_training(text, seed=0)
    return text


@dataclass(frozen=True)
class Settings(Training):
    earlier: str = listing(_run, MOST_EARLIER, "Earlier runs", "Runs to compare, like n:16,view:3.")
    at: int = whole(
        LAST, LAST, MOST_STEPS, "Checkpoint", "The chosen agent’s steps; -1 is the last."
    )
    exam: bool = switch(False, "Final exam", "Score the chosen agent on 500 test mazes.")
    pick: int = whole(1, 1, VALIDATION, "Mazes on show", "Which two mazes it is watched in.")
    maze: str = own_maze("Watch it in this maze instead of a validation maze.")

    @property
    def chosen(self) -> int:
        """The steps of the checkpoint that is looked into and examined."""
        return self.steps if not 0 <= self.at < self.steps else self.at // EVERY * EVERY

    @property
    def earlier_runs(self) -> list[Training]:
        """One for each recipe but the present one, of which they would only be a part."""
        runs = (read_training(each, self.seed) for each in entries(self.earlier))
        return list({run.recipe: run for run in runs if run.recipe != self.recipe}.values())


@dataclass(frozen=True)
class Trained:
    """The learner after that many steps. It has yet to learn from those of an unfinished batch."""

    recipe: Recipe
    steps: int

    @property
    def after(self) -> "Trained | None":
        return Trained(self.recipe, (self.steps - 1) // EVERY * EVERY) if self.steps else None


@dataclass(frozen=True)
class Scored:
    after: Trained


@dataclass(frozen=True)
class Examined:
    after: Trained


@dataclass(frozen=True)
class Watched:
    """In one training maze and one new one."""

    after: Trained
    pick: int
    maze: str


type Case = Trained | Scored | Examined | Watched


class Scores(NamedTuple):
    steps: int
    seen: float
    unseen: float
    compass: float
    to_corner: float  # validation mazes in which it came to the corner, the goal being elsewhere


class Sight(NamedTuple):
    training: Survey
    new: Survey
    start: Look  # at the new maze's start


class Run(NamedTuple):
    training: Training
    scores: Sequence[Scores]  # for the checkpoints so far

    @property
    def finished(self) -> bool:
        return bool(self.scores) and self.scores[-1].steps == self.training.steps


@dataclass(frozen=True)
class Result:
    run: Run
    earlier: Sequence[Run]
    mazes: tuple[Maze, Maze]  # on show: a training maze, and a new one
    sights: Sequence[Sight]  # one for each of the run's scores
    chosen: int  # steps
    agent: ActorCritic | None  # the chosen one, once it is trained
    exam: float | None
    has_own_maze: bool

    @property
    def index(self) -> int:
        """Of the chosen checkpoint."""
        return -(-self.chosen // EVERY)

    @property
    def is_ready(self) -> bool:
        """Whether the chosen agent, and the runs that it is compared with, have been measured."""
        is_reached = self.agent is not None and self.index < len(self.sights)
        return is_reached and all(run.finished for run in self.earlier)

    def rows(self) -> list[Row]:
        rows = [_row(scores) for scores in self.run.scores]
        for row, sight in zip(rows, self.sights, strict=True):
            if self.has_own_maze:
                row["solved"] = sight.new.solved
            if self.exam is not None and row["steps"] == self.chosen:
                row |= wilson(self.exam * EXAM, EXAM).columns("test")
        if not self.earlier:
            return list(rows)
        others = [{"run": r.training.spelt} | _row(s) for r in self.earlier for s in r.scores]
        return [*others, *({"run": self.run.training.spelt} | row for row in rows)]


def _row(scores: Scores) -> dict[str, Any]:
    return {
        "steps": scores.steps,
        **wilson(scores.seen * SEEN_EPISODES, SEEN_EPISODES).columns("seen"),
        **wilson(scores.unseen * VALIDATION, VALIDATION).columns("unseen"),
        "compass": scores.compass,
        "to_corner": scores.to_corner,
    }


def checkpoints(training: Training) -> list[Trained]:
    recipe = training.recipe
    return [Trained(recipe, at) for at in (*range(0, training.steps, EVERY), training.steps)]


def cases(settings: Settings) -> list[Case]:
    if settings.maze:
        recipes.playable(settings.maze)
    own, chosen = checkpoints(settings), Trained(settings.recipe, settings.chosen)
    return [
        *(case for at in own for case in (Scored(at), Watched(at, settings.pick, settings.maze))),
        chosen,
        *[Examined(chosen)] * settings.exam,
        *(Scored(at) for run in settings.earlier_runs for at in checkpoints(run)),
    ]


def measure(case: Case, learner: Learner | None = None) -> Work[Learner] | Scores | Sight | float:
    if isinstance(case, Trained):
        return _train(case, learner)
    assert learner is not None
    recipe, agent = case.after.recipe, learner.agent
    if isinstance(case, Examined):
        return play(agent, held_out(recipe, "test", EXAM), recipe.seed).success
    if isinstance(case, Watched):
        training, new = _batches_on_show(recipe, case.pick, case.maze)
        here, there = (survey(agent, play(agent, maze, recipe.seed), 0) for maze in (training, new))
        return Sight(here, there, look(agent, new, 0, there.route[0], there.route))
    mazes, compass = _tests(recipe)
    episodes = play(agent, mazes, recipe.seed)
    seen, unseen = episodes.solved[:SEEN_EPISODES], episodes.take(slice(SEEN_EPISODES, None))
    corner = CORNER[0] * mazes.cols + CORNER[1]
    came = ((unseen.tiles[:, 1:] == corner) & unseen.taken).any(axis=1)
    lured = came & (unseen.mazes.goals != corner)
    return Scores(
        case.after.steps, float(seen.mean()), unseen.success, compass, float(lured.mean())
    )


def summarize(settings: Settings, measured: Mapping[Case, Any]) -> Result | None:
    def so_far(listed: Sequence[Case]) -> list[Any]:
        return list(takewhile(bool, map(measured.get, listed)))

    def run(training: Training, count: int | None = None) -> Run:
        return Run(training, so_far([Scored(at) for at in checkpoints(training)[:count]]))

    sights = so_far([Watched(at, settings.pick, settings.maze) for at in checkpoints(settings)])
    chosen = Trained(settings.recipe, settings.chosen)
    learner, exam = measured.get(chosen), measured.get(Examined(chosen))
    if not (own := run(settings, len(sights))).scores:
        return None
    earlier = [run(training) for training in settings.earlier_runs]
    shown, sights = (
        on_show(settings.recipe, settings.pick, settings.maze),
        sights[: len(own.scores)],
    )
    agent = learner and learner.agent
    return Result(own, earlier, shown, sights, chosen.steps, agent, exam, bool(settings.maze))


def play(agent: ActorCritic, mazes: Mazes, seed: int) -> Rollouts:
    """It takes the move with the best odds, and has no memory rule to help it."""
    return rollout(agent, mazes, seed, Rule.NO_MEMORY)


@lru_cache(maxsize=16)
def on_show(recipe: Recipe, pick: int, own: str) -> tuple[Maze, Maze]:
    """With goals in the corner, new mazes begin with those whose goal is just off the way there."""
    new = held_out(recipe, "validation", VALIDATION)
    if recipe.corner:
        moved, each = recipes.to_corner(new), np.arange(len(new))
        detour = new.shortest + moved.distance[each, new.goals] - moved.shortest
        is_passed = (detour == 2) & (moved.shortest > new.shortest)
        new = new.take(np.argsort(~is_passed, kind="stable"))
    return recipes.training_maze(recipe, pick - 1), code.decode(own) if own else new[pick - 1]


@lru_cache(maxsize=16)
def _batches_on_show(recipe: Recipe, pick: int, own: str) -> list[Mazes]:
    return [Mazes.of([maze]) for maze in on_show(recipe, pick, own)]


def _train(case: Trained, learner: Learner | None) -> Work[Learner]:
    recipe, grid = case.recipe, recipes.training_grid(case.recipe)
    learner = learner or Learner(
        grid, recipe.wiring, recipe.hidden, recipe.learning_rate, recipe.entropy, recipe.seed
    )
    updates = (case.steps - learner.steps) // BATCH
    for update in range(updates):
        yield update / updates
        learner.update(grid)
    return learner


@lru_cache(maxsize=16)
def _tests(recipe: Recipe) -> tuple[Mazes, float]:
    """The seen attempts and the validation mazes as one batch, and the Compass follower's score."""
    seen = seen_episodes(recipes.training_grid(recipe).mazes, recipe.seed)
    validation = held_out(recipe, "validation", VALIDATION)
    compass = rollout(Compass(), validation, recipe.seed).success
    return recipes.of_one_size([seen, validation]), compass
