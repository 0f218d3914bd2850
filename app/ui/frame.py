"""The card round a figure: its sentence, its progress and its drawers."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Protocol

from app import assets
from app.ui.prose import FIGURE_PARTS, read_prose
from app.ui.scene import Picture
from sim.pictures.marks import icon_sheet
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import css_variables
from sim.settings import Setting, as_text


class Framed(Protocol):
    LAST_STAGE: ClassVar[int]
    key: ClassVar[str]
    declared: ClassVar[dict[str, Setting]]
    prose_file: ClassVar[Path]

    @property
    def values(self) -> dict[str, str]: ...


def standalone(viewer: Framed) -> Html:
    """An empty frame with all its styles, for a shadow root in somebody else's page."""
    is_lab = viewer.prose_file.parent.name == "labs"
    sheet = assets.styles("base", "controls", "figure", "modes", *["labs"] * is_lab, "standalone")
    # Here it is the room that the host gives us that may be narrow, not the window.
    sheet = re.sub(
        r"@media (?=\(m..-width)", "@container room ", sheet + assets.own_styles(viewer.key)
    )
    colours = f".room{{{css_variables(dark=False)}}}.room.dark{{{css_variables(dark=True)}}}"
    room = el("div", icon_sheet(), frame(viewer, {}), class_="room js")
    return join(el("style", Html(colours + sheet)), room)


def frame(
    viewer: Framed,
    picture: Picture,
    teach: str | None = None,
    **setup: Mapping[str, Any] | list[Any],
) -> Html:
    """With `teach`, the address of the embed builder, the figure offers links to its page too."""
    prose = read_prose(viewer.prose_file, FIGURE_PARTS)
    title = Html(prose["title"])
    known = {
        "defaults": {name: as_text(setting.default) for name, setting in viewer.declared.items()},
        "undrawn": [name for name, setting in viewer.declared.items() if not setting.drawn],
        "lastStage": viewer.LAST_STAGE,
        "picture": {key: picture.get(key) for key in ("values", "asks", "exports", "built")},
        "unfinished": not picture.get("finished"),
    }
    work = (
        el("progress", max=1, value=0, aria_label="Work done"),
        " ",
        _button("Stop", data_stop=True),
    )
    return el(
        "div",
        el(
            "p",
            (el("span", title), " ", _button("Leave full screen", data_present=True)),
            class_="presenting-title",
        ),
        el("div", class_="notes", role="alert", data_notes=True),
        el("div", Html(picture.get("body", "")), class_="body", data_region="body"),
        el(
            "div",
            el("p", picture.get("status"), role="status", data_status=True),
            el("p", work, class_="work", hidden=True),
            class_="verdict",
        ),
        el(
            "div",
            (el("p"), _button("Try again", data_retry=True)),
            class_="failure",
            data_failure=True,
            hidden=True,
        ),
        _tools(viewer.key, title, prose["how"], picture, teach),
        class_="figure",
        role="group",
        aria_label=f"Figure: {title}",
        data_figure=viewer.key,
        data_title=title,
        data_setup=known | setup,
    )


def _tools(name: str, title: str, how: str, picture: Picture, teach: str | None) -> Html:
    def drawer(summary: str, *content: Content, **attributes: object) -> Html:
        inside = el("summary", summary), el("div", content, class_="drawer")
        return el("details", inside, name=f"{name}-tools", **{"data_control": "share"} | attributes)

    def region(key: str, tag: str = "div", **attributes: object) -> Html:
        return el(tag, Html(picture.get(key, "")), data_region=key, **attributes)

    def copyable(key: str, label: str, *buttons: Content) -> Content:
        box = _focusable(label) | {"data_text": key}
        is_drawn = key in ("csv", "python")
        text = region(key, "pre", class_="result", **box) if is_drawn else el("pre", **box)
        return text, el("p", _button("Copy", data_copy=key), buttons, class_="row scripted")

    downloads = (_button(f"Download {kind.upper()}", data_save=kind) for kind in ("png", "svg"))
    image = el("img", alt=f"{title} as a slide", width=960, height=540)
    builder = el("a", "embed builder (new tab)", href=teach, target="_blank", rel="noopener")
    only_here = "This address works only on this computer; for students, publish the site."
    links = (
        drawer(
            "Link",
            _aside("Opens this figure as it is now."),
            copyable("link", "Link to this figure"),
            data_drawer="link",
            class_="scripted",
        ),
        drawer(
            "Embed",
            _aside("Paste this into a page's HTML, or use the ", builder, "."),
            _aside(only_here, data_if_local=True, hidden=True),
            copyable("embed", "HTML that embeds this figure"),
            data_drawer="embed",
            class_="scripted",
        ),
    )
    return el(
        "div",
        drawer(
            "How this works",
            region("options", class_="options"),
            _aside(data_source=True),
            el("div", Html(how), class_="explained"),
            data_control="how",
        ),
        drawer(
            "Table",
            region("table", class_="scrolls result", **_focusable(f"{title} as a table")),
            _aside("Rates are fractions of 1. Brackets hold 95% intervals."),
        ),
        drawer("CSV", copyable("csv", "The table as CSV", _button("Download", data_save="csv"))),
        drawer(
            "Image",
            _aside(data_image_note=True),
            el("div", image, el("p", downloads, class_="row"), data_image=True, hidden=True),
            data_drawer="image",
            class_="scripted",
        ),
        drawer(
            "Python",
            _aside("With Mazegap installed, this prints the same numbers."),
            copyable("python", "Python that reproduces the figure"),
        ),
        links if teach else None,
        _button("Full screen", class_="plain scripted", data_present=True, data_control="share"),
        class_="tools",
    )


def _focusable(label: str) -> dict[str, Any]:
    return {"tabindex": 0, "role": "group", "aria_label": label}


def _aside(*words: Content, **attributes: object) -> Html:
    return el("p", words, class_="aside", **attributes)


def _button(label: str, **attributes: object) -> Html:
    return el("button", label, type="button", **attributes)
