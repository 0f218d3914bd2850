"""The platforms' downloads and gradebooks, and the flags. No agent is run here."""

import ast
import csv
import io
import re
import zipfile
from pathlib import Path

import pytest

from app.commands.grading import archives, downloads, flags, roll
from app.commands.grading.gradebook import Gradebook
from app.host.homework import example
from mazegap import MazegapError

AGENT = "class Agent:\n    def learn(self, env, seed): ...\n    def act(self, view): return 0\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(files):
        (tmp_path / "class.zip").write_bytes(zipped(files))
        (tmp_path / "scratch").mkdir()
        return downloads.read(tmp_path / "class.zip", tmp_path / "scratch")

    return read


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
def test_canvas(read, wrapper):
    files = {
        "dupontzoé_LATE_11_901_agent-1.py": "import helper\n" + AGENT,
        "dupontzoé_LATE_11_902_helper-2.py": "",
        "dupontzoé_LATE_11_903_q-1.npy": "",
        "van_dam_12_904_hw_3_4_final.py.txt": AGENT,
        "王小明_13_905_hw.zip": zipped({"hw/a.py": AGENT, "__MACOSX/hw/._a.py": AGENT}),
        "text_14_text.html": "",
        "notes.txt": "",
    }
    download = read({wrapper + name: text for name, text in files.items()})
    assert (download.platform, download.left_out) == ("Canvas", ["notes.txt"])
    assert [(one.student, one.id, one.late, one.label) for one in download.submissions] == [
        ("dupontzoé", "11", True, "agent.py"),
        ("text", "14", False, ""),
        ("van_dam", "12", False, "hw_3_4_final.py"),
        ("王小明", "13", False, "hw/a.py"),
    ]
    first, second, *_ = download.submissions
    assert {file.name for file in first.others} == {"agent.py", "helper.py", "q-1.npy", "q.npy"}
    assert second.problem == "No .py or .ipynb file was handed in, only: text.html."


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle(read, joint):
    names = (f"Doe, Jane_7_assignsubmission_file{joint}{file}" for file in ("a (1).py", "b.txt"))
    online = {"Doe, Jane_7_assignsubmission_onlinetext_/onlinetext.html": ""}
    (one,) = read(dict.fromkeys(names, AGENT) | online).submissions
    assert (one.student, one.id, one.label, len(one.others)) == ("Doe, Jane", "7", "a.py", 3)


@pytest.mark.parametrize(
    "names", [("hw_1_2_ada.py", "hw_1_2_bob.py"), ("a_2026_9_x.py", "b_2026_9_x.py")]
)
def test_numbers_in_names_do_not_make_a_download(read, names):
    download = read(dict.fromkeys(names, AGENT))
    assert download.platform is None and [one.label for one in download.submissions] == list(names)


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"base.py": AGENT, "mine.py": "import base\nclass Mine(base.Agent): ..."}, "mine.py"),
        ({"base.py": AGENT, "mine.py": "from base import Agent\nclass B(Agent): ..."}, "mine.py"),
        ({"mine.py": AGENT, "a_plot.py": "from mine import Agent\nprint(Agent)"}, "mine.py"),
        ({"compass.py": example("compass.py"), "z.py": AGENT.replace("Agent", "Z")}, "z.py"),
        ({"a_old.py": AGENT.replace("0", "1"), "agent.py": AGENT}, "agent.py"),
        ({"a.py": "RATE = 1", "broken.py": AGENT + "("}, "broken.py"),
        ({"a.py": AGENT.replace("0", "1"), "b.py": AGENT}, "Several files have an agent (a.py, b"),
        ({"agent.py": AGENT.replace("0", "1"), "agent-1.py": AGENT}, "Several files"),
    ],
)
def test_which_of_a_students_files_is_run(read, files, chosen):
    (one,) = read({"doe_1_22_work.zip": zipped(files)}).submissions
    assert (one.label or one.problem).startswith(chosen)


