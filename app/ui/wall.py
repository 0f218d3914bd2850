"""A wall of small pictures to pick one from. It is one Tab stop; arrow keys move within it."""

from collections.abc import Iterable

from app.ui.controls import Controls
from app.ui.parts import grid
from sim.pictures.markup import Content, Html


def wall(
    controls: Controls,
    setting: str,
    picked: int,
    pictures: Iterable[tuple[Content, str]],
    label: str,
    after: Iterable[Content] = (),
    control: str | None = None,
    aspect: float = 1,
) -> Html:
    """A button for each (picture, its name), which gives `setting` its number, counted from 1."""
    buttons = (
        controls.button(
            picture,
            None,
            sets={setting: number},
            aria_label=name,
            aria_pressed=str(number == picked).lower(),
            tabindex=0 if number == max(picked, 1) else -1,
        )
        for number, (picture, name) in enumerate(pictures, start=1)
    )
    return grid(
        [*buttons, *after],
        aspect,
        role="toolbar",
        aria_label=label,
        data_wall=setting,
        data_control=control,
    )
