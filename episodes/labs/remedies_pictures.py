"""The Remedies lab's pictures: a test, the mazes that a remedy makes, and two charts."""

from app.ui import parts
from app.ui.readout import Readout
from episodes.labs import comparing, shared
from episodes.labs.comparing import Attempt
from episodes.labs.remedies_settings import REMEDIES, Settings
from sim.experiments.remedies import BUDGETS, SIZES, Point, Result, comparisons
from sim.experiments.training_sets import FAMILIES
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.mazes.maze import Maze
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, Html, el
from sim.words import N_, gettext

SIDES = {"baseline": ("third", N_("Baseline")), "unseen": ("generalist", N_("Remedy"))}
SOURCES = {
    "baseline": N_("Real"),
    "new_goals": N_("New goals"),
    "unseen": N_("Imagined"),
    "lattice": N_("Coin flips"),
}


def attempt(settings: Settings, point: Point | None) -> Attempt:
    """The baseline and the remedy in one held-out maze of the first run."""
    if point is None or len(point.runs["unseen"]) < settings.runs:  # its maze is not yet chosen
        number = max(settings.pick - 1, 0)
        maze = cached(settings.seed, "test", HELD_OUT, FAMILIES[settings.mazes])[number]
        drawings = [shared.still(maze, gettext(name)) for _, name in SIDES.values()]
        return Attempt(number, drawings, parts.mazes(*drawings))
    recorded = [point.runs[column][0].episodes for column in SIDES]
    outcomes = [(one.solved, other.solved) for one, other in zip(*recorded, strict=True)]
    number = comparing.watched(settings.pick, outcomes, point.rates["gain"])
    budget = BUDGETS[comparisons(settings)[point.remedy]["unseen"].rule]
    played = [episodes[number].replay(budget) for episodes in recorded]
    drawings = [
        parts.watch(each, 0, who, gettext(name))
        for each, (who, name) in zip(played, SIDES.values(), strict=True)
    ]
    steps = max(int(each.steps[0]) for each in played)
    only = gettext("Only the baseline solves it."), gettext("Only the remedy solves it.")
    film, line = comparing.film(steps, comparing.how_typical(outcomes[number], outcomes, only))
    return Attempt(number, drawings, (parts.mazes(*drawings), line), film)


def titled(drawing: Drawing, *score: Content) -> Html:
    return el("div", parts.heading((drawing.caption, score)), drawing.svg, class_="maze")


def _real(settings: Settings) -> Maze:
    return cached(settings.seed, "train", 1, FAMILIES[settings.mazes])[0]


def made(settings: Settings, point: Point | None) -> list[Drawing]:
    """A real training maze, then some that the remedy made, if it makes any."""
    if settings.remedy not in ("symmetry", "imagined"):
        return []
    mazes: list[Maze | None] = [*point.runs["unseen"][0].examples] if point else [None] * 8
    if settings.remedy == "imagined":
        mazes, captions = [_real(settings), *mazes[:3]], [gettext("Imagined")] * 3
    else:  # the four turns come first, and then their mirror images
        mazes, captions = [*mazes[:3], mazes[4]], [gettext("Turned")] * 2 + [gettext("Mirrored")]
    return [*map(shared.still, mazes, [gettext("Real"), *captions])]


def sources(settings: Settings, point: Point | None) -> tuple[Content, list[Drawing]]:
    """One of each kind of training maze, under the score of the agent that learned from them."""
    cells, drawings = [], []
    for column, words in SOURCES.items():
        maze = point.runs[column][0].examples[0] if point and column != "baseline" else None
        drawing = shared.still(_real(settings) if column == "baseline" else maze, gettext(words))
        share = percent(point.rates[column].value) if point else shared.PENDING
        score = gettext("solves {share}", share=share)
        cells.append(
            titled(drawing, el("span", el("b", score, class_="unseen"), class_="unless-asking"))
        )
        drawings.append(drawing._replace(caption=f"{drawing.caption}: {share}"))
    line = parts.commentary([gettext("One agent trains on each kind, then plays new mazes.")])
    return (parts.grid(cells, lines=2, data_sources=True), line), drawings


def table(point: Point | None, by_source: bool = False) -> Readout:
    rates = point.rates if point else {}
    names = SOURCES if by_source else {column: name for column, (_, name) in SIDES.items()}
    own = {gettext(name): rates[column] for column, name in names.items() if column in rates}
    return shared.listed(gettext("New mazes solved"), own, rates)


def curve(settings: Settings, result: Result) -> Drawing:
    sizes = SIZES[settings.learner]
    points = shared.so_far(result.points.get((settings.remedy, n)) for n in sizes)

    def line(column: str) -> list[Estimate]:
        return [point.rates[column] for point in points]

    series = [
        Series(gettext("Remedy"), line("unseen"), "generalist", is_answer=True),
        Series(gettext("Baseline"), line("baseline"), "third", "dashed"),
    ]
    if settings.remedy == "imagined":
        series += [
            Series(gettext(SOURCES[column]), line(column), tone, dash, is_answer=True)
            for column, tone, dash in (
                ("new_goals", "seen", "dash-dot"),
                ("lattice", "unseen", "dotted"),
            )
        ]
    return LineChart(
        gettext("{remedy}: new mazes solved", remedy=gettext(REMEDIES[settings.remedy][0])),
        gettext("Training mazes"),
        sizes,
        [*series, *control_lines(line("untrained"), line("compass"))],
        cursor=settings.n,
    ).draw()


def bars(settings: Settings, result: Result) -> Drawing:
    names = list(comparisons(settings))
    points = shared.so_far(result.points.get((name, settings.n)) for name in names)
    before, after = ([point.rates[column] for point in points] for column in SIDES)
    return BarChart(
        gettext("New mazes solved (faint: baseline)"),
        [gettext(REMEDIES[name][0]) for name in names],
        [
            Series(gettext("Baseline"), before, "third", "dashed"),
            Series(gettext("Remedy"), after, "generalist", is_answer=True),
        ],
        cursor=names.index(settings.remedy),
    ).draw()