STARTER, USES = example("compass.py"), "import utils\n" + AGENT
TRIES = "try:\n    from utils import X\nexcept ImportError:\n    X = 0\n" + AGENT
CELL = '{"cells": [{"cell_type": "code", "source": "X = 1"}]}'


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"a.py": USES, "utils-0f8fad5b-d9cb-469f-a165-70867728950e.py": "X = 1"}, None),
        ({"a.py": USES, "utils.py-1.txt": "X = 1"}, None),
        ({"a.py": USES, "Utils final.py": "X = 1"}, "Utils final.py may be the utils that a.py"),
        ({"a.py": USES, "utils.py": "X = 1", "utils-1.py": "X = 2"}, "utils-1.py may be the"),
        ({"a.py": TRIES, "utils.txt": "X = 1"}, "utils.txt may be the utils"),
        ({"a.py": TRIES, "utils.ipynb": CELL}, "utils.ipynb may be the utils"),
        ({"a.py": TRIES, "helpers.py": "X = 1"}, "helpers.py may be the utils"),
        ({"a.py": TRIES, "plot.py": "from numpy import X\nY = 1"}, None),
        ({"a.py": TRIES, "utils.py": "X = 2", "utils.ipynb": CELL}, None),
        ({"a.py": USES, "utils.py": "X = ("}, "utils.py can't be read as Python (line 1"),
        ({"a.py": STARTER, "mine.py": AGENT.encode("utf-16")}, "mine.py is saved as UTF-16"),
        ({"a.py": STARTER, "mine.ipynb": "{"}, "mine.ipynb is not a Jupyter notebook"),
        ({"a.py": STARTER, "mine.txt": AGENT}, "mine.txt has an agent, but is no .py"),
        ({"a.py": STARTER, "mine.py": "def policy(view): ..."}, "mine.py has no act()"),
        ({"a.py": STARTER, "mine.py": ""}, "mine.py has no act()"),
        ({"a.py": STARTER, "work.tar-1.gz": ""}, "work.tar.gz is not a .zip"),
        ({"work.tar-1.gz": ""}, "No .py or .ipynb file was handed in, only: work.tar.gz."),
        ({"a.py": AGENT, "report.md": "My code:\n" + AGENT, "plot.py": "X = 1"}, None),
        ({"a.py": AGENT + "open('net.pth.tar')", "net.pth.tar": ""}, None),
    ],
)
def test_code_that_is_not_read_or_placed_stops_the_mark(read, files, problem):
    named = {f"doe_1_{at}_{name}": text for at, (name, text) in enumerate(files.items(), 1)}
    (one,) = read(named).submissions
    assert one.problem.startswith(problem) and not one.file if problem else one.label == "a.py"
    if not problem and files["a.py"] == USES:
        assert [file.name for file in one.others] == ["a.py", "utils.py"]


def test_in_a_plain_folder_a_helper_is_no_student_and_classmates_are_not_handed_over(read):
    files = {
        "ada.py": USES + "'q.npy', 'bob.py'",
        "utils.py": "X = 1",
        "q.npy": "",
        "bob.py": AGENT,
    }
    files |= {"cy.py": "from bob import Agent", "di/a.py": AGENT, "di/unnamed.npy": ""}
    download = read(files)
    assert (download.helpers, download.left_out) == (["utils.py"], [])
    assert {x.label: ([y.name for y in x.others], x.flags) for x in download.submissions} == {
        "ada.py": (["q.npy", "utils.py"], []),
        "bob.py": ([], []),
        "cy.py": (["bob.py"], ["imports bob.py, which is graded too"]),
        "di/a.py": (["unnamed.npy"], []),
    }


def test_a_plain_folder_is_not_listed_again_for_each_student(read, monkeypatch):
    listed, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda folder: listed.append(folder) or iterdir(folder))
    assert len(read({f"{name}.py": AGENT for name in "abcde"}).submissions) == 5
    assert len(listed) == 1


HARMFUL = {
    "leaves its folder: '../": zipped({"../../../../out.py": ""}),
    "leaves its folder: 'a/../": zipped({"a\\..\\..\\out.py": ""}),
    "leaves its folder: 'C:": zipped({"C:out.py": ""}),
    "more than 20 deep": zipped({"a/" * 21 + "b": ""}),
    "is damaged": zipped({"a.py": AGENT})[:-30],
}


