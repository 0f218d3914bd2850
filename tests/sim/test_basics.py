"""Chance, settings, tables and markup."""

import csv
import io
import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazegap
from sim import chance, experiments
from sim.formats.table import VERSION, Table
from sim.pictures.markup import el
from sim.settings import as_text


def test_chance_is_even_and_its_streams_are_unrelated():
    first, second = (chance.uniform(1, name, np.arange(40_000)) for name in ("a", "b"))
    assert np.histogram(first, 10, (0, 1))[0] == pytest.approx([4000] * 10, abs=200)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.02
    assert abs(np.corrcoef(first[1:], first[:-1])[0, 1]) < 0.02


@pytest.mark.parametrize("name", experiments.NAMES)
@given(text=st.text(max_size=12) | st.floats().map(str) | st.integers().map(str))
def test_any_text_is_a_value_or_a_refusal_that_names_the_setting(name, text):
    for key, setting in experiments.load(name).Settings.declared().items():
        try:
            value = setting.read(key, text)
        except mazegap.MazegapError as error:
            assert str(error).startswith(key)
        else:
            assert setting.read(key, as_text(value)) == value


def test_unknown_names_are_refused():
    with pytest.raises(mazegap.MazegapError, match="no experiment 'dial'"):
        mazegap.experiment("dial")
    with pytest.raises(mazegap.MazegapError, match="no setting 'm'"):
        mazegap.experiment("diversity-dial", m=3)


def test_text_stays_text():
    table = Table("x", {}, [{"agent": '=cmd("<b>"),1', "gap": -0.5}])
    assert list(csv.reader(io.StringIO(table.to_csv())))[1] == ['\'=cmd("<b>"),1', "-0.5"]
    assert "<b>" not in table._repr_html_()
    assert json.loads(table.to_json())["rows"] == table.rows
    assert el("p", "<i>", title='"><i>') == '<p title="&quot;>&lt;i>">&lt;i&gt;</p>'


def test_the_version_is_the_packages():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    assert project["project"]["version"] == VERSION


def test_a_maze_is_a_picture_in_a_notebook():
    picture = mazegap.generate_mazes(1)[0]._repr_svg_()
    assert picture.startswith("<svg")
    assert "var(" not in picture
    assert mazegap.generate_mazes(13)._repr_html_().startswith(picture)
