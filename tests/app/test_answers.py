import csv
import json
import re
import subprocess
import sys

import pytest

import mazegap
from app import cli
from app.commands.answers import MAX_SEEDS, read_seeds
from app.ui.prose import read_prose
from episodes import CATALOGUE
from episodes.worksheet import QUESTIONS
from sim.formats.code import encode


@pytest.fixture
def answers(capsys):
    def run(*arguments):
        cli.main(CATALOGUE, ["answers", *arguments])
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("words", "seeds"),
    [
        (["7"], [7]),
        (["0-2", "9"], [0, 1, 2, 9]),
        (["5,3,", "4–6"], [5, 3, 4, 6]),
        (["4294967294-4294967295"], [2**32 - 2, 2**32 - 1]),
        ([f"1-{MAX_SEEDS}", "1"], list(range(1, MAX_SEEDS + 1))),
    ],
)
def test_seeds_come_in_the_order_given_and_once_each(words, seeds):
    assert read_seeds(words) == seeds


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "SEED"),
        ([""], "whole number"),
        (["seven"], "'seven'"),
        (["-1"], "'-1'"),
        (["1.5"], "'1.5'"),
        (["1-"], "'1-'"),
        (["4294967296"], "0 to 4294967295"),
        (["9" * 5000], "0 to 4294967295"),
        (["130-101"], "write 101-130"),
        (["0-4294967295"], "more than 500"),
        (["1-500", "501"], "more than 500"),
        (["1", "--format", "xml"], "xml"),
    ],
)
def test_a_refusal_is_one_line_with_the_cause(answers, capsys, arguments, cause):
    with pytest.raises(SystemExit) as stop:
        answers(*arguments)
    out, err = capsys.readouterr()
    assert (stop.value.code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_the_formats_agree_and_each_seed_has_its_own_answers(answers):
    rows = json.loads(answers("101-102", "--format", "json"))["rows"]
    as_text = [{column: str(value) for column, value in row.items()} for row in rows]
    assert list(csv.DictReader(answers("101", "--format", "csv").splitlines())) == as_text[:1]
    header, line = map(str.split, answers("102").split("\n\n")[0].splitlines())
    assert dict(zip(header, line, strict=True)) == as_text[1]
    assert [row.pop("seed") for row in rows] == [101, 102]
    assert rows[0] != rows[1]
    assert rows[1]["q1a"] == mazegap.generate_mazes(1, seed=102)[0].shortest


def test_the_key_has_an_answer_for_every_blank_on_the_sheet():
    sheet = read_prose(CATALOGUE.folder / "worksheet.md")
    assert sheet.keys() - {"title", "intro"} == QUESTIONS.keys()
    for name, question in QUESTIONS.items():
        assert re.findall(r"<u>\{(\w)\}</u>", sheet[name]) == list(question.blanks)
        assert ('class="lines"' in sheet[name]) == bool(question.look_for)


def test_a_lesson_has_the_key_to_its_own_figures_settings_and_seed(answers, tmp_path):
    lesson = tmp_path / "lesson.md"
    lesson.write_text(
        "---\nseed: 42\n---\n{{< diversity-dial budget=3 >}}\n::: notes\nAsk Row 3.\n:::\n"
        "{{< diversity-dial hide=n >}}\n{{< doors >}}\n{{< home-field >}}\n"
        "{{< gap-chart learner=wide >}}\n{{< maze-swap maze="
        + encode(mazegap.read_maze("S.G"))
        + " >}}"
    )
    (row,) = json.loads(answers("--lesson", str(lesson), "--format", "json"))["rows"]
    assert list(row) == ["seed", "q1a", "q1b", "q1c", "q1d", "q1e", "q4a", "q4b", "q6a"]
    dial = mazegap.experiment("diversity-dial", seed=42, budget=3, n=64).rows[-1]
    assert (row["seed"], row["q1d"]) == (42, round(dial["unseen"] * 30))
    assert row["q4a"] == mazegap.generate_mazes(1, seed=42)[0].shortest
    assert row["q6a"] == round(
        100 * mazegap.experiment("maze-swap", seed=42, batch=1).rows[-1]["solved"]
    )
    key = answers("--lesson", str(lesson))
    assert all(f"\n{each}" in key for each in ("q2   A guess", "q3   A policy", "q5   A guess"))
    assert "line 5:\n     Ask Row 3." in key


def test_it_does_not_import_panel():
    command = [sys.executable, "-X", "importtime", "-m", "episodes", "answers", "1"]
    done = subprocess.run(
        command, cwd=CATALOGUE.folder.parent, capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"panel", "bokeh", "param"}
