"""A decision tree (ID3) that imitates a solver's routes, and may look at a step timer.

Each node asks about the one sense that tells it most about the solver's move. That measure,
information gain, favours senses with many values, and the timer has a new value on every step.

    ask about the sense that maximizes  H(move) − Σ P(answer) H(move | answer),  for entropy H
"""

from dataclasses import dataclass

import numpy as np

from sim.agents.votes import tally
from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVE_NAMES, move_offsets
from sim.world.rules import over_moves
from sim.world.senses import OPEN_MOVES, Senses, compass_readings, walls_around

QUESTIONS = (*(f"wall {name}" for name in MOVE_NAMES), "compass", "timer")
SENSE_OF = ("walls", "walls", "walls", "walls", "compass", "timer")  # for each question
SENSES = ("walls", "compass", "timer")
LEAF = NO_CHILD = COVERED = -1


def answers_to(around: Ints, compass: Ints, timer: int | Ints) -> Ints:
    """(steps, questions)"""
    answers = np.empty((len(around), len(QUESTIONS)), np.intp)
    answers[:, :4] = ~OPEN_MOVES.take(around, axis=0)
    answers[:, 4], answers[:, 5] = compass, timer
    return answers


def solver_routes(mazes: Mazes) -> Ints:
    """(mazes, steps) tiles. The solver takes the first optimal move, and then waits at the goal."""
    each, route = np.arange(len(mazes)), [mazes.starts]
    travel = move_offsets(mazes.cols)[mazes.optimal.argmax(axis=-1)] * (mazes.distance > 0)
    for _ in range(mazes.shortest.max()):
        route.append(route[-1] + travel[each, route[-1]])
    return np.transpose(route)


def demonstrations(mazes: Mazes) -> tuple[Ints, Ints]:
    """For each step of the solver: the answers to QUESTIONS there, and the move it made."""
    routes = solver_routes(mazes)
    maze, step = np.nonzero(routes != mazes.goals[:, None])
    at = maze, routes[maze, step]
    answers = answers_to(walls_around(mazes)[at], compass_readings(mazes)[at], step)
    return answers, mazes.optimal[at].argmax(axis=-1)


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root. The last two fields tamper with its senses after training."""

    questions: Ints  # (nodes,) indexes QUESTIONS, or LEAF
    children: Ints  # (nodes, answers) the next node, or NO_CHILD; the last column is all NO_CHILD
    votes: Floats  # (nodes, moves) the solver's moves that came this way
    ranks: Floats  # (nodes, moves) 1 to 4: by votes, with ties settled by the ancestors' votes
    covered: tuple[str, ...] = ()  # of SENSES
    clock_error: int = 0  # steps added to the timer

    @property
    def root_sense(self) -> str | None:
        """The sense it asks about first; None if the solver only ever made one move."""
        return None if self.questions[0] == LEAF else SENSE_OF[self.questions[0]]

    def preferences(self, senses: Senses) -> Floats:
        answers = answers_to(senses.around, senses.compass, senses.step + self.clock_error)
        answers[:, [sense in self.covered for sense in SENSE_OF]] = COVERED
        return self.ranks.take(self.descend(answers), axis=0)

    def descend(self, answers: Ints) -> Ints:
        """The node where each row of answers stops: at a leaf, or at an answer never met there."""
        answers = np.where((answers >= 0) & (answers < self.children.shape[1]), answers, COVERED)
        each, nodes = np.arange(len(answers)), np.zeros(len(answers), np.intp)
        while True:
            children = self.children[nodes, answers[each, self.questions[nodes]]]
            if children.max() == NO_CHILD:
                return nodes
            nodes = np.maximum(nodes, children)  # a child's number is above its parent's


def grow(answers: Ints, moves: Ints) -> Tree:
    """Split all nodes of one depth at once, until no question tells any of them anything."""
    ballots, width = np.eye(4)[moves], int(answers.max()) + 2
    node: Ints = np.zeros(len(moves), np.intp)  # each step's, counted within the current depth
    parent_ranks: Floats = np.zeros((1, 4))
    depths, made = [], 0
    while count := len(parent_ranks):
        made += count
        votes = tally(node, ballots, count)
        order = votes + parent_ranks / 5  # less than one vote, so they only settle ties
        ranks = 1.0 + (order[:, :, None] > order[:, None, :]).sum(axis=-1)

        gains = []  # of information, for each question and node
        for answer in answers.T:
            branches, branch = _number(node * width + answer)
            left = _entropy(tally(branch, ballots, len(branches)))
            gain = _entropy(votes) - np.bincount(branches // width, left, count)
            gains.append(gain.round(6))  # so that ties are ties on any machine
        questions = np.where(np.max(gains, axis=0) > 0, np.argmax(gains, axis=0), LEAF)

        goes_on = questions[node] != LEAF
        answers, ballots, node = answers[goes_on], ballots[goes_on], node[goes_on]
        branches, node = _number(node * width + answers[np.arange(len(node)), questions[node]])
        children = np.full((count, width), NO_CHILD, np.int32)
        children.flat[branches] = made + np.arange(len(branches))
        depths.append((questions, children, votes, ranks))
        parent_ranks = ranks[branches // width]
    questions, children, votes, ranks = map(np.concatenate, zip(*depths, strict=True))
    return Tree(questions, children, votes, ranks)


def _entropy(votes: Floats) -> Floats:
    """The entropy of each row of votes, in bits, times their number."""
    surprise = np.log2(over_moves(np.add, votes) / np.maximum(votes, 1))
    return over_moves(np.add, votes * surprise).ravel()


def _number(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values, and the place of each value among them."""
    distinct = np.flatnonzero(np.bincount(values))
    return distinct, np.searchsorted(distinct, values)
