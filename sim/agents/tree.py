"""A decision tree (ID3) that imitates a solver's routes, and may look at a step timer.

Each node asks about the one sense that tells it most about the solver's move. That measure,
information gain, favours senses with many values, and the timer has a new value on every step.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVE_NAMES, move_offsets
from sim.world.senses import Senses, compass_readings, walls_around

QUESTIONS = (*(f"wall {name}" for name in MOVE_NAMES), "compass", "timer")
SENSE_OF = ("walls", "walls", "walls", "walls", "compass", "timer")  # for each question
SENSES = ("walls", "compass", "timer")
LEAF = NO_CHILD = -1


def answers_to(around: Ints, compass: Ints, timer: int | Ints) -> Ints:
    """(steps, questions)"""
    answers = np.empty((len(around), len(QUESTIONS)), np.intp)
    answers[:, :4] = around[:, None] >> np.arange(4) & 1  # bit i is the wall that move i would meet
    answers[:, 4], answers[:, 5] = compass, timer
    return answers


@dataclass(frozen=True, eq=False)
class Lessons:
    """The solver's steps: what there was to sense, and the move it made."""

    answers: Ints  # (steps, questions)
    moves: Ints  # (steps,)

    @classmethod
    def along_routes(cls, mazes: Mazes) -> Self:
        """One shortest route through each maze, from its own start."""
        each, offsets = np.arange(len(mazes)), move_offsets(mazes.cols)
        best = mazes.optimal.argmax(axis=-1)  # (mazes, tiles) the first of the optimal moves
        route = [mazes.starts]
        for _ in range(int(mazes.shortest.max()) - 1):
            tiles = route[-1]
            route.append(tiles + offsets[best[each, tiles]] * (tiles != mazes.goals))
        maze, step = np.nonzero(np.arange(len(route)) < mazes.shortest[:, None])
        at = maze, np.array(route)[step, maze]
        return cls(answers_to(walls_around(mazes)[at], compass_readings(mazes)[at], step), best[at])


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root."""

    questions: Ints  # (nodes,) indexes QUESTIONS, or LEAF
    children: Ints  # (nodes, answers) the next node, or NO_CHILD; the last column is all NO_CHILD
    votes: Ints  # (nodes, moves) the solver's moves that came this way
    ranks: Floats  # (nodes, moves) 1 to 4: by votes, with ties settled by the ancestors' votes

    @property
    def root_sense(self) -> str | None:
        """The sense it asks about first; None if the solver only ever made one move."""
        return None if self.questions[0] == LEAF else SENSE_OF[self.questions[0]]

    def descend(self, answers: Ints) -> Ints:
        """The node where each row of answers stops: at a leaf, or at an answer never met there.

        A negative answer is never met, which is how a sense is covered.
        """
        width = self.children.shape[1]
        answers = np.where(answers < 0, width - 1, np.minimum(answers, width - 1))
        rows, nodes = np.arange(len(answers)) * len(QUESTIONS), np.zeros(len(answers), np.intp)
        for _ in QUESTIONS:  # no question is asked twice
            # A leaf reads some other answer here, but has no child for any.
            answer = answers.take(rows + self.questions.take(nodes))
            children = self.children.take(nodes * width + answer)
            nodes = np.maximum(nodes, children)  # a child's number is above its parent's
        return nodes


@dataclass(frozen=True)
class TreeAgent:
    tree: Tree
    covered: tuple[str, ...] = ()  # of SENSES
    clock_error: int = 0  # steps added to the timer

    def answers(self, around: Ints, compass: Ints, step: int | Ints) -> Ints:
        answers = answers_to(around, compass, step + self.clock_error)
        for question, sense in enumerate(SENSE_OF):
            if sense in self.covered:
                answers[:, question] = -1
        return answers

    def preferences(self, senses: Senses) -> Floats:
        answers = self.answers(senses.around, senses.compass, senses.step)
        return self.tree.ranks.take(self.tree.descend(answers), axis=0)


def grow(lessons: Lessons) -> Tree:
    """Split all nodes of one depth at once, until no question tells any of them anything."""
    answers, moves = lessons.answers, lessons.moves
    width = int(answers.max()) + 2
    node = np.zeros(len(moves), np.intp)  # each step's node, counted within the current depth
    inherited = np.zeros((1, 4), np.intp)  # (nodes of this depth, moves) their parents' ranks
    depths, made = [], 0
    while count := len(inherited):
        made += count
        votes = np.bincount(node * 4 + moves, minlength=count * 4).reshape(count, 4)
        liking = votes * 5 + inherited  # ranks stay below 5, so one vote outweighs them
        ranks = 1 + (liking[:, :, None] > liking[:, None, :]).sum(axis=-1)

        left = np.array([_doubt_left(node, column, moves, count) for column in answers.T])
        gains = np.round(_doubt(votes) - left, 6)  # rounded, so that ties are ties on any machine
        questions = np.where(gains.max(axis=0) > 0, gains.argmax(axis=0), LEAF)

        goes_on = questions[node] != LEAF
        answers, moves, node = answers[goes_on], moves[goes_on], node[goes_on]
        branch = node * width + answers[np.arange(len(node)), questions[node]]
        branches = np.flatnonzero(np.bincount(branch))
        children = np.full(count * width, NO_CHILD, np.int32)
        children[branches] = made + np.arange(len(branches))
        depths.append((questions, children.reshape(count, width), votes, ranks.astype(np.float32)))
        node, inherited = np.searchsorted(branches, branch), ranks[branches // width]
    return Tree(*(np.concatenate(part) for part in zip(*depths, strict=True)))


def _doubt(votes: Ints) -> Floats:
    """The entropy of (..., moves) votes, in bits, times their number."""
    total = votes.sum(axis=-1, keepdims=True)
    surprise = np.log2(np.maximum(total, 1) / np.maximum(votes, 1))
    return np.asarray((votes * surprise).sum(axis=-1), float)


def _doubt_left(node: Ints, answer: Ints, moves: Ints, nodes: int) -> Floats:
    """(nodes,) the doubt about the move that remains once one question is answered."""
    width = int(answer.max()) + 1
    branch = node * width + answer
    branches = np.flatnonzero(np.bincount(branch))
    votes = np.bincount(np.searchsorted(branches, branch) * 4 + moves, minlength=len(branches) * 4)
    left = np.bincount(branches // width, _doubt(votes.reshape(-1, 4)), nodes)
    return np.asarray(left, float)
