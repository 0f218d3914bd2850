"""The Viewer that every episode extends: settings in, experiment run, regions of HTML out.

The page asks and the figure answers, once per request. Long work is done one short slice per
request, so it stops by itself when the page stops asking, and never holds up anything else.
"""

import json
import logging
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import get_original_bases
from typing import Any, get_args

import param
from panel.custom import JSComponent
from panel.viewable import Viewer

from app.assets import STATIC
from app.catalogue import Catalogue
from app.ui import editor
from app.ui.controls import Controls
from app.ui.parts import legend
from sim import experiments
from sim.errors import MazegapError
from sim.experiments import HasRows, runner
from sim.formats.table import Table
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, el, join
from sim.pictures.slide import slide
from sim.settings import BaseSettings, Value, as_text

SLICE = 0.04  # seconds of work before the figure answers


@dataclass(frozen=True)
class Scene:
    status: str  # the result, in one sentence
    body: Sequence[Content]  # blocks from top to bottom; None keeps an absent block's place
    slide: Iterable[Drawing]  # for the image; a generator is only run if that is asked for
    legend: Sequence[tuple[str, str]] = ()  # (mark, meaning)
    options: Content = None  # further controls, under "How this works"


class Stage(JSComponent):
    """Carries messages between a figure and its place in the page, over Panel's document."""

    figure = param.String()

    _esm = STATIC / "js" / "stage.js"

    def send(self, message: Mapping[str, Any]) -> None:
        self._send_msg(json.dumps(message))


class Figure[S: BaseSettings, R: HasRows](Viewer):
    """An episode subclasses `Figure[Settings, Result]` and writes `draw`.

    `Settings` extends the experiment's own with choices that only change the view, such as a
    guess. Changing one of those draws again without running anything.
    """

    name: str  # as in the catalogue
    progress = param.Magnitude(0.0, doc="How much of the experiment has run.")

    def __init__(self, name: str) -> None:
        super().__init__(name=name)  # type: ignore[no-untyped-call]
        self.Settings: type[S] = get_args(get_original_bases(type(self))[0])[0]
        self.settings = self.Settings()
        self.result: R | None = None
        self._experiment = experiments.load(name)
        self._running: dict[str, Value] | None = None
        self._job: Any = None
        self._drawn: tuple[S, R] | None = None

    def draw(self, settings: S, result: R, controls: Controls) -> Scene:
        """The figure for a result, which is unfinished while `self.progress` is below 1."""
        raise NotImplementedError

    def on_screen(self, settings: S) -> Sequence[Hashable]:
        """The experiment's cases that matter first."""
        return ()

    def __panel__(self) -> Stage:
        stage = Stage(figure=self.name)  # type: ignore[no-untyped-call]
        stage.on_msg(lambda event: stage.send(self.answer(json.loads(event.data))))
        return stage

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """A failure is part of the answer, so that it reaches this figure's reader and no other."""
        try:
            match request["task"]:
                case "show":
                    return self.work_on(request["values"])
                case "import":
                    return {"imported": editor.import_maze(request)}
                case "image":
                    return {"image": self.image(request["title"])}
            return {}
        except Exception as error:
            if not isinstance(error, MazegapError):
                logging.getLogger(__name__).exception("%s failed", self.name)
            self._running = self._drawn = None
            return {"error": f"{type(error).__name__}: {error}"}

    def work_on(self, given: Mapping[str, str], seconds: float = SLICE) -> dict[str, Any]:
        """Take these settings, work on them for about `seconds`, and say what there is to see."""
        self.settings, notes = self._read(given)
        wanted = {key: getattr(self.settings, key) for key in self._experiment.Settings.declared()}
        if wanted != self._running:
            self._running, self.result = wanted, None
            self._job = runner.start(self._experiment, self._experiment.Settings.of(wanted))
        known = len(self._job.measured)
        self._job.advance(seconds, self.on_screen(self.settings))
        if self.result is None or len(self._job.measured) > known:
            self.result = self._job.result()
        more = not self._job.finished
        self.progress = self._job.progress
        values = {key: as_text(value) for key, value in self.settings.values().items()}
        reply = {"values": values, "notes": notes, "more": more, "progress": self.progress}
        drawn_settings, drawn_result = self._drawn or (None, None)
        is_new = self.settings != drawn_settings or self.result is not drawn_result
        if self.result is not None and (is_new or not more):
            self._drawn = self.settings, self.result
            reply["regions"] = self._regions(self.result)
        return reply

    def image(self, title: str) -> str | None:
        if self.result is None:
            return None
        view = self._view(self.result)
        credit = f"Mazegap, seed {self.settings.seed}"
        status = view.status if self.progress == 1 else "Unfinished."
        drawings = list(view.slide)
        has_maze = any('class="board"' in drawing.svg for drawing in drawings)
        return slide(title, status, drawings, view.legend if has_maze else (), credit)

    def _read(self, given: Mapping[str, str]) -> tuple[S, list[str]]:
        """Settings from a link's text. A bad value falls back to the default, with a note."""
        values, notes = {}, []
        for key, setting in self.Settings.declared().items():
            try:
                values[key] = setting.read(key, given.get(key, setting.default))
            except MazegapError as error:
                notes.append(f"In the link, {error} Using {as_text(setting.default) or 'none'}.")
        settings = self.Settings.of(values)
        for key, setting in self.Settings.declared().items():
            if (used := getattr(settings, key)) != values.get(key, used) != setting.default:
                asked = as_text(values[key])
                notes.append(f"In the link, {key} has no result at {asked}. Using {as_text(used)}.")
        return settings, notes

    def _view(self, result: R) -> Scene:
        return self.draw(self.settings, result, Controls(self.name, self.settings))

    def _regions(self, result: R) -> dict[str, str]:
        view = self._view(result)
        table = Table(self.name, self._running or {}, result.rows())
        blocks = (*view.body, legend(view.legend))
        return {
            "body": join(el("div", block, class_="block") for block in blocks),
            "status": view.status,  # the one region that is text, not HTML
            "options": join(view.options),
            "table": table._repr_html_(),
            "csv": join(table.to_csv()),
            "python": join(self._python(table)),
        }

    def _python(self, table: Table) -> str:
        declared = self.Settings.declared()
        arguments = "".join(
            f", {key}={json.dumps(value) if isinstance(value, str) else value}"
            for key, value in table.settings.items()
            if key == "seed" or value != declared[key].default
        )
        return f'import sim\n\ntable = sim.experiment("{self.name}"{arguments})\nprint(table)'


def serve_alone(catalogue: Catalogue, module: str, file: str) -> None:
    """Ends every episode's file, so that `panel serve` on that file shows that one figure."""
    if module.startswith("bokeh_app_"):  # the name that the server gives the file it runs
        from app.host.server import serve  # here, because it is not shipped to the browser

        serve(catalogue, default=Path(file).stem.replace("_", "-"))
