"""The article's ending: the same gap in OpenAI's deep agents, from their published logs."""

from dataclasses import dataclass, replace

from app.alone import serve_alone
from app.ui import guesses, parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Scene
from app.ui.steps import Step
from sim.experiments import full_scale
from sim.experiments.full_scale import GAMES, Curves, Result, final_gap, published
from sim.experiments.procgen_returns import LEVELS, STEPS
from sim.formats.rounding import percent
from sim.measure.intervals import Estimate
from sim.pictures.chart import DASHES, Drawing, LineChart, Series, round_range
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import colour
from sim.settings import Value, choice, declare
from sim.words import N_, gettext, number

GOAL = 10  # what Maze pays for reaching the goal; nothing else pays
LINES = {  # label, colour and dash
    "seen": (N_("Seen"), "seen", "solid"),
    "unseen": (N_("Unseen"), "unseen", "dashed"),
    "unlimited": (N_("Unlimited"), "generalist", "dotted"),
}


@dataclass(frozen=True)
class Settings(full_scale.Settings, guesses.GuessSettings):
    # No picture depends on it, so those made in advance serve every seed.
    seed: int = declare(replace(full_scale.Settings.declared()["seed"], drawn=False))
    difficulty: str = choice(
        {"easy": "Easy", "hard": "Hard"},
        "Difficulty",
        "Easy games were trained on 200 levels, and hard ones on 500 for four times as long.",
    )
    guess: int = guess_setting("The share of new levels that you expect it to solve.")


