"""Charts, read back from their SVG."""

import re
from xml.etree import ElementTree

from sim.formats.table import Table
from sim.measure.intervals import Estimate
from sim.pictures.chart import BarChart, LineChart, Series


def parsed(chart):
    return ElementTree.fromstring(chart.draw().svg)


def test_a_higher_score_is_drawn_higher_and_level_with_its_label():
    svg = parsed(LineChart("Title", "Mazes", [1, 4, 16], [Series("Seen", [0.25, 0.5, 1], "seen")]))
    dots = [(dot.get("cx"), dot.get("cy")) for dot in svg.iter("circle")]
    assert dots == [("0%", "75%"), ("50%", "50%"), ("100%", "0%")]  # y runs down the page
    (line,) = svg.iter("path")
    assert re.findall(r"[\d.]+", line.get("d")) == ["0.0", "75.0", "50.0", "50.0", "100.0", "0.0"]
    places = {text.text: (text.get("x"), text.get("y")) for text in svg.iter("text")}
    assert [places[label][1] for label in ("0%", "25%", "100%")] == ["100%", "75%", "0%"]
    assert places["4"][0] == "50%"


def test_a_bar_is_as_long_as_its_value():
    svg = parsed(BarChart("Title", ["A", "B"], [Series("Solved", [0.2, 0.9])]))
    assert [bar.get("width") for bar in svg.iter("rect") if bar.get("rx")] == ["20%", "90%"]


def test_a_tooltip_and_the_table_round_alike():
    for halves in range(1, 2000, 2):
        rate = halves / 2000  # each lies halfway between two thousandths
        svg = LineChart("", "x", [1], [Series("y", [Estimate(rate, 0, 1)])]).draw().svg
        (tip,) = re.findall(r"y: ([\d.]+)% \(", svg)
        cell = repr(Table("", {}, [{"y": rate}])).split()[-1]
        assert round(float(tip) * 10) == round(float(cell) * 1000)


def test_csv_has_no_float_noise():
    table = Table("", {}, [{"rate": 0.45999999999999996, "third": 1 / 3}])
    assert table.to_csv() == "rate,third\n0.46,0.333333333\n"
