"""Native form controls, made from a figure's settings. static/js/figure/controls.js works them.

Each has a `data-control` name, which is what a link's `hide=` refers to. Using the one that a step
`asks` by reveals that step's answer.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from app.ui import parts
from sim.pictures.chart import BarChart, Drawing, LineChart
from sim.pictures.markup import Content, Html, el, join
from sim.settings import DEFAULT_SEED, BaseSettings, Setting, Value, as_text, declare
from sim.words import N_, gettext, number

NO_GUESS = -1


def guess_setting(help: str) -> Any:
    return declare(Setting("whole", NO_GUESS, N_("Your guess"), help, NO_GUESS, 100, drawn=False))


class Controls:
    """Makes the controls of one scene, and notes the `moves` and the `chart` that they offer."""

    def __init__(self, settings: BaseSettings) -> None:
        self._values = settings.values() | {"guess": NO_GUESS}  # the page shows a guess by itself
        self._declared = settings.declared()
        self.moves: list[Mapping[str, Value]] = []
        self.chart: LineChart | BarChart | None = None

    def answer(self, label: str, control: str = "answer") -> Html:
        """The one obvious button, while the step is asking."""
        return parts.asking(self.button(label, control, primary=True))

    def guess(self, percent: bool = False) -> Html:
        """A slider from 0 to 100 for the setting `guess`, while the step is asking."""
        shown = el("b", gettext("none"), data_guess="%" if percent else True, aria_hidden="true")
        slider = self._labelled("guess", self._range("guess", range(NO_GUESS, 101)), shown)
        return parts.asking(el("div", slider, class_="slider guess", data_control="guess"))

    def slider(
        self,
        name: str,
        stops: Sequence[float] | None = None,
        show: Callable[[Any], str] = number,
        large: bool = False,
        flag: Content = None,
    ) -> Html:
        """Moves through evenly spaced `stops`; by default, the setting's whole numbers."""
        setting, value = self._declared[name], self._values[name]
        stops = stops or range(int(setting.low), int(setting.high) + 1)
        self.moves += [{name: stop} for stop in stops]
        words = {as_text(each): show(each) for each in (*stops, value)}
        # Not an <output>: that is a live region, and the slider already announces its value.
        shown = el("b", show(value), data_shows=name, data_words=words, aria_hidden="true")
        return el(
            "div",
            self._labelled(name, self._range(name, stops), shown),
            flag,
            class_="slider large" if large else "slider",
            data_control=name,
        )

    def switch(self, name: str, label: str = "") -> Html:
        setting, is_on = self._declared[name], bool(self._values[name])
        self.moves.append({name: not is_on})
        box = el("input", type="checkbox", data_setting=name, checked=is_on)
        words, help = label or gettext(setting.label), gettext(setting.help)
        return el("label", box, words, class_="switch", title=help, data_control=name)

    def choice(
        self,
        name: str,
        also: Mapping[str, Mapping[str, Value]] | None = None,
        only: Iterable[str] | None = None,
        menu: bool = False,
    ) -> Html:
        """A few radio buttons, or a `menu`. `also` gives other settings that an option changes."""
        setting, options = self._declared[name], []
        for value in only or setting.options:
            others, words = (also or {}).get(value, {}), gettext(setting.options[value])
            self.moves.append({**others, name: value})
            own = {"value": value, "data_set": _as_texts(others)}
            is_chosen = value == self._values[name]
            if menu:
                options.append(el("option", words, selected=is_chosen, **own))
            else:
                radio = el(
                    "input", type="radio", name=name, data_setting=name, checked=is_chosen, **own
                )
                options.append(el("label", radio, words))
        label, help = gettext(setting.label), gettext(setting.help)
        if menu:
            select = el("select", options, data_setting=name, aria_label=label)
            return el(
                "label", el("span", label), select, class_="menu", title=help, data_control=name
            )
        return el(
            "div",
            el("span", label, title=help, aria_hidden="true"),
            el("form", options),  # which keeps these radio buttons apart from any other figure's
            class_="choice",
            role="radiogroup",
            aria_label=label,
            data_control=name,
        )

    def button(
        self,
        label: Content,
        control: str | None,
        *,
        sets: Mapping[str, Value] | None = None,
        next_: str | None = None,
        counted: bool = False,
        plays: tuple[int, int] | None = None,
        goes: str | None = None,
        primary: bool = False,
        **attributes: object,
    ) -> Html:
        """It `sets` values, adds one to the setting `next_`, `plays` frames or `goes` to a step.

        Where each film is `counted` in a tally, the button first skips to the end of this one.
        """
        advance, move = None, dict(sets or {})
        if next_:
            setting = self._declared[next_]
            # It starts over after the last. New mazes are never the default's, which are built in.
            first = DEFAULT_SEED + 1 if next_ == "seed" else int(max(setting.low, 1))
            advance = [next_, first, setting.high]
            move[next_] = min(max(int(self._values[next_]) + 1, first), int(setting.high))
        if move:
            self.moves.append(move)
        if counted:
            skip = el("span", gettext("Skip to the end"), class_="if-playing")
            label = el("span", label, class_="unless-playing"), skip
        does = {
            "sets": _as_texts(sets),
            "next": advance,
            "counted": counted,
            "plays": plays,
            "goes": goes,
        }
        own = {
            "type": "button",
            "class_": "primary" if primary else None,
            "data_control": control,
            "data_does": {key: value for key, value in does.items() if value},
        }
        return el("button", label, **own | attributes)

    def new_seed(self, label: str = "") -> Html:
        return self.button(label or gettext("Run with new mazes"), "seed", next_="seed")

    def chart_panel(self, drawing: Drawing, over: Content = None) -> Html:
        """The scene's chart, which can be explored if it has lines. Answers wait for the reader."""
        chart = self.chart = drawing.chart
        panel = parts.chart_panel(drawing, explorable=isinstance(chart, LineChart), over=over)
        if not (chart and any(line.is_answer for line in chart.series)):
            return panel
        given = [replace(line, values=()) if line.is_answer else line for line in chart.series]
        still = replace(chart, frames=None) if isinstance(chart, LineChart) else chart
        before = parts.chart_panel(replace(still, series=given).draw(), over=over)
        return join(parts.asking(before), parts.answered(panel))

    def _labelled(self, name: str, slider: Html, shown: Html) -> Content:
        setting = self._declared[name]
        label = el("span", gettext(setting.label), title=gettext(setting.help), aria_hidden="true")
        return label, slider, shown

    def _range(self, name: str, stops: Sequence[float]) -> Html:
        value = float(self._values[name])
        nearest = min(range(len(stops)), key=lambda index: abs(stops[index] - value))
        counts = isinstance(stops, range) and stops.step == 1  # then the position is the value
        return el(
            "input",
            type="range",
            aria_label=gettext(self._declared[name].label),
            min=stops[0] if counts else 0,
            max=stops[-1] if counts else len(stops) - 1,
            value=stops[nearest] if counts else nearest,
            style=f"--fill:{nearest / max(len(stops) - 1, 1):.3f}",
            data_setting=name,
            data_stops=None if counts else list(stops),
        )


def _as_texts(values: Mapping[str, Value] | None) -> dict[str, str] | None:
    return {key: as_text(value) for key, value in values.items()} if values else None