class FullScale(Figure[Settings, Result]):
    STEPS = (
        Step("limited", N_("200 levels"), asks="answer", holds=(guesses.NAME,)),
        Step("unlimited", N_("Unlimited"), asks="unlimited"),
        Step("games", N_("All 16 games"), holds=("game", "difficulty")),
    )
    CONTROLS = ("answer", "guess", "unlimited", "game", "difficulty")
    PROSE_STAGE = 2
    AXES = ("game", "difficulty")

    def default_path(self) -> list[list[dict[str, Value]]]:
        views: list[dict[str, Value]] = [
            {"step": "games", "game": game, "difficulty": difficulty}
            for game in self.declared["game"].options
            for difficulty in LEVELS
        ]
        return [[], views]

    def credit(self) -> str:
        return gettext("Data: OpenAI (Cobbe and others, 2020), MIT licence. Drawn by Mazegap.")

    def draw_limited(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        maze = published()["maze", "easy"]
        drawing = _chart("maze", "easy", ("seen", "unseen"), answer="unseen")
        solved = {name: percent(maze[name][-1].value / GOAL) for name in maze}
        shares = {
            "seen": gettext("of its own levels solved"),
            "unseen": gettext("of new levels solved"),
        }
        numbers = parts.stats(
            (parts.stat(solved[name], words, name) for name, words in shares.items()),
            parts.guess_stat(percent=True),
        )
        assert drawing.chart
        table = Readout.of(drawing.chart)
        rows = [
            [*row, *(percent(maze[name][at].value / GOAL) for name in shares)]
            for at, row in enumerate(table.rows)
        ]
        return Scene(
            question=gettext("A deep agent learns 200 mazes. How many new ones will it solve?"),
            picture=(controls.chart_panel(drawing), _source()),
            invitation=gettext(
                "It sees only pixels. The goal pays 10, so a return of 10 means that it solves all."
            ),
            answer=gettext(
                "It earns {seen} in its own levels, but {unseen} in new ones, where it began at "
                "{start}.",
                start=_return(maze["unseen"][0].value),
                **_finals(maze),
            ),
            numbers=parts.answered(numbers),
            controls=(controls.guess(percent=True), controls.answer(gettext("Show new levels"))),
            slide=[drawing],
            table=replace(table, columns=[*table.columns, *shares.values()], rows=rows),
            outcome=solved["unseen"],
        )

    def draw_unlimited(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        drawing = _chart("maze", "easy", tuple(LINES), answer="unlimited")
        maze = published()["maze", "easy"]
        solved = maze["unlimited"][-1].value / GOAL
        scene = Scene(
            question=gettext(
                "If it never trains in a maze twice, how many new ones will it solve?"
            ),
            picture=(controls.chart_panel(drawing), _source()),
            invitation=gettext("The network and the training time stay the same."),
            answer=gettext(
                "With nothing to memorize, it earns {unlimited} in new levels instead of {unseen}.",
                **_finals(maze),
            ),
            controls=controls.answer(gettext("Show unlimited levels"), "unlimited"),
            slide=[drawing],
        )
        return guesses.share(solved).asked_in(scene)

    def draw_games(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        scene = (_all_games if settings.game == "all" else _one_game)(settings, controls)
        back = controls.button(gettext("Back to all"), "game", sets={"game": "all"})
        chooser = controls.choice("game", menu=True), back if settings.game != "all" else None
        return replace(scene, controls=(controls.choice("difficulty"), parts.row(chooser)))


def _all_games(settings: Settings, controls: Controls) -> Scene:
    games = {game: published()[game, settings.difficulty] for game in GAMES}
    small = {
        game: Drawing(_small_chart(curves), gettext(GAMES[game])) for game, curves in games.items()
    }
    cells = (  # the menu does the same, in one Tab stop
        el(
            "div",
            parts.heading(each.caption),
            each.svg,
            controls.button("", "game", sets={"game": game}, tabindex=-1, aria_label=each.caption),
        )
        for game, each in small.items()
    )
    key = (el("span", _sample(name), gettext(label)) for name, (label, *_) in LINES.items())
    return Scene(
        question=gettext("Does every game have a gap?"),
        picture=(
            el("div", cells, class_="games result"),
            el("p", key, class_="aside lines"),
            _source(),
        ),
        answer=gettext(
            "{some} of {n} games end with a clear gap, but some gaps are small.",
            some=sum(final_gap(curves).low > 0 for curves in games.values()),
            n=len(games),
        ),
        numbers=parts.aside(gettext("Pick a game to look closer.")),
        slide=[*small.values(), *(Drawing(_sample(k), gettext(v[0])) for k, v in LINES.items())],
        table=Readout(
            gettext("Return at the end of training"),
            ["", *(gettext(label) for label, *_ in LINES.values())],
            [
                (small[game].caption, *(_span(curves[name][-1]) for name in LINES))
                for game, curves in games.items()
            ],
            _return,
        ),
    )


def _one_game(settings: Settings, controls: Controls) -> Scene:
    curves = published()[settings.game, settings.difficulty]
    drawing = _chart(settings.game, settings.difficulty, tuple(LINES))
    gap, finals = final_gap(curves), _finals(curves)
    if gap.low > 0:
        verdict = gettext("It earns {seen} in its own levels and {unseen} in new ones.", **finals)
    else:
        verdict = gettext("No clear gap: {seen} in its own levels, {unseen} in new ones.", **finals)
    return Scene(
        question=gettext(
            "Does {game} have a gap after training on {n} levels?",
            game=gettext(GAMES[settings.game]),
            n=LEVELS[settings.difficulty],
        ),
        picture=(controls.chart_panel(drawing), _source()),
        answer=f"{verdict} {gettext('With unlimited levels it earns {unlimited}.', **finals)}",
        slide=[drawing],
    )


def _chart(game: str, difficulty: str, names: tuple[str, ...], answer: str = "") -> Drawing:
    curves, steps = published()[game, difficulty], STEPS[difficulty]
    series = []
    for name in names:
        label, tone, dash = LINES[name]
        spans = [_span(each) for each in curves[name]]
        series.append(Series(gettext(label), spans, tone, dash, is_answer=name == answer))
    bottom, top = _range(curves)
    end = round(steps[-1], -7)
    return LineChart(
        gettext("Return in {game}", game=gettext(GAMES[game])),
        gettext("Millions of training steps"),
        steps,
        series,
        log=False,
        x_text=lambda x: number(round(x / 1e6, 1)),
        ticks=[end * fifth / 5 for fifth in range(1, 6)],
        bottom=bottom,
        top=top,
        y_text=lambda y: number(round(y, 1)),
        gap="",
    ).draw()


def _span(point: Estimate) -> Estimate:
    """From the worst run to the best. A t interval of three that disagree would cover the chart."""
    return point._replace(low=min(point.runs), high=max(point.runs))


def _range(curves: Curves) -> tuple[float, float]:
    return round_range([run for curve in curves.values() for point in curve for run in point.runs])


def _small_chart(curves: Curves) -> Html:
    bottom, top = _range(curves)
    last = len(curves["seen"]) - 1

    def points(name: str) -> list[str]:
        heights = (100 * (top - point.value) / (top - bottom) for point in curves[name])
        return [f"{100 * x / last:.0f} {y:.0f}" for x, y in enumerate(heights)]

    between = "M" + " ".join([*points("seen"), *reversed(points("unseen"))])
    return el(
        "svg",
        el("path", d=between, fill=colour("unseen"), opacity=0.16),
        (_stroke(name, "M" + " ".join(points(name))) for name in reversed(LINES)),
        viewBox="-3 -5 106 110",
        preserveAspectRatio="none",
        aria_hidden="true",
    )


def _stroke(name: str, path: str) -> Html:
    _, tone, dash = LINES[name]
    return el(
        "path",
        d=path,
        fill="none",
        stroke=colour(tone),
        stroke_width=".13em",
        stroke_dasharray=DASHES[dash],
        stroke_linecap="round",
        vector_effect="non-scaling-stroke",
    )


def _sample(name: str) -> Html:
    return el("svg", _stroke(name, "M1 5H19"), viewBox="0 0 20 10", aria_hidden="true")


def _source() -> Content:
    return parts.aside(gettext("From OpenAI’s logs. We did not compute these."))


def _finals(curves: Curves) -> dict[str, str]:
    return {name: _return(curve[-1].value) for name, curve in curves.items()}


def _return(value: float) -> str:
    return number(value, places=1)


serve_alone(__name__, __file__)
