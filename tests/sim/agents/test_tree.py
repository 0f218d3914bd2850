from collections import Counter
from dataclasses import replace
from math import log2
from types import SimpleNamespace

import numpy as np
import pytest

from sim.agents.tree import LEAF, QUESTIONS, demonstrations, grow
from sim.mazes.generate import generate
from sim.mazes.maze import Maze, Mazes
from sim.world.rollout import rollout

UP, RIGHT, DOWN, LEFT = range(4)


def lessons(*steps):
    """Each step is (compass, timer, move), with no walls."""
    answers = [[0, 0, 0, 0, compass, timer] for compass, timer, _ in steps]
    return np.array(answers), np.array([move for *_, move in steps])


def entropy(moves):
    return -sum(count * log2(count / len(moves)) for count in Counter(moves).values())


def plain_id3(steps, answers):
    """The votes where `answers` stop, by the textbook recursion."""
    moves = [move for _, move in steps]

    def gain(question):
        groups = {}
        for asked, move in steps:
            groups.setdefault(asked[question], []).append(move)
        return round(entropy(moves) - sum(map(entropy, groups.values())), 6)

    best = max(range(len(QUESTIONS)), key=gain)
    alike = [step for step in steps if step[0][best] == answers[best]]
    if gain(best) > 0 and alike:
        return plain_id3(alike, answers)
    return [moves.count(move) for move in range(4)]


@pytest.mark.parametrize("n", [1, 3, 12])
def test_agrees_with_a_plain_recursive_id3(n):
    taught, moves = demonstrations(generate(5, "train", n))
    asked, _ = demonstrations(generate(5, "test", 3))
    asked[::5, 4], asked[1::5, 5], asked[2::5, 5] = -1, -1, 500
    asked = np.vstack([asked, taught[:12]])
    tree = grow(taught, moves)
    steps = list(zip(taught.tolist(), moves.tolist(), strict=True))
    expected = [plain_id3(steps, answers) for answers in asked.tolist()]
    assert tree.votes[tree.descend(asked)].tolist() == expected


def test_lessons_follow_the_route():
    maze = Maze(np.array([[0, 1, 0], [0, 0, 0]], bool), start=(0, 0), goal=(0, 2))
    taught, moves = demonstrations(Mazes.of([maze]))
    assert moves.tolist() == [DOWN, RIGHT, RIGHT, UP]
    assert taught[:, 5].tolist() == [0, 1, 2, 3]
    assert taught[0, :4].tolist() == [1, 1, 0, 1]


def test_the_timer_is_chosen_only_if_it_tells_more():
    assert grow(*lessons((0, 0, UP), (1, 1, DOWN))).root_sense == "compass"
    assert grow(*lessons((0, 0, UP), (0, 1, DOWN))).root_sense == "timer"


def test_one_move_needs_no_question():
    tree = grow(*lessons((0, 0, UP), (1, 1, UP)))
    assert tree.questions.tolist() == [LEAF]
    assert tree.root_sense is None


def test_ancestors_break_ties():
    tree = grow(*lessons((0, 0, UP), (0, 1, LEFT), (0, 2, LEFT), (0, 3, DOWN)))
    (node,) = tree.descend(np.array([[0, 0, 0, 0, 0, 0]]))
    assert np.argsort(-tree.ranks[node]).tolist() == [UP, LEFT, DOWN, RIGHT]


def test_a_wrong_clock_gives_another_steps_move():
    tree = grow(*lessons((0, 0, UP), (0, 1, LEFT), (0, 2, LEFT), (0, 3, DOWN)))

    def first_move(**tampering):
        senses = SimpleNamespace(around=np.array([0]), compass=np.array([0]), step=0)
        return replace(tree, **tampering).preferences(senses).argmax()

    assert first_move() == UP
    assert first_move(clock_error=3) == DOWN
    assert first_move(clock_error=-1) == first_move(covered=("timer",)) == LEFT


def test_one_route_is_learned_exactly():
    for seed in range(2, 12):
        home = generate(seed, "train", 1)
        played = rollout(grow(*demonstrations(home)), home, seed)
        assert played.steps.tolist() == home.shortest.tolist()
