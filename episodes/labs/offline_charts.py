"""The Offline lab's pictures, and the sentences that read them."""

from app.ui import parts
from episodes.labs import comparing, shared
from sim.agents.offline import log
from sim.experiments import offline
from sim.experiments.offline import CHECKPOINTS, DIVERSITIES, LEARNERS, Point, Result, Training
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.measure.intervals import Estimate, gain
from sim.measure.scoring import HELD_OUT, SEEN_EPISODES
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Html, el

_CONTROLS = {"untrained": "Random walker", "compass": "Compass follower"}
PLACES = {"seen": "training mazes", "unseen": "new mazes"}
PLAYERS = {"expert": "an expert", "mixed": "an often careless player", "random": "a random player"}
DIVERSITY = "Cloning an expert: new mazes solved"  # all of the title that a slide has room for


def lead(point: Point, over: Point, where: str) -> Estimate:
    """How far one learner is ahead of another, in the runs that both have finished."""
    runs = min(len(point.runs), len(over.runs))
    after, before = (getattr(each, where).runs[:runs] for each in (point, over))
    trials = HELD_OUT if where == "unseen" else min(point.training.n, SEEN_EPISODES)
    return gain(after, before, trials)


def handicaps(settings: offline.Settings) -> str:
    """What differs from the usual senses and rule, to end a sentence or a title."""
    changes = ["position only"] * (settings.senses == "position")
    changes += ["memory rule off"] * (not settings.memory)
    return f" ({', '.join(changes)})" if changes else ""


def _control_lines(result: Result, points: int) -> list[Series]:
    rates = result.controls
    return control_lines(*([rates[name]] * points if rates else [] for name in _CONTROLS))


def diversity(settings: offline.Settings, result: Result) -> Drawing:
    series = []
    for size, style in zip(offline.SIZES, (("unseen", "solid"), ("third", "dashed")), strict=True):
        trainings = (Training("bc", "expert", n, size) for n in DIVERSITIES)
        points = shared.so_far(map(result.points.get, trainings))
        series.append(Series(f"{size:,} moves", [point.unseen for point in points], *style))
    return LineChart(
        f"{DIVERSITY}, from a short log and a long one{handicaps(settings)}",
        "Training mazes",
        DIVERSITIES,
        [*series, *_control_lines(result, len(DIVERSITIES))],
        cursor=settings.n,
        label_spacing=11,
    ).draw()


def diversity_in_words(result: Result) -> str:
    short, long = offline.SIZES
    first, longer, wider = (
        result.points.get(Training("bc", "expert", *size))
        for size in ((4, short), (4, long), (64, short))
    )
    if not (first and longer and wider):
        return shared.WORKING
    return (
        f"From {short:,} expert moves in 4 mazes, cloning solves {percent(first.unseen.value)} of "
        f"new ones. Ten times the moves: {percent(longer.unseen.value)}. "
        f"The same number, spread over 64 mazes: {percent(wider.unseen.value)}."
    )


def learners(settings: offline.Settings, result: Result, where: str) -> Drawing:
    trainings = offline.bars(settings)
    points = shared.so_far(map(result.points.get, trainings.values()))
    names, rates = [LEARNERS[name] for name in trainings], [getattr(p, where) for p in points]
    if where == "unseen":
        names += _CONTROLS.values()
        rates += result.controls.values() if len(points) == len(trainings) else ()
    return BarChart(
        f"{PLACES[where].capitalize()} solved{handicaps(settings)}",
        names,
        [Series("Solved", rates, where)],
        cursor=list(trainings).index(settings.learner),
    ).draw()


def race(settings: offline.Settings, result: Result, where: str, checkpoint: int) -> Drawing:
    """Imitation against trial and error."""
    cloning, online = (
        [getattr(point, where) for point in shared.so_far(map(result.points.get, trainings))]
        for trainings in zip(*(offline.rivals(settings.n, at) for at in CHECKPOINTS), strict=True)
    )
    series = [Series("Cloning", cloning, "generalist"), Series("Online", online, "third", "dashed")]
    return LineChart(
        f"{PLACES[where].capitalize()} solved{handicaps(settings)}",
        "Moves learned from",
        CHECKPOINTS,
        series + (_control_lines(result, len(CHECKPOINTS)) if where == "unseen" else []),
        x_text="{:,.0f}".format,
        ticks=(1000, 10_000, 160_000),
        cursor=checkpoint,
        label_spacing=12,
    ).draw()


def race_in_words(settings: offline.Settings, result: Result, where: str, checkpoint: int) -> str:
    cloning, online = map(result.points.get, offline.rivals(settings.n, checkpoint))
    if not (cloning and online):
        return shared.WORKING
    ahead = comparing.direction(lead(online, cloning, where))
    return (
        f"In {PLACES[where]}, cloning solves {percent(getattr(cloning, where).value)} and online "
        f"{percent(getattr(online, where).value)}: "
        f"{('neither clearly leads', 'online leads', 'cloning leads')[ahead]}."
    )


def log_picture(settings: offline.Settings) -> Html:
    played = log.play(cached(settings.seed, "train", settings.n), settings.data, 8, settings.seed)
    attempts = (parts.thumbnail(played.mazes, i, played.route(i), "seen") for i in range(8))
    words = (
        f"The log: {settings.transitions:,} moves by {PLAYERS[settings.data]} in "
        f"{shared.count(settings.n, 'training maze')}. It begins like this."
    )
    gallery = el("div", attempts, class_="gallery training", role="img", aria_label=words)
    return el("div", parts.heading(words), gallery, class_="log")


def tuning(result: Result, trainings: list[Training]) -> str:
    chosen = (
        f"{point.setting} {point.chosen:g} for {LEARNERS[point.training.learner]} "
        f"at {point.training.transitions:,} moves"
        for point in map(result.points.get, dict.fromkeys(trainings))
        if point and point.setting
    )
    return f"Chosen on validation mazes: {'; '.join(chosen) or shared.PENDING}."
