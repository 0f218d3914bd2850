"""Native form controls, made from a figure's declared settings. The page's script works them.

Each has a `data-control` name, which is what a link's `hide=` refers to.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.pictures.markup import Content, Html, el
from sim.settings import BaseSettings, Value, as_text, whole

NO_GUESS = -1


def guess_setting(help: str) -> Any:
    return whole(NO_GUESS, NO_GUESS, 100, "Your guess", help)


class Controls:
    def __init__(self, figure: str, settings: BaseSettings) -> None:
        self._figure = figure
        self._values = settings.values()
        self._declared = settings.declared()

    def slider(
        self,
        name: str,
        stops: Sequence[float] | None = None,
        unit: str = "",
        large: bool = False,
    ) -> Html:
        """Moves through evenly spaced `stops`; by default, the setting's whole numbers."""
        setting = self._declared[name]
        stops = stops or range(int(setting.low), int(setting.high) + 1)
        label = el("label", setting.label, for_=self._id(name), title=setting.help)
        value = self._output(name, unit=unit)
        return el(
            "div",
            *(label, self._range(name, stops), value),
            class_="slider large" if large else "slider",
            data_control=name,
        )

    def guess(self, question: str) -> Html:
        """A slider from 0 to 100 for the setting `guess`, which may be left alone."""
        label = el("label", question, for_=self._id("guess"))
        slider = self._range("guess", range(NO_GUESS, 101))
        return el(
            "div", label, slider, self._output("guess"), class_="slider guess", data_control="guess"
        )

    def switch(self, name: str) -> Html:
        setting = self._declared[name]
        box = el("input", type="checkbox", data_setting=name, checked=bool(self._values[name]))
        return el(
            "label", box, setting.label, class_="switch", title=setting.help, data_control=name
        )

    def choice(self, name: str, also: Mapping[str, Mapping[str, Value]] | None = None) -> Html:
        """One radio button for each option. `also` gives other settings that an option changes."""
        setting = self._declared[name]
        options = (
            el(
                "label",
                el(
                    "input",
                    type="radio",
                    name=self._id(name),
                    value=value,
                    checked=value == self._values[name],
                    data_setting=name,
                    data_set=_as_texts((also or {}).get(value)),
                ),
                label,
            )
            for value, label in setting.options.items()
        )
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
        **attributes: object,
    ) -> Html:
        """A button that `sets` values, moves the setting `next_` on by one, or `plays` frames."""
        advance = None
        if next_:
            setting = self._declared[next_]
            advance = [next_, max(setting.low, 1), setting.high]  # starts over after the last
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
            }
            | attributes,
        )

    def _id(self, name: str) -> str:
        return f"{self._figure}-{name}"

    def _range(self, name: str, stops: Sequence[float]) -> Html:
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
        )

    def _output(self, name: str, unit: str = "") -> Html:
        # Not an <output>: that is a live region, and the slider already announces its value.
        value = self._values[name]
        text = "no guess" if (name, value) == ("guess", NO_GUESS) else as_text(value) + unit
        return el("b", text, data_shows=name, data_unit=unit or None, aria_hidden="true")


def _as_texts(values: Mapping[str, Value] | None) -> dict[str, str] | None:
    return {key: as_text(value) for key, value in values.items()} if values else None
