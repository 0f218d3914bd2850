"""Episode 5: Specialist against Generalist, then the final, and a race for the reader."""

from dataclasses import dataclass, replace

import numpy as np

from app.alone import serve_alone
from app.ui import editor, parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes import fog, tallies
from sim.agents.wide import REACH
from sim.experiments import race
from sim.experiments.race import BATCH, FINAL, FIRST_ROUND, TRAINING_MAZES, Races, Result
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.mazes.layouts import STANDARD
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing
from sim.pictures.marks import icon, mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.window import window
from sim.settings import Value, switch
from sim.words import N_, gettext, ngettext
from sim.world.rollout import Rollouts

NAMES = {
    "specialist": N_("Specialist"),
    "generalist": N_("Generalist"),
    "third": N_("One-maze Generalist"),
    "wide": N_("Wide view"),
    "compass": N_("Compass follower"),
}
UNWATCHED = 101  # the reader's own first race, in a maze that they are unlikely to have seen


@dataclass(frozen=True)
class Settings(race.Settings, editor.EditorSettings):
    guess: int = guess_setting("How many of 100 races you expect the Generalist to win.")
    you: bool = switch(False, "Race them yourself", "Run this race yourself, in fog.")

    @property
    def pair(self) -> tuple[str, str]:
        return FINAL if self.final else FIRST_ROUND

    @property
    def runners(self) -> tuple[str, ...]:
        return FINAL if self.final else (*FIRST_ROUND[::-1], *["third"] * self.third)


