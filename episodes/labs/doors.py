"""Lab: find the door yourself, then watch four policies act on the rules that fit."""

import re
from dataclasses import dataclass

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes.labs import doors_pictures as pictures
from episodes.labs import shared
from episodes.labs.comparing import direction
from episodes.labs.doors_pictures import FRAMES_A_TRY, LETTERS
from sim.errors import refusal
from sim.experiments import doors
from sim.experiments.doors import FEW, NEW_ROOMS, SIZES, Case, FirstRun, Point, Result, Shown
from sim.formats.rounding import rounded
from sim.pictures.chart import Drawing, LineChart, Series
from sim.pictures.markup import Content, Html, el
from sim.settings import Setting, Value, declare, whole
from sim.words import N_, gettext, ngettext, number
from sim.world.doors import DISCOUNT, RULES

RUNS = (10, 50, 200, 500)
MOST_TRIES = 8  # that are shown
POLICIES = {  # its name, what it does, its character and its line
    "greedy": (N_("Greedy"), N_("always the favourite"), "specialist", "solid"),
    "sample": (N_("Sample"), N_("follows a random vote"), "third", "dashed"),
    "eliminate": (N_("Eliminate"), N_("favourite not yet tried"), "generalist", "dash-dot"),
    "random": (N_("Random"), N_("any door (baseline)"), "muted", "dotted"),
}


def _tidy_tries(entry: str) -> str:
    """A seed, a room, and the doors that were tried there in turn: 1.2.CA."""
    if not re.fullmatch(r"\d{1,10}\.\d\d?\.[A-D]{1,4}", entry):
        raise refusal("An entry is a seed, a room and its doors, such as 1.2.CA.")
    return entry


_TRIED = Setting(
    "list",
    "",
    "Doors tried",
    "The doors that you tried, as SEED.ROOM.DOORS*…",
    high=NEW_ROOMS,
    drawn=False,
    tidy=_tidy_tries,
)


@dataclass(frozen=True)
class Settings(doors.Settings):
    n: int = whole(FEW, SIZES[0], SIZES[-1], "Training rooms", "How many rooms it learns from.")
    room: int = whole(1, 1, NEW_ROOMS, "New room", "Which of the new rooms is on show.")
    tried: str = declare(_TRIED)


