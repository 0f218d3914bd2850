"""Lab: find the door yourself, see the rules that fit, and watch four policies act on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls
from app.ui.figure import Figure, Scene
from episodes.labs import doors_pictures as pictures
from episodes.labs import shared
from episodes.labs.comparing import direction
from episodes.labs.doors_pictures import LETTERS
from sim.experiments import doors
from sim.experiments.doors import FEW, NEW_ROOMS, SIZES, Case, FirstRun, Result, Shown
from sim.formats.rounding import rounded
from sim.pictures.chart import Drawing, LineChart, Series
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, whole
from sim.world.doors import DISCOUNT, RULES

FIT, TRY, CHART = 1, 2, 3  # the stages: the rules that fit, the policies' attempts, the averages
RUNS = (10, 50, 200, 500)
MOST_TRIES = 8  # that are shown
POLICIES = {  # its name, what it does, its colour and its line
    "greedy": ("Greedy", "always the likeliest", "specialist", "solid"),
    "sample": ("Sample", "follows a random vote", "third", "dashed"),
    "eliminate": ("Eliminate", "likeliest not yet tried", "generalist", "dash-dot"),
    "random": ("Random", "any door (baseline)", "muted", "dotted"),
}


@dataclass(frozen=True)
class Settings(doors.Settings):
    n: int = whole(FEW, SIZES[0], SIZES[-1], "Training rooms", "How many rooms it learns from.")
    room: int = whole(1, 1, NEW_ROOMS, "New room", "Which of the new rooms is on show.")


class Doors(Figure[Settings, Result]):
    LAST_STAGE = PROSE_STAGE = CHART

    def on_screen(self, settings: Settings) -> list[FirstRun | Case]:
        return [FirstRun(settings.seed), Case(settings.seed, settings.n, settings.runs)]

    def path_before(self) -> list[list[dict[str, Value]]]:
        return [[{"room": room} for room in range(2, 7)], [{"n": n} for n in SIZES if n != FEW]]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shown = Shown(result.beliefs, settings.n, settings.room)
        rules = Drawing(pictures.rules(shown.lasted, shown.n, shown.opens), _rules_left(shown))
        chart = _chart(settings, result)
        onward = (
            shared.onward(controls, FIT, "Show the rules that fit"),
            shared.onward(controls, TRY, "Next: let four policies try"),
            shared.onward(controls, CHART, "Next: average over many rooms"),
            parts.from_stage(
                FIT,
                controls.button("Run with new rooms", "seed", next_="seed"),
                controls.start_over(),
            ),
        )
        play = (
            _area("training", None, "seed", _training(shown, controls)),
            parts.from_stage(FIT, _area("rules", FIT, None, _rules(rules))),
            _area("room", None, None, _new_room(shown, controls)),
            parts.between_stages(FIT, TRY, _area("side", None, None, _examples(shown))),
            parts.from_stage(TRY, _area("side", TRY, None, _attempts(shown))),
            _area("onward", None, None, parts.row(onward)),
        )
        note = parts.aside(
            f"Each point is the mean of {parts.count(settings.runs, 'run')}, each with a rule of "
            f"its own and {NEW_ROOMS} new rooms. Bands show 95% intervals. In their training "
            "rooms, all but Random earn 1.00."
        )
        averages = _area("averages", CHART, "runs", controls.chart_panel(chart, 15), note)
        return Scene(
            status=_status(settings, result),
            asks=[
                "Nothing in the new room is hidden from you. Which door opens?",
                _agreement(shown),
                _how_typical(shown),
            ],
            body=[el("div", play, class_="doors"), parts.from_stage(CHART, averages)],
            slide=_slide(shown, rules, chart),
            options=controls.slider("runs", RUNS),
        )


def as_return(value: float) -> str:
    """
    >>> as_return(0.8 * 0.8), as_return(0.625 + 1e-15) == as_return(0.625)
    ('0.64', True)
    """
    return f"{rounded(round(value, 9), 2) / 100:.2f}"


def _area(name: str, stage: int | None, setting: str | None, *content: Content) -> Html:
    """A part of the layout, which comes into view when its `stage` begins or `setting` changes."""
    anchor = el("span", class_="anchor", data_reveals="stage")
    arrival = parts.between_stages(stage, stage + 1, anchor) if stage else None
    return el("div", content, arrival, class_=f"area at-{name}", data_reveals=setting)


def _training(shown: Shown, controls: Controls) -> Content:
    cards = [
        el(
            "div",
            pictures.room(shown.training.signs[room], shown.lit, int(shown.training.doors[room])),
            parts.from_stage(
                FIT, el("small", parts.count(int((shown.lasted > room).sum()), "rule"))
            ),
        )
        for room in range(shown.n)
    ]
    add = controls.button(
        "+", "n", sets={"n": min(shown.n + 1, SIZES[-1])}, aria_label="Add a training room"
    )
    vacant = [add, *[el("span")] * len(SIZES)][: len(SIZES) - shown.n]
    return (
        parts.heading("Training rooms, and what opened"),
        el("div", el("div", cards), parts.from_stage(FIT, vacant), class_="rooms result"),
        parts.before_stage(
            FIT,
            parts.aside(
                "The same cell of the sign decides in every room, and each symbol there stands "
                "for a door of its own. You aren't told which cell, or which door."
            ),
        ),
        parts.from_stage(FIT, controls.slider("n")),
    )


def _rules_left(shown: Shown) -> str:
    left = int(shown.fits.sum())
    return f"{left} of the {RULES} rules still {'fits' if left == 1 else 'fit'}"


def _rules(drawing: Drawing) -> Content:
    return (
        el("div", parts.heading(drawing.caption), drawing.svg, class_="result"),
        parts.aside(
            "A box for each cell of the sign, and a dot for each rule that reads it. "
            "Its letter is the door that it picks in the new room."
        ),
    )


def _new_room(shown: Shown, controls: Controls) -> Content:
    """static/js/widgets/doors.js opens the doors."""
    buttons = (
        el("button", letter, type="button", data_door=door, aria_label=f"Door {letter}")
        for door, letter in enumerate(LETTERS)
    )
    votes = (el("small", el("b", n), " vote" if n == 1 else " votes") for n in shown.votes)
    game = {"seed": shown.seed, "room": shown.number, "door": shown.door, "discount": DISCOUNT}
    picture = el(
        "div",
        parts.heading(f"New room {shown.number}"),
        pictures.sign(shown.sign, shown.lit),
        el("div", buttons, parts.from_stage(FIT, votes), class_="doorway"),
        class_="result",
        data_doors=game,
    )
    invitation = "Try a door. Your score, or return, starts at 1. A locked door costs 20% of it."
    says = el(
        "p",
        invitation,
        class_="aside says",
        aria_live="polite",
        data_keep="says",
        data_invitation=invitation,
    )
    return picture, el("div", says, controls.button("Another room", "room", next_="room"))


def _examples(shown: Shown) -> Content:
    """One rule for each door that has a vote."""
    cards = [
        el(
            "li",
            pictures.rule_card(int((shown.fits & (shown.opens == door)).argmax())),
            el("span", "votes for ", el("b", letter)),
        )
        for door, letter in enumerate(LETTERS)
        if shown.votes[door]
    ]
    heading = {1: "The one rule that fits"}.get(sum(shown.votes)) or (
        "One of the rules that fit" if len(cards) == 1 else "Rules that fit, and disagree"
    )
    return (
        el("div", parts.heading(heading), el("ul", cards, class_="examples"), class_="result"),
        parts.aside(
            "A rule reads one cell, and gives each symbol a door. Check one against the training "
            "rooms. A cell is faded when no rule that reads it is left."
        ),
    )


def _agreement(shown: Shown) -> str:
    doors_left = sum(map(bool, shown.votes))
    if sum(shown.votes) == 1:
        return f"{_rules_left(shown)}, so there is no doubt left about any room."
    if doors_left == 1:
        return f"{_rules_left(shown)}. They happen to agree about this room."
    advice = " Add training rooms, and see them fall." * (shown.n < SIZES[-1])
    return f"{_rules_left(shown)}, and they vote for {doors_left} different doors.{advice}"


def _ending(policy: str, tried: Sequence[int], door: int) -> str:
    if tried[-1] == door:
        return f"Out on try {len(tried)}: {as_return(DISCOUNT ** (len(tried) - 1))}"
    return "Stuck for ever: 0.00" if policy == "greedy" else f"Not out by try {len(tried)}"


def _attempts(shown: Shown) -> Content:
    lanes, longest = [], 0
    for policy, (name, habit, tone, _) in POLICIES.items():
        tried = shown.tries(policy, MOST_TRIES)
        ending, longest = _ending(policy, tried, shown.door), max(longest, len(tried))
        lines = [f"Try {n}: door {LETTERS[door]}" for n, door in enumerate(tried, 1) for _ in "to"]
        label = f"{name} tries {', '.join(LETTERS[door] for door in tried)}. {ending}."
        lanes.append(
            el(
                "div",
                el("p", el("b", name, style=f"color:var(--{tone})"), el("small", habit)),
                pictures.attempt(tried, shown.door, tone, label),
                el("p", ending, data_frames={"text": [*lines, ending]}),
            )
        )
    return (
        parts.heading("Four policies, or ways to choose"),
        el("div", lanes, class_="lanes result"),
        parts.player(2 * longest, rate=3, waits=TRY),
        parts.from_stage(CHART, el("p", _how_typical(shown), class_="aside result")),
    )


def _how_typical(shown: Shown) -> str:
    if not shown.fooled:
        return f"After these training rooms, Greedy is right in all {NEW_ROOMS} new rooms."
    return (
        f"Greedy is perfect in training, but stuck in {shown.fooled} of the {NEW_ROOMS} new rooms."
    )


def _status(settings: Settings, result: Result) -> str:
    if not (point := result.points.get(settings.n)):
        return shared.WORKING
    greedy, random, eliminate = (
        as_return(point.unseen[policy].value) for policy in ("greedy", "random", "eliminate")
    )
    than = ("less than", "not clearly different from", "more than")[
        direction(point.greedy_gain) + 1
    ]
    return (
        f"After {parts.count(settings.n, 'training room')}, Greedy's mean return in new rooms is "
        f"{greedy}, {than} Random's {random}. Eliminate earns {eliminate}."
    )


def _chart(settings: Settings, result: Result) -> Drawing:
    drawn = shared.so_far(result.points.get(n) for n in SIZES)
    series = [
        Series(name, [point.unseen[policy] for point in drawn], tone, dash, policy != "random")
        for policy, (name, _, tone, dash) in POLICIES.items()
    ]
    return LineChart(
        "Mean return in new rooms",
        "Training rooms",
        SIZES,
        series,
        log=False,
        y_text=as_return,
        cursor=settings.n,
        label_spacing=9,
    ).draw()


def _slide(shown: Shown, rules: Drawing, chart: Drawing) -> Iterator[Drawing]:
    yield Drawing(pictures.room(shown.sign, shown.lit, None), "A new room", (0, 3, 0, 3))
    yield from (rules, chart)


serve_alone(__name__, __file__)
