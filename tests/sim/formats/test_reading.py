"""Each dialect gives the right maze, however the file was saved."""

import io
from pathlib import Path

import numpy as np
import pytest

from sim.errors import MazegapError
from sim.formats.reading import read, read_maze

SAMPLES = Path(__file__).parent / "samples"
SHORTEST = {
    "a_to_b_no_border.txt": 18,
    "digits_0123.txt": 22,
    "frozenlake.txt": 22,
    "frozenlake_list.txt": 18,
    "grid.json": 20,
    "hash_dot.txt": 12,
    "hash_dot_start_end.txt": 20,
    "line_art.txt": 12,
    "micromouse.txt": 24,
    "ones_and_zeros.csv": 20,
    "pacman.lay": 16,
    "pasted_cells.tsv": 22,
    "reset_goal_list.txt": 22,
    "spreadsheet_semicolon.csv": 10,
}
TITLES = ["Week 4, maze 2", "# my maze", "Base", "Easy", "Level 1\n=======", "Maze (9x13) [draft]"]
SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows title": lambda text: f"Labyrinthe d’été\n{text}".encode("cp1252"),
    "windows lines": lambda text: text.replace("\n", "\r\n"),
    "old mac lines": lambda text: text.replace("\n", "\r"),
    "lower case": str.lower,
    "upper case": str.upper,
    "blank lines around": lambda text: f"\n\n{text}\n \n\n",
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "stripped": lambda text: "\n".join(line.rstrip() for line in text.split("\n")),
    "stray blank": lambda text: text.replace("\n", " \n", 1),
    "a blank after every line": lambda text: text.replace("\n", " \n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "footer": lambda text: f"{text}\nSolved in 12 steps",
    "code fence": lambda text: f"```\n{text}\n```",
} | {title: lambda text, title=title: f"{title}\n{text}" for title in TITLES}


@pytest.mark.parametrize("name", SHORTEST)
def test_samples_have_their_known_shortest_route(name):
    assert read_maze(SAMPLES / name).shortest == SHORTEST[name]


@pytest.mark.parametrize("name", SHORTEST)
def test_the_way_a_file_is_saved_changes_nothing(name):
    text = (SAMPLES / name).read_text("utf-8-sig")
    clean = read_maze(text)
    for way, save in SAVED.items():
        assert read_maze(save(text)) == clean, way


@pytest.mark.parametrize(
    "text",
    [
        "S#G\n   ",
        "    S#G\n    ...",
        "2 3\nS#G\n...",
        "3x2\nS#G\n...",
        "S#G\n// the long way\n...",
        "S # G\n. . .",
        "S█G\n░░░",
        "SXG\nOOO",
        "S%G\n...",
        "awg\n---",
        "P%.\noG ",
        "S#E\n+++",
        "213\n000",
        "2.0 1.0 3.0\n0.0 0.0 0.0",
        "2.00e+00,1.00e+00,3.00e+00\n0.00e+00,0.00e+00,0.00e+00",
        "S,1E+00,G\n0E+00,0,0",
        "S;1,0;G\n0,0;0,0;0,0",
        '"S","1","F"\n"0","0","0"',
        "S|1|G\n0|0|0",
        "S,1,G\n,,",
        "sep=,\n,,,,\n,S,1,G,\n,0,0,0,\n,,,,",
        ",0,1,2\n0,S,1,G\n1,0,0,0",
        "0,1,2\nS,1,G\n0,0,0",
        'maze = """S#G\n..."""',
        '"SHG",\n"FFF",',
        "['S#G', '...']",
        "[“S#G”, “...”]",
        "maze = ('S#G', '...')",
        "maze = [\n  list('S#G'),\n  list('...'),\n]",
        "((2, 1, 3), (0, 0, 0))",
        "[[2 1 3]\n [0 0 0]]",
        "[2, 1, 3]\n[0, 0, 0]",
        "[[b'S' b'H' b'G']\n [b'F' b'F' b'F']]",
        "import numpy\nm = numpy.array([  # it's [\n[2., 1., 3.],\n[0, 0, 0],\n], dtype=int)",
        "grid = [[0, 1, 0], [0, 0, 0]]\nstart = (0, 0)\ngoal = (0, 2)",
        '{"maze": "S#G\\n..."}',
        '{"maze": [[false, true, false], [0, 0, 0]], "start": [0, 0], "end": {"col": 2, "row": 0}}',
        '{"path": [[0, 0], [1, 0]], "tags": ["a"], "level": {"grid": ["S#G", "..."]}}',
    ],
)
def test_one_maze_in_many_spellings(text):
    assert str(read_maze(text)) == "S#G\n...", text


@pytest.mark.parametrize(
    "text",
    [
        "+---+---+\n| S   G |\n+---+---+",
        "  o-o-o\n  |s g|\n  o-o-o",
        "┌──┬──┐\n│S  G │\n└──┴──┘",
        "WGWGWGWGWG\nWGVV  GGWG\nWGWGWGWGWG",
        "# # # # #\n# S   G #\n# # # # #",
        "\t#####\n\t#S G#\n\t#####",
        "Title,,,,,\n,,,,,\n,1,1,1,1,1\n,1,S,,G,1\n,1,1,1,1,1\n,,,,,",
    ],
)
def test_one_walled_maze_in_many_spellings(text):
    assert str(read_maze(text)) == "#####\n#S.G#\n#####"