@pytest.mark.parametrize("cause", HARMFUL)
def test_a_harmful_download_is_refused_before_anything_is_written(tmp_path, cause):
    (tmp_path / "class.zip").write_bytes(HARMFUL[cause])
    with pytest.raises(MazegapError, match=re.escape(cause)):
        downloads.read(tmp_path / "class.zip", tmp_path)
    assert [file.name for file in tmp_path.rglob("*") if file.is_file()] == ["class.zip"]


def test_a_harmful_zip_costs_only_its_student(read, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "for_student", lambda _: archives.Allowance("it", 9, 1))
    zips = HARMFUL | {
        "too large: it may unpack to 9 files": zipped({f"{n}.py": "" for n in range(10)}),
        "too large": zipped({"zeros.py": "0" * 1_000_001}),
        "too deep": zipped({"b.zip": zipped({"c.zip": zipped({"a.py": AGENT})})}),
        "": zipped({"b.zip": zipped({"a.py": AGENT})}),
    }
    download = read({f"s{n}_{n}_{n}_a.zip": each for n, each in enumerate(zips.values(), 1)})
    for cause, one in zip(zips, download.submissions, strict=True):
        assert cause in one.problem and (one.file is None) == bool(cause)
    assert [file.name for file in tmp_path.rglob("*.py")] == ["a.py"]


