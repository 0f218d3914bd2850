"""The card round a figure: all of it that stays as the steps go by."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Protocol

from app import assets, languages
from app.ui import drawers, parts
from app.ui.drawers import button
from app.ui.messages import Picture
from app.ui.prose import FIGURE_PARTS, glossary, read_prose
from app.ui.scene import Scene
from app.ui.steps import Step, Steps
from sim.pictures.marks import icon_sheet
from sim.pictures.markup import Html, el, join
from sim.pictures.palette import css_variables
from sim.settings import Setting, as_text
from sim.words import gettext, speaking

STYLES = ("controls", "figure", "picture")


class Framed(Protocol):
    STEPS: ClassVar[Sequence[Step]]
    CONTROLS: ClassVar[tuple[str, ...]]
    FURTHER: ClassVar[str]
    key: ClassVar[str]
    declared: ClassVar[dict[str, Setting]]
    route: ClassVar[Steps]
    prose_file: ClassVar[Path]

    @property
    def language(self) -> str: ...


def hideable(viewer: "Framed | type[Framed]") -> list[str]:
    """The names that a link's `hide` takes."""
    return list(
        dict.fromkeys([*viewer.CONTROLS, "next", "reset", "explore", "player", "how", "share"])
    )


def standalone(viewer: Framed) -> Html:
    """An empty frame with all its styles, for a shadow root in somebody else's page."""
    sheet = assets.styles("base", *STYLES, "standalone") + assets.own_styles(viewer.key)
    colours = f".room{{{css_variables(dark=False)}}}.room.dark{{{css_variables(dark=True)}}}"
    room = el(
        "div",
        icon_sheet(),
        frame(viewer, None),
        el("div", glossary(viewer.language), hidden=True),
        class_="room js",
        lang=languages.tag(viewer.language),
        data_words=languages.for_scripts(viewer.language),
    )
    return join(el("style", Html(colours + sheet)), room)


def frame(
    viewer: Framed,
    picture: Picture | None,
    teach: str | None = None,
    *,
    id: str | None = None,
    start: Mapping[str, str] | None = None,
    hide: Sequence[str] = (),
    outline: Sequence[Scene] = (),
) -> Html:
    """`teach` is the embed builder's address: empty if there is none, and None outside our pages.

    `id` tells two of one figure apart, `start` holds a lesson's settings, and `hide` its hidden
    controls. `outline` has each step's scene, for print and pages without scripts.
    """
    prose = read_prose(languages.prose_file(viewer.prose_file, viewer.language), FIGURE_PARTS)
    title, drawn = Html(prose["title"]), picture["regions"] if picture else {}

    def region(key: str, tag: str = "div") -> Html:
        return el(tag, Html(drawn.get(key, "")), class_=key, data_region=key)

    with speaking(languages.catalogue(viewer.language)):
        setup = {
            "defaults": {name: as_text(each.default) for name, each in viewer.declared.items()},
            "undrawn": [name for name, each in viewer.declared.items() if not each.drawn],
            **viewer.route.as_json(),
            "questions": {  # for guesses that were made in another language
                name: {"question": scene.question, "outcome": scene.outcome}
                for name, scene in zip(viewer.route.named, outline, strict=False)
                if scene.outcome
            },
            "start": dict(start or {}),
            "hide": list(hide),
            "controls": hideable(viewer),
            "picture": picture and {**picture, "regions": None},
        }
        card = el(
            "div",
            _notices(),
            region("question", "p"),
            _lead(viewer.STEPS, prose, picture["values"]["step"] if picture else ""),
            region("picture"),
            parts.player(),
            _verdict(picture),
            region("numbers"),
            region("controls"),
            el("div", Html(drawn.get("legend", "")), class_="key", data_region="legend"),
            _way_on(viewer.STEPS),
            drawers.tools(id or viewer.key, title, prose["how"], drawn, teach),
            _further(viewer.STEPS, gettext(viewer.FURTHER)),
            class_="card",
        )
        listed = (
            el("li", el("b", scene.question), before, el("p", scene.answer), after)
            for step, scene in zip(viewer.STEPS, outline, strict=False)
            for before, after in [_paragraphs(step, prose)]
        )
        return el(
            "div",
            card,
            el("ol", listed, class_="outline") if len(outline) > 1 else None,
            class_="figure",
            role="group",
            aria_label=gettext("Figure: {title}", title=title),
            data_figure=viewer.key,
            data_id=id or viewer.key,
            data_title=title,
            data_phase="asking",
            data_setup=setup,
        )


def _paragraphs(step: Step, prose: Mapping[str, str]) -> list[Html]:
    """The parts STEP-before and STEP-after of the figure's prose. Either may be missing."""
    return [Html(prose.get(f"{step.name}-{when}", "")) for when in ("before", "after")]


def _lead(steps: Sequence[Step], prose: Mapping[str, str], shown: str) -> Html:
    """A step has one paragraph until its answer has been told, and then the other."""
    leads = (
        el(
            "div",
            (el("div", each) for each in _paragraphs(step, prose) if each),
            data_lead=step.name,
            hidden=step.name != shown,
        )
        for step in steps
    )
    return el("div", leads, class_="lead")


def _notices() -> Html:
    failure = el("p"), button(gettext("Try again"), data_retry=True)
    return el(
        "div",
        el("div", class_="notes", role="alert", data_notes=True),
        el("div", failure, class_="failure", data_failure=True, hidden=True),
        class_="notices",
    )


def _verdict(picture: Picture | None) -> Html:
    progress = el("progress", max=1, value=0, aria_label=gettext("Work done"))
    return el(
        "div",
        el("p", picture["answer"] if picture else None, role="status", data_status=True),
        el("p", progress, button(gettext("Stop"), data_stop=True), class_="work", hidden=True),
        el("p", button(gettext("Go back"), data_undo=True), hidden=True),
        class_="verdict",
    )


def _way_on(steps: Sequence[Step]) -> Html:
    """Where the reader is, the way back and the way on. As radio buttons, it is one Tab stop."""
    dots = []
    for number, step in enumerate((step for step in steps if not step.further), start=1):
        name = gettext("{number}. {title}", number=number, title=gettext(step.title))
        radio = el("input", type="radio", name="step", value=step.name, aria_label=name)
        dots.append(el("label", radio, title=name))
    return el(
        "div",
        el(
            "form",
            el(
                "div",
                dots,
                class_="dots",
                role="radiogroup",
                aria_label=gettext("Steps of this figure"),
            ),
        ),
        button(gettext("Next"), class_="next", data_control="next", hidden=True),
        class_="way-on scripted",
    )


def _further(steps: Sequence[Step], label: str) -> Html | None:
    """The steps that are off the main path."""
    ways = [
        button(gettext(step.title), class_="plain", data_further=step.name)
        for step in steps
        if step.further
    ]
    own = {"role": "toolbar", "aria_label": label, "data_control": "next"}
    shown = el("span", label, aria_hidden="true")
    return el("div", shown, ways, class_="further scripted", **own) if ways else None
