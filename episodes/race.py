"""Episode 5: Specialist against Generalist."""

from dataclasses import dataclass

from app.ui import editor, parts
from app.ui.controls import NO_GUESS, Controls, guess_setting
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from sim.experiments import race
from sim.experiments.race import BATCH, GENERALIST_MAZES, OUTCOMES, Races, Result
from sim.formats.rounding import percent
from sim.mazes.layouts import STANDARD
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing
from sim.pictures.marks import icon
from sim.pictures.markup import Content, Html, el
from sim.world.rollout import Ending

RUNNERS = {
    "specialist": ("Specialist", "1 maze"),
    "generalist": ("Generalist", f"{GENERALIST_MAZES} mazes"),
    "third": ("One-maze Generalist", "1 maze"),
}
SCOREBOARD = {  # outcome: (mark, words)
    "generalist": ("generalist", "Generalist wins"),
    "specialist": ("specialist", "Specialist wins"),
    "tie": ("tie", "ties"),
    "neither": ("failed", "both fail"),
}


@dataclass(frozen=True)
class Settings(race.Settings, editor.EditorSettings):
    guess: int = guess_setting("How many of 100 races you expect the Generalist to win.")


class Race(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        episodes = result.shown.episodes
        maze = episodes["generalist"].mazes[0]
        if settings.maze:
            runners = (pictures.runner(episodes[who], 0, who) for who in episodes)
            label = f"{pictures.describe(maze)} Here {_verdict(result.shown)}."
            drawings = [Drawing(editor.own_board(settings, runners, label=label), "Your maze")]
            notes = [(parts.heading(RUNNERS[who][0]), _lane_notes(result, who)) for who in episodes]
            lanes = parts.columns(
                editor.canvas(self.name, settings, drawings[0]),
                None if editor.is_asking(settings) else notes,
            )
        else:
            drawings = [parts.watch(episodes[who], 0, who, RUNNERS[who][0]) for who in episodes]
            lanes = parts.columns(
                *(
                    (parts.maze_panel(drawing), _lane_notes(result, who))
                    for who, drawing in zip(episodes, drawings, strict=True)
                ),
                widths="pair",
            )
        fresh = editor.CLOSED | {"batch": 0}
        return Scene(
            status=_status(settings, result),
            body=[
                parts.row(
                    controls.button("New race", "draw", sets=fresh, next_="draw", primary=True),
                    editor.open_button(controls, settings, maze),
                ),
                editor.tools(self.name, settings),
                lanes,
                parts.player(max(int(each.steps[0]) for each in episodes.values()), rate=6),
                *(() if settings.maze else _many_races(settings, result, controls)),
            ],
            slide=drawings,
            legend=(
                *parts.ENDS,
                *((who, RUNNERS[who][0]) for who in episodes),
                ("solved", "solved"),
                ("failed", "failed"),
                *([("lost", "no arrow here")] if settings.bare else []),
            ),
            options=parts.row(controls.switch("bare"), controls.switch("third")),
        )


def _many_races(settings: Settings, result: Result, controls: Controls) -> list[Content]:
    return [
        _scoreboard(f"Scoreboard after race {settings.draw}", result.tally),
        parts.row(
            controls.guess("Your guess: how many of 100 races will the Generalist win?"),
            controls.button("Run 100 races", "batch", next_="batch"),
        ),
        _hundred(result.hundred, settings.guess) if result.hundred else None,
    ]


def _lane_notes(result: Result, who: str) -> Content:
    score = percent(result.runners[who].seen)
    return (
        parts.stat(score, f"training score, in {RUNNERS[who][1]}", "seen"),
        parts.commentary(result.shown.episodes[who]),
    )


def _scoreboard(title: str, races: Races, extra: Content = None) -> Content:
    counts = [
        parts.stat(count, (icon(SCOREBOARD[outcome][0]), SCOREBOARD[outcome][1]))
        for outcome, count in races.scoreboard().items()
    ]
    solved = ", ".join(
        f"{RUNNERS[who][0]} {percent(episodes.success)}" for who, episodes in races.episodes.items()
    )
    return (
        el(
            "div",
            parts.heading(title),
            parts.stats(counts[0], extra, counts[1:]),
            class_="scoreboard",
        ),
        parts.control_scores(races.controls, f"Mazes solved: {solved}. In the same mazes"),
    )


def _hundred(races: Races, guess: int) -> Html:
    marks = (icon(SCOREBOARD[OUTCOMES[outcome]][0]) for outcome in races.outcomes)
    waffle = el("div", marks, class_="gallery waffle result", aria_hidden="true")
    scoreboard = _scoreboard(f"{BATCH} races", races, parts.guess_stat(guess))
    return parts.inset((scoreboard, waffle), "batch")


def _verdict(races: Races) -> str:
    outcome = OUTCOMES[races.outcomes[0]]
    if outcome == "neither":
        return "neither reaches the goal in time"
    winner = races.episodes["specialist" if outcome == "specialist" else "generalist"]
    steps = parts.steps(int(winner.steps[0]))
    return (
        f"they tie at {steps}" if outcome == "tie" else f"the {RUNNERS[outcome][0]} wins in {steps}"
    )


def _status(settings: Settings, result: Result) -> str:
    if editor.is_asking(settings):
        return editor.question(settings)
    if result.hundred and not settings.maze:
        score = result.hundred.scoreboard()
        guessed = "" if settings.guess == NO_GUESS else f" (you guessed {settings.guess})"
        return (
            f"Of {BATCH} races the Generalist wins {score['generalist']}{guessed} "
            f"and the Specialist {score['specialist']}, "
            f"with {score['tie']} tied and {score['neither']} failed by both."
        )
    specialist = result.shown.episodes["specialist"]
    if specialist.endings[0] == Ending.NO_ROUTE:
        return editor.NO_ROUTE
    if not settings.maze:
        return f"Race {settings.draw}: {_verdict(result.shown)}."
    resized = "; the Specialist's arrows stay where they were, counted from the top left"
    same_size = specialist.mazes.walls[0].shape == (STANDARD.size, STANDARD.size)
    return f"In your maze {_verdict(result.shown)}{'' if same_size else resized}."


serve_alone(CATALOGUE, __name__, __file__)
