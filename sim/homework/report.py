"""What a student gets back: a table that also has a chart and a replay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sim.agents.controls import CONTROLS
from sim.errors import MazegapError, quoted
from sim.formats.rounding import percent
from sim.formats.table import Row, Table
from sim.homework.gap import Baselines, Point
from sim.homework.replay import Replay, as_image
from sim.measure.card import Card
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import BarChart, LineChart, Series, control_lines
from sim.pictures.markup import Html, el
from sim.pictures.slide import slide
from sim.settings import Setting, Value
from sim.words import N_, gettext, ngettext

_GAP_COLUMNS = (
    *("agent", "n", "seen", "seen_low", "seen_high"),
    *("unseen", "unseen_low", "unseen_high", "gap"),
)
_CARD_COLUMNS = (
    *("shift", "level", "success", "success_low", "success_high", "gap", "median_steps"),
    *("p90_steps", "main_failure", "wall_hits", "recovery_steps", *CONTROLS),
)
_MAZE = Setting("whole", 0, "Test maze", "", 0, HELD_OUT - 1)
CARD_KEY = N_("Solid bars are this agent. Hollow bars are the better of two that learn nothing.")


@dataclass(frozen=True, repr=False)
class Report(Table):
    """Prints its main columns; `rows`, CSV and JSON have them all."""

    _main_columns: Sequence[str]
    _svg: str
    _notes: Sequence[str] = ()
    _points: Sequence[Point] = ()

    def to_svg(self) -> str:
        return self._svg

    def replay(self, maze: int | None = None, *, n: int | None = None) -> Replay:
        """The first run's agent in all the test mazes, or in one, counted from 0.

        `n` picks the agent by its number of training mazes; by default, the largest.
        """
        points = {point.n: point for point in self._points}
        if not points:
            raise MazegapError("Only the report of evaluate() has a replay.")
        if (point := points.get(max(points) if n is None else n)) is None:
            sizes = ", ".join(map(str, points))
            raise MazegapError(f"n must be one of this report's ({sizes}), not {quoted(n)}.")
        seed = self.settings.get("test_seed", self.settings["seed"])
        title = f"{replay_title(str(self.settings['agent']), point)} of seed {seed}."
        numbers = range(HELD_OUT) if maze is None else [int(_MAZE.read("maze", maze))]
        return Replay(title, point.attempts, numbers)

    def __repr__(self) -> str:
        return "\n".join((repr(self.summary()), *(f"Note: {note}" for note in self._notes)))

    def _repr_html_(self) -> Html:
        notes = (el("p", el("b", "Note: "), note) for note in self._notes)
        chart = as_image(self._svg, "A chart of the table below")
        return el("div", notes, chart, self.summary()._repr_html_())

    def summary(self) -> Table:
        rows = [{column: row.get(column) for column in self._main_columns} for row in self.rows]
        return Table(self.experiment, self.settings, rows)


def replay_title(name: str, point: Point) -> str:
    solved = point.attempts.solved.sum()
    return f"{name}, trained on {point.n}, solves {solved} of the {HELD_OUT} test mazes"


def gap_report(
    own: Sequence[Point],
    baselines: Baselines,
    settings: Mapping[str, Value],
    notes: Sequence[str] = (),
) -> Report:
    rows: list[Row] = [{"agent": "yours"} | point.row() for point in own]
    blank: Row = dict.fromkeys(rows[0])
    for agent, points in baselines.curves.items():
        rows += [{**blank, "agent": agent, **point.row()} for point in points]
    for control, rate in baselines.controls.items():
        rows.append({**blank, "agent": control, "n": 0, **rate.columns("unseen")})
    drawings = [chart.draw() for chart in gap_charts(own, baselines)]
    title = f"{settings['agent']}: the gap"
    svg = slide(
        title, sentence(own[-1], str(settings["agent"])), drawings, credit=_credit(settings)
    )
    columns = (*_GAP_COLUMNS, "steps") if own[0].steps else _GAP_COLUMNS
    return Report("evaluate", settings, rows, columns, svg, notes, own)


def gap_charts(own: Sequence[Point], baselines: Baselines) -> list[LineChart | BarChart]:
    """Its own gap, and its unseen score among the others'."""
    if len(own) == 1:
        return [one_chart([own[0].seen], [own[0].unseen], baselines)]
    sizes = [point.n for point in own]
    curves = {"yours": own, **baselines.curves}
    new = {agent: [point.unseen for point in points] for agent, points in curves.items()}
    controls = control_lines(*([rate] * len(sizes) for rate in baselines.controls.values()))
    gap = [
        Series("Seen", [point.seen for point in own], "seen"),
        Series("Unseen", new["yours"], "unseen", "dashed"),
    ]
    rivals = [
        Series("Yours", new["yours"], "third"),
        Series("Generalist", new["generalist"], "generalist", "dashed"),
        Series("Specialist", new["specialist"], "specialist", "dashed"),
    ]
    return [
        LineChart("Mazes it solves", "Training mazes", sizes, gap + controls, gap=""),
        LineChart("Unseen mazes solved", "Training mazes", sizes, rivals + controls),
    ]


