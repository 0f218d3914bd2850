"""The reader's own maze: the editor's controls.

The maze itself is the setting `maze`. static/js/editor/editor.js changes it; Python draws it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from app.ui.controls import Controls
from app.ui.parts import aside, row
from app.ui.steps import Step
from sim.formats import code
from sim.mazes.maze import MAX_SIDE, Maze
from sim.pictures.board import board, describe
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, Html, el
from sim.settings import BaseSettings, choice, own_maze
from sim.words import N_, gettext

NO_ROUTE = N_("There is no route from the start to the goal, so no agent could solve this maze.")
STEP = Step("editor", N_("Your own maze"), holds=("maze", "ask"), control="editor", further=True)
_ASKED = {"none": "None", "start": "Start", "goal": "Goal", "both": "Both"}
_TOOLS = {"wall": N_("Walls"), "start": N_("Start"), "goal": N_("Goal")}


@dataclass(frozen=True)
class EditorSettings(BaseSettings):
    maze: str = own_maze("A maze of your own.")
    ask: str = choice(_ASKED, "Unplaced ends", "The ends that an imported maze still lacks.")


def is_asking(settings: EditorSettings) -> bool:
    """While an end is unplaced, the maze holds a stand-in for it and its results mean nothing."""
    return bool(settings.maze) and settings.ask != "none"


def question(settings: EditorSettings) -> str:
    if settings.ask == "goal":
        return gettext("Where is the goal? Pick a free tile in the maze.")
    return gettext("Where is the start? Pick a free tile in the maze.")


def unplayable(settings: EditorSettings, maze: Maze) -> str | None:
    """Why nothing can be said of an agent in this maze, if that is so."""
    if is_asking(settings):
        return question(settings)
    return None if maze.shortest else gettext(NO_ROUTE)


def own_board(
    settings: EditorSettings, maze: Maze, *over: Content, under: Content = None
) -> Drawing:
    """The reader's maze, with nothing but its known ends while one is still being asked for."""
    if not is_asking(settings):
        svg = board(maze, over, label=describe(maze), under=under, whole_border=True)
    else:
        known = [end for end in ("start", "goal") if settings.ask not in (end, "both")]
        svg = board(maze, label=question(settings), ends=known, whole_border=True)
    return Drawing(svg, gettext("Your maze"))


def canvas(drawing: Drawing, usual: Maze) -> Html:
    """`usual` is the figure's own maze, which is on show until the reader changes it."""
    surface = el(
        "div",
        drawing.svg,
        class_="canvas",
        tabindex=0,
        role="application",
        aria_label=gettext("Maze editor"),
        aria_description=_help(),
        data_canvas=code.encode(usual),
    )
    return el("div", surface, class_="fit result")


def _help() -> str:
    return gettext(
        "Click, tap or drag to draw. By keyboard: arrows move, Space draws, S and G place "
        "the start and the goal, Z undoes and Y redoes."
    )


def tools(controls: Controls, back_to: str) -> Html:
    """The script keeps these controls' state, so redrawing leaves them alone (`data-keep`)."""
    radios = (
        el(
            "label",
            el("input", type="radio", name="tool", value=tool, data_edit="tool"),
            gettext(label),
        )
        for tool, label in _TOOLS.items()
    )
    sides = (
        el(
            "label",
            label,
            el("input", type="number", min=1, max=MAX_SIDE, data_edit=side),
            class_="field",
        )
        for side, label in (("rows", gettext("Rows")), ("cols", gettext("Columns")))
    )
    drawing_tools = row(
        el(
            "div",
            el("form", radios),
            class_="choice",
            role="radiogroup",
            aria_label=gettext("Draw"),
        ),
        _button(gettext("Undo"), "undo"),
        _button(gettext("Redo"), "redo"),
        controls.button(gettext("Close editor"), None, goes=back_to),
    )
    zoom = el("input", type="checkbox", data_edit="zoom")
    kept = el("label", gettext("Maze"), el("select", data_edit="kept"), class_="field")
    others = el(
        "details",
        el("summary", gettext("Size and saved mazes")),
        row(sides, el("label", zoom, gettext("Zoom"), class_="switch")),
        row(kept, _button(gettext("Clear walls"), "clear")),
    )
    unstored = el(
        "p",
        gettext("This page may not store your maze, so a reload can lose it. Save it as text."),
        class_="aside",
        data_edit="unstored",
        hidden=True,
    )
    return el(
        "div",
        *(drawing_tools, _report(), unstored, others, _files(), aside(_help())),
        class_="editor",
        data_keep="editor",
        data_control="editor",
    )


def _files() -> Html:
    label = gettext("This maze as text. Paste another over it to import that.")
    others = {
        "data_draft": gettext("Your text, not imported yet."),
        "data_locked": gettext("This maze as text. To import another, go back to your text."),
    }
    return el(
        "details",
        el("summary", gettext("Import or save as text")),
        row(
            _button(gettext("Import this text"), "paste"),
            _button(gettext("Save as text"), "save"),
            _button(
                "",
                "swap",
                data_maze=gettext("Back to your text"),
                data_draft=gettext("Show this maze"),
            ),
            el(
                "label",
                gettext("Or a file, up to 1 MB"),
                el("input", type="file", data_edit="file"),
                class_="field",
            ),
        ),
        # Last, so that on a phone it is the text that opens under the finger, and no button.
        el(
            "label",
            el("span", label, data_edit="label", data_maze=label, **others),
            el("textarea", rows=7, wrap="off", spellcheck="false", data_edit="text"),
        ),
    )


def _report() -> Html:
    """What became of the last action, and any questions about an imported maze."""
    switches = (
        el(
            "label",
            el("input", type="checkbox", data_edit=name),
            label,
            class_="switch",
            hidden=True,
        )
        for name, label in (
            ("floor", gettext("Read 1 as floor")),
            ("xy", gettext("Read the ends as x, y")),
        )
    )
    return el(
        "div",
        el("p", class_="aside", aria_live="polite", data_edit="message"),
        el("div", class_="notes", role="alert", data_edit="warning"),
        el("div", class_="row", data_edit="questions"),
        row(switches),
        data_edit="report",
    )


def _button(label: str, action: str, **more: str) -> Html:
    return el("button", label, type="button", data_edit=action, **more)


def import_maze(request: Mapping[str, Any]) -> dict[str, Any]:
    from app.ui import importing  # here, so that a page starts without the file readers

    return importing.answer(request)
