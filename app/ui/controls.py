"""Native form controls, made from a figure's declared settings. static/js/controls.js works them.

Each has a `data-control` name, which is what a link's `hide=` refers to. One that is given a
`stage` takes the figure to that stage when it is used, unless it is there already.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from app.ui import parts
from app.ui.stages import STAGES, between_stages
from sim.pictures.chart import Drawing, LineChart
from sim.pictures.markup import Content, Html, el, join
from sim.settings import DEFAULT_SEED, BaseSettings, Setting, Value, as_text, declare

NO_GUESS = -1


def guess_setting(help: str) -> Any:
    return declare(Setting("whole", NO_GUESS, "Your guess", help, NO_GUESS, 100, drawn=False))


class Controls:
    """Makes the controls of one scene, and lists the `moves` and `charts` that they offer."""

    def __init__(self, figure: str, settings: BaseSettings) -> None:
        self._figure = figure
        self._values = settings.values()
        self._declared = settings.declared()
        self.moves: list[Mapping[str, Value]] = []
        self.charts: list[LineChart] = []

    def slider(
        self,
        name: str,
        stops: Sequence[float] | None = None,
        unit: str = "",
        large: bool = False,
        show: Callable[[Any], str] | None = None,
        stage: int | None = None,
    ) -> Html:
        """Moves through evenly spaced `stops`; by default, the setting's whole numbers.

        Its value is followed by `unit`, or written by `show`.
        """
        setting = self._declared[name]
        stops = stops or range(int(setting.low), int(setting.high) + 1)
        self.moves += [{name: stop} for stop in stops]
        words = (
            {as_text(value): show(value) for value in (*stops, self._values[name])} if show else {}
        )
        return el(
            "div",
            el("label", setting.label, for_=self._id(name), title=setting.help),
            self._range(name, stops, data_to_stage=stage),
            self._output(name, unit, words),
            class_="slider large" if large else "slider",
            data_control=name,
        )

    def guess(self, question: str, locked_from: int | None = None) -> Html:
        """A slider from 0 to 100 for the setting `guess`, until the stage that has the answer."""
        return el(
            "div",
            el("label", question, for_=self._id("guess")),
            self._range("guess", range(NO_GUESS, 101), data_locked_from=locked_from),
            self._output("guess", words={as_text(NO_GUESS): "no guess"}),
            class_="slider guess",
            data_control="guess",
        )

    def switch(self, name: str, stage: int | None = None) -> Html:
        setting, is_on = self._declared[name], bool(self._values[name])
        self.moves.append({name: not is_on})
        box = el("input", type="checkbox", data_setting=name, checked=is_on, data_to_stage=stage)
        return el(
            "label", box, setting.label, class_="switch", title=setting.help, data_control=name
        )

    def choice(
        self,
        name: str,
        also: Mapping[str, Mapping[str, Value]] | None = None,
        only: Iterable[str] | None = None,
        stage: int | None = None,
    ) -> Html:
        """One radio button for each option. `also` gives other settings that an option changes."""
        setting, options = self._declared[name], []
        for value in only or setting.options:
            others = (also or {}).get(value, {})
            self.moves.append({**others, name: value})
            radio = el(
                "input",
                type="radio",
                name=self._id(name),
                value=value,
                checked=value == self._values[name],
                data_setting=name,
                data_set=_as_texts(others),
                data_to_stage=stage,
            )
            options.append(el("label", radio, setting.options[value]))
        return el(
            "div",
            el("span", setting.label, title=setting.help, aria_hidden="true"),
            el("div", options),
            class_="choice",
            role="radiogroup",
            aria_label=setting.label,
            data_control=name,
        )

    def button(
        self,
        label: Content,
        control: str | None,
        *,
        sets: Mapping[str, Value] | None = None,
        next_: str | None = None,
        plays: tuple[int, int] | None = None,
        primary: bool = False,
        stage: int | None = None,
        **attributes: object,
    ) -> Html:
        """A button that `sets` values, moves the setting `next_` on by one, or `plays` frames."""
        advance, move = None, dict(sets or {})
        if next_:
            setting = self._declared[next_]
            # It starts over after the last. New mazes are never the default's, which are built in.
            first = DEFAULT_SEED + 1 if next_ == "seed" else int(max(setting.low, 1))
            advance = [next_, first, setting.high]
            move[next_] = min(max(int(self._values[next_]) + 1, first), int(setting.high))
        if move:
            self.moves.append(move)
        return el(
            "button",
            label,
            **{
                "type": "button",
                "class_": "primary" if primary else None,
                "data_control": control,
                "data_set": _as_texts(sets),
                "data_next": advance,
                "data_play": plays and list(plays),
                "data_to_stage": stage,
            }
            | attributes,
        )

    def start_over(self, control: str = "reset") -> Html:
        """Every setting goes back to its default, the stage and the guess too."""
        return self.button("Start over", control, data_resets=True)

    def chart_panel(self, drawing: Drawing, height: float = 20, fixed: bool = False) -> Html:
        """A chart, with Explore if it is a line chart. Series with a `stage` wait for it."""
        chart = drawing.chart
        if chart is None:
            return parts.chart_panel(drawing, height, fixed)
        firsts = sorted({0, *(line.stage for line in chart.series)})
        panels = []
        for first, stop in zip(firsts, [*firsts[1:], len(STAGES)], strict=True):
            if stop < len(STAGES):
                lines = [replace(s, values=()) if s.stage > first else s for s in chart.series]
                panel = parts.chart_panel(replace(chart, series=lines).draw(), height, fixed)
            elif isinstance(chart, LineChart):
                panel = parts.chart_panel(drawing, height, fixed, explore=len(self.charts))
                self.charts.append(chart)
            else:
                panel = parts.chart_panel(drawing, height, fixed)
            panels.append(between_stages(first, stop, panel) if len(firsts) > 1 else panel)
        return join(panels)

    def _id(self, name: str) -> str:
        return f"{self._figure}-{name}"

    def _range(self, name: str, stops: Sequence[float], **attributes: object) -> Html:
        value = float(self._values[name])
        nearest = min(range(len(stops)), key=lambda index: abs(stops[index] - value))
        counts = isinstance(stops, range) and stops.step == 1  # then the position is the value
        return el(
            "input",
            type="range",
            id=self._id(name),
            min=stops[0] if counts else 0,
            max=stops[-1] if counts else len(stops) - 1,
            value=stops[nearest] if counts else nearest,
            style=f"--fill:{nearest / max(len(stops) - 1, 1):.3f}",
            data_setting=name,
            data_stops=None if counts else list(stops),
            **attributes,
        )

    def _output(self, name: str, unit: str = "", words: dict[str, str] | None = None) -> Html:
        # Not an <output>: that is a live region, and the slider already announces its value.
        value = as_text(self._values[name])
        return el(
            "b",
            (words or {}).get(value, value + unit),
            data_shows=name,
            data_unit=unit or None,
            data_words=words or None,
            aria_hidden="true",
        )


def _as_texts(values: Mapping[str, Value] | None) -> dict[str, str] | None:
    return {key: as_text(value) for key, value in values.items()} if values else None