def one_chart(
    seen: Sequence[Estimate], unseen: Sequence[Estimate], baselines: Baselines
) -> LineChart | BarChart:
    """An agent's gap beside the Generalist's unseen score. Its curves may be unfinished."""
    generalist = baselines.curves["generalist"]
    series = [
        Series(gettext("Seen"), seen, "seen"),
        Series(gettext("Unseen"), unseen, "unseen", "dashed"),
        Series(
            gettext("Generalist"), [point.unseen for point in generalist], "generalist", dots=False
        ),
        *control_lines(*([rate] * len(generalist) for rate in baselines.controls.values())),
    ]
    if len(generalist) == 1:  # one number of mazes makes no curve
        names = [gettext("Yours, seen"), gettext("Yours, unseen"), *(x.label for x in series[2:])]
        drawn = {name: x.values[0] for name, x in zip(names, series, strict=True) if x.values}
        bars = Series(gettext("Solved"), list(drawn.values()), "third")
        return BarChart(gettext("Mazes solved"), list(drawn), [bars], 1 if seen else None)
    sizes = [point.n for point in generalist]
    return LineChart(gettext("Mazes solved"), gettext("Training mazes"), sizes, series, gap="")


def sentence(point: Point, name: str) -> str:
    return ngettext(
        "Trained on {n} maze, {name} solves {seen} of the mazes it has seen and {unseen} of new "
        "ones.",
        "Trained on {n} mazes, {name} solves {seen} of the mazes it has seen and {unseen} of new "
        "ones.",
        point.n,
        name=name,
        seen=percent(point.seen.value),
        unseen=percent(point.unseen.value),
    )


def card_sentence(card: Card, name: str, n: int) -> str:
    rates = {line.shift.name: percent(line.grade.success.value) for line in card.lines}
    rate = percent(min(line.grade.success.value for line in card.lines))
    worst = [shift for shift in rates if rates[shift] == rate]
    if len(worst) == len(rates):
        words = N_("Trained on {n} mazes, {agent} solves {rate} of new ones under every shift.")
    elif len(worst) > 1:
        words = N_("Trained on {n} mazes, {agent} does worst, at {rate}, under each of: {shifts}.")
    else:
        words = N_("Trained on {n} mazes, {agent} does worst, at {rate}, under {shifts}.")
    return gettext(words, n=n, agent=name, rate=rate, shifts=", ".join(worst))


def card_report(card: Card, settings: Mapping[str, Value], notes: Sequence[str] = ()) -> Report:
    title = f"{settings['agent']}: report card"
    svg = slide(title, CARD_KEY, [card_chart(card).draw()], credit=_credit(settings))
    return Report("report-card", settings, card.rows(), _CARD_COLUMNS, svg, notes)


def card_chart(card: Card) -> BarChart:
    series = [
        Series(gettext("Yours"), [line.grade.success for line in card.lines], "third"),
        Series(
            gettext("Control"), [max(line.controls.values()) for line in card.lines], dash="dotted"
        ),
    ]
    return BarChart(
        gettext("Unseen mazes solved"), [gettext(line.shift.label) for line in card.lines], series
    )


def _credit(settings: Mapping[str, Value]) -> str:
    runs = "1 run" if settings["runs"] == 1 else f"{settings['runs']} runs"
    seeds = ", ".join(
        f"{key.replace('_', ' ')} {settings[key]}" for key in settings if "seed" in key
    )
    kind = "" if settings["mazes"] == "loopy" else f"{settings['mazes']} "
    return f"Mazegap, {seeds}: {runs} of {HELD_OUT} {kind}test mazes, with 95% intervals."
