"""The Viewer that every episode and lab extends.

parameters → cases → runner → result → scene, plot and table
"""

import inspect
import math
import re
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from types import get_original_bases
from typing import Any, ClassVar, get_args
from weakref import WeakSet

import param
from bokeh.models import Plot
from panel.viewable import Viewer

from app.ui.component import FigureComponent, InPage
from app.ui.controls import Controls
from app.ui.parameters import WithParameters
from app.ui.plots import plot_of, rates_as_bars
from app.ui.scene import Picture, regions
from app.ui.scene import Scene as Scene
from app.ui.stages import STAGE
from sim import experiments
from sim.errors import MazegapError
from sim.experiments import HasRows, runner
from sim.formats.table import Table
from sim.pictures.chart import LineChart
from sim.pictures.slide import slide
from sim.settings import BaseSettings, Setting, Value, as_text


class Figure[S: BaseSettings, R: HasRows](Viewer, metaclass=WithParameters):
    """An episode subclasses `Figure[Settings, Result]`, is named after its experiment
    (`GapChart` for gap-chart), and writes `scene`.

    `Settings` extends the experiment's own with choices that only change the view, such as which
    maze to replay. Each setting becomes a parameter.
    """

    result = param.ClassSelector(
        class_=Table, readonly=True, doc="The numbers for these settings, or None until they exist."
    )
    progress = param.Magnitude(0.0, readonly=True, doc="How much of the experiment has run.")

    LAST_STAGE: ClassVar[int] = 1  # where a link that carries settings opens
    PROSE_STAGE: ClassVar[int] = 1  # from which the prose under the figure shows

    key: ClassVar[str]  # its name in the catalogue, in links and for `sim.experiment`
    declared: ClassVar[dict[str, Setting]]
    prose_file: ClassVar[Path]
    Settings: type[S]
    name: str

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not (types := get_args(get_original_bases(cls)[0])):
            return  # a user's subclass of a finished figure
        cls.key = re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower()
        cls.prose_file = Path(inspect.getfile(cls.scene)).with_suffix(".md")
        cls.Settings = types[0]
        cls.declared = types[0].declared() | {"stage": STAGE}

    def __init__(self, **settings: Any) -> None:
        if unknown := settings.keys() - {*self.declared, "name"}:
            self.Settings.of(dict.fromkeys(unknown))  # raises, and names the settings there are
        if settings.keys() - {"seed", "name"}:  # as a link with settings does
            settings = {"stage": self.LAST_STAGE} | settings
        super().__init__(**{"name": self.key} | settings)  # type: ignore[no-untyped-call]
        self.outcome: R | None = None  # the experiment's own result, so far
        self._experiment = experiments.load(self.key)
        self.job = runner.Job(self._experiment, self._experiment.Settings())
        self._components: WeakSet[FigureComponent] = WeakSet()
        self.param.watch(self._follow_settings, list(self.declared))
        self._follow_settings()

    def __setattr__(self, name: str, value: object) -> None:
        setting = self.declared.get(name)
        super().__setattr__(name, setting.read(name, value) if setting else value)

    # What an episode writes.

    def scene(self, settings: S, result: R, controls: Controls) -> Scene:
        """The figure for a result, which is unfinished while `self.progress` is below 1."""
        raise NotImplementedError

    def on_screen(self, settings: S) -> Sequence[Hashable]:
        """The experiment's cases that matter first."""
        return ()

    def has_result(self, settings: S) -> bool:
        """False for settings under which the experiment's numbers mean nothing."""
        return True

    def default_path(self) -> Sequence[Sequence[Mapping[str, Value]]]:
        """Settings to draw when the site is built. Each inner list is fetched as one file."""
        return ()

    # What a user calls.

    def run(self) -> Table | None:
        """Compute the result for the present settings now, and return it."""
        self.work(math.inf)
        self._tell_components()
        return self.result

    def plot(self) -> Plot:
        """A Bokeh figure of the result, which is computed first if need be."""
        from bokeh.plotting import figure  # here, because it is not shipped to the browser

        if (table := self.run()) is None:
            raise MazegapError("These settings have no result to plot.")
        blank = figure(tools="", x_axis_type=None, y_axis_type=None)
        return plot_of(next(iter(self.charts()), None) or rates_as_bars(table), blank)

    def __panel__(self) -> FigureComponent:
        return self._showing(FigureComponent(self))

    # What the component and the page call.

    def in_page(self) -> FigureComponent:
        """The component for a page of ours, whose HTML holds the figure's picture already."""
        return self._showing(InPage(self))

    @property
    def values(self) -> dict[str, str]:
        """The parameters as a link spells them."""
        return {name: as_text(getattr(self, name)) for name in self.declared}

    @property
    def finished(self) -> bool:
        return self.job.finished

    def take(self, edits: Mapping[str, str]) -> list[str]:
        """Set parameters from text. A bad value falls back to the default, with a note."""
        values, notes = {}, []
        for name in (name for name in self.declared if name in edits):
            setting = self.declared[name]
            try:
                values[name] = setting.read(name, edits[name])
            except MazegapError as error:
                values[name] = setting.default
                notes.append(f"In the link, {error} Using {as_text(setting.default) or 'none'}.")
        self.param.update(values)
        for name, value in values.items():
            if (used := getattr(self, name)) != value != self.declared[name].default:
                asked = as_text(value)
                notes.append(
                    f"In the link, {name} has no result at {asked}. Using {as_text(used)}."
                )
        return notes

    def work(self, seconds: float) -> None:
        """Work on the present settings for about that long."""
        known = len(self.job.measured)
        self.job.advance(seconds, self.on_screen(self.settings))
        if self.outcome is None or len(self.job.measured) > known:
            self.outcome = self.job.result()
        self._set_read_only(progress=self.job.progress)
        if self.finished and self.result is None:
            self._set_read_only(result=self._table())

    def picture(self) -> Picture:
        drawn = {name: text for name, text in self.values.items() if self.declared[name].drawn}
        shown = regions(self._scene(self.controls()), self.result or self._table(), self.declared)
        return shown | {"values": drawn, "built": self.job.is_built, "finished": self.finished}

    def controls(self) -> Controls:
        return Controls(self.key, self.settings)

    def charts(self) -> Sequence[LineChart]:
        """The line charts in the scene, in the order of their Explore buttons."""
        self._scene(controls := self.controls())
        return controls.charts

    def moves(self) -> Sequence[Mapping[str, Value]]:
        """Each change of settings that one use of one control in the scene can make."""
        self._scene(controls := self.controls())
        return controls.moves

    def image(self, title: str) -> str:
        scene = self._scene(self.controls())
        drawings = list(scene.slide)
        has_maze = any('class="board"' in drawing.svg for drawing in drawings)
        credit = f"Mazegap, seed {self.settings.seed}"
        return slide(title, scene.status, drawings, scene.legend if has_maze else (), credit)

    def _scene(self, controls: Controls) -> Scene:
        assert self.outcome is not None
        return self.scene(self.settings, self.outcome, controls)

    def _table(self) -> Table | None:
        if self.outcome is None or not self.has_result(self.settings):
            return None
        return Table(self.key, self.job.settings.values(), self.outcome.rows())

    def _follow_settings(self, *_: object) -> None:
        given = {name: getattr(self, name) for name in self.Settings.declared()}
        self.settings: S = self.Settings(**given)
        wanted = self._experiment.Settings.of(
            {name: getattr(self.settings, name) for name in self._experiment.Settings.declared()}
        )
        if wanted != self.job.settings:
            self.job, self.outcome = runner.Job(self._experiment, wanted), None
            self._set_read_only(result=None, progress=0.0)
        elif self.finished and self.has_result(self.settings) != (self.result is not None):
            self._set_read_only(result=self._table())
        if self.settings.values() != given:  # a value has moved to the nearest that has a result
            self.param.update(self.settings.values())
        self._tell_components()

    def _showing(self, component: FigureComponent) -> FigureComponent:
        self._components.add(component)
        return component

    def _tell_components(self) -> None:
        for component in list(self._components):
            component.follow()

    def _set_read_only(self, **values: object) -> None:
        for name, value in values.items():
            own = self.param[name]
            own.readonly = own.constant = False
            try:
                with param.parameterized.batch_call_watchers(self):
                    setattr(self, name, value)
                    own.readonly = own.constant = True
            finally:
                own.readonly = own.constant = True
