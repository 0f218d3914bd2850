"""What release ddd2dbf gave, recorded in the files beside this one, is what we still give.

Later versions may add rows, columns and settings. Never record these files again.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import sim
from app import cli
from episodes import CATALOGUE

HERE = Path(__file__).parent


def recorded(name):
    records = [json.loads(line) for line in (HERE / f"{name}.jsonl").read_text().splitlines()]
    names = [record.get("experiment") or record["figure"] for record in records]
    return pytest.mark.parametrize("record", records, ids=names)


def corrected(table, column):
    """Whether a later release corrected this column on purpose."""
    if table.settings.get("learner") == "network" and column in ("seen", "unseen", "recognized"):
        return True  # its arithmetic gave other numbers in the browser, and is now exact
    if table.experiment == "shift-test" and column == "randomized_regime":
        return table.settings["n"] < 256  # a few mazes do not span 0 to 20% noise, but were said to
    # Intervals over runs were a bootstrap, which covered too seldom; now they are Student's t.
    return "runs" in table.settings and column.endswith(("_low", "_high"))


def assert_holds(table, record):
    """The recorded rows are all there, in their order."""
    kept = [column for column in record["columns"] if not corrected(table, column)]
    rows = iter([{column: row.get(column) for column in kept} for row in table.rows])
    for values in record["rows"]:
        then = dict(zip(record["columns"], values, strict=True))
        assert pytest.approx({column: then[column] for column in kept}, abs=1e-6) in rows


@recorded("experiments")
def test_an_experiment_gives_its_released_numbers(record):
    assert_holds(sim.experiment(record["experiment"], **record["settings"]), record)


@recorded("links")
def test_a_link_gives_its_released_settings_and_numbers(record):
    figure = CATALOGUE.figure(record["figure"])
    notes = figure.take(dict(parse_qsl(record["query"])))
    assert record["values"].items() <= figure.values.items()
    assert len(notes) == record["notes"]
    assert_holds(figure.run(), record)


@recorded("defaults")
def test_a_default_never_changes(record):
    defaults = CATALOGUE.figure(record["figure"]).Settings().values()
    assert record["defaults"].items() <= defaults.items()


def test_the_answer_key_keeps_its_numbers(capsys):
    cli.main(CATALOGUE, ["answers", "1", "7", "101-104", "--format", "csv"])
    assert capsys.readouterr().out == (HERE / "answers.csv").read_text()
