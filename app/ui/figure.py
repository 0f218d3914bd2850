"""The Viewer that every episode and lab extends.

parameters → cases → runner → result → scene, plot and table
"""

import inspect
import json
import math
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import get_original_bases
from typing import Any, ClassVar, Self, get_args
from weakref import WeakSet

import param
from bokeh.models import Plot
from panel.viewable import Viewer
from param.parameterized import batch_call_watchers

from app import languages
from app.ui.component import LAYOUT, FigureComponent, InPage
from app.ui.controls import Controls
from app.ui.messages import Picture
from app.ui.parameters import WithParameters, is_reference, keeping_references, set_read_only
from app.ui.plots import plot_of, rates_as_bars
from app.ui.readout import Readout
from app.ui.scene import Scene, regions
from app.ui.steps import EVERYTHING, STAGE, Step, Steps
from sim import experiments
from sim.errors import MazegapError
from sim.experiments import HasRows, runner
from sim.formats.table import Table
from sim.pictures.chart import LineChart
from sim.pictures.slide import slide
from sim.settings import BaseSettings, Setting, Value, as_text
from sim.words import N_, gettext, speaking


class Figure[S: BaseSettings, R: HasRows](Viewer, metaclass=WithParameters):
    """An episode subclasses `Figure[Settings, Result]` and is named after its experiment
    (`GapChart` for gap-chart). It lists its `STEPS`, and draws the one called NAME with a method
    `draw_NAME(settings, result, controls) -> Scene`. The result may be unfinished.

    `Settings` extends the experiment's own with choices that only change the view, such as which
    maze to replay. Each setting becomes a parameter.
    """

    result = param.ClassSelector(
        class_=Table, readonly=True, doc="The numbers for these settings, or None until they exist."
    )
    progress = param.Magnitude(0.0, readonly=True, doc="How much of the experiment has run.")
    language = param.String(languages.ENGLISH, constant=True, doc="A language's code, such as es.")

    STEPS: ClassVar[Sequence[Step]]  # in the order of reading
    STAGES: ClassVar[tuple[str, ...]] = ()  # the steps that `stage` counts, if not all, in order
    FURTHER: ClassVar[str] = N_("Go further")  # stands before the steps that are off the path
    CONTROLS: ClassVar[tuple[str, ...]] = ()  # its own `data-control` names, which a link may hide
    PROSE_STAGE: ClassVar[int] = 1  # how many steps' answers the prose under the figure gives away
    AXES: ClassVar[tuple[str, ...]] = ()  # settings that change what a chart's axes mean

    key: ClassVar[str]  # its name in the catalogue, in links and for `mazegap.experiment`
    declared: ClassVar[dict[str, Setting]]
    defaults: ClassVar[dict[str, Value]]
    route: ClassVar[Steps]
    prose_file: ClassVar[Path]
    Settings: type[S]
    name: str
    step: str
    stage: int

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not (types := get_args(get_original_bases(cls)[0])):
            return  # a user's subclass of a finished figure
        cls.key = re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower()
        drawing = next(each for name, each in vars(cls).items() if name.startswith("draw_"))
        cls.prose_file = Path(inspect.getfile(drawing)).with_suffix(".md")
        cls.Settings = types[0]
        cls.route = Steps(cls.STEPS, cls.STAGES)
        cls.declared = types[0].declared() | {"step": cls.route.setting, "stage": STAGE}
        cls.defaults = {name: setting.default for name, setting in cls.declared.items()}

    def __init__(self, **given: Any) -> None:
        if unknown := given.keys() - {*self.declared, *LAYOUT, "name", "language"}:
            self.Settings.of(dict.fromkeys(unknown))  # raises, and names the settings there are
        languages.checked(given.get("language", languages.ENGLISH))
        if given.keys() & self.declared.keys() - {"seed"}:  # as a link with settings does
            given = {"stage": EVERYTHING} | given
        super().__init__(**{"name": self.key} | given)  # type: ignore[no-untyped-call]
        self.outcome: R | None = None  # the experiment's own result, so far
        self._experiment = experiments.load(self.key)
        self.job = runner.Job(self._experiment, self._experiment.Settings())
        self._components: WeakSet[FigureComponent] = WeakSet()
        values = {name: getattr(self, name) for name in self.declared}
        asked = {name: values[name] for name in given.keys() & self.declared}
        self._show(self.shown(values, asked | self.route.implied(values, asked, self.defaults)))
        self.param.watch(self._follow_program, list(self.declared))

    def __setattr__(self, name: str, value: object) -> None:
        if (setting := self.declared.get(name)) and not is_reference(value):
            value = setting.read(name, value)
        super().__setattr__(name, value)

    # What an episode may write, beside its steps.

    @classmethod
    def shown(cls, before: Mapping[str, Value], asked: Mapping[str, Value]) -> dict[str, Value]:
        """The values that are shown when those are asked for, each the nearest with a result."""
        values = {**before, **asked}
        values |= cls.Settings.of({key: values[key] for key in cls.Settings.declared()}).values()
        if not cls.route.named[str(values["step"])].can_draw(values, cls.defaults):
            values["step"] = cls.route.first.name
        return values

    def for_experiment(self, values: Mapping[str, Value]) -> Mapping[str, Value]:
        """The values that the experiment is run with, when these are shown."""
        return values

    def on_screen(self, settings: S) -> Sequence[Hashable]:
        """The experiment's cases that matter first."""
        return ()

    def has_result(self, settings: S) -> bool:
        """False for settings under which the experiment's numbers mean nothing."""
        return True

    def default_path(self) -> Sequence[Sequence[Mapping[str, Value]]]:
        """What to draw when the site is built, beside each step as the reader first meets it.

        An entry has a `step` and what the reader changes there. Each inner list is one file.
        """
        return ()

    def credit(self) -> str:
        """The small print of an exported image."""
        return gettext("Mazegap, seed {seed}", seed=str(self.settings.seed))

    # What a user calls.

    def run(self) -> Table | None:
        """Compute the result for the present settings now, and return it."""
        self.work(math.inf)
        self._tell_components()
        return self.result

    def table(self) -> Table | None:
        """What the present step draws, under its own labels. It is computed first if need be."""
        return self.run() and self._drawn_table(self.scene())

    def plot(self) -> Plot:
        """A Bokeh figure of the result, which is computed first if need be."""
        from bokeh.plotting import figure  # here, because it is not shipped to the browser

        if (table := self.run()) is None:
            raise MazegapError("These settings have no result to plot.")
        steps = filter(self.can_draw, (self.current_step, *self.STEPS))
        charts = (self.chart(step.name) for step in steps)
        blank = figure(tools="", x_axis_type=None, y_axis_type=None)
        with speaking(languages.catalogue(self.language)):
            return plot_of(next(filter(None, charts), None) or rates_as_bars(table), blank)

    def clone(self, **changed: Any) -> Self:
        """Another figure with the same parameters, but for those that are given."""
        kept = {name: getattr(self, name) for name in (*self.declared, *LAYOUT, "language")}
        return type(self)(**kept | changed | self.route.implied(kept, changed, self.defaults))

    def __panel__(self) -> FigureComponent:
        return self._showing(FigureComponent(self))

    # What the component and the page call.

    def in_page(self, id: str | None = None) -> FigureComponent:
        """The component for a page of ours, whose HTML holds the figure's picture already."""
        return self._showing(InPage(self, id))

    @classmethod
    def at_each_step(cls, start: Mapping[str, Value], language: str = "en") -> Iterator[Self]:
        """The figure as a reader first meets each step, having opened it with `start`."""
        opened = cls(**{"stage": 0, **start, "language": language})
        step = opened.current_step
        own = {*step.names, "step"}
        carried = {name: value for name, value in start.items() if name not in own}
        for each in cls.STEPS:
            keeps = each.keeps or (step.keeps and not each.further)
            first = opened.drawn_values if keeps else {**carried, **each.sets}
            given = {**first, "step": each.name, "language": language}
            yield opened if each is step else cls(**given)

    @classmethod
    def outline(cls, start: Mapping[str, Value], language: str = "en") -> list[Scene]:
        """Each step's scene. One that was not computed in advance has only its title."""
        lines = []
        for figure in cls.at_each_step(start, language):
            with speaking(languages.catalogue(language)):
                lines.append(Scene(gettext(figure.current_step.title), None, ""))
            if figure.job.is_built:
                figure.run()
                lines[-1] = figure.scene()
        return lines

    @property
    def current_step(self) -> Step:
        return self.route.named[self.step]

    @property
    def values(self) -> dict[str, str]:
        """The parameters as a link spells them."""
        return {name: as_text(getattr(self, name)) for name in self.declared}

    @property
    def drawn_values(self) -> dict[str, str]:
        return {name: text for name, text in self.values.items() if self.declared[name].drawn}

    @property
    def finished(self) -> bool:
        return self.job.finished

    def take(self, edits: Mapping[str, str]) -> dict[str, str]:
        """Set parameters from text. A bad value falls back to the default, and gets a note."""
        values, notes = {}, {}
        with speaking(languages.catalogue(self.language)):
            for name in (name for name in self.declared if name in edits):
                try:
                    values[name] = self.declared[name].read(name, edits[name])
                except MazegapError as error:
                    values[name] = self.defaults[name]
                    used = as_text(values[name]) or gettext("none")
                    notes[name] = gettext(
                        "In the link, {fault} Using {used}.", fault=error, used=used
                    )
            self._show(shown := self.shown(self._shown, values))
            for name, value in values.items():
                if shown[name] != value != self.defaults[name] and name != "step":
                    notes[name] = gettext(
                        "In the link, {name} has no result at {asked}. Using {used}.",
                        name=name,
                        asked=as_text(value),
                        used=as_text(shown[name]),
                    )
        return notes

    def work(self, seconds: float) -> None:
        """Work on the present settings for about that long."""
        known = len(self.job.measured)
        self.job.advance(seconds, self.on_screen(self.settings))
        if self.outcome is None or len(self.job.measured) > known:
            self.outcome = self.job.result()
        set_read_only(self, progress=self.job.progress)
        if self.finished and self.result is None:
            set_read_only(self, result=self._table())

    def scene(self, controls: Controls | None = None, step: str = "") -> Scene:
        draw = getattr(self, f"draw_{(step or self.step).replace('-', '_')}")
        controls = controls or Controls(self.settings)
        with speaking(languages.catalogue(self.language)):
            scene: Scene = draw(self.settings, self.outcome, controls)
        if scene.table or not controls.chart:
            return scene
        return replace(scene, table=Readout.of(controls.chart))

    def controls(self, step: str = "") -> Controls:
        """What a step's scene offers: its moves, and its chart."""
        self.scene(controls := Controls(self.settings), step)
        return controls

    def chart(self, step: str = "") -> LineChart | None:
        return chart if isinstance(chart := self.controls(step).chart, LineChart) else None

    def can_draw(self, step: Step) -> bool:
        return step.can_draw(self._shown, self.defaults)

    def picture(self) -> Picture:
        scene = self.scene(controls := Controls(self.settings))
        table = self._drawn_table(scene)
        with speaking(languages.catalogue(self.language)):
            drawn = regions(scene, table, self._python())
        return {
            "values": self.drawn_values,
            "finished": self.finished,
            "built": self.job.is_built,
            "exports": table is not None,
            "question": scene.question,
            "invitation": scene.invitation,
            "answer": scene.answer,
            "film": vars(scene.film) if scene.film and scene.film.length else None,
            "guess": scene.guess,
            "outcome": scene.outcome,
            "explorable": isinstance(controls.chart, LineChart),
            "regions": drawn,
        }

    def image(self, title: str) -> str:
        scene = self.scene()
        with speaking(languages.catalogue(self.language)):
            drawings = list(scene.slide)
            has_maze = any('class="board"' in drawing.svg for drawing in drawings)
            legend = [(mark, gettext(meaning)) for mark, meaning in scene.legend if has_maze]
            return slide(title, scene.answer, drawings, legend, self.credit())

    def _table(self) -> Table | None:
        if self.outcome is None or not self.has_result(self.settings):
            return None
        return Table(self.key, self.job.settings.values(), self.outcome.rows())

    def _drawn_table(self, scene: Scene) -> Table | None:
        if not (scene.table and self.has_result(self.settings)):
            return self._table()
        return Table(self.key, self.job.settings.values(), scene.table.records())

    def _python(self) -> str:
        usual = {**self.defaults, **self.current_step.sets, "language": languages.ENGLISH}
        arguments = ", ".join(
            f"{name}={json.dumps(value) if isinstance(value, str) else value}"
            for name in (*self.drawn_values, "language")
            if (value := getattr(self, name)) != usual[name] or name in ("seed", "step")
        )
        viewer = self.key.title().replace("-", "")
        return f"import mazegap\n\ntable = mazegap.{viewer}({arguments}).table()\nprint(table)"

    def _follow_program(self, *events: Any) -> None:
        """A program has set parameters. Those that `_show` has set are shown already."""
        values = {event.name: getattr(self, event.name) for event in events}
        if asked := {name: value for name, value in values.items() if value != self._shown[name]}:
            asked |= self.route.implied(self._shown, asked, self.defaults)
            self._show(self.shown(self._shown, asked))

    def _show(self, values: dict[str, Value]) -> None:
        self._shown = values
        self.settings: S = self.Settings.of({key: values[key] for key in self.Settings.declared()})
        run = self.for_experiment(values)
        wanted = self._experiment.Settings.of(
            {name: run[name] for name in self._experiment.Settings.declared()}
        )
        moved = {name: value for name, value in values.items() if value != getattr(self, name)}
        with batch_call_watchers(self):  # a user's watchers hear of it all at once
            with keeping_references(self, moved):
                self.param.update(**moved)
            if wanted != self.job.settings:
                self.job, self.outcome = runner.Job(self._experiment, wanted), None
                set_read_only(self, result=None, progress=0.0)
            elif self.finished and self.has_result(self.settings) != (self.result is not None):
                set_read_only(self, result=self._table())
        self._tell_components()

    def _showing(self, component: FigureComponent) -> FigureComponent:
        self._components.add(component)
        return component

    def _tell_components(self) -> None:
        for component in list(self._components):
            component.follow()
