"""The report card: any learner, trained plainly, then put through every shift of the suite."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from sim.agents import Agent, Learner
from sim.agents.committee import side_by_side
from sim.agents.controls import Compass, Untrained
from sim.agents.randomized import draw
from sim.chance import run_seed
from sim.experiments import Progress, Row, within
from sim.mazes.layouts import Family
from sim.measure.grades import Grade
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, SEEN_NUMBERS, seen_episodes
from sim.measure.shifts import SHIFTS, Shift
from sim.settings import BaseSettings, whole
from sim.work import part
from sim.world.rollout import BUDGET, Rollouts, rollout
from sim.world.rules import Rule

type Play = Callable[..., Rollouts]  # called like sim.world.rollout.rollout

TRAINING_MAZES = 256
CONTROLS: dict[str, Agent] = {"untrained": Untrained(), "compass": Compass()}


@dataclass(frozen=True)
class _Limits(BaseSettings):
    runs: int = whole(1, 1, 100, "Runs", "How many times to repeat it all with other mazes.")
    n: int = whole(TRAINING_MAZES, 1, 4096, "Training mazes", "How many the agent learns from.")


@dataclass(frozen=True)
class Line:
    """One shift at one severity."""

    shift: Shift
    level: float
    grade: Grade
    controls: dict[str, Estimate]
    episodes: Rollouts  # of the first run

    def row(self) -> Row:
        controls = (rate.columns(name) for name, rate in self.controls.items())
        return {
            "shift": self.shift.name,
            "kind": self.shift.kind,
            "level": self.level,
            "regime": self.shift.plain.regime(self.level),
            **self.grade.success.columns("success"),
            **self.grade.details(),
            **{column: value for control in controls for column, value in control.items()},
        }


@dataclass(frozen=True)
class Card:
    lines: Sequence[Line]  # those finished so far

    def rows(self) -> list[Row]:
        return [line.row() for line in self.lines]


@dataclass(frozen=True)
class Trained:
    """One agent for each run, and its success in its own training mazes."""

    agents: Sequence[Agent]
    seen: Sequence[float]


def report_card(
    learner: Learner,
    seed: int,
    runs: int = 1,
    n: int = TRAINING_MAZES,
    play: Play = rollout,
    rule: Rule = Rule.MEMORY,
) -> Generator[Progress[Card], None, None]:
    """One line for each shift, at its usual severity. The last Progress holds the whole card.

    The learner is trained twice a run: on ordinary mazes, and on sparse fields for the density
    shift. Only its agents go through `play`; the controls take the built-in rollout.
    """
    checked = _Limits(seed, runs, n)
    seed, runs, n = checked.seed, checked.runs, checked.n
    seeds = [run_seed(seed, run) for run in range(runs)]
    trained: dict[Sequence[Family], Trained] = {}
    lines: list[Line] = []
    for shift in SHIFTS.values():
        done, level, families = len(lines) / len(SHIFTS), shift.usual, shift.plain.families
        if families not in trained:
            work = train(learner, families, n, seeds, play, rule)
            trained[families] = yield from within(work, done, 0.5 / len(SHIFTS))
        own: list[Rollouts] = []
        controls = []
        for each, agent in zip(seeds, trained[families].agents, strict=True):
            yield Progress(done + (1 + len(own) / runs) / 2 / len(SHIFTS))
            mazes, world = shift.mazes(level, each), shift.world(level, each)
            own.append(play(agent, mazes, each, rule, BUDGET, world))
            controls.append(side_by_side(CONTROLS, mazes, each, rule, BUDGET, world))
        grade = Grade.of(own, trained[families].seen, shoved=shift.name == "shove")
        lines.append(Line(shift, level, grade, control_estimates(controls), own[0]))
        yield Progress(len(lines) / len(SHIFTS), Card(tuple(lines)))


def train(
    learner: Learner,
    families: Sequence[Family],
    n: int,
    seeds: Sequence[int],
    play: Play = rollout,
    rule: Rule = Rule.MEMORY,
) -> Generator[float, None, Trained]:
    agents, seen = [], []
    share = 0.5 / len(seeds)
    for run, seed in enumerate(seeds):
        mazes = yield from part(draw(families, n, seed), 2 * run * share, share)
        agent = yield from part(learner(mazes, seed), (2 * run + 1) * share, share)
        at_home = play(agent, seen_episodes(mazes, seed), seed, rule, BUDGET, None, SEEN_NUMBERS)
        agents.append(agent)
        seen.append(at_home.success)
    return Trained(agents, seen)


def control_estimates(runs: Sequence[dict[str, Rollouts]]) -> dict[str, Estimate]:
    return {name: over_runs([run[name].success for run in runs], HELD_OUT) for name in CONTROLS}
