"""What a Viewer draws for one step, and the regions of the page that are made from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from app.ui.parts import legend
from app.ui.readout import Readout
from sim.formats.table import Table
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, el, join
from sim.words import gettext


@dataclass(frozen=True)
class Film:
    """The scene's one animation, from frame 0 to `length`. The picture itself shows the last."""

    length: int
    early: Sequence[tuple[int, str]] = ()  # (frame, the sentence up to there), before the answer
    rate: float = 7  # frames a second
    autoplay: bool = True  # if not, it stands at its end until the reader plays it
    asking: int = 0  # the last frame that may be seen before the question is answered


@dataclass(frozen=True)
class Scene:
    question: str
    picture: Content
    answer: str  # one sentence
    invitation: str = ""  # stands in for the answer while the step is asking
    numbers: Content = None  # three at most
    controls: Content = None  # four Tab stops at most
    more: Content = None  # controls that few readers need
    film: Film | None = None
    legend: Sequence[tuple[str, str]] = ()  # (mark, meaning marked with N_)
    slide: Iterable[Drawing] = ()  # for the image; a generator is only run if that is asked for
    table: Readout | None = None  # the numbers that it draws; by default, those of its chart
    guess: str = "guess"  # the undrawn setting that holds the reader's answer to the question
    outcome: object = None  # what that is set beside: JSON, best the same in every language


def regions(scene: Scene, table: Table | None, python: str) -> dict[str, str]:
    nothing = gettext("There is no result yet.")
    shown = table and (scene.table.html() if scene.table else table._repr_html_())
    return {
        "question": join(scene.question),
        "picture": join(scene.picture),
        "numbers": join(scene.numbers),
        "controls": join(scene.controls),
        "more": join(scene.more),
        "legend": join(legend(scene.legend)),
        "table": shown or el("p", nothing),
        "csv": join(table.to_csv() if table else nothing),
        "python": join(python if table else nothing),
    }
