"""Where the Generalist's votes in a new maze come from: the training tiles that look the same."""

from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from sim.agents.votes import tally
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Maze, Mazes
from sim.mazes.solver import move_offsets
from sim.world.senses import OPEN_MOVES, situations, walls_around

TRACED = 4  # training mazes for each tile
FEW, PLENTY = (1, 2, 3, 4, 6), (16, 32, 64)  # mazes with which a quirk may lead, and must not


@dataclass(frozen=True)
class Voter:
    """One tile of a training maze."""

    tile: int
    moves: tuple[int, ...]  # those that it voted for
    route: tuple[int, ...]  # the moves of a shortest route from there, which is why it did


@dataclass(frozen=True)
class Voters:
    """A training set as one new maze sees it. It serves every smaller set, which is its start."""

    maze: Mazes
    first: dict[int, dict[int, list[Voter]]]  # by tile of the new maze, and then by training maze
    homes: dict[int, Maze]  # those training mazes
    met_in: Ints  # for each row of the table, in the order of learning, the maze that brought it
    rows: dict[int, int]  # each tile's row, if it ever gets one
    quirk: int  # a tile where the first mazes vote wrongly and are outvoted, if there is one

    def table_size(self, n: int) -> int:
        return int((self.met_in < n).sum())


def leading(votes: Floats, maze: Mazes) -> Bools:
    """(tiles, moves): on each tile, the open moves with the most of its (tiles, moves) votes."""
    counted = votes * OPEN_MOVES[walls_around(maze)[0]]
    leads: Bools = (counted > 0) & (counted == counted.max(axis=1, keepdims=True))
    return leads


def misled(votes: Floats, maze: Mazes) -> Bools:
    """(tiles,): where a leading move is not on a shortest route."""
    wrong: Bools = (leading(votes, maze) & ~maze.optimal[0]).any(axis=1)
    return wrong


def find_voters(training: Mazes, maze: Mazes, by_position: bool = False) -> Voters:
    def sensed(mazes: Mazes) -> Ints:
        places = np.broadcast_to(np.arange(mazes.rows * mazes.cols), mazes.distance.shape)
        return places if by_position else situations(mazes)

    there, here, ballots = sensed(training), sensed(maze)[0], training.optimal
    homes, tiles = np.nonzero(training.distance > 0)
    met, offsets = there[homes, tiles], move_offsets(training.cols).tolist()

    def voter(home: int, tile: int) -> Voter:
        route, at = [], tile
        for _ in range(training.distance[home, tile]):
            route.append(int(ballots[home, at].argmax()))
            at += offsets[route[-1]]
        return Voter(tile, tuple(np.flatnonzero(ballots[home, tile]).tolist()), tuple(route))

    def first_voters(state: int) -> dict[int, list[Voter]]:
        alike = zip(homes[met == state].tolist(), tiles[met == state].tolist(), strict=True)
        by_home = islice(groupby(alike, key=lambda place: place[0]), TRACED)
        return {home: [voter(*place) for place in places] for home, places in by_home}

    first = {tile: first_voters(here[tile]) for tile in np.flatnonzero(maze.distance > 0).tolist()}
    rows = {state: row for row, state in enumerate(dict.fromkeys(met.tolist()))}
    earliest = dict(zip(met.tolist()[::-1], homes.tolist()[::-1], strict=True))
    wrong = {n: misled(tally(there[:n], ballots[:n])[here], maze) for n in (*FEW, *PLENTY)}
    is_mended = ~np.any([wrong[n] for n in PLENTY], axis=0)
    return Voters(
        maze,
        first,
        {home: training[home] for home in sorted(set().union(*first.values()))},
        np.array([earliest[state] for state in rows]),
        {tile: rows[state] for tile in first if (state := int(here[tile])) in rows},
        max(first, key=lambda tile: [is_mended[tile] and wrong[n][tile] for n in FEW]),
    )
