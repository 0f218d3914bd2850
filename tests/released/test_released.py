"""What each release gave, recorded in the folder of its name, is what we still give.

Later versions may add rows, columns and settings. Never record these files again.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import mazegap
from app import cli
from app.ui.frame import hideable
from episodes import CATALOGUE
from sim import experiments

HERE = Path(__file__).parent


def recorded(name, releases=("ddd2dbf", "feeed66")):
    cases = []
    for release in releases:
        for line in (HERE / release / f"{name}.jsonl").read_text("utf-8").splitlines():
            record = json.loads(line) | {"release": release}
            title = record.get("experiment") or record["figure"]
            # Ten runs of a learner that is not built in advance take ten seconds or so.
            is_slow = title == "gap-chart" and record.get("settings", {}).keys() == {"learner"}
            marks = [pytest.mark.smoke] * is_slow
            cases.append(pytest.param(record, id=f"{release}-{title}", marks=marks))
    return pytest.mark.parametrize("record", cases)


def corrected(table, column, release):
    """Whether a later release corrected this column on purpose."""
    if release != "ddd2dbf":
        return False
    if table.settings.get("learner") == "network" and column in ("seen", "unseen", "recognized"):
        return True  # its arithmetic gave other numbers in the browser, and is now exact
    if table.experiment == "shift-test" and column == "randomized_regime":
        return table.settings["n"] < 256  # a few mazes do not span 0 to 20% noise, but were said to
    # Intervals over runs were a bootstrap, which covered too seldom; now they are Student's t.
    return "runs" in table.settings and column.endswith(("_low", "_high"))


def assert_holds(table, record):
    """The recorded rows are all there, in their order."""
    kept = [
        column for column in record["columns"] if not corrected(table, column, record["release"])
    ]
    rows = iter([{column: row.get(column) for column in kept} for row in table.rows])
    for values in record["rows"]:
        then = dict(zip(record["columns"], values, strict=True))
        if table.settings.get("maze") and then.get("test") in ("tally", "hundred"):
            continue  # corrected: these stood beside a reader's own maze, but were of other mazes
        assert pytest.approx({column: then[column] for column in kept}, abs=1e-6) in rows


@recorded("experiments")
def test_an_experiment_gives_its_released_numbers(record):
    assert_holds(mazegap.experiment(record["experiment"], **record["settings"]), record)


@recorded("links", ["ddd2dbf", "feeed66", "fa83198"])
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


@recorded("defaults", ["feeed66"])
def test_a_setting_takes_every_value_that_it_took(record):
    declared = CATALOGUE.figure(record["figure"]).declared
    for name, then in record["declared"].items():
        now = declared[name]
        assert now.kind == then["kind"]
        assert now.low <= then["low"] <= then["high"] <= now.high
        assert set(then["options"]) <= set(now.options)
    assert set(record["experiments"]) <= set(experiments.load(record["figure"]).Settings.declared())


@recorded("defaults", ["feeed66"])
def test_a_link_can_hide_every_control_that_it_could(record):
    assert set(record["hide"]) <= set(hideable(CATALOGUE.viewer(record["figure"])))


@pytest.mark.parametrize(
    ("release", "seeds"), [("ddd2dbf", "1 7 101-104"), ("feeed66", "0 4294967295")]
)
def test_the_answer_key_keeps_its_numbers(capsys, release, seeds):
    cli.main(CATALOGUE, ["answers", *seeds.split(), "--format", "csv"])
    assert capsys.readouterr().out == (HERE / release / "answers.csv").read_text()
