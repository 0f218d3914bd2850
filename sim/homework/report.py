"""What a student gets back: a table that also has a chart."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sim.experiments import Row
from sim.formats.rounding import percent
from sim.formats.table import Table
from sim.homework.gap import Baselines, Point
from sim.measure.card import CONTROLS, Card
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import BarChart, LineChart, Series, control_lines
from sim.pictures.markup import Html, el
from sim.pictures.slide import slide
from sim.settings import Value

_GAP_COLUMNS = (
    *("agent", "n", "seen", "seen_low", "seen_high"),
    *("unseen", "unseen_low", "unseen_high", "gap"),
)
_CARD_COLUMNS = (
    *("shift", "level", "success", "success_low", "success_high", "gap", "median_steps"),
    *("p90_steps", "main_failure", "wall_hits", "recovery_steps", *CONTROLS),
)


@dataclass(frozen=True, repr=False)
class Report(Table):
    """Prints its main columns; `rows`, CSV and JSON have them all."""

    _main_columns: Sequence[str]
    _svg: str

    def to_svg(self) -> str:
        return self._svg

    def __repr__(self) -> str:
        return repr(self._summary())

    def _repr_html_(self) -> Html:
        # As an image, the chart shrinks to a narrow notebook, and survives one that strips SVG.
        source = "data:image/svg+xml;base64," + b64encode(self._svg.encode()).decode()
        chart = el("img", src=source, alt="A chart of the table below", style="max-width:100%")
        return el("div", chart, self._summary()._repr_html_())

    def _summary(self) -> Table:
        rows = [{column: row.get(column) for column in self._main_columns} for row in self.rows]
        return Table(self.experiment, self.settings, rows)


def gap_report(own: Sequence[Point], baselines: Baselines, settings: Mapping[str, Value]) -> Report:
    curves = {"yours": own, **baselines.curves}
    rows: list[Row] = [
        {
            "agent": agent,
            "n": point.n,
            **point.seen.columns("seen"),
            **point.unseen.columns("unseen"),
            "gap": point.seen.value - point.unseen.value,
        }
        for agent, points in curves.items()
        for point in points
    ]
    for control, rate in baselines.controls.items():
        unseen = rate.columns("unseen")
        rows.append({**dict.fromkeys(_GAP_COLUMNS), "agent": control, "n": 0, **unseen})

    sizes, seen = [point.n for point in own], [point.seen for point in own]
    new = {agent: [point.unseen for point in points] for agent, points in curves.items()}
    controls = control_lines(*([rate] * len(own) for rate in baselines.controls.values()))
    gap = [Series("Seen", seen, "seen"), Series("Unseen", new["yours"], "unseen", "dashed")]
    rivals = [
        Series("Yours", new["yours"], "third"),
        Series("Generalist", new["generalist"], "generalist", "dashed"),
        Series("Specialist", new["specialist"], "specialist", "dashed"),
    ]
    charts = [
        LineChart("Mazes it solves", "Training mazes", sizes, gap + controls, gap=""),
        LineChart("Unseen mazes solved", "Training mazes", sizes, rivals + controls),
    ]
    sentence = (
        f"Trained on {sizes[-1]}, it solves {percent(seen[-1].value)} of the mazes it has seen "
        f"and {percent(own[-1].unseen.value)} of new ones."
    )
    drawings = [chart.draw() for chart in charts]
    svg = slide(f"{settings['agent']}: the gap", sentence, drawings, credit=_credit(settings))
    return Report("evaluate", settings, rows, _GAP_COLUMNS, svg)


def card_report(card: Card, settings: Mapping[str, Value]) -> Report:
    series = [
        Series("Yours", [line.grade.success for line in card.lines], "third"),
        Series("Control", [max(line.controls.values()) for line in card.lines], dash="dotted"),
    ]
    chart = BarChart("Unseen mazes solved", [line.shift.label for line in card.lines], series)
    sentence = "Solid bars are this agent. Hollow bars are the better of two that learn nothing."
    title = f"{settings['agent']}: report card"
    svg = slide(title, sentence, [chart.draw()], credit=_credit(settings))
    return Report("report-card", settings, card.rows(), _CARD_COLUMNS, svg)


def _credit(settings: Mapping[str, Value]) -> str:
    runs = "1 run" if settings["runs"] == 1 else f"{settings['runs']} runs"
    return f"Mazegap, seed {settings['seed']}: {runs} of {HELD_OUT} test mazes, with 95% intervals."
