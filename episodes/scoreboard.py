"""How the race names its runners and counts their results."""

from collections.abc import Iterable, Mapping

from app.ui import guesses, parts
from app.ui.readout import Cell, Readout
from app.ui.scene import Scene
from episodes import tallies
from sim.experiments import race
from sim.experiments.race import TRAINING_MAZES, Races
from sim.formats.rounding import percent
from sim.pictures.characters import character
from sim.pictures.chart import Drawing
from sim.pictures.marks import icon, mark
from sim.pictures.markup import Content, Html, el
from sim.words import N_, gettext, ngettext

type Pair = tuple[str, str]

NAMES = {
    "specialist": N_("Specialist"),
    "generalist": N_("Generalist"),
    "third": N_("One-maze Generalist"),
    "wide": N_("Wide view"),
    "compass": N_("Compass follower"),
    "untrained": N_("Random walker"),
}


def hire(pair: Pair, races: Races) -> guesses.Guess:
    """A card for each of the pair. The one to pick is the one that wins more of the `races`."""
    faces = {
        who: _card(who, races[who].seen if who in races else None)
        for who in sorted(pair, key=list(NAMES).index)
    }
    winner = None
    if races.keys() >= {*pair}:
        first, second, *_ = race.scoreboard(races, pair)
        winner = "tie" if first == second else pair[first < second]
    names = {who: gettext(NAMES[who]) for who in pair} | {"tie": gettext("tie")}
    return guesses.pick(names, winner, faces)


def _card(who: str, seen: float | None) -> Content:
    score = parts.stat("–", gettext("never trained"), "muted")
    if who in TRAINING_MAZES:
        meaning = ngettext(
            "training score, in {n} maze", "training score, in {n} mazes", TRAINING_MAZES[who]
        )
        score = parts.stat("…" if seen is None else percent(seen), meaning, "seen")
    face = el("svg", character(who), viewBox="-1.5 -.9 3 1.8", aria_hidden="true", width="100%")
    return face, el("strong", gettext(NAMES[who])), score


def counts(pair: Pair, races: Races, decided: int = 0) -> Html:
    """Before frame `decided`, the last race is not counted."""
    meanings = [
        *((icon(who), gettext(NAMES[who])) for who in pair),
        gettext("ties"),
        gettext("both fail"),
    ]
    latest, shown = race.outcomes(races, pair)[-1], []
    for outcome, count in enumerate(race.scoreboard(races, pair)):
        frames = [count - 1] * decided + [count] if decided and outcome == latest else []
        shown.append(parts.stat(count, meanings[outcome], "" if outcome < 2 else "muted", frames))
    label = gettext("Scoreboard")
    return el("div", shown, class_="stats scoreboard", role="group", aria_label=label)


def wins(pair: Pair, races: Races, batch: int) -> str:
    first, second, *_ = race.scoreboard(races, pair)
    return gettext(
        "Wins in races {first} to {last}: {one} {wins}, {other} {losses}.",
        **tallies.span_of_hundred(batch),
        one=gettext(NAMES[pair[0]]),
        other=gettext(NAMES[pair[1]]),
        wins=first,
        losses=second,
    )


def hundred(pair: Pair, runners: Iterable[str], races: Races, batch: int) -> Scene:
    """Without its question and controls."""
    marks = [(*pair, "tie", "failed")[outcome] for outcome in race.outcomes(races, pair)]
    placed = (mark(name, index % 20, index // 20, 0.95) for index, name in enumerate(marks))
    sheet = el("svg", placed, viewBox="-.5 -.5 20 5", class_="board", stroke_linecap="round")
    caption = gettext("The winner of each race")
    return Scene(
        question="",
        picture=parts.answered(
            parts.heading(caption), parts.grid(map(icon, marks), role="img", aria_label=caption)
        ),
        answer=wins(pair, races, batch),
        numbers=parts.answered(counts(pair, races)),
        more=parts.answered(solved(runners, races)),
        legend=[
            *((who, NAMES[who]) for who in pair),
            ("tie", N_("tie")),
            ("failed", N_("both fail")),
        ],
        slide=[Drawing(sheet, caption)],
        table=table(pair, runners, {span(**tallies.span_of_hundred(batch)): races}),
    )


def solved(runners: Iterable[str], races: Races) -> Content:
    rates = {who: lane.success for who, lane in races.items()}
    shares = (
        gettext("{agent} solves {share}.", agent=gettext(NAMES[who]), share=percent(rates[who]))
        for who in runners
        if who in TRAINING_MAZES
    )
    return el("p", " ".join(shares), class_="aside baselines result"), parts.baselines(rates)


def span(first: int, last: int) -> str:
    if first == last:
        return gettext("Race {number}", number=first)
    return gettext("Races {first} to {last}", first=first, last=last)


def table(pair: Pair, runners: Iterable[str], heats: Mapping[str, Races]) -> Readout:
    """A column for each of the `heats`."""
    names = {who: gettext(NAMES[who]) for who in (*runners, "untrained", "compass")}
    outcomes = (
        *(gettext("{agent} wins", agent=names[who]) for who in pair),
        gettext("ties"),
        gettext("both fail"),
    )
    boards = [race.scoreboard(races, pair) for races in heats.values()]
    rows: list[tuple[Cell, ...]] = [*zip(outcomes, *boards, strict=True)]
    for who, name in names.items():
        lanes = [races[who] for races in heats.values()]
        rows.append((gettext("{agent}, solved", agent=name), *(lane.success for lane in lanes)))
        if who in TRAINING_MAZES:
            rows.append(
                (gettext("{agent}, in training", agent=name), *(lane.seen for lane in lanes))
            )
    return Readout(gettext("Scoreboard"), ["", *heats], rows)
