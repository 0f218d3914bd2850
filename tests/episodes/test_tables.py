"""Under every step of every figure, Share's Table, CSV and Python give what is drawn."""

import csv
import io
import re
from html import unescape

import pytest

import mazegap
from episodes import CATALOGUE
from tests.slips import rates, slips, words


def cells(table):
    rows = re.findall(r"<tr>(.*?)</tr>", table)
    return [[unescape(cell) for cell in re.findall(r"<t[hd][^>]*>(.*?)</t", row)] for row in rows]


def test_the_coinrun_chart_exports_coinrun():
    figure = mazegap.GapChart(step="coinrun", runs=1)
    assert figure.table().rows[0] == pytest.approx(
        {"Training levels": 100, "Seen": 0.9945, "Unseen": 0.6679}
    )
    header, first, *_, last = cells(figure.picture()["regions"]["table"])
    assert header == ["Training levels", "Seen", "Unseen"]
    assert (first, last) == (["100", "99%", "67%"], ["16,000", "89%", "88%"])
    assert figure.result.to_csv() == mazegap.experiment("gap-chart", runs=1).to_csv()


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        ("From 30% to 69%. The gain is 39 points (1 to 50 points), in 11 mazes.", []),
        ("From 30% to 69%. The gain is 38 points.", ["['38'] points between [30, 69]"]),
        ("It gains 1 points, and 0 of 1 agents fail.", ["1 points", "1 agents"]),
    ],
)
def test_slips_are_found(answer, found):
    regions = dict.fromkeys(("picture", "numbers", "controls", "table"), "")
    picture = {"question": "", "invitation": "", "answer": answer, "film": None}
    assert slips(picture | {"regions": regions}) == found


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_table_csv_and_python_give_what_each_step_draws(name, subtests):
    for figure in CATALOGUE.viewer(name).at_each_step({}):
        with subtests.test(figure.step):
            figure.run()
            check(figure, figure.picture())


def check(figure, picture):
    assert slips(picture) == []
    assert figure.scene().table, "a step with no chart needs a Readout"
    regions, scope = picture["regions"], {}
    exec(unescape(regions["python"]), scope)
    assert scope["table"].to_csv() == unescape(regions["csv"])

    header, *rows = cells(regions["table"])
    labels, *records = csv.reader(io.StringIO(scope["table"].to_csv()))
    assert len(set(header)) == len(header), "two columns have one label"
    assert set(header) - {""} <= set(labels)
    assert len(records) == len(rows) > 0
    if chart := figure.controls().chart:
        drawn = {line.label for line in chart.series if line.values}
        assert drawn <= {*header, *(row[0] for row in rows)}
    big = re.findall(r'class="stat result"><b[^>]*>(.*?)</b>', regions["numbers"])
    said = rates(" ".join([picture["answer"], *big]))
    settings = rates(words(regions["controls"] + regions["more"]))
    assert said - settings <= rates(words(regions["table"])), picture["answer"]
