import numpy as np
import pytest

from sim.agents import randomized as training
from sim.agents import votes
from sim.agents.controls import Compass, Untrained
from sim.chance import run_seed
from sim.experiments import shift_test
from sim.mazes.generate import generate
from sim.mazes.maze import Maze, Mazes
from sim.measure import card
from sim.measure.grades import Grade, Outcomes
from sim.measure.shifts import SHIFTS
from sim.world.disturbances import SHOVE_STEP, Shove, Slip
from sim.world.rollout import rollout
from sim.world.rules import Rule

UP, RIGHT, DOWN, LEFT = range(4)


class Script:
    """Makes the given moves, over and over."""

    def __init__(self, *moves):
        self.moves = moves

    def preferences(self, senses):
        return np.eye(4)[[self.moves[senses.step % len(self.moves)]] * len(senses.tiles)]


def graded(*runs):
    return Grade.of([Outcomes.of(run) for run in runs], seen=[1] * len(runs))


def corridor(start, goal):
    walls = np.ones((3, 30), bool)
    walls[1, 1:-1] = False
    return Mazes.of([Maze(walls, (1, start), (1, goal))])


@pytest.mark.parametrize(
    ("agent", "rule", "failure", "hits"),
    [
        (Script(RIGHT), Rule.FREE, None, 0),
        (Script(UP, RIGHT), Rule.FREE, None, 4),
        (Script(UP), Rule.FREE, "blocked", 8),
        (Script(RIGHT, UP), Rule.BARE, "blocked", 1),
        (Script(RIGHT, LEFT), Rule.FREE, "circling", 0),
        (Script(LEFT), Rule.FREE, "detour", 0),
        (Untrained(), Rule.BARE, "guessing", 0),
    ],
)
def test_failures_and_wall_hits(agent, rule, failure, hits):
    grade = graded(rollout(agent, corridor(12, 16), 0, rule)).details()
    assert (grade["main_failure"], grade["wall_hits"]) == (failure, hits)
    assert grade["gap"] == (failure is not None)


def test_steps_are_counted_against_the_shortest_route_in_solved_episodes():
    scripts = [Script(RIGHT), Script(RIGHT), Script(UP, RIGHT), Script(UP)]
    runs = [rollout(script, corridor(12, 16), 0, Rule.FREE) for script in scripts]
    grade = graded(*runs)
    assert (grade.success.value, grade.median_steps, grade.p90_steps) == (0.75, 1, 2)


def test_recovery_counts_from_the_shove():
    def recovery(*after, push=3):
        script = Script(*[RIGHT] * (SHOVE_STEP + 1), *after)
        played = rollout(script, corridor(5, 25), 0, Rule.FREE, world=Shove(push, 0))
        return Outcomes.of(played, Shove(push, 0)).recoveries

    assert recovery(RIGHT) == [3]
    assert recovery(UP, UP) == [5]
    assert recovery(*[UP] * 40) == [None]
    assert recovery(RIGHT, push=0) == []


def test_failures_and_success_add_up():
    played = rollout(Compass(), generate(3, "test", 40), 3, world=Slip(0.3, 3))
    grade = graded(played)
    assert grade.success.value + sum(grade.failures.values()) == pytest.approx(1)


def test_the_card_is_the_labs_card():
    trials = [each for run in (0, 1) for each in card.trials(training.plain, 32, run_seed(3, run))]
    settings = shift_test.Settings(seed=3, n=32, runs=2)
    usual = [case for case in shift_test.cases(settings) if case.level == SHIFTS[case.shift].usual]
    lab = shift_test.summarize(settings, {case: shift_test.measure(case) for case in usual})
    lines = [lab.line(name, shift.usual, "plain") for name, shift in SHIFTS.items()]
    assert card.Card.of(trials).rows() == [line.row() for line in lines]


def test_episodes_played_one_at_a_time_are_the_same():
    checked = []

    def play(agent, mazes, seed, world=None, numbers=None):
        batch = rollout(agent, mazes, seed, world=world, numbers=numbers)
        numbers = np.arange(len(mazes)) if numbers is None else numbers
        for i in (7, 21, 39):
            one = slice(i, i + 1)
            alone = rollout(agent, mazes.take(one), seed, world=world, numbers=numbers[one])
            checked.append(alone.route(0) == batch.route(i))
        return batch

    assert [trial.shift for trial in card.trials(votes.train, 16, 3, play)] == list(SHIFTS)
    assert checked == [True] * 3 * (len(SHIFTS) + 2)  # and the seen score of two trainings
