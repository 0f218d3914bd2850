"""What cannot be read with certainty is refused, with its cause and a way forward."""

import ast
import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest

from app import languages
from app.ui import importing
from mazegap import generate_mazes
from sim.errors import MazegapError
from sim.formats import reading
from sim.formats.reading import MAX_BYTES, UnclearError, read, read_maze
from sim.words import speaking

WAY_FORWARD = re.compile(r", so \w+ |; if so, give |must be |is read from ")
BOX = "#####\n#S.G#\n#####"
ART = "+-+-+\n|S G|\n+-+-+"
MINIGRID = "WGWGWGWG\nWG>>GGWG\nWGWGWGWG"


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


REFUSED = [
    ("", "empty"),
    (",,\n,,", "only empty cells"),
    ("Dear reader", "No maze was found"),
    ("S", "not 1×1"),
    ("S,0,G\n0,0," + "?" * 30, "one tile in each cell"),
    ("#####\n#S?G#\n#####", "'?' at line 2, column 3"),
    ("##?##\n#S.G#\n#####", "'?' at line 1, column 3"),
    ("Title\n\n#####\n#S.G#\n##ok#", "'o' at line 5, column 3"),
    ("#####\n#S\tG#\n#####", "line 2, column 3"),
    ("SFXF\nFHFG", "'X' at line 1, column 3"),
    ("  k\nS# \n  G", "'k' at line 1, column 3"),
    ("1,oops,1\nS,0,G", "'oops' at line 1, column 2"),
    ("S,0,0.5,G", "'0.5' at line 1, column 3"),
    ("#S.X..G#", "'X' at line 1, column 4"),
    ("#S.E.G#", "'E' at line 1, column 4"),
    ("[[2, 0],\n [7, 3]]", "'7' at line 2, column 3"),
    ("['S.',\n '?G']", "'?' at line 2, column 3"),
    (MINIGRID.replace("GGWG\n", "KYWG\n"), "'KY' at line 2, column 5"),
    (ART.replace("G", "?"), "'?' at line 2, column 4"),
    ("+--+--+\n|S  G |\n+- +--+", "line 3, column 2 is broken"),
    (ART + "\n|   |", "Line 4 is line art outside"),
    ("S,0,1\n0,,0\n1,0,G", "line 2, column 2 is empty"),
    (",1,1\nS,0,G", "line 1, column 1 is empty"),
    ("[[2, 0], [0], [0, 3]]", "row at line 1, column 11 has 1 tile"),
    ("S..\n.#.\n..G\n-.-", "'-' at line 4, column 1"),
    ("S..\n..\n..G", "line 2 has 2 tiles"),
    ("#####\n#S G#\n#  #\n#####", "line 3 has 4 tiles"),
    ("#####\n#S G#\n#    #\n#####", "line 3 has 6 tiles"),
    ("#####\n#S G#\n#   #\n###", "line 4 has 3 tiles"),
    ("S# \n\n # \n #G", "Line 2 is empty"),
    ("4 5\n" + BOX, "size as 4×5, but the maze is 3×5"),
    ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "says 3×2"),
    (f"{BOX}\n\n{BOX}", "second begins on line 5"),
    (f"Maze 1\n{BOX}\nMaze 2\n{BOX}", "more than one maze"),
    ("SG\n\nGS", "more than one maze"),
    ("0,1\n0,0\n\n1,0\n0,0", "more than one maze"),
    (f"{ART}\n\n{ART}", "more than one maze"),
    (f"{MINIGRID}\n\n{MINIGRID}", "more than one maze"),
    ("[[[2, 3]], [[3, 2]]]", "more than one maze"),
    ("[[2, 0], [0, 3]", "never closed"),
    ("[[2, 3]], [0, 0]]", "closes nothing"),
    ("[[2, 3], [0] * 2]", "No grid"),
    ("[0, [[2, 3]]]", "must hold the rows of one maze"),
    ('{"walls": [[0, 1], [1, 1]]}', "list of positions"),
    ('{"grid": [[0, 0]], "start": {"x": 0, "y": 0}}', "[row, column]"),
    ('{"grid": [[0, 0]], "start": [0.5, 0]}', "[row, column]"),
    ("[" * 100_000, "nested"),
    ("[[" + "0," * 400_000 + "]]", "too many values"),
    ("S" + "." * 127 + "G", "not 1×129"),
    ("S\n" + ".\n" * 127 + "G", "not 129×1"),
    ("#" * MAX_BYTES, "128×128"),
    ("#\n" * 400_000, "too many for one maze"),
    (b"#" * (MAX_BYTES + 1), "1 MB"),
    ("█" * (MAX_BYTES // 2), "1 MB"),
    (b"PK\x03\x04", "workbook"),
    (b"S.\x01.G", "not text"),
    ("SG".encode("utf-16")[:-1], "cut short"),
    ('x = 1\nm = """\nS.\n?G\n"""\nmoves = [(0, 1)]', "'?' at line 4, column 1"),
    ('a = """S.\n.G"""\nb = """G.\n.S"""', "second begins on line 3"),
    ([], "not 0×2"),
    ([0, 1], "Each row"),
    ([[2, [0]], [0, 3]], "Each tile"),
    ([[2, 0], [0], [0, 3]], "index [1, 0] has 1 tile"),
    (np.zeros(4), "2 dimensions"),
    (np.broadcast_to(0, (10**5, 10**5)), "128×128"),
    (npy(np.zeros((2, 2))).replace(b"(2, 2)", b"((2, 2"), "damaged"),
    (npy(np.array([[None, 1]])), "not objects"),
    (npy(np.zeros((2, 2, 2))), "2 dimensions"),
    (npy(np.zeros((2, 2)))[:-1], "31 bytes"),
    (npy(np.zeros((2, 2))).replace(b"(2, 2)", b"(99999999, 99999999)"), "128×128"),
    (npy(np.array([[0, np.nan]])), "'nan' at index [0, 1]"),
]


@pytest.mark.parametrize(("data", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_refused(data, cause):
    with pytest.raises(MazegapError, match=re.escape(cause)) as refusal:
        read_maze(data)
    assert WAY_FORWARD.search(str(refusal.value))


def test_the_editor_answers_in_the_readers_language(pseudo_language):
    files = (file for file in Path(__file__).parent.glob("s*/*") if file.stem != "expected")
    texts = [
        *(data for data, _ in REFUSED if isinstance(data, str | bytes) and len(data) < 10**5),
        *(file.read_bytes() for file in files),
        *("000\n012\n030", "2113\n0010", "S..\nOO.\nG..", "...", "SSG", "S.GG", "S+G", "1 3\nS.G"),
        *("Title\nS.G", ",0,1\n0,S,0\n1,0,G", "S# \n #\n  G", "m = [[2, 3]]\nprint(m)"),
        '{"grid": ["#.."], "start": [0, 0], "goal": [2, 0]}',
        npy(np.array([[2, 3]])),
    ]
    for text in texts:
        content = text if isinstance(text, bytes) else text.encode()
        with speaking(languages.catalogue(pseudo_language)):
            reply = importing.answer({"file": base64.b64encode(content)})
        said = re.sub(r"'[^' ]*'|'\?+…", "", f"{reply['message']} {reply['warning']}")
        assert set(re.findall(r"[A-Za-z]{3,}", said)) <= {"JSON", "FrozenLake", "Pacman"}, said


def test_no_refusal_is_written_without_a_way_forward():
    """An UnclearError's options are its way forward. Any other message must spell one out."""
    refusals = [
        ast.unparse(node)
        for file in Path(reading.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("MazegapError", "refusal")
    ]
    assert len(refusals) > 30
    spelled_out = re.compile(rf"{WAY_FORWARD.pattern}|error\.advice")
    assert [each for each in refusals if not spelled_out.search(each)] == []


@pytest.mark.parametrize("wall", "=~$&?ZQ")
@pytest.mark.parametrize("floor", " .")
@pytest.mark.parametrize("title", ["", "My maze, week 4\n\n"])
def test_strange_walls_are_asked_about_as_one_symbol(wall, floor, title):
    for maze in generate_mazes(5):
        text = title + str(maze).replace("#", wall).replace(".", floor)
        with pytest.raises(UnclearError) as refusal:
            read(text)
        assert list(refusal.value.symbols) == [wall]
        assert read_maze(text, legend={wall: "wall"}) == maze


def test_uneven_rows_can_be_mended_or_filled_with_wall():
    with pytest.raises(MazegapError, match=r"so add 2\. .* give legend=\{'': 'wall'\}"):
        read_maze("S..\n.\n..G")
    assert str(read_maze("S..\n.\n..G", legend={"": "wall"})) == "S..\n.##\n..G"
    ragged = "=======\n=S   =\n=    G=\n======="
    with pytest.raises(MazegapError, match=r"legend=\{'=': MEANING\}"):
        read_maze(ragged)
    with pytest.raises(MazegapError, match="line 2 has 6 tiles where the maze is 7 wide, so add 1"):
        read_maze(ragged, legend={"=": "wall"})


def test_pasted_code_is_not_run(tmp_path):
    trace = tmp_path / "ran"
    maze = read_maze(f"maze = [[2, 3]]\nopen({str(trace)!r}, 'w')")
    assert "not run" in maze.how
    assert not trace.exists()


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("mazes/week4.txt", {}, "pathlib.Path"),
        (Path("no such maze.txt"), {}, "no such file"),
        (None, {}, "text, bytes or a path"),
        (BOX, {"ones": "door"}, "'door'"),
        (BOX, {"ends": "yx"}, "'yx'"),
        (BOX, {"legend": "T=goal"}, "legend must be like"),
        (BOX, {"legend": {"T": "door"}}, "wall, floor, start or goal, not 'door'"),
        (BOX, {"legend": {"t": "wall", "T": "goal"}}, "two meanings"),
        (BOX, {"legend": {" ": "goal"}}, "wall or floor"),
        (BOX, {"start": (1.5, 1)}, "two whole numbers"),
        (BOX, {"start": (0, 0)}, "on a wall"),
        (BOX, {"goal": (-1, 2)}, "outside"),
    ],
)
def test_bad_arguments(source, options, cause):
    with pytest.raises(MazegapError, match=cause) as refusal:
        read_maze(source, **options)
    assert WAY_FORWARD.search(str(refusal.value))
