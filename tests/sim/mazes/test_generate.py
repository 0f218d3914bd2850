import hashlib

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mazegap
from sim.formats import code
from sim.mazes.generate import MIN_ROUTE, SPLITS, cached, generate, split_of
from sim.mazes.layouts import STANDARD, BinaryTree, Loopy, Scattered
from sim.mazes.maze import Maze, Mazes
from sim.mazes.solver import MOVES


def graph_of(maze):
    graph = nx.grid_2d_graph(*maze.walls.shape)
    graph.remove_nodes_from(map(tuple, np.argwhere(maze.walls).tolist()))
    return graph


@st.composite
def any_maze(draw):
    walls = draw(arrays(bool, st.tuples(st.integers(1, 9), st.integers(2, 9)))).copy()
    start, goal = draw(st.permutations(list(np.ndindex(walls.shape))))[:2]
    walls[start] = walls[goal] = False
    return Maze(walls, start, goal)


def agrees_with_networkx(maze, distance, optimal):
    expected = nx.single_source_shortest_path_length(graph_of(maze), maze.goal)
    for tile, (row, col) in enumerate(np.ndindex(maze.walls.shape)):
        here = expected.get((row, col), -1)
        assert distance[tile] == here
        nearer = [here > 0 and expected.get((row + dy, col + dx)) == here - 1 for dy, dx in MOVES]
        assert optimal[tile].tolist() == nearer


@given(any_maze())
def test_routes_agree_with_networkx_in_any_maze(maze):
    batch = Mazes.of([maze])
    agrees_with_networkx(maze, batch.distance[0], batch.optimal[0])


@pytest.mark.parametrize("family", [STANDARD, BinaryTree(), Scattered(), Loopy(size=21)])
def test_routes_agree_with_networkx_in_a_batch(family):
    mazes = generate(3, "test", 20, family)
    for maze, distance, optimal in zip(mazes, mazes.distance, mazes.optimal, strict=True):
        agrees_with_networkx(maze, distance, optimal)
        assert maze.shortest >= MIN_ROUTE


@pytest.mark.parametrize("family", [Loopy(loops=0), BinaryTree()])
def test_without_loops_a_maze_is_a_tree(family):
    assert all(nx.is_tree(graph_of(maze)) for maze in generate(4, "train", 30, family))


def test_standard_mazes_have_the_stated_shape():
    mazes = generate(5, "train", 2000)
    assert mazes.walls.shape == (2000, 13, 13)
    assert mazes.walls[:, [0, -1]].all()
    assert mazes.walls[:, :, [0, -1]].all()
    assert ((mazes.distance >= 0) == ~mazes.walls.reshape(2000, -1)).all()
    # 36 rooms and a tree's 35 doors; 30% of the other 25 places are open too.
    assert (~mazes.walls).sum() / 2000 == pytest.approx(36 + 35 + 0.3 * 25, abs=0.2)
    assert mazes.shortest.mean() == pytest.approx(14.7, abs=0.3)


def test_held_out_layouts_never_occur_in_training_even_when_layouts_repeat():
    small = Loopy(size=7, loops=0)  # only 192 layouts exist
    layouts = [
        {walls.tobytes() for seed in range(4) for walls in generate(seed, split, 100, small).walls}
        for split in SPLITS
    ]
    assert all(layouts)
    assert len(set.union(*layouts)) == sum(map(len, layouts))
    assert (split_of(generate(1, "test", 50).walls) == SPLITS.index("test")).all()


@pytest.mark.parametrize("split", SPLITS)
def test_a_maze_does_not_depend_on_its_batch(split):
    many = generate(2**32 - 1, split, 2100)
    for first, count in ((0, 1), (7, 3), (2040, 20)):
        few = generate(2**32 - 1, split, count, first=first)
        assert list(few) == list(many.take(slice(first, first + count)))
    assert list(cached(2**32 - 1, split, 70)) == list(many.first(70))


def test_a_seed_keeps_giving_the_same_mazes():
    """Stored links depend on this. Never change the expected value."""
    text = "".join(
        str(maze)
        for family in (STANDARD, BinaryTree(), Scattered(), Loopy(size=21))
        for seed in (0, 1, 2**32 - 1)
        for split in SPLITS
        for maze in generate(seed, split, 8, family)
    )
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "9f43487d9bf742fe"


@given(any_maze())
def test_a_maze_survives_its_code(maze):
    assert code.decode(code.encode(maze)) == maze


def test_a_stored_code_keeps_opening():
    assert str(code.decode("1.2.3.0.2.QA")) == "S#G\n..."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2.2.3.0.2.QA", "not a maze code"),
        ("1.2.3.0.2.Q", "cut off"),
        ("1.129.3.0.2.QA", "128×128"),
        ("1.2.3.1.2.QA", "on a wall"),
        ("1.2.3.0.6.QA", "outside"),
        ("1.2.3.2.2.QA", "same tile"),
    ],
)
def test_a_bad_code_names_its_fault(text, cause):
    with pytest.raises(mazegap.MazegapError, match=cause):
        code.decode(text)


@pytest.mark.parametrize(
    ("walls", "start"), [([[0, 0], [0]], (0, 0)), ([list("..")], (0, 0)), ([[0, 0]], (0, 0.9))]
)
def test_a_maze_made_of_the_wrong_things_is_refused(walls, start):
    with pytest.raises(mazegap.MazegapError, match="must be"):
        Maze(walls, start, (0, 1))


def corner_of(maze):
    """A binary tree has two whole sides of corridor, which meet in one corner."""
    inner = ~maze.walls[1:-1, 1:-1]
    sides = {"top": inner[0], "bottom": inner[-1], "left": inner[:, 0], "right": inner[:, -1]}
    return {name for name, side in sides.items() if side.all()}


def test_a_seed_turns_all_its_trees_one_way_and_keeps_them():
    corners, text = set(), ""
    for seed in range(20):
        mazes = [
            maze
            for split in SPLITS
            for maze in mazegap.generate_mazes(4, seed=seed, split=split, mazes="turned-tree")
        ]
        assert all(nx.is_tree(graph_of(maze)) for maze in mazes[::4])
        corners.add(tuple(sorted(set.intersection(*map(corner_of, mazes)))))
        text += "".join(map(str, mazes))
    assert corners == {("right", "top"), ("left", "top"), ("bottom", "left"), ("bottom", "right")}
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "7cc6747b3dadc76f"
    with pytest.raises(mazegap.MazegapError, match="loopy, binary-tree, turned-tree, not 'tree'"):
        mazegap.generate_mazes(1, mazes="tree")
