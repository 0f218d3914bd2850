"""What the two halves of the component tell each other. All values are spelt as in a link."""

from typing import TypedDict


class Turn(TypedDict):
    """From the page. One is under way at a time."""

    number: int
    edits: dict[str, str]  # the settings that Python does not have yet
    work: bool  # whether to compute for a slice of time


class Explored(TypedDict, total=False):
    """From the page; empty unless the chart is a Bokeh plot."""

    pins: list[dict[str, str]]  # the settings of the curves to compare with
    dark: bool


class State(TypedDict):
    """From Python, at the end of each turn and whenever a program sets a parameter."""

    turn: int  # the number of the last that it took
    values: dict[str, str]
    working: bool
    progress: float
    notes: dict[str, str]  # on edits that it refused, by setting
    error: str | None


class Picture(TypedDict):
    """From Python, or from the site's builder: a scene, ready for the page."""

    values: dict[str, str]  # the settings that it is of
    finished: bool
    built: bool  # whether its numbers were computed in advance
    exports: bool  # whether there is a table
    question: str
    invitation: str
    answer: str
    film: dict[str, object] | None  # as app.ui.scene.Film has it
    guess: str
    outcome: object
    explorable: bool
    regions: dict[str, str]  # HTML for each `data-region` of the frame
