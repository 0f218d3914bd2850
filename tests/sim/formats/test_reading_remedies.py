"""The legend, swapped ends, and the doubts that leave a reading as it is."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazegap
from sim.errors import MazegapError
from sim.formats.reading import UnclearError, read, read_maze
from sim.formats.reading.dialects import MEANINGS

MAZE = mazegap.generate_mazes(1, seed=3)[0]


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.permutations("#.SGEOXTPF%+-*@=~0125é"), st.sampled_from(["", ",", " ", "\t"]))
def test_any_four_symbols_read_back_with_their_legend(symbols, gap):
    symbols = "".join(symbols[:4])
    lines = str(MAZE).translate(str.maketrans("#.SG", symbols)).split("\n")
    text = "\n".join(gap.join(line) for line in lines)
    assert read_maze(text, legend=dict(zip(symbols, MEANINGS, strict=True))) == MAZE


@pytest.mark.parametrize(
    ("text", "legend"),
    [
        ("Week 4\n#####\n#S T#\n#####\nGood luck", {"t": "goal"}),
        ("+++++\n+S-G+\n+++++", {"+": "wall", "-": "floor"}),
        ("+---+---+\n| S   * |\n+---+---+", {"*": "goal"}),
        ("-1,-1,-1,-1,-1\n-1,2,0,10,-1\n-1,-1,-1,-1,-1", {-1: "wall", 10: "goal"}),
        ("1,1,1,1,1\n1,S,,G,1\n1,1,1,1,1", {"": "floor"}),
        ("WGWGWGWGWG\nWG>>KYGGWG\nWGWGWGWGWG", {"KY": "floor"}),
        ("#####\n S.G\n#####", {" ": "wall"}),
        ("['#####', '#S~G#', '#####']", {"~": "floor", "Q": "start"}),
    ],
)
def test_a_legend_adds_to_every_format(text, legend):
    assert str(read_maze(text, legend=legend)) == "#####\n#S.G#\n#####"


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("#####\n#S?T#\n#?..#\n#####", "?T"),
        ("...T\n.OOO\nS...", "TO"),  # O is floor only beside X
        ("+++++\n+S-G+\n+---+\n+++++", "-"),
        ("qqqq\nqzyq\nqqqq", "qzy"),
    ],
)
def test_unknown_symbols_are_asked_about_together(text, asked):
    with pytest.raises(UnclearError) as refusal:
        read(text)
    assert list(refusal.value.symbols) == list(asked)


def test_python_names_its_own_arguments():
    with pytest.raises(MazegapError, match=re.escape("legend={'?': MEANING, 'T': MEANING}")):
        read_maze("#S?T#")
    with pytest.raises(MazegapError, match=re.escape("goal=(row, column)")):
        read_maze("S..")


@pytest.mark.parametrize(
    ("text", "options", "remedies"),
    [
        ("000\n012\n030", {}, ["floor"]),
        ("00000\n02130\n00000", {}, ["floor"]),
        ("2113\n0010", {}, ["floor"]),
        ("00000\n02130\n00000", {"ones": "wall"}, []),
        ("00000\n02130\n00000", {"legend": {"1": "wall"}}, []),
        ("200\n000\n003", {}, []),
        ("213\n000", {}, []),
        ("20103\n00100", {}, []),  # no route either way
        ("S..\nOO.\nG..", {}, ["wall"]),
        ("2113\n0000", {"legend": {"0": "wall"}}, ["floor"]),
        ('{"grid": ["..."], "start": [0, 0], "goal": [2, 0]}', {}, ["xy"]),
        ('{"grid": ["S.G", "...", "..."], "goal": [2, 0]}', {}, ["xy"]),
        ('{"grid": ["..."], "start": [0, 0], "goal": [7, 0]}', {}, []),
        ('{"grid": ["..."], "start": [0, 0], "goal": {"row": 2, "col": 0}}', {}, []),
    ],
)
def test_doubts(text, options, remedies):
    assert [doubt.remedy.value for doubt in read(text, **options).doubts()] == remedies


@pytest.mark.parametrize("goal", ["[2, 0]", '{"y": 0, "x": 2}'])
def test_ends_as_x_and_y(goal):
    text = f'{{"grid": [".#.", "..."], "start": [0, 0], "goal": {goal}}}'
    with pytest.raises(MazegapError, match="ends='xy'"):
        read_maze(text)
    maze = read_maze(text, ends="xy")
    assert str(maze) == "S#G\n..."
    assert "[x, y]" in maze.how
    assert read_maze(text, ends="xy", start=(1, 0)).start == (1, 0)
