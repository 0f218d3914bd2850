"""The numpy core against its peers. Every time is the best of several, taken in turns."""

import time
import tracemalloc
import warnings

import numpy as np
from maze_dataset import LatticeMazeGenerators
from mazelib import Maze
from mazelib.generate.Prims import Prims
from mazelib.solve.ShortestPath import ShortestPath
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from sim.mazes.generate import generate
from sim.mazes.solver import distances
from tests.benchmarks.report import report

COUNT = 4096


def best_times(*works, repeats):
    times = np.zeros((repeats, len(works)))
    for repeat, index in np.ndindex(times.shape):
        started = time.perf_counter()
        works[index]()
        times[repeat, index] = time.perf_counter() - started
    return times.min(axis=0)


def with_mazelib():
    for seed in range(COUNT):
        maze = Maze(seed)
        maze.generator, maze.solver = Prims(6, 6), ShortestPath()
        maze.generate()
        maze.generate_entrances(False, False)
        maze.solve()


def with_maze_dataset():
    for _ in range(COUNT):
        LatticeMazeGenerators.gen_dfs((6, 6)).generate_random_path()


def generating():
    ours, *peers = best_times(
        lambda: generate(2, "train", COUNT), with_mazelib, with_maze_dataset, repeats=3
    )
    for name, theirs in zip(("mazelib", "maze-dataset"), peers, strict=True):
        report(
            "Generate and solve 4,096 mazes",
            f"{ours * 1e3:.0f} ms",
            f"{name}, {theirs * 1e3:.0f} ms",
            theirs / ours,
            "at least 10× faster",
        )


def distance_maps():
    mazes = generate(2, "train", COUNT)
    free = ~mazes.walls.ravel()
    node = np.cumsum(free) - 1  # only free tiles are nodes
    tiles = np.flatnonzero(free)
    edges = np.hstack(
        [
            [node[tiles[free[tiles + step]]], node[tiles[free[tiles + step]] + step]]
            for step in (1, -1, 13, -13)
        ]
    )
    graph = coo_array((np.ones(edges.shape[1]), edges.astype(np.int32))).tocsr()  # not timed
    goals = node[np.arange(COUNT) * 169 + mazes.goals]

    def with_scipy():
        return dijkstra(graph, indices=goals, min_only=True)

    assert np.array_equal(with_scipy(), mazes.distance.ravel()[free])
    ours, theirs = best_times(lambda: distances(mazes.walls, mazes.goals), with_scipy, repeats=15)
    report(
        "Distance maps for 4,096 mazes",
        f"{ours * 1e3:.1f} ms",
        f"scipy csgraph, {theirs * 1e3:.1f} ms",
        theirs / ours,
        "at least 3× faster",
    )


def scaling():
    works = [lambda count=count: generate(2, "train", count) for count in (10 * COUNT, COUNT)]
    large, small = best_times(*works, repeats=7)
    report(
        "Time for 40,960 mazes",
        f"{large * 1e3:.0f} ms",
        f"4,096, {small * 1e3:.0f} ms",
        large / small,
        "at most 12×",
    )
    peaks = []
    for work in works:
        tracemalloc.start()
        work()
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    report(
        "Peak memory for 40,960 mazes",
        f"{peaks[0]:.0f} MB",
        f"4,096, {peaks[1]:.1f} MB",
        peaks[0] / peaks[1],
        "at most 12×",
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    generating()
    distance_maps()
    scaling()
