"""What is written reads back, and any input gives a maze or our own error."""

import io
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.errors import MazegapError
from sim.formats.reading import read, read_maze
from sim.mazes.maze import MAX_SIDE, Maze

QUICK = settings(max_examples=150, deadline=None, derandomize=True, database=None)
SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parent / "samples").glob("[a-z]*"))]


def random_maze(rows, cols, density, seed):
    chance = np.random.default_rng(seed)
    walls = chance.random((rows, cols)) < density
    start, goal = (divmod(int(tile), cols) for tile in chance.choice(rows * cols, 2, replace=False))
    walls[start] = walls[goal] = False
    return Maze(walls, start, goal)


@st.composite
def mazes(draw):
    rows = draw(st.integers(1, 12))
    cols = draw(st.integers(2 if rows == 1 else 1, 12))
    density = draw(st.sampled_from([0, 0.3, 0.7, 1]))
    return random_maze(rows, cols, density, draw(st.integers(0, 999)))


def as_digits(maze):
    digits = maze.walls.astype(int)
    digits[maze.start], digits[maze.goal] = 2, 3
    return digits


def as_npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (1, 4), (4, 1), (2, 2), (2, 3), (3, 2)])
def test_every_tiny_maze_reads_back(shape):
    rows, cols = shape
    for tiles in itertools.product("#.SG", repeat=rows * cols):
        if tiles.count("S") == tiles.count("G") == 1:
            text = "\n".join("".join(tiles[at : at + cols]) for at in range(0, rows * cols, cols))
            assert str(read_maze(text)) == text


@pytest.mark.parametrize("shape", [(1, MAX_SIDE), (MAX_SIDE, 1), (MAX_SIDE, MAX_SIDE)])
def test_the_largest_mazes_read_back(shape):
    maze = random_maze(*shape, density=0.3, seed=0)
    assert read_maze(str(maze)) == maze
    assert read_maze(json.dumps(as_digits(maze).tolist(), indent=2)) == maze


@QUICK
@given(mazes())
def test_every_way_of_writing_reads_back(maze):
    text, digits = str(maze), as_digits(maze)
    grid = {"grid": maze.walls.tolist(), "start": maze.start, "goal": maze.goal}
    written = [
        text,
        text + "\n",
        text.translate(str.maketrans("#.", "HF")),
        repr(text.split("\n")),
        json.dumps(grid),
        repr(digits),
        str(digits),
        as_npy(digits),
        *("\n".join(gap.join(map(str, row)) for row in digits) for gap in ("", " ", ",", "\t")),
    ]
    for data in written:
        assert read_maze(data, ones="wall") == maze, data


@QUICK
@given(mazes(), st.booleans())
def test_blank_floors_read_back_inside_a_border(inner, as_cells):
    start, goal = np.add([inner.start, inner.goal], 1)
    maze = Maze(np.pad(inner.walls, 1, constant_values=True), start, goal)
    text = str(maze).replace(".", " ")
    if as_cells:
        text = "\n".join(",".join(line).replace(" ", "") for line in text.split("\n"))
    assert read_maze(text) == maze


@QUICK
@given(mazes(), st.data())
def test_a_wrong_symbol_anywhere_is_never_read_past(maze, data):
    text = str(maze)
    at = data.draw(st.sampled_from([at for at, each in enumerate(text) if each != "\n"]))
    with pytest.raises(MazegapError):
        read_maze(text[:at] + data.draw(st.sampled_from("?kZ")) + text[at + 1 :])


@st.composite
def damaged_files(draw):
    file = draw(st.sampled_from([*SAMPLES, as_npy(np.eye(3))]))
    at = draw(st.integers(0, len(file)))
    return file[:at] + draw(st.binary(max_size=3)) + file[at + draw(st.integers(0, 30)) :]


@settings(QUICK, max_examples=600)
@given(st.binary() | st.text() | st.text("#.SG 01,\t\n[](){}:'\"+-|") | damaged_files())
def test_any_input_gives_a_maze_or_our_own_error(data):
    try:
        maze = read(data).maze()
    except MazegapError as error:
        assert str(error).endswith(".")
        assert "\n" not in str(error)
    else:
        assert read_maze(str(maze)) == maze
