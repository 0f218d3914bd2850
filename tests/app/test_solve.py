import argparse
import csv
import io
import json
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from app.commands import solve
from sim.errors import MazegapError
from sim.formats.reading import MAX_BYTES

SYMBOLS = Path(__file__).parents[1] / "sim/formats/symbols"
EXPECTED = list(csv.reader((SYMBOLS / "expected.tsv").read_text().splitlines(), "excel-tab"))[1:]


@pytest.fixture
def command(capsys):
    def run(*words):
        parser = argparse.ArgumentParser()
        solve.add_arguments(parser)
        solve.run(parser.parse_args([str(word) for word in words]))
        out, run.err = capsys.readouterr()
        return out

    return run


@pytest.fixture
def solve_text(command, tmp_path):
    def run(text, *flags):
        (tmp_path / "maze").write_text(text)
        return command(tmp_path / "maze", *flags)

    return run


def test_json(solve_text):
    facts = json.loads(solve_text("S#G\n...\n", "--format", "json"))
    assert "# is wall" in facts.pop("read_as")
    assert facts.pop("code") == "1.2.3.0.2.QA"
    assert facts == {"rows": 2, "cols": 3, "start": [0, 0], "goal": [0, 2], "shortest": 4}


def test_text_shows_the_maze_as_it_was_read(solve_text):
    out = solve_text("2,1,3\n0,0,0")
    assert out.startswith("S#G\n...\n\nThe shortest route takes 4 moves.")
    assert "--ones floor" in out


def test_no_route_is_an_answer(solve_text):
    assert json.loads(solve_text("S#G", "--format", "json"))["shortest"] is None
    assert "no route" in solve_text("S#G")


def test_flags_choose_the_ends_and_the_meaning_of_one(solve_text):
    out = solve_text("1,0,1\n1,1,1", "--start", "0,2", "--goal", "(0, 0)", "--ones", "floor")
    assert out.startswith("G#S\n...\n")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("...", [], "no start and no goal, so give --start ROW,COLUMN and --goal ROW,COLUMN."),
        ("...", ["--start", "0,0"], "The maze has no goal, so give --goal ROW,COLUMN."),
        ("SSG", [], "2 starts, at (0, 0) and (0, 1), so give --start ROW,COLUMN."),
        ('{"grid": [[1, 1]], "start": [0, 0], "goal": [0, 1]}', [], "--ones floor"),
        ("0,1\n0,1", ["--start", "0,1", "--goal", "1,1"], "--ones floor"),
        ("S.G", ["--legend", "T"], "--legend takes SYMBOL="),
        ("S.G", ["--legend", "T=wall", "--legend", "T=goal"], "two meanings"),
        ("S.G", ["--start", "top"], "--start takes ROW,COLUMN"),
        ("S.G", ["--goal", "5,5"], "outside"),
    ],
)
def test_unclear_ends_name_the_flags(solve_text, text, flags, message):
    with pytest.raises(MazegapError, match=re.escape(message)):
        solve_text(text, *flags)


@pytest.mark.parametrize(("name", "flags", "shortest"), EXPECTED)
def test_course_files_give_their_route_or_name_the_remedy(command, name, flags, shortest):
    answer = f"takes {shortest} moves"
    assert answer in command(SYMBOLS / name, *flags.split())
    assert not command.err
    if name == "digits_zero_is_wall.txt":
        assert json.loads(command(SYMBOLS / name, "--format", "json"))["shortest"] == 2
        assert "--ones floor" in command.err
    elif flags:
        remedy = "--ends xy" if "xy" in flags else flags.rpartition(" --")[0] or flags
        with pytest.raises(MazegapError, match=re.escape(re.sub("=[a-z]+$", "=", remedy))):
            command(SYMBOLS / name)


@pytest.mark.parametrize("symbol", [*(each.encode() for each in "-=$'\"\\é?"), b"\xdb"])
def test_the_flag_that_a_refusal_names_works_as_printed(command, tmp_path, symbol):
    file = tmp_path / "maze"
    file.write_bytes(b"#####\n#S%bG#\n#...#\n#####" % symbol)
    with pytest.raises(MazegapError) as refusal:
        command(file)
    flag = re.search("so give (.*), where", str(refusal.value))[1]
    out = command(file, *shlex.split(flag.replace("MEANING", "wall")))
    assert b"takes 4 moves" in out.encode()


def test_files_that_cannot_be_read(command, tmp_path):
    with pytest.raises(MazegapError, match=r"gone\.txt.*no such file"):
        command(tmp_path / "gone.txt")
    with pytest.raises(MazegapError, match="Cannot read"):
        command(tmp_path)


def test_standard_input(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO("SG".encode("utf-16"))))
    assert "takes 1 move." in command("-")


def test_it_stops_reading_just_past_the_limit(command, monkeypatch):
    flood = io.BytesIO(b"#" * (3 * MAX_BYTES))
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=flood))
    with pytest.raises(MazegapError, match="1 MB"):
        command("-")
    assert flood.tell() == MAX_BYTES + 1
