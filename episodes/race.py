"""Episode 5: Specialist against Generalist, then the final, and a race for the reader."""
# ruff: noqa: F821

from dataclasses import dataclass
from functools import partial

import numpy as np

from app.alone import serve_alone
from app.ui import editor, parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.scene import Scene
from episodes import tallies
from episodes.fog import fog
from sim.agents.wide import REACH
from sim.experiments import race
from sim.experiments.race import BATCH, FINAL, FIRST_ROUND, TRAINING_MAZES, Races, Result
from sim.formats.rounding import percent
from sim.mazes.layouts import STANDARD
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing
from sim.pictures.marks import icon, mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.window import window
from sim.settings import Value, switch
from sim.world.rollout import Ending, Rollouts

NAMES = {
    "specialist": "Specialist",
    "generalist": "Generalist",
    "third": "One-maze Generalist",
    "wide": "Wide view",
    "compass": "Compass follower",
}
FINALISTS = (
    "The final: the Wide view has learned to use the 7×7 tiles around it. "
    "The Compass follower just heads for the goal."
)


@dataclass(frozen=True)
class Settings(race.Settings, editor.EditorSettings):
    guess: int = guess_setting("How many of 100 races you expect the Generalist to win.")
    you: bool = switch(False, "Race them yourself", "Run this race yourself, in fog.")

    @property
    def in_fog(self) -> bool:
        return self.you and not self.maze  # a maze of your own holds no surprises

    @property
    def pair(self) -> tuple[str, str]:
        return FINAL if self.final else FIRST_ROUND

    @property
    def runners(self) -> tuple[str, ...]:
        """In the order of their lanes."""
        return FINAL if self.final else ("specialist", "generalist", *["third"] * self.third)


class Race(Figure[Settings, Result]):
    def has_result(self, settings: Settings) -> bool:
        return not editor.is_asking(settings)

    def path_before(self) -> list[list[dict[str, Value]]]:
        """For each round, the first ten races and all that their buttons lead to."""
        moves: list[dict[str, Value]] = [{}, {"you": True}, {"batch": 1}, {"batch": 2}]
        return [
            [{"final": final, "draw": draw} | move for draw in range(1, 11) for move in moves]
            for final in (False, True)
        ]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shown = result.tests["shown"]
        attempts = {who: attempt for who in settings.runners if (attempt := shown[who].attempt)}
        if settings.in_fog:
            return _reader_runs(settings, attempts, controls)
        hundred = None if settings.maze else result.tests.get("hundred")
        drawings, lanes = self._lanes(settings, shown, attempts)
        # A race is decided when its winner arrives, or else when both have stopped.
        stops = max(int(attempts[who].steps[0]) for who in settings.pair)
        decided = int(min(stops, *(shown[who].times[0] for who in settings.pair)))
        last = max(int(each.steps[0]) for each in attempts.values())
        early = [] if hundred or editor.is_asking(settings) else [(decided - 1, "They are off.")]
        waits = not (settings.maze or settings.batch or settings.final)
        switches = parts.row(controls.switch("bare"), controls.switch("third"))
        finalists = parts.aside(FINALISTS) if settings.final else None
        tally = _tally(settings, result.tests["tally"], decided, last)
        return Scene(
            status=_status(settings, result),
            body=[
                _buttons(settings, controls, attempts[settings.pair[0]], waits),
                editor.tools(self.name, settings),
                el(
                    "div",
                    finalists,
                    lanes,
                    class_="block",
                    data_reveals="draw you final bare third",
                ),
                parts.player(last, rate=6, early=early, waits=waits),
                None if settings.maze else parts.from_stage(waits, tally),
                None if settings.final else parts.from_stage(waits, switches),
                None if settings.maze else _question(settings, controls),
                _hundred(settings, hundred, controls) if hundred else None,
            ],
            slide=[_waffle_drawing(hundred, settings.pair)] if hundred else drawings,
            asks=["Neither has seen this maze. Which will reach the goal first?"] * waits,
            legend=[
                *parts.ENDS,
                *((who, NAMES[who]) for who in attempts),
                ("solved", "solved"),
                ("failed", "failed"),
                *[("tie", "tie")] * bool(hundred),
                *[("lost", "no arrow here")] * (settings.bare and not settings.final),
            ],
        )

    def _lanes(
        self, settings: Settings, shown: Races, attempts: dict[str, Rollouts]
    ) -> tuple[list[Drawing], Html]:
        notes = {
            who: (_training_score(who, shown[who].seen), _commentary(attempt))
            for who, attempt in attempts.items()
        }
        if settings.maze:
            runners = (pictures.runner(attempt, 0, who) for who, attempt in attempts.items())
            maze = attempts[settings.pair[0]].mazes[0]
            label = pictures.describe(maze)
            drawing = Drawing(editor.own_board(settings, runners, label=label), "Your maze")
            beside = [(parts.heading(NAMES[who]), note) for who, note in notes.items()]
            canvas = editor.canvas(self.name, settings, drawing)
            return [drawing], parts.columns(canvas, None if editor.is_asking(settings) else beside)
        drawings = {who: _lane(who, attempt) for who, attempt in attempts.items()}
        lanes = ((parts.maze_panel(drawing), notes[who]) for who, drawing in drawings.items())
        return list(drawings.values()), parts.columns(*lanes, widths="pair")