class Doors(Figure[Settings, Result]):
    STEPS = (
        Step("room", N_("Your turn"), asks="answer"),
        Step("policies", N_("Four agents"), asks="answer"),
        Step("averages", N_("Many rooms"), asks="answer", holds=("runs",)),
        Step("rules", N_("Less doubt")),
    )
    CONTROLS = ("answer", "n", "room", "seed", "runs")
    PROSE_STAGE = 3

    def on_screen(self, settings: Settings) -> list[FirstRun | Case]:
        return [FirstRun(settings.seed), Case(settings.seed, settings.n, settings.runs)]

    def default_path(self) -> list[list[dict[str, Value]]]:
        steps = [step.name for step in self.STEPS]
        return [
            [{"room": 2}],
            [{"step": step, "room": room} for step in steps for room in range(2, 7)],
            [{"step": step, "n": n} for step in steps for n in SIZES if n != FEW],
        ]

    def draw_room(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shown = Shown(result.beliefs, settings.n, settings.room)
        seen = zip(shown.training.signs[: shown.n], shown.training.doors, strict=False)
        training = [pictures.room(sign, shown.lit, int(door)) for sign, door in seen]
        title = gettext("New room {number}", number=shown.number)
        sides = (
            (gettext("Training rooms, and what opened"), parts.grid(training, aspect=4 / 5.6)),
            (title, parts.grid([_playable(shown)], aspect=4 / 5.6, lines=2)),
        )
        halves = (el("div", parts.heading(words), side) for words, side in sides)
        says = el("p", class_="commentary says", aria_live="polite", data_keep="says")
        return Scene(
            question=gettext("Nothing is hidden from you. Which door opens?"),
            picture=(el("div", halves, class_="rooms"), says),
            invitation=gettext(
                "Try a door. One cell of the sign always decides: each symbol there stands for "
                "its own door."
            ),
            answer=f"{_rules_left(shown)} {_agreement(shown)}",
            numbers=parts.answered(_examples(shown)),
            controls=parts.row(
                controls.answer(gettext("Could I have known?")), _another_room(controls)
            ),
            more=(controls.slider("n"), _new_rule(controls)),
            slide=[
                *(Drawing(each, gettext("Training room")) for each in training),
                Drawing(pictures.room(shown.sign, shown.lit, None), title),
            ],
            table=_votes(shown),
        )

    def draw_policies(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shown = Shown(result.beliefs, settings.n, settings.room)
        tries = {policy: shown.tries(policy, MOST_TRIES) for policy in POLICIES}
        length = FRAMES_A_TRY * max(map(len, tries.values()))
        lanes = (_lane(shown, policy, tried) for policy, tried in tries.items())
        if tries["greedy"][-1] == shown.door:
            here = gettext("Here the favourite door opens, so Greedy gets out at once.")
        else:
            here = gettext("Greedy tries the same locked door for ever.")
        stuck = gettext("It is stuck in {some} of {n} new rooms.", some=shown.fooled, n=NEW_ROOMS)
        return Scene(
            question=gettext("Four agents know the votes. Which will get out?"),
            picture=parts.grid(lanes, aspect=4 / 2.9, lines=3),
            invitation=gettext(
                "Each has its own policy, or way to choose. The favourite is the first door with "
                "the most votes."
            ),
            answer=f"{here} {stuck}",
            controls=parts.row(
                controls.answer(gettext("Let them try")), parts.answered(_another_room(controls))
            ),
            more=(controls.slider("n"), _new_rule(controls)),
            table=Readout(
                gettext("New room {number}", number=shown.number),
                ["", gettext("Doors tried"), gettext("Return")],
                [
                    (
                        gettext(POLICIES[policy][0]),
                        " ".join(LETTERS[door] for door in tried),
                        _earned(shown, policy, tried),
                    )
                    for policy, tried in tries.items()
                ],
                show=as_return,
            ),
            film=Film(length, [(length - 1, gettext("They are trying the doors."))], rate=4),
            slide=(
                Drawing(pictures.attempt(shown, tries[policy], who), gettext(name))
                for policy, (name, _, who, _) in POLICIES.items()
            ),
        )

    def draw_averages(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        point, chart = result.points.get(settings.n), _chart(settings, result)
        scores = (
            parts.stat(as_return(point.unseen[policy].value), gettext(POLICIES[policy][0]))
            for policy in ("greedy", "random", "eliminate")
            if point
        )
        note = gettext(
            "Bands are 95% intervals. In their training rooms, all but Random get a return of 1."
        )
        return Scene(
            question=gettext("Does the best guess beat trying doors at random?"),
            picture=controls.chart_panel(chart),
            invitation=gettext(
                "The return is 1 for getting out, less a fifth for each locked door. Here is "
                "Random's average."
            ),
            answer=_against_random(point) if point else gettext(shared.WORKING),
            numbers=parts.answered(parts.stats(scores)),
            controls=(
                controls.answer(gettext("Test the others")),
                parts.answered(controls.slider("n")),
            ),
            more=(controls.slider("runs", RUNS), _new_rule(controls), parts.aside(note)),
            slide=[chart],
        )

    def draw_rules(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shown = Shown(result.beliefs, settings.n, settings.room)
        dots = pictures.rules(shown)
        key = gettext(
            "Each box is a cell of the sign, and each dot a rule that reads it. A letter is that "
            "rule's vote in the new room."
        )
        return Scene(
            question=gettext("How many training rooms does it take to be sure?"),
            picture=parts.grid([dots], aspect=27.6 / 19.6),
            answer=f"{_rules_left(shown)} {_doubt(shown)}",
            numbers=parts.aside(key),
            controls=controls.slider("n", large=True),
            more=_new_rule(controls),
            slide=[Drawing(dots)],
            table=_votes(shown),
        )


def as_return(value: float) -> str:
    """
    >>> as_return(0.8 * 0.8), as_return(0.625 + 1e-15) == as_return(0.625)
    ('0.64', True)
    """
    return number(rounded(round(value, 9), 2) / 100, places=2)


def _earned(shown: Shown, policy: str, tried: list[int]) -> float | None:
    """None if it is not out yet, but still could get out, as Greedy never can."""
    if tried[-1] == shown.door:
        return DISCOUNT ** (len(tried) - 1)
    return 0.0 if policy == "greedy" else None


def _votes(shown: Shown) -> Readout:
    doors = (gettext("Door {door}", door=letter) for letter in LETTERS)
    rows = [*zip(doors, shown.votes, strict=True), (gettext("All doors"), sum(shown.votes))]
    return Readout(gettext("New room {number}", number=shown.number), ["", gettext("Votes")], rows)


def _another_room(controls: Controls) -> Html:
    return controls.button(gettext("Another room"), "room", next_="room")


def _new_rule(controls: Controls) -> Html:
    return parts.row(controls.new_seed(gettext("Play with a new rule")))


def _playable(shown: Shown) -> Html:
    """static/js/widgets/doors.js opens the doors."""
    buttons = (
        el("button", letter, type="button", aria_label=gettext("Door {door}", door=letter))
        for letter in LETTERS
    )
    votes = (el("small", ngettext("{n} vote", "{n} votes", n)) for n in shown.votes)
    game = {"seed": shown.seed, "room": shown.number, "doors": shown.doors, "discount": DISCOUNT}
    doorway = el("div", buttons, parts.answered(votes), class_="doorway")
    return el("div", pictures.sign(shown.sign, shown.lit), doorway, data_doors=game)


def _examples(shown: Shown) -> Content:
    """One rule for each door that has a vote."""
    cards = (
        el(
            "li",
            pictures.rule_card(int((shown.fits & (shown.opens == door)).argmax())),
            gettext("This rule votes for {door}.", door=letter),
        )
        for door, letter in enumerate(LETTERS)
        if shown.votes[door]
    )
    return el("ul", cards, class_="rule-cards result")


def _rules_left(shown: Shown) -> str:
    return ngettext(
        "Of {all} possible rules, {n} fits the training rooms.",
        "Of {all} possible rules, {n} fit the training rooms.",
        sum(shown.votes),
        all=RULES,
    )


def _agreement(shown: Shown) -> str:
    doors_left = sum(map(bool, shown.votes))
    if doors_left == 1:
        return gettext("Only one door gets a vote, so you could have known.")
    return gettext("They vote for {n} different doors, so nobody could know.", n=doors_left)


def _doubt(shown: Shown) -> str:
    if sum(shown.votes) == 1:
        return gettext("No doubt is left about any room.")
    if shown.n < SIZES[-1]:
        return gettext("Add a room, and the rules that get it wrong fall away.")
    return gettext("Even now, some doubt is left.")


def _lane(shown: Shown, policy: str, tried: list[int]) -> Html:
    name, habit, who, _ = POLICIES[policy]
    ending = gettext("Not out by try {n}", n=len(tried))
    if earned := _earned(shown, policy, tried):
        ending = gettext("Out! Return: {earned}", earned=as_return(earned))
    elif earned == 0:
        ending = gettext("Stuck. Return: 0")
    lines = [gettext("Try {n}", n=n + 1) for n in range(len(tried)) for _ in range(FRAMES_A_TRY)]
    return el(
        "div",
        el("p", el("b", gettext(name), style=f"color:var(--{who})"), el("small", gettext(habit))),
        pictures.attempt(shown, tried, who),
        parts.commentary(["", *lines[1:], ending]),
        class_="lane",
    )


def _against_random(point: Point) -> str:
    return (
        gettext("With this many training rooms, Greedy and Random don't clearly differ."),
        gettext("With this many training rooms it does: Greedy knows enough to beat Random."),
        gettext("No. With so few training rooms, Greedy does worse in new rooms than Random."),
    )[direction(point.greedy_gain)]


def _chart(settings: Settings, result: Result) -> Drawing:
    drawn = shared.so_far(result.points.get(n) for n in SIZES)
    series = [
        Series(gettext(name), [each.unseen[policy] for each in drawn], who, dash, learns, learns)
        for policy, (name, _, who, dash) in POLICIES.items()
        for learns in [policy != "random"]
    ]
    return LineChart(
        gettext("Average return in new rooms"),
        gettext("Training rooms"),
        SIZES,
        series,
        log=False,
        y_text=as_return,
        cursor=settings.n,
    ).draw()


serve_alone(__name__, __file__)
