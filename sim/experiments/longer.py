"""Would more training close the gap? The Playground's learner practises in four mazes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from sim.agents.actor_critic import Learner
from sim.chance import run_seed
from sim.experiments import playground, recipes
from sim.experiments.playground import VALIDATION, Scored, Trained
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import SEEN_EPISODES
from sim.world.rollout import Rollouts

MAZES = 4
CHECKPOINTS = (*range(0, 100_000, 10_000), *range(100_000, 300_001, 40_000))  # steps


@dataclass(frozen=True)
class Watched:
    """In its training mazes, and then in as many new ones."""

    after: Trained


class Checkpoint(NamedTuple):
    steps: int
    rates: dict[str, Estimate]  # over the runs
    attempts: Rollouts  # of the first run's agent, as `Watched` says


def cases(seed: int, runs: int, mazes: str) -> list[Scored | Watched]:
    """All runs reach a checkpoint before any goes on, so that each point of a curve is final."""
    trainings = [recipes.Training(run_seed(seed, run), MAZES, mazes=mazes) for run in range(runs)]
    listed: list[Scored | Watched] = []
    for steps in CHECKPOINTS:
        agents = [Trained(each.recipe, steps) for each in trainings]
        listed += [*map(Scored, agents), Watched(agents[0])]
    return listed


def measure(case: Trained | Scored | Watched, learner: Learner | None = None) -> Any:
    if not isinstance(case, Watched):
        return playground.measure(case, learner)
    assert learner is not None
    recipe = case.after.recipe
    both = [recipes.training_grid(recipe).mazes, recipes.held_out(recipe, "validation", MAZES)]
    return playground.play(learner.agent, Mazes.join(both), recipe.seed)


def summarize(measured: Mapping[Any, Any]) -> Sequence[Checkpoint]:
    watched = {case.after.steps: measured[case] for case in measured if isinstance(case, Watched)}

    def checkpoint(steps: int) -> Checkpoint:
        runs = [
            each
            for case, each in measured.items()
            if isinstance(case, Scored) and each.steps == steps
        ]
        trials = {"seen": SEEN_EPISODES, "unseen": VALIDATION, "compass": VALIDATION}
        rates = {
            name: over_runs([getattr(run, name) for run in runs], trials[name]) for name in trials
        }
        return Checkpoint(steps, rates, watched[steps])

    return [checkpoint(steps) for steps in takewhile(watched.__contains__, CHECKPOINTS)]
