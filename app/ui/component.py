"""The Panel component that shows a figure. Its other half is static/js/figure/figure.js.

Long work is done in slices, and the page says when there is time for the next. So work stops by
itself when the reader presses Stop or leaves, and Python needs no timers.
"""

import logging
import sys
import time
from collections.abc import Mapping
from functools import cache
from typing import ClassVar, Protocol, cast

import param
from panel.custom import JSComponent
from panel.io import unlocked
from panel.pane import Bokeh
from panel.viewable import Child

from app import assets, languages
from app.ui import editor, frame
from app.ui.explorer import Explorable, Explorer
from app.ui.messages import Explored, Picture, State, Turn
from sim.errors import MazegapError
from sim.words import speaking

SLICE = 0.04  # seconds of work before the page hears from us
# In a browser nobody else is waiting, so work that only goes on takes longer slices.
GOING_ON = 2.5 if sys.platform == "emscripten" else 1
REDRAW = 0.2  # seconds between two pictures of an unfinished result, or less if they are quick
FIRST_WORK = 0.3  # seconds spent before a figure is first sent, which most need no more than
LAYOUT = (  # Panel's parameters, which a Viewer hands on to its component
    *("align", "margin", "sizing_mode", "visible", "css_classes", "styles"),
    *("width", "min_width", "max_width", "height", "min_height", "max_height"),
)


class Shown(frame.Framed, Explorable, Protocol):
    """What the component needs of its Viewer."""

    @property
    def param(self) -> param.parameterized.Parameters: ...
    @property
    def values(self) -> dict[str, str]: ...
    @property
    def progress(self) -> float: ...
    def take(self, edits: Mapping[str, str]) -> dict[str, str]: ...
    def picture(self) -> Picture: ...
    def image(self, title: str) -> str: ...


class FigureComponent(JSComponent):
    """Draws a Viewer wherever Panel can show it, inside a shadow root of its own."""

    figure = param.String(doc="The figure's id in its page.")
    markup = param.String(doc="Its frame and styles.")

    # Set by Python.
    picture = param.Dict({}, doc="A `Picture`.")
    state = param.Dict({}, doc="A `State`.")
    plot = Child(doc="The explored chart, as a Bokeh plot.")
    slide = param.String(doc="The figure as an SVG file, while `slide_title` is set.")
    imported = param.Dict({}, doc="What `upload` was read as.")

    # Set by the page.
    turn = param.Dict({}, doc="A `Turn`.")
    explored = param.Dict({}, doc="An `Explored`.")
    slide_title = param.String(doc="Set while the image is on show.")
    upload = param.Dict({}, doc="A pasted or uploaded maze file.")

    _keeps_result = True  # for the user's own code, even when the page needs no new picture
    _render_policy = "manual"
    _debounce = 0  # the page itself waits for one turn's end before it takes the next
    _priority_changes: ClassVar[list[str]] = ["turn"]
    _busy__ignore: ClassVar[list[str]] = ["turn"]

    def __init__(self, viewer: Shown, id: str | None = None) -> None:
        super().__init__(figure=id or viewer.key)  # type: ignore[no-untyped-call]
        self._viewer, self._explorer = viewer, Explorer(viewer)
        self._drawn: tuple[object, object] = None, None  # the values and the outcome
        self._due_at, self._is_busy = 0.0, False
        self._begin()

    @classmethod
    @cache
    def _render_esm(cls, compiled: object = True, server: bool = False) -> str:
        return f"export const {{ render }} = {assets.script('figure/standalone.js')}"

    def _begin(self) -> None:
        self.markup = frame.standalone(self._viewer)
        self._viewer.param.watch(self._lay_out, list(LAYOUT))
        self._lay_out()
        self._update(seconds=FIRST_WORK)

    def _lay_out(self, *_: object) -> None:
        layout = {name: getattr(self._viewer, name) for name in LAYOUT}
        if not (layout["sizing_mode"] or layout["width"]):
            layout["sizing_mode"] = "stretch_width"
        self.param.update(layout)

    def follow(self) -> None:
        """The Viewer's parameters or result have changed."""
        if not self._is_busy:
            self._update()

    @param.depends("turn", watch=True)
    def _take_turn(self) -> None:
        turn = cast(Turn, self.turn)
        is_needed = turn["work"] or self._keeps_result or self.explored or self.slide_title
        seconds = SLICE if turn["edits"] else SLICE * GOING_ON
        self._update(turn["edits"], seconds if is_needed else None)

    @param.depends("explored", "slide_title", watch=True)
    def _add_to_picture(self) -> None:
        self._drawn = None, None
        self._update()

    @param.depends("upload", watch=True)
    def _read_upload(self) -> None:
        with speaking(languages.catalogue(self._viewer.language)):
            self.imported = editor.import_maze(self.upload) | {"number": self.upload["number"]}

    def _update(self, edits: Mapping[str, str] = {}, seconds: float | None = SLICE) -> None:
        """A failure becomes part of `state`, so that it reaches this figure's reader alone."""
        viewer, notes, error = self._viewer, {}, None
        self._is_busy = True
        try:
            notes = viewer.take(edits)
            if seconds is not None:
                viewer.work(seconds)
                self._draw()
                self._explore(seconds)
        except Exception as failure:
            if not isinstance(failure, MazegapError):
                logging.getLogger(__name__).exception("%s failed", viewer.key)
            error, self._drawn = f"{type(failure).__name__}: {failure}", (None, None)
        finally:
            self._is_busy = False
        is_done = viewer.finished and self._explorer.finished
        self.state = State(
            turn=self.turn.get("number", 0),
            values=viewer.values,
            working=seconds is not None and not error and not is_done,
            progress=viewer.progress,
            notes=notes,
            error=error,
        )

    def _draw(self) -> None:
        viewer, drawn = self._viewer, self._viewer.drawn_values
        started = time.perf_counter()
        is_due = viewer.finished or started > self._due_at
        is_further = viewer.outcome is not self._drawn[1] and is_due
        if viewer.outcome is None or not (drawn != self._drawn[0] or is_further):
            return
        self.picture = viewer.picture()
        self.slide = viewer.image(self.slide_title) if self.slide_title and viewer.finished else ""
        now = time.perf_counter()
        self._drawn, self._due_at = (drawn, viewer.outcome), now + min(REDRAW, 3 * (now - started))

    def _explore(self, seconds: float) -> None:
        explored = cast(Explored, self.explored)
        if not explored and not self.plot:
            return
        # A server sends the plot's new points only while its document is unlocked.
        with unlocked(), speaking(languages.catalogue(self._viewer.language)):
            plot = self._explorer.show(explored, self._drawn, seconds)
        if plot is not (self.plot and self.plot.object):
            self.plot = plot and Bokeh(plot, sizing_mode="stretch_both", margin=0)  # type: ignore[no-untyped-call]


class InPage(FigureComponent):
    """The same, taking over the frame and picture that one of our pages has in its HTML."""

    _keeps_result = False

    @classmethod
    def _render_esm(cls, compiled: object = True, server: bool = False) -> str:  # type: ignore[override]
        return (assets.STATIC / "js" / "figure/stage.js").read_text("utf-8")

    def _begin(self) -> None:
        self._update(seconds=None)