CANVAS = [
    ["Student", "ID", "SIS Login ID", "Section", "Essay (4)", "Mazes (5)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "5.00", "20.00", "(read only)"],
    ["Dupont, Zoé", "11", "007", "A; B", "4.50", "", "90.00"],
    ["Doe, Jane", "12", "", "A", "", "", ""],
    ["Roe, Max", "13", "", "A", "", "EX", ""],
    ["Poe, Sam", "14", "", "A", "", "12.00", ""],
]
MOODLE = [
    ["ID", "Vollständiger Name", "Status", "Bewertung", "Bestwertung", "Zuletzt geändert"],
    ["Teilnehmer/in11", "Zoé Dupont", "Abgegeben", "", "20,00", "-"],
    ["Teilnehmer/in12", "Jane Doe", "Keine Abgabe", "", "20,00", "Montag, 3. Mai"],
]


def gradebook(folder, rows, separator=",", encoding="utf-8-sig"):
    with (folder / "book.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return Gradebook(folder / "book.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("rows", "column", "cell"), [(CANVAS, "mazes", (3, 5)), (MOODLE, None, (1, 3))]
)
def test_one_column_is_filled_in_and_no_other_mark(
    tmp_path, separator, encoding, rows, column, cell
):
    saved = [["Autumn term"], *([*row, ""] for row in rows), []]
    book = gradebook(tmp_path, saved, separator, encoding)
    text, kept = book.filled(book.column(column), {"11": 12.5, "13": 20})
    is_european = (rows, separator) == (CANVAS, ";")
    expected = [list(row) for row in rows]
    expected[cell[0]][cell[1]] = "12,50" if is_european else "12.50"
    if rows is CANVAS:
        expected = [row[:4] + row[5:6] for row in expected]
    assert (
        list(csv.reader(text.lstrip("\ufeff").splitlines(), delimiter=",;"[is_european]))
        == expected
    )
    assert kept == (["13", "14"] if rows is CANVAS else []) and "Zoé" in book.name("11")


@pytest.mark.parametrize(
    ("rows", "column", "cause"),
    [
        (CANVAS, None, r"several columns .* 'Essay \(4\)', 'Mazes \(5\)'\.$"),
        (CANVAS, "Current Score", "no column 'Current Score'"),
        (CANVAS[:2] + CANVAS[3:], "5", "no column for marks.* 'Points Possible'"),
        (CANVAS + CANVAS[-1:], "5", "two rows for the student with ID 14"),
        ([*CANVAS, ["Long", "1.23E+15"]], "5", r"'1.23E\+15' is no student's ID"),
        ([*CANVAS, ["Doe", "Al", *CANVAS[3][1:]]], "5", "more cells than headings"),
        ([["First name", "Last name", "Email", "Total"], ["A", "B", "c", "1"]], None, "is neither"),
        ([], None, "is neither"),
    ],
)
def test_a_gradebook_that_is_unclear_is_refused(tmp_path, rows, column, cause):
    with pytest.raises(MazegapError, match=cause):
        gradebook(tmp_path, rows).column(column)


NAMED = ["Identifier,Full name,Status", "Participant 11,Ann Lee,-", "Participant 12,?uk Ray,-"]
BLIND = ["Identifier,Status", "Participant 11,-", "Participant 12,-"]
GERMAN = ["ID,Status", "Teilnehmer/in11,-", "Teilnehmer/in12,-"]


@pytest.mark.parametrize(
    ("people", "groups", "folders", "expected"),
    [
        (NAMED, "Group,Larks,Owls", "Owls_11,Larks_12", ["Larks", "Owls"]),
        (BLIND, "Group,Larks,Larks", "Owls_11,Larks_5", ["Larks", "Larks", "Owls"]),
        (
            GERMAN,
            "Gruppe,R&D_1,Standardgruppe",
            "Ramp;D 1_12,Standardgruppe",
            ["Ramp;D 1", "Standardgruppe"],
        ),
        (NAMED, "Group,Larks,Owls", "Owls_11", ["missing", "Owls"]),
        (NAMED, "Group,A:B,Owls", "AB_1,A B_2,Owls_3", ["error", "Owls", "A B", "AB"]),
        (NAMED, "Email,a,b", "Team Ann_11,Łuk Ray_12", ["error", "Łuk Ray", "Team Ann"]),
        (NAMED, "Email,a,b", "Lee Ann_11", ["Lee Ann", "missing"]),
        (BLIND, "Email,a,b", "Owls_11", ["error", "missing", "Owls"]),
        (GERMAN, "Email,a,b", "Teilnehmerin_12", ["missing", "Teilnehmerin"]),
    ],
)
def test_whose_work_each_row_of_a_worksheet_gets(read, tmp_path, people, groups, folders, expected):
    ends = (["Grade", "Maximum Grade"], ["", "20"], ["", "20"])
    rows = [[*x.split(","), y, *z] for x, y, z in zip(people, groups.split(","), ends, strict=True)]
    download = read({f"{name}_assignsubmission_file/a.py": AGENT for name in folders.split(",")})
    students = roll.call(download, gradebook(tmp_path, rows))
    assert [one.prefix.partition("_")[0] or one.status for one in students] == expected
    assert [one.id for one in students if one.is_listed] == ["11", "12"]


def disguised(source):
    renamed = re.sub(r"\b(move|values|down|self\.q)\b", r"\1_2", source)
    return '"""Mine."""\n' + re.sub(r"class (\w+)", r"class Agent", renamed)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (disguised(example("compass.py")), ["unchanged starter (compass.py)"]),
        (
            example("q_learning.py") + "r = mazegap.evaluate(A)",
            ["unchanged starter (q_learning.py)"],
        ),
        (
            example("q_learning.py").replace("0.9", "0.5"),
            ["near copy of a starter (q_learning.py)"],
        ),
        (example("monte_carlo.py") + "\nEXTRA = [1]", ["near copy of a starter (monte_carlo.py)"]),
        (AGENT + "mazegap.generate_mazes(4)", []),
        pytest.param(AGENT + "X = 1" + " + 1" * 900, [], id="too deep to print"),
        (AGENT.replace("...", "mazegap.generate_mazes(9, split='test')"), ["uses Mazegap's mazes"]),
        (AGENT + "class Maze: ...\ndef make_maze(): return Maze()", []),
        (AGENT.replace("...", "env._goals"), ["solver (env._goals)"]),
    ],
)
def test_flags_in_code(source, expected):
    assert flags.in_code(ast.parse(source).body) == expected


def test_near_copies_are_of_a_students_own_code():
    starter, own = example("q_learning.py"), example("homework.py")
    sources = [starter, starter.replace("0.9", "0.5"), starter + own, AGENT]
    sources += [disguised(starter + own) + "\nEXTRA = [1]"] * 12
    found = flags.near_copies([flags.fragments(ast.parse(source).body) for source in sources])
    assert found.keys() == {2, *range(4, 16)} and 0.9 < found[2][1] < 1 == found[15][1]