def _lane(who: str, attempt: Rollouts) -> Drawing:
    side, sees = attempt.mazes.cols, None
    if who == "wide":  # cut off at the maze's edge, which a slide would not do
        frame = window(attempt, 0, who, REACH)
        sees = el(
            "svg",
            frame,
            x=-0.5,
            y=-0.5,
            width=side,
            height=side,
            viewBox=f"-.5 -.5 {side} {side}",
        )
    return tallies.lane(attempt, who, NAMES[who], sees)


def _buttons(settings: Settings, controls: Controls, shown: Rollouts, waits: bool) -> Html:
    button = partial(controls.button, stage=tallies.stage_after(settings.batch))
    fresh = editor.CLOSED | {"batch": 0, "you": settings.in_fog}
    start = button("Start the race", "start", sets=fresh, primary=True)
    onward = partial(button, "New race", "draw", sets=fresh, next_="draw")
    other_round = button(
        "Back to round 1" if settings.final else "On to the final",
        "final",
        sets={"final": not settings.final, "draw": 1, "batch": 0},
        hidden=settings.in_fog,
    )
    if settings.in_fog:
        you = button("Back to watching", "you", sets=fresh | {"you": False})
    else:  # the reader gets the next maze, having seen this one
        you = button("Race them yourself", "you", sets=fresh | {"you": True}, next_="draw")
    return parts.row(
        tallies.start_line(start, onward, waits),
        parts.from_stage(waits, other_round, you),
        None if settings.in_fog else editor.open_button(controls, settings, shown.mazes[0]),
    )


def _reader_runs(settings: Settings, attempts: dict[str, Rollouts], controls: Controls) -> Scene:
    *rivals, last = (f"the {NAMES[who]}" for who in attempts)
    return Scene(
        status=f"Race {settings.draw}: you against {', '.join(rivals)} and {last}.",
        body=[
            _buttons(settings, controls, attempts[settings.pair[0]], waits=False),
            fog(attempts, NAMES),
        ],
        slide=(_lane(who, attempt) for who, attempt in attempts.items()),
        legend=[*parts.ENDS, *((who, NAMES[who]) for who in attempts), ("reader", "you")],
    )


def _commentary(attempt: Rollouts) -> Html:
    running = [f"Step {step}." if step else "At the start." for step in range(attempt.steps[0])]
    return parts.aside(frames=[*running, f"It {parts.outcome(attempt)}."])


def _training_score(who: str, seen: float | None) -> Html:
    if seen is None:
        return parts.stat("none", "training score: it learns nothing", "muted")
    mazes = parts.count(TRAINING_MAZES[who], "maze")
    return parts.stat(percent(seen), f"training score, in {mazes}", "seen")


def _question(settings: Settings, controls: Controls) -> Html:
    question = "Your guess: how many of 100 races will the Generalist win?"
    guess = tallies.guess(controls, question, settings.batch)
    run = controls.button("Run 100 races", "batch", next_="batch", stage=ANSWERED)
    return parts.row(None if settings.final else guess, run)


