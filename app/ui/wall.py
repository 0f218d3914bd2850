"""A wall of small pictures to pick one from. It is one Tab stop; arrow keys move within it."""

from collections.abc import Iterable

from app.ui.controls import Controls
from sim.pictures.markup import Content, Html, el


def wall(
    controls: Controls,
    setting: str,
    picked: int,
    pictures: Iterable[tuple[Content, str]],
    label: str,
    after: Content = None,
    control: str | None = None,
) -> Html:
    """A button for each (picture, its name), which gives `setting` its number, counted from 1.

    A button elsewhere with `data_returns_to=setting` hands the focus back to the wall.
    """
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
    return el(
        "div",
        buttons,
        after,
        class_="gallery held-out result",
        role="toolbar",
        aria_label=label,
        data_wall=setting,
        data_control=control,
    )
