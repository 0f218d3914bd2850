"""The Offline lab's pictures: the log, a test, and three charts."""

from app.ui import parts
from episodes.labs import comparing, shared
from episodes.labs.comparing import Attempt
from episodes.labs.offline_settings import Settings
from episodes.labs.offline_words import PLAYERS, lead, name
from sim.agents.offline.log import play
from sim.chance import run_seed
from sim.experiments import offline
from sim.experiments.offline import CHECKPOINTS, DIVERSITIES, Result, Training
from sim.mazes.generate import cached
from sim.measure.scoring import HELD_OUT
from sim.pictures.board import board, describe, runner
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.marks import icon
from sim.pictures.markup import Content, join
from sim.words import N_, gettext, ngettext

SOLVED = {"seen": N_("Training mazes solved"), "unseen": N_("New mazes solved")}
_CAPTIONS = {"seen": N_("{learner} in a training maze"), "unseen": N_("{learner} in a new maze")}
_SHOWN = 6  # attempts of the log


def log(settings: Settings, result: Result, attempt: Attempt) -> Content:
    """How the log of that attempt's run begins. It may end before it reaches every maze."""
    seed = run_seed(settings.seed, attempt.number % settings.runs)
    played = play(cached(seed, "train", settings.n), settings.data, _SHOWN, seed)
    attempts = (parts.thumbnail(played.mazes, i, played.route(i), "seen") for i in range(_SHOWN))
    words = gettext(PLAYERS[settings.data])
    if cloning := result.points.get(offline.bars(settings)["bc"]):
        words += " " + ngettext(
            "Its log has {moves} moves in {n} maze, and begins like this.",
            "Its log has {moves} moves in {n} mazes, and begins like this.",
            round(cloning.mazes_played),
            moves=settings.transitions,
        )
    return parts.heading(words), parts.grid(attempts, role="img", aria_label=words)


def attempt(settings: Settings, result: Result) -> Attempt:
    """The learner in one maze, with cloning beside it. The runs take turns to supply that."""
    bars, where = offline.bars(settings), settings.watch
    cloning, point = (result.points.get(bars[each]) for each in ("bc", settings.learner))
    caption = gettext(_CAPTIONS[where], learner=name(settings.learner))
    if not (cloning and point and len(cloning.runs) == len(point.runs) == settings.runs):
        maze = cached(settings.seed, "train" if where == "seen" else "test", 1)[0]
        waiting = shared.still(maze, caption)
        return Attempt(0, [waiting], parts.mazes(waiting))
    pairs = [
        pair
        for runs in zip(cloning.runs, point.runs, strict=True)
        for pair in zip(*(run.episodes[where] for run in runs), strict=True)
    ]
    outcomes = [(theirs.solved, ours.solved) for theirs, ours in pairs]
    offered = [each % settings.runs * HELD_OUT + each for each in range(HELD_OUT)]
    ahead = lead(point, cloning, where)
    number = comparing.watched(settings.pick, [outcomes[each] for each in offered], ahead)
    theirs, ours = (recording.replay() for recording in pairs[offered[number]])
    maze, steps, own = ours.mazes[0], int(ours.steps[0]), name(settings.learner)
    runners, title = [runner(ours, 0, "generalist")], caption
    if settings.learner != "bc" and theirs.mazes[0] == maze:
        runners = [
            runner(theirs, 0, "third", shift=-0.12),
            runner(ours, 0, "generalist", shift=0.12),
        ]
        title = join(icon("generalist"), own, "\u2003", icon("third"), name("bc"))
        caption = gettext("{learner} (circle) and Cloning (triangle)", learner=own)
        only = [gettext("Only {learner} solves it.", learner=each) for each in (name("bc"), own)]
        ending = comparing.how_typical(outcomes[offered[number]], outcomes, only)
        steps = max(steps, int(theirs.steps[0]))
    else:
        solved = [each for _, each in outcomes]
        ending = gettext("It solves this one.") if ours.solved[0] else gettext("It fails here.")
        ending += " " + comparing.as_in(solved[offered[number]], solved)
    svg, (film, line) = board(maze, runners, label=describe(maze)), comparing.film(steps, ending)
    return Attempt(number, [Drawing(svg, caption)], (parts.mazes(Drawing(svg, title)), line), film)


def _control_lines(result: Result, points: int) -> list[Series]:
    rates = result.controls
    return control_lines(
        *([rates[key]] * points if rates else [] for key in ("untrained", "compass"))
    )


def diversity(settings: Settings, result: Result) -> Drawing:
    series = []
    for size, style in zip(offline.SIZES, (("unseen", "solid"), ("third", "dashed")), strict=True):
        points = shared.so_far(
            result.points.get(Training("bc", "expert", n, size)) for n in DIVERSITIES
        )
        label = ngettext("{n} move", "{n} moves", size)
        series.append(Series(label, [each.unseen for each in points], *style, is_answer=True))
    return LineChart(
        gettext("Cloning an expert: new mazes solved"),
        gettext("Training mazes"),
        DIVERSITIES,
        [*series, *_control_lines(result, len(DIVERSITIES))],
        cursor=settings.n,
    ).draw()


def learners(settings: Settings, result: Result, only_cloning: bool = False) -> Drawing:
    trainings, where = offline.bars(settings), settings.watch
    points = shared.so_far(map(result.points.get, trainings.values()))
    names, rates = [*map(name, trainings)], [getattr(each, where) for each in points]
    if where == "unseen":
        controls = _control_lines(result, 1)
        names += [line.label for line in controls]
        rates += [
            rate for line in controls for rate in line.values if len(points) == len(trainings)
        ]
    return BarChart(
        gettext(SOLVED[where]),
        names,
        [Series(gettext("Solved"), rates[:1] if only_cloning else rates, where)],
        cursor=list(trainings).index(settings.learner),
    ).draw()


def race(settings: Settings, result: Result) -> Drawing:
    """Imitation against trial and error."""
    where = settings.watch
    cloning, online = (
        [getattr(point, where) for point in shared.so_far(map(result.points.get, trainings))]
        for trainings in zip(*(offline.rivals(settings.n, at) for at in CHECKPOINTS), strict=True)
    )
    series = [
        Series(gettext("Cloning an expert"), cloning, "generalist"),
        Series(name("reinforce"), online, "third", "dashed", is_answer=True),
    ]
    return LineChart(
        gettext(SOLVED[where]),
        ngettext(
            "Moves learned from, in {n} maze", "Moves learned from, in up to {n} mazes", settings.n
        ),
        CHECKPOINTS,
        series + (_control_lines(result, len(CHECKPOINTS)) if where == "unseen" else []),
        ticks=(1000, 10_000, 160_000),
        cursor=settings.checkpoint,
    ).draw()
