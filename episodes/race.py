"""Episode 5: Specialist against Generalist, then the final, and a race for the reader."""

from dataclasses import dataclass, replace

import numpy as np

from app.alone import serve_alone
from app.ui import editor, guesses, parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes import fog, scoreboard, tallies
from episodes.scoreboard import NAMES
from sim.agents.wide import REACH
from sim.experiments import race
from sim.experiments.race import BATCH, FINAL, FIRST_ROUND, TWIST, Result
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.mazes.layouts import STANDARD
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, el
from sim.pictures.window import window
from sim.settings import Value, switch
from sim.words import N_, gettext, ngettext
from sim.world.rollout import Rollouts

UNWATCHED = 101  # the reader's own first race, in a maze that they are unlikely to have seen


@dataclass(frozen=True)
class Settings(race.Settings, editor.EditorSettings, guesses.GuessSettings):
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
        Step("race", N_("One race"), asks="start", holds=("draw", guesses.NAME)),
        Step(
            "hundred",
            N_("100 races"),
            asks="batch",
            sets={"batch": 1, "maze": ""},
            holds=("batch",),
            needs=("batch",),
            control="batch",
        ),
        Step(
            "twist",
            N_("A late entry"),
            asks="twist",
            sets={"batch": 1, "maze": ""},
            needs=("batch",),
            control="twist",
        ),
        Step(
            "final",
            N_("The final"),
            "final",
            {"final": True},
            holds=("final",),
            needs=("final",),
            control="final",
            beats=({"batch": 1},),
        ),
        Step(
            "you",
            N_("Your turn"),
            sets={"you": True, "draw": UNWATCHED, "maze": ""},
            holds=("you",),
            needs=("you",),
            control="you",
            further=True,
        ),
        editor.STEP,
    )
    STAGES = ("race", "hundred", "final", "you", "editor")
    CONTROLS = (
        *("start", "draw", "guess", "batch", "twist"),
        *("final", "you", "editor", "bare", "third"),
    )
    PROSE_STAGE = 2

    def has_result(self, settings: Settings) -> bool:
        return not editor.is_asking(settings)

    def default_path(self) -> list[list[dict[str, Value]]]:
        later: list[dict[str, Value]] = [{"step": "final", "draw": draw} for draw in range(2, 11)]
        later += [
            {"step": step, "batch": batch}
            for step in ("hundred", "twist", "final")
            for batch in (1, 2)
        ]
        later += [{"step": "you", "draw": UNWATCHED + more} for more in range(1, 5)]
        return [[{"draw": draw} for draw in range(2, 11)], later]

    def draw_race(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if _is_training(settings, result):
            return self.draw_final(settings, result, controls)
        scene = replace(
            _one_race(settings, result, controls, "start"),
            question=gettext("Which would you hire for a maze that neither has seen?"),
        )
        return _hiring(scene, scoreboard.hire(settings.pair, result.tests["shown"]))

    def draw_hundred(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if _is_training(settings, result):
            return self.draw_final(settings, result, controls)
        races, is_asked = result.tests["hundred"], settings.batch == 1 and not settings.final
        scene = scoreboard.hundred(settings.pair, settings.runners, races, settings.batch)
        blank = parts.grid([el("span", class_="vacant")] * BATCH)
        guess = parts.stats(parts.guess_stat()) if is_asked else None
        return replace(
            scene,
            question=gettext("How many of {n} races will the Generalist win?", n=BATCH),
            picture=(parts.asking(blank), scene.picture),
            invitation=gettext("Guess if you like."),
            numbers=(scene.numbers, parts.answered(guess)),
            controls=tallies.hundreds(controls, settings.batch, gettext("Run 100 races")),
            more=(_runners(settings, controls), scene.more),
            outcome=str(race.scoreboard(races, FIRST_ROUND)[0]) if is_asked else None,
        )

    def draw_twist(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        races = result.tests["hundred"]
        scene = replace(
            scoreboard.hundred(TWIST, TWIST, races, settings.batch),
            question=gettext("Trained against untrained: which will win more races?"),
            controls=tallies.hundreds(controls, settings.batch, gettext("Run 100 races"), "twist"),
        )
        return _hiring(scene, scoreboard.hire(TWIST, races))

    def draw_final(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        start = controls.answer(gettext("Start the race"), "final")
        races = result.tests["shown" if settings.maze else "hundred" if settings.batch else "first"]
        if _is_training(settings, result):
            rival = percent(races["compass"].success)
            words = gettext(
                "The Compass follower solves {share}. Wide view is still training.", share=rival
            )
            track = parts.mazes(_track(settings, _attempts(settings, result)))
            scene = Scene("", parts.answered(track), words, controls=start)
        elif settings.batch and not settings.maze:
            another = controls.button(gettext("Another hundred"), "batch", next_="batch")
            back = controls.button(gettext("Watch one race"), "draw", sets={"batch": 0})
            scene = scoreboard.hundred(FINAL, FINAL, races, settings.batch)
            scene = replace(scene, controls=parts.row(start, parts.answered(another, back)))
        else:
            hundred = controls.button(
                gettext("Run 100 races"), "batch", sets={"batch": 1, "maze": ""}
            )
            scene = _one_race(settings, result, controls, "final", hundred)
        question = gettext("Which will win more races in the final?")
        return _hiring(replace(scene, question=question), scoreboard.hire(FINAL, races))

    def draw_you(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if settings.maze or _is_training(settings, result):  # their own holds no surprises
            return self.draw_race(settings, result, controls)
        attempts = _attempts(settings, result)
        new = controls.button(gettext("New race"), "draw", next_="draw")
        return replace(
            fog.scene(attempts, NAMES, new),
            more=(controls.switch("final"), _runners(settings, controls)),
            legend=[*parts.ENDS, *((who, NAMES[who]) for who in attempts), ("reader", N_("you"))],
            slide=[_track(settings, attempts)],
            table=_table(settings, result),
        )

    def draw_editor(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if _is_training(settings, result):
            return self.draw_final(settings, result, controls)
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
            table=_table(settings, result),
        )


def _is_training(settings: Settings, result: Result) -> bool:
    return settings.final and "wide" not in result.tests["shown"]


def _hiring(scene: Scene, guess: guesses.Guess) -> Scene:
    picture = parts.asking(guess.field), scene.picture
    return guess.answered_in(replace(scene, picture=picture, invitation=gettext("Tap your pick.")))


def _attempts(settings: Settings, result: Result) -> dict[str, Rollouts]:
    lanes = result.tests["shown"]
    return {who: run for who in settings.runners if who in lanes and (run := lanes[who].attempt)}


def _table(settings: Settings, result: Result) -> Readout:
    heats = {gettext("Your own maze"): result.tests["shown"]}
    if not settings.maze:
        heats = {scoreboard.span(settings.draw, settings.draw): result.tests["shown"]}
        heats[scoreboard.span(1, settings.draw)] = result.tests["tally"]
    if "first" in result.tests:
        heats[scoreboard.span(1, BATCH)] = result.tests["first"]
    return scoreboard.table(settings.pair, settings.runners, heats)


def _running(attempts: dict[str, Rollouts]) -> Content:
    lanes = zip(attempts.items(), (-0.23, 0.23, 0.01), strict=False)
    return [pictures.runner(attempt, 0, who, shift=shift) for (who, attempt), shift in lanes]


def _track(settings: Settings, attempts: dict[str, Rollouts]) -> Drawing:
    """All the runners in one maze."""
    maze = attempts[settings.pair[1]].mazes[0]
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
    counts = scoreboard.counts(settings.pair, tally, _decided(settings, result))
    answer = _verdict(settings, result)
    if first := result.tests.get("first"):
        answer += " " + scoreboard.wins(FINAL, first, batch=1)
        counts = parts.at_the_end(scoreboard.counts(FINAL, first))
    solved = parts.at_the_end(scoreboard.solved(settings.runners, tally))
    return Scene(
        question="",
        picture=parts.answered(parts.mazes(drawing)),
        answer=answer,
        numbers=None if settings.maze else parts.answered(counts),
        controls=parts.row(
            controls.answer(gettext("Start the race"), asks), parts.answered(new, also)
        ),
        more=(_runners(settings, controls), None if settings.maze else solved),
        film=_film(settings, result),
        legend=_legend(settings),
        slide=[drawing],
        table=_table(settings, result),
    )


def _runners(settings: Settings, controls: Controls) -> Content:
    return None if settings.final else (controls.switch("bare"), controls.switch("third"))


def _legend(settings: Settings) -> list[tuple[str, str]]:
    lost = [("lost", N_("no arrow here"))] * (settings.bare and not settings.final)
    runners = ((who, NAMES[who]) for who in settings.runners)
    return [*parts.ENDS, *runners, ("failed", N_("failed")), *lost]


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
