"""Lab 3: learning from a log of someone else's play, beside learning by trial and error."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene
from episodes.labs import comparing, shared
from episodes.labs import offline_charts as charts
from episodes.labs.offline_charts import PLACES
from sim.experiments import offline
from sim.experiments.offline import CHECKPOINTS, LEARNERS, Point, Result
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.measure.scoring import HELD_OUT
from sim.pictures.board import runner
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, choice, whole

METHODS = {
    "bc": "Cloning copies the log, and ignores the reward: the point paid at the goal. "
    "Choose another learner to see what it does.",
    "q": "Q-learning works out from the log which moves lead to the reward at the goal.",
    "bcq": "BCQ (batch-constrained Q-learning) considers only moves that the log made often.",
    "cql": "CQL (conservative Q-learning) marks down moves that the log seldom made.",
    "iql": "IQL (implicit Q-learning) copies the log, favouring moves that did better than usual.",
    "rcbc": "By return copies only those moves in the log that were soon followed by reward.",
    "reinforce": "Online (REINFORCE) ignores the log, and learns from as many moves of its own.",
    "bct": "BCT (behavioural cloning transformer) is a small neural network that copies the log, "
    "looking back over its last ten steps.",
    "dt": "DT (Decision Transformer) is BCT, but also told whether each attempt in the log "
    "succeeded. In tests we ask it to succeed.",
}
MIXED = "A mixed player is expert in half of its attempts, and mostly random in the rest."
MAZES = (1, 4, 16, 40, 64, 256)
TRANSITIONS = (1000, 2000, 4000, 10_000, 20_000, 40_000)
RUNS = (1, 2, 3, 5, 10)
ANSWER, VARIETY, RIVALS, PRACTICE = 1, 2, 3, 4  # the stages, each named for what it adds

USUAL_SENSES: dict[str, Value] = {"senses": "local", "memory": True}
ASKED: dict[str, Value] = USUAL_SENSES | {
    "data": "expert",
    "n": 40,
    "transitions": 10_000,
    "learner": "bc",
}
USUAL: dict[str, Value] = ASKED | {"watch": "unseen", "pick": shared.TYPICAL}
BARE: dict[str, Value] = {"data": "random", "senses": "position", "memory": False}
RANDOM_PLAY: dict[str, Value] = (
    USUAL | BARE | {"n": 1, "transitions": 40_000, "learner": "q", "watch": "seen"}
)


@dataclass(frozen=True)
class Settings(offline.Settings):
    watch: str = choice(
        {"unseen": "New mazes", "seen": "Training mazes"}, "Test in", "Where to watch it."
    )
    pick: int = whole(0, 0, HELD_OUT, "Watched maze", "Which attempt; 0 to have one chosen.")
    checkpoint: int = whole(
        10_000, CHECKPOINTS[0], CHECKPOINTS[-1], "Checkpoint", "Moves after which to compare them."
    )
    guess: int = guess_setting("The percent of new mazes that you expect cloning to solve.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "checkpoint", CHECKPOINTS)


class Offline(Figure[Settings, Result]):
    LAST_STAGE = PROSE_STAGE = PRACTICE

    def on_screen(self, settings: Settings) -> list[Hashable]:
        bars = offline.bars(settings)
        wanted = [[bars["bc"], bars[settings.learner], None]]
        if settings.checkpoint != Settings.checkpoint:
            wanted.append([*offline.rivals(settings.n, settings.checkpoint)])
        # The online learner's long training is left for last.
        wanted.append(
            [*bars.values(), *(t for t in offline.trainings(settings) if t.learner == "bc")]
        )
        return [case for trainings in wanted for case in offline.run_by_run(settings, trainings)]

    def path_before(self) -> list[list[Mapping[str, Value]]]:
        return [[RANDOM_PLAY, *(move for move in self.moves() if "pick" in move)]]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        bars = offline.bars(settings)
        point, cloning = (result.points.get(bars[name]) for name in (settings.learner, "bc"))
        maze, playback = _attempt(settings, point, cloning, controls)
        diversity = charts.diversity(settings, result)
        learners = charts.learners(settings, result, settings.watch)
        races = {
            place: charts.race(settings, result, place, settings.checkpoint) for place in PLACES
        }

        scores = (
            parts.heading(f"{LEARNERS[settings.learner]} solves"),
            parts.stats(
                shared.score(point.seen if point else None, "of training mazes", "seen"),
                shared.score(point.unseen if point else None, "of new mazes", "unseen"),
                parts.guess_stat("%") if shared.matches(settings, ASKED) else None,
            ),
            parts.control_scores({k: v.value for k, v in result.controls.items()}, "In new mazes")
            if result.controls
            else parts.aside(shared.PENDING),
        )
        variety = (
            parts.heading("What helps more: a longer log, or more mazes?"),
            controls.slider("transitions", TRANSITIONS, show="{:,} moves".format),
            controls.slider("n", MAZES),
            controls.chart_panel(diversity, 12),
            _reading(charts.diversity_in_words(result)),
        )
        steps = (
            _step(controls, VARIETY, "Next: change the log", variety),
            _step(
                controls,
                RIVALS,
                "Next: learners that use the reward",
                _rivals(settings, point, cloning, controls, learners),
            ),
        )
        practice = (
            parts.heading("Copy an expert, or learn online by trial and error?"),
            controls.slider("checkpoint", CHECKPOINTS, show="{:,} moves".format),
            _reading(
                f"We pause both after {settings.checkpoint:,} moves in "
                f"{shared.count(settings.n, 'maze')}, at the vertical line, and test them.",
                *(charts.race_in_words(settings, result, at, settings.checkpoint) for at in PLACES),
            ),
            parts.columns(*(controls.chart_panel(race, 11) for race in races.values())),
        )
        question = (
            "An agent clones (copies) this log. Your guess: what % of new mazes will it solve?"
        )
        watched = el("div", parts.maze_panel(maze), playback, class_="watched column")
        leaving = ASKED | {"watch": "unseen"} if shared.matches(settings, BARE) else None
        is_moved = settings.checkpoint != Settings.checkpoint
        return Scene(
            status=_status(settings, result, point),
            asks=["It has never made a move of its own. Test it to see what copying is worth."],
            body=[
                shared.question(controls, question, "Test it in new mazes"),
                el(
                    "div",
                    el(
                        "div",
                        charts.log_picture(settings),
                        parts.from_stage(ANSWER, scores),
                        class_="column",
                    ),
                    el("div", watched, class_="beside", data_reveals="pick"),
                    el("div", steps, class_="column"),
                    class_="offline-steps",
                ),
                _step(controls, PRACTICE, "Next: let it practise instead", practice, leaving),
                parts.from_stage(
                    ANSWER, parts.row(shared.new_mazes(controls), controls.start_over())
                ),
            ],
            slide=races.values()
            if is_moved
            else [learners, diversity._replace(caption=charts.DIVERSITY)],
            legend=(
                *parts.ENDS,
                ("generalist", LEARNERS[settings.learner]),
                *[("third", "Cloning, to compare")] * (settings.learner != "bc"),
                *shared.ENDINGS,
            ),
            options=(
                parts.row(controls.choice("senses"), controls.switch("memory")),
                controls.slider("runs", RUNS),
                _reading(
                    charts.tuning(
                        result,
                        [bars[settings.learner], *offline.rivals(settings.n, settings.checkpoint)],
                    )
                ),
            ),
        )


def _step(
    controls: Controls,
    stage: int,
    label: str,
    content: Content,
    sets: dict[str, Value] | None = None,
) -> Content:
    """A button, which gives way to a further part of the lab."""
    opened = parts.between_stages(stage, stage + 1, el("div", class_="cover", data_reveals="stage"))
    return (
        parts.between_stages(
            stage - 1, stage, parts.row(shared.onward(controls, stage, label, sets))
        ),
        parts.from_stage(stage, el("div", content, opened, class_="offline-step column")),
    )


def _reading(*sentences: str) -> Html:
    return el("p", " ".join(dict.fromkeys(sentences)), class_="aside result reading")


def _rivals(
    settings: Settings,
    point: Point | None,
    cloning: Point | None,
    controls: Controls,
    bars: Drawing,
) -> Content:
    against = ""
    if point and cloning and settings.learner != "bc":
        lead = charts.lead(point, cloning, settings.watch)
        against = f"Against cloning, in {PLACES[settings.watch]}: {comparing.verdict(lead)}."
    # Leaving random play gives back the senses that its button took away.
    leaving = ("expert", "mixed") if shared.matches(settings, BARE) else ()
    restore = controls.button("Back to the usual lab", "senses", sets=USUAL)
    return (
        parts.heading("Can a learner that uses the reward beat copying?"),
        controls.choice("data", also={data: USUAL | {"data": data} for data in leaving}),
        controls.choice("learner"),
        _reading(*[MIXED] * (settings.data == "mixed"), METHODS[settings.learner], against),
        parts.chart_panel(bars, 14),
        parts.row(
            restore
            if charts.handicaps(settings)
            else controls.button("Try random play", "answer", sets=RANDOM_PLAY),
            parts.aside(
                f"These learners are tested in an unusual way{charts.handicaps(settings)}."
                if charts.handicaps(settings)
                else "Can anything be learned from random moves, in just one maze?"
            ),
        ),
    )


def _attempt(
    settings: Settings, point: Point | None, cloning: Point | None, controls: Controls
) -> tuple[Drawing, Content]:
    """The learner in one maze, with cloning beside it, and what plays it back."""
    where, name = settings.watch, LEARNERS[settings.learner]
    pairs = [
        pair
        for runs in (zip(cloning.runs, point.runs, strict=False) if point and cloning else ())
        for pair in zip(*(run.episodes[where] for run in runs), strict=True)
    ]
    outcomes = [(theirs.solved, ours.solved) for theirs, ours in pairs]
    picked = max(settings.pick - 1, 0)
    index = picked % settings.runs * HELD_OUT + picked  # the runs take turns
    if point and cloning and settings.pick == shared.TYPICAL:
        index = comparing.telling(outcomes, charts.lead(point, cloning, where))
    run, number = divmod(index, HELD_OUT)
    place = f"in a {PLACES[where].removesuffix('s')}"
    caption = f"{name} {place}"
    if index < len(pairs):
        theirs, ours = (recording.replay() for recording in pairs[index])
        ghost, steps = None, int(ours.steps[0])
        if settings.learner != "bc" and theirs.mazes[0] == ours.mazes[0]:
            ghost, steps = runner(theirs, 0, "third"), max(steps, int(theirs.steps[0]))
            caption = f"{name} (circle) and Cloning (triangle) {place}"
            typical = comparing.how_typical(outcomes[index], outcomes, ("Cloning", name))
        else:
            alone = [(solved, solved) for _, solved in outcomes]
            ending = "reaches the goal" if ours.solved[0] else "runs out of steps"
            typical = f"It {ending}, {comparing.as_in(alone[index], alone)}."
        maze = parts.watch(ours, 0, "generalist", caption, ghost)
        lines = [f"Step {step}." for step in range(steps)]
        lines = [f"Run {run + 1}, test {number + 1}. {line}" for line in (*lines, typical)]
    else:
        split = "train" if where == "seen" else "test"
        maze, steps = shared.waiting(cached(settings.seed, split, 1)[0], caption), 0
        lines = [shared.PENDING]
    others = shared.watch_another(controls, "maze", settings.pick, number), controls.choice("watch")
    return maze, (
        parts.player(steps, waits=ANSWER),
        parts.from_stage(ANSWER, parts.aside(frames=lines), parts.row(others)),
    )


def _status(settings: Settings, result: Result, point: Point | None) -> str:
    if point is None:
        return shared.WORKING
    at_checkpoint = ""
    cloning, online = map(result.points.get, offline.rivals(settings.n, settings.checkpoint))
    if cloning and online and settings.checkpoint != Settings.checkpoint:
        at_checkpoint = (
            f" At the checkpoint: cloning {percent(cloning.unseen.value)} of new mazes, "
            f"online {percent(online.unseen.value)}."
        )
    moves = (
        "moves of its own" if point.training.data == offline.ONLINE else f"{settings.data} moves"
    )
    mazes = round(sum(run.mazes_played for run in point.runs) / len(point.runs))
    return (
        f"From {settings.transitions:,} {moves} in {shared.count(mazes, 'maze')}"
        f"{charts.handicaps(settings)}, {LEARNERS[settings.learner]} solves "
        f"{percent(point.seen.value)} of its tests there, "
        f"and {percent(point.unseen.value)} in new mazes."
        f"{comparing.runs_so_far(len(point.runs), settings.runs)}{at_checkpoint}"
    )


serve_alone(__name__, __file__)