def _marks(pair: tuple[str, str]) -> list[str]:
    """For each of the four outcomes."""
    return [*pair, "tie", "failed"]


def _scoreboard(title: Content, races: Races, decided: int = 0, guess: Content = None) -> Html:
    """A line for each round. Before frame `decided`, the last race is not counted."""
    lines = []
    for pair in (FINAL, FIRST_ROUND) if "wide" in races else (FIRST_ROUND,):
        words = *(f"{NAMES[who]} wins" for who in pair), "ties", "both fail"
        latest = race.outcomes(races, pair)[-1]
        counts = []
        for outcome, count in enumerate(race.scoreboard(races, pair)):
            frames = [count - 1] * decided + [count] if decided and outcome == latest else []
            meaning = icon(_marks(pair)[outcome]), words[outcome]
            counts.append(parts.stat(count, meaning, frames=frames))
        lines.append(parts.stats(counts, guess))
    return el("div", parts.heading(title), lines, class_="scoreboard")


def _solved(settings: Settings, races: Races) -> Html:
    rates = {who: lane.success for who, lane in races.items()}
    learners = (who for who in settings.runners if who in TRAINING_MAZES)
    solved = ", ".join(f"{NAMES[who]} {percent(rates[who])}" for who in learners)
    return parts.control_scores(rates, f"Mazes solved: {solved}. In the same mazes")


def _tally(settings: Settings, races: Races, decided: int, last: int) -> Content:
    titles = (
        "Scoreboard" + f", {numbered('race', 1, count)}" * (count > 0)
        for count in (settings.draw - 1, settings.draw)
    )
    scoreboard = _scoreboard(changing(decided, *titles), races, decided)
    return scoreboard, from_frame(last, _solved(settings, races))


def _hundred(settings: Settings, races: Races, controls: Controls) -> Html:
    marks = (
        icon(_marks(settings.pair)[outcome]) for outcome in race.outcomes(races, settings.pair)
    )
    guess = None if settings.final else parts.guess_stat()
    return tallies.hundred_box(
        controls,
        settings.batch,
        _scoreboard(which_hundred("race", settings.batch), races, guess=guess),
        _solved(settings, races),
        el("div", marks, class_="gallery waffle result", aria_hidden="true"),
    )


def _waffle_drawing(races: Races, pair: tuple[str, str]) -> Drawing:
    marks = (
        mark(_marks(pair)[outcome], index % 20, index // 20, 0.95)
        for index, outcome in enumerate(race.outcomes(races, pair))
    )
    svg = el("svg", marks, viewBox="-.5 -.5 20 5", class_="board", stroke_linecap="round")
    return Drawing(svg, "The winner of each race")


def _verdict(races: Races, pair: tuple[str, str]) -> str:
    outcome, best = race.outcomes(races, pair)[0], min(races[who].times[0] for who in pair)
    if np.isinf(best):
        return "neither reaches the goal in time"
    steps = parts.steps(int(best))
    return f"the {NAMES[pair[outcome]]} wins in {steps}" if outcome < 2 else f"they tie at {steps}"


def _status(settings: Settings, result: Result) -> str:
    pair, shown = settings.pair, result.tests["shown"]
    if editor.is_asking(settings):
        return editor.question(settings)
    if settings.batch and not settings.maze:
        first, second, ties, neither = race.scoreboard(result.tests["hundred"], pair)
        which = f"{which_hundred('race', settings.batch)}:"
        return (
            f"{f'Of {BATCH} races' if settings.batch == 1 else which} "
            f"the {NAMES[pair[0]]} wins {first} and the {NAMES[pair[1]]} {second}, "
            f"with {ties} tied and {neither} failed by both."
        )
    if not settings.maze:
        return f"Race {settings.draw}: {_verdict(shown, pair)}."
    attempt = shown["specialist"].attempt
    assert attempt
    if attempt.endings[0] == Ending.NO_ROUTE:
        return editor.NO_ROUTE
    resized = "; the Specialist's arrows stay where they were, counted from the top left"
    fits = settings.final or attempt.mazes.walls[0].shape == (STANDARD.size, STANDARD.size)
    return f"In your maze {_verdict(shown, pair)}{'' if fits else resized}."


serve_alone(__name__, __file__)