def test_a_way_out_survives_stripped_blanks():
    assert str(read_maze("#####\n#S#G#\n#\n#####")) == "#####\n#S#G#\n#....\n#####"


def test_without_a_border_a_column_of_blanks_is_floor():
    maze = read_maze("S  \n## \nG  ")
    assert maze.shortest == 6
    assert "blanks along the edge" in maze.how


def test_moving_ai_has_no_ends_and_its_letters_are_terrain():
    reading = read("type octile\nheight 2\nwidth 3\nmap\n@TS\n.G.\n")
    assert reading.walls.tolist() == [[True, True, False], [False, False, False]]
    assert reading.problem == "The maze has no start and no goal."


@pytest.mark.parametrize("dtype", ["u1", "<i8", ">i2", "f4", "U1", "S1"])
@pytest.mark.parametrize("order", "CF")
def test_npy(dtype, order):
    file = io.BytesIO()
    np.save(file, np.array([[2, 1, 3], [0, 0, 0]]).astype(dtype, order=order))
    assert str(read_maze(file.getvalue())) == "S#G\n..."


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version_of_npy(version):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.array(["S#G", "..."]), version)
    assert str(read_maze(file.getvalue())) == "S#G\n..."


@pytest.mark.parametrize(
    "text",
    ["2×3\nS#G\n···", "S#G\n\xa0\xa0\xa0", "[“S#G”, ‘...’]", "Été 1\n2,1,3\n0,0,0"],
)
def test_symbols_as_windows_saves_them(text):
    assert str(read_maze(text.encode("cp1252"))) == "S#G\n..."


@pytest.mark.parametrize(
    "rows",
    [
        ["S#G", "..."],
        ["S#G\r\n", "   \r\n"],
        [[2, 1, 3], (0, 0.0, False)],
        (list("SHG"), b"FFF"),
        list(np.array([[2, 1, 3], [0, 0, 0]])),
        np.array([[2.0, 1, 3], [0, 0, 0]]),
        np.array([["S", 1, "G"], [0, 0, 0]], object),
        np.asarray(["SHG", "FFF"], dtype="c"),  # as FrozenLake keeps its map
    ],
)
def test_rows_and_arrays(rows):
    assert str(read_maze(rows)) == "S#G\n..."


@pytest.mark.parametrize(
    "code",
    [
        'level = """\nS#G\n...\n"""\nmoves = [(0, 1), (1, 0)]',
        "keys = ['N', 'E', 'S', 'W']\nenv = World(\n  '''S#G\n...''')",
        'level = "S#G\\n..."\nmoves = [[0, 1], [1, 0]]',
        'maze = """\n.#.\n...\n"""\nstart = (0, 0)\ngoal = (0, 2)\nmask = [[2, 3]]',
        'maze = """\nS#G\n...\n"""\nwalls = [(0, 1)]',
        # Here the list is the maze.
        '"""\nS.G\n...\n"""\nm = [[2, 1, 3], [0, 0, 0]]',
        'logo = """\n#.#\n.#.\n"""\nm = [[2, 1, 3], [0, 0, 0]]',
        'about = """Week 4:\nfind the way out"""\nm = ["S#G", "..."]',
    ],
)
def test_a_drawn_string_wins_over_an_unrelated_list_only(code):
    assert str(read_maze(code)) == "S#G\n..."


def test_ones_are_never_flipped_to_make_a_route():
    with pytest.warns(UserWarning, match="shut in by 1s.*ones='floor'"):
        assert read_maze("S,1,G").shortest is None
    assert read_maze("S,1,G", ones="floor").shortest == 2
    assert read("S,1,G\n0,0,0", ones="floor").how.count("0 is wall, 1 is floor") == 1
    assert read("S,1,G").ones_matter
    assert not read("S#G").ones_matter


def test_it_says_what_it_skipped_and_how_it_read_the_ends():
    assert "lines 1 and 3" in read("My maze\nS.G\nThe end").how
    assert "[row, column]" in read_maze(SAMPLES / "grid.json").how


def test_unclear_ends_keep_the_walls_and_can_be_chosen():
    reading = read("S#S\n...")
    assert (reading.starts, reading.goals) == (((0, 0), (0, 2)), ())
    with pytest.raises(MazegapError, match=r"^The maze has no goal\.$"):
        reading.maze(start=(0, 0))
    assert str(reading.maze(start=(0, 2), goal=(1, 0))) == ".#S\nG.."


def test_a_stated_end_on_a_wall_is_a_question_not_a_refusal():
    text = '{"grid": [[1, 1], [0, 0]], "start": [0, 0], "goal": [0, 1]}'
    assert "start (0, 0) on a wall" in read(text).problem
    assert read(text).starts == ()
    assert read_maze(text, ones="floor").shortest == 1


def test_a_stated_end_that_disagrees_with_the_grid_is_a_second_one():
    assert "2 starts" in read('{"grid": ["S.G"], "start": [0, 1]}').problem