class Race(Figure[Settings, Result]):
    STEPS = (
        Step("race", N_("One race"), asks="start", holds=("draw",)),
        Step(
            "hundred",
            N_("A hundred races"),
            asks="batch",
            sets={"batch": 1, "maze": ""},
            holds=("batch",),
            needs=("batch",),
            control="batch",
        ),
        Step(
            "final",
            N_("The final"),
            "final",
            {"final": True},
            holds=("final",),
            needs=("final",),
            control="final",
        ),
        Step(
            "you",
            N_("Your turn"),
            sets={"you": True, "draw": UNWATCHED, "maze": ""},
            holds=("you",),
            needs=("you",),
            control="you",
        ),
        editor.STEP,
    )
    CONTROLS = ("start", "draw", "guess", "batch", "final", "you", "editor", "bare", "third")
    PROSE_STAGE = 2

    def has_result(self, settings: Settings) -> bool:
        return not editor.is_asking(settings)

    def default_path(self) -> list[list[dict[str, Value]]]:
        later: list[dict[str, Value]] = [{"step": "final", "draw": draw} for draw in range(2, 11)]
        later += [
            {"step": step, "batch": batch} for step in ("hundred", "final") for batch in (1, 2)
        ]
        later += [{"step": "you", "draw": UNWATCHED + more} for more in range(1, 5)]
        return [[{"draw": draw} for draw in range(2, 11)], later]

    def draw_race(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            _one_race(settings, result, controls, "start"),
            question=gettext("Neither has seen this maze. Which will reach the goal first?"),
            invitation=gettext("Here are their training scores. Which would you hire?"),
        )

    def draw_hundred(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        races = result.tests["hundred"]
        wins = race.scoreboard(races, settings.pair)[
            settings.pair.index("generalist") if not settings.final else 0
        ]
        scene, is_asked = _hundred(settings, races), settings.batch == 1 and not settings.final
        blank = parts.grid([el("span", class_="vacant")] * BATCH)
        guess = parts.stats(parts.guess_stat()) if is_asked else None
        return replace(
            scene,
            question=gettext("How many of {n} races will the Generalist win?", n=BATCH),
            picture=(parts.asking(blank), parts.answered(scene.picture)),
            invitation=gettext("One race proves little. Make a guess if you like."),
            numbers=parts.answered(scene.numbers, guess),
            controls=tallies.hundreds(controls, settings.batch, gettext("Run 100 races")),
            more=(_runners(settings, controls), scene.more),
            outcome=str(wins) if is_asked else None,
        )

    def draw_final(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if settings.batch and not settings.maze:
            another = controls.button(gettext("Another hundred"), "batch", next_="batch")
            back = controls.button(gettext("Watch one race"), "draw", sets={"batch": 0})
            buttons = (
                controls.answer(gettext("Start the race"), "final"),
                parts.answered(another, back),
            )
            scene = _hundred(settings, result.tests["hundred"])
            scene = replace(
                scene,
                picture=parts.answered(scene.picture),
                numbers=parts.answered(scene.numbers),
                controls=parts.row(buttons),
            )
        else:
            hundred = controls.button(
                gettext("Run 100 races"), "batch", sets={"batch": 1, "maze": ""}
            )
            scene = _one_race(settings, result, controls, "final", hundred)
        return replace(
            scene,
            question=gettext("Can Wide view outrun an agent that learns nothing?"),
            invitation=gettext(
                "Wide view sees 7×7 tiles. The Compass follower just heads for the goal."
            ),
        )

    def draw_you(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if settings.maze:  # which holds no surprises
            return self.draw_race(settings, result, controls)
        attempts = _attempts(settings, result)
        new = controls.button(gettext("New race"), "draw", next_="draw")
        return replace(
            fog.scene(attempts, NAMES, new),
            more=(controls.switch("final"), _runners(settings, controls)),
            legend=[*parts.ENDS, *((who, NAMES[who]) for who in attempts), ("reader", N_("you"))],
            slide=[_track(settings, attempts)],
        )

    def draw_editor(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        attempts = _attempts(settings, result)
        maze = attempts[settings.pair[0]].mazes[0]
        drawing = editor.own_board(settings, maze, _running(attempts))
        return Scene(
            question=gettext("Can you draw a maze where the favourite loses?"),
            picture=editor.canvas(
                drawing, cached(settings.seed, "test", settings.draw)[settings.draw - 1]
            ),
            answer=_verdict(settings, result),
            controls=editor.tools(controls, back_to="race"),
            more=(controls.switch("final"), _runners(settings, controls)),
            film=replace(_film(settings, result), autoplay=False),
            legend=_legend(settings),
            slide=[drawing],
        )


def _attempts(settings: Settings, result: Result) -> dict[str, Rollouts]:
    return {
        who: attempt for who in settings.runners if (attempt := result.tests["shown"][who].attempt)
    }


def _running(attempts: dict[str, Rollouts]) -> Content:
    lanes = zip(attempts.items(), (-0.23, 0.23, 0.01), strict=False)
    return [pictures.runner(attempt, 0, who, shift=shift) for (who, attempt), shift in lanes]


def _track(settings: Settings, attempts: dict[str, Rollouts]) -> Drawing:
    """All the runners in one maze."""
    maze = attempts[settings.pair[0]].mazes[0]
    if settings.maze:
        return editor.own_board(settings, maze, _running(attempts))
    sees = window(attempts["wide"], 0, "wide", REACH, mist=0) if "wide" in attempts else None
    svg = pictures.board(maze, sees, _running(attempts), label=pictures.describe(maze))
    return Drawing(svg, gettext("Race {number}", number=settings.draw))


def _film(settings: Settings, result: Result) -> Film:
    attempts = _attempts(settings, result)
    if editor.unplayable(settings, attempts[settings.pair[0]].mazes[0]):
        return Film(0)
    last = max(1, *(int(each.steps[0]) for each in attempts.values()))
    return Film(last, [(_decided(settings, result) - 1, gettext("They are off."))], rate=6)


def _decided(settings: Settings, result: Result) -> int:
    """A race is decided when its winner arrives, or else when both have stopped."""
    shown, attempts = result.tests["shown"], _attempts(settings, result)
    stops = max(int(attempts[who].steps[0]) for who in settings.pair)
    return max(1, int(min(stops, *(shown[who].times[0] for who in settings.pair))))


def _one_race(
    settings: Settings, result: Result, controls: Controls, asks: str, also: Content = None
) -> Scene:
    drawing, tally = _track(settings, _attempts(settings, result)), result.tests["tally"]
    fresh: dict[str, Value] = {"maze": "", "ask": "none"}
    new = controls.button(gettext("New race"), "draw", sets=fresh, next_="draw", counted=True)
    scoreboard = None if settings.maze else _scoreboard(settings, tally, _decided(settings, result))
    scores = parts.stats(
        _training_score(who, result.tests["shown"][who].seen) for who in settings.runners
    )
    return Scene(
        question="",
        picture=parts.mazes(drawing),
        answer=_verdict(settings, result),
        numbers=(parts.asking(scores), parts.answered(scoreboard)),
        controls=parts.row(
            controls.answer(gettext("Start the race"), asks), parts.answered(new, also)
        ),
        more=(
            _runners(settings, controls),
            parts.row(editor.open_button(controls)),
            None
            if settings.maze
            else parts.answered(scores, parts.at_the_end(_solved(settings, tally))),
        ),
        film=_film(settings, result),
        legend=_legend(settings),
        slide=[drawing],
    )


def _hundred(settings: Settings, races: Races) -> Scene:
    pair, outcomes = settings.pair, race.outcomes(races, settings.pair)
    first, second, *_ = race.scoreboard(races, pair)
    names = {"one": gettext(NAMES[pair[0]]), "other": gettext(NAMES[pair[1]])}
    answer = gettext(
        "Wins in races {first} to {last}: {one} {wins}, {other} {losses}.",
        **tallies.span_of_hundred(settings.batch),
        **names,
        wins=first,
        losses=second,
    )
    marks = [(*pair, "tie", "failed")[outcome] for outcome in outcomes]
    placed = (mark(name, index % 20, index // 20, 0.95) for index, name in enumerate(marks))
    sheet = el("svg", placed, viewBox="-.5 -.5 20 5", class_="board", stroke_linecap="round")
    caption = gettext("The winner of each race")
    return Scene(
        question="",
        picture=(
            parts.heading(caption),
            parts.grid(map(icon, marks), role="img", aria_label=caption),
        ),
        answer=answer,
        numbers=_scoreboard(settings, races),
        more=parts.answered(_solved(settings, races)),
        legend=[
            *((who, NAMES[who]) for who in pair),
            ("tie", N_("tie")),
            ("failed", N_("both fail")),
        ],
        slide=[Drawing(sheet, caption)],
    )


def _runners(settings: Settings, controls: Controls) -> Content:
    return None if settings.final else (controls.switch("bare"), controls.switch("third"))


def _legend(settings: Settings) -> list[tuple[str, str]]:
    lost = [("lost", N_("no arrow here"))] * (settings.bare and not settings.final)
    return [
        *parts.ENDS,
        *((who, NAMES[who]) for who in settings.runners),
        ("failed", N_("failed")),
        *lost,
    ]


def _training_score(who: str, seen: float | None) -> Html:
    name = gettext(NAMES[who])
    if seen is None:
        return parts.stat("–", (icon(who), gettext("{agent}, untrained", agent=name)), "muted")
    meaning = ngettext(
        "{agent}, in {n} maze", "{agent}, in {n} mazes", TRAINING_MAZES[who], agent=name
    )
    return parts.stat(percent(seen), (icon(who), meaning), "seen")


def _scoreboard(settings: Settings, races: Races, decided: int = 0) -> Html:
    """Before frame `decided`, the last race is not counted."""
    pair, counts = settings.pair, []
    meanings = [
        *((icon(who), gettext(NAMES[who])) for who in pair),
        gettext("ties"),
        gettext("both fail"),
    ]
    latest = race.outcomes(races, pair)[-1]
    for outcome, count in enumerate(race.scoreboard(races, pair)):
        frames = [count - 1] * decided + [count] if decided and outcome == latest else []
        counts.append(parts.stat(count, meanings[outcome], "" if outcome < 2 else "muted", frames))
    return el(
        "div", counts, class_="stats scoreboard", role="group", aria_label=gettext("Scoreboard")
    )


def _solved(settings: Settings, races: Races) -> Content:
    rates = {who: lane.success for who, lane in races.items()}
    shares = (
        gettext("{agent} solves {share}.", agent=gettext(NAMES[who]), share=percent(rates[who]))
        for who in settings.runners
        if who in TRAINING_MAZES
    )
    return el("p", " ".join(shares), class_="aside baselines result"), parts.baselines(rates)


def _verdict(settings: Settings, result: Result) -> str:
    pair, shown = settings.pair, result.tests["shown"]
    maze = _attempts(settings, result)[pair[0]].mazes[0]
    if why := editor.unplayable(settings, maze):
        return why
    outcome, best = race.outcomes(shown, pair)[0], min(shown[who].times[0] for who in pair)
    if np.isinf(best):
        words = gettext("Neither reaches the goal in time.")
    elif outcome < 2:
        winner = gettext(NAMES[pair[outcome]])
        words = ngettext(
            "Winner: {agent}, in {n} step.",
            "Winner: {agent}, in {n} steps.",
            int(best),
            agent=winner,
        )
    else:
        words = ngettext("They tie, at {n} step.", "They tie, at {n} steps.", int(best))
    if settings.final or maze.walls.shape == (STANDARD.size, STANDARD.size):
        return words
    resized = gettext("The Specialist’s arrows stay where they were, counted from the top left.")
    return f"{words} {resized}"


serve_alone(__name__, __file__)
