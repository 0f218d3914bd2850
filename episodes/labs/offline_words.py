"""The sentences that read the Offline lab's results."""

from episodes.labs import comparing, shared
from episodes.labs.offline_settings import Settings
from sim.experiments import offline
from sim.experiments.offline import LEARNERS, ONLINE, Point, Result, Training
from sim.formats.rounding import percent
from sim.measure.intervals import Estimate, gain
from sim.measure.scoring import HELD_OUT, SEEN_EPISODES
from sim.pictures.markup import Html, el
from sim.words import N_, gettext, ngettext

METHODS = {
    "bc": N_("Cloning makes whichever move the log made most often in the same situation."),
    "q": N_("Q-learning works out from the log which moves lead to the reward at the goal."),
    "bcq": N_("BCQ (batch-constrained Q-learning) considers only moves that the log made often."),
    "cql": N_("CQL (conservative Q-learning) marks down moves that the log seldom made."),
    "iql": N_("IQL (implicit Q-learning) copies the log, favouring moves that did well."),
    "rcbc": N_("By return copies only those moves in the log that were soon followed by reward."),
    "reinforce": N_("Online (REINFORCE) ignores the log, and makes as many moves of its own."),
    "bct": N_("BCT is a tiny transformer that copies the log. Its attention adds nothing here."),
    "dt": N_("DT (Decision Transformer) is BCT, but also told which attempts succeeded."),
}
PLAYERS = {
    "expert": N_("The player is an expert."),
    "mixed": N_("The player is careless half the time."),
    "random": N_("The player moves at random."),
}


def name(learner: str) -> str:
    return gettext(LEARNERS[learner])


def method(settings: Settings) -> str:
    return gettext(METHODS[settings.learner])


def lead(point: Point, over: Point, where: str) -> Estimate:
    """How far one learner is ahead of another, in the runs that both have finished."""
    runs = min(len(point.runs), len(over.runs))
    after, before = (getattr(each, where).runs[:runs] for each in (point, over))
    trials = HELD_OUT if where == "unseen" else min(point.training.n, SEEN_EPISODES)
    return gain(after, before, trials)


def _finished(sentence: str, settings: Settings, *points: Point) -> str:
    return shared.after_runs(sentence, min(len(each.runs) for each in points), settings.runs)


def score(settings: Settings, point: Point | None) -> str:
    if point is None:
        return gettext(shared.WORKING)
    sentence = ngettext(
        "From {moves} moves in {n} maze, {learner} solves {seen} of its tests there, and {unseen} "
        "in new mazes.",
        "From {moves} moves in {n} mazes, {learner} solves {seen} of its tests there, and {unseen} "
        "in new mazes.",
        round(point.mazes_played),
        moves=settings.transitions,
        learner=name(settings.learner),
        seen=percent(point.seen.value),
        unseen=percent(point.unseen.value),
    )
    if point.training.data in ("mixed", "random"):
        sentence = f"{gettext(PLAYERS[settings.data])} {sentence}"
    return _finished(sentence, settings, point)


def from_random_play(settings: Settings, point: Point, cloning: Point) -> str:
    sentence = gettext(
        "Each run has one training maze. There, on average, {learner} solves {seen} of its tests "
        "and Cloning {cloning}. In new mazes, {learner} solves {unseen}.",
        learner=name(settings.learner),
        seen=percent(point.seen.value),
        cloning=percent(cloning.seen.value),
        unseen=percent(point.unseen.value),
    )
    return _finished(sentence, settings, point, cloning)


def variety(settings: Settings, result: Result) -> str:
    short, long = offline.SIZES
    first, longer, wider = (
        result.points.get(Training("bc", "expert", *size))
        for size in ((4, short), (4, long), (64, short))
    )
    if not (first and longer and wider):
        return gettext(shared.WORKING)
    sentence = gettext(
        "Cloning an expert in 4 mazes solves {first}. With ten times the moves it solves {longer}; "
        "with 64 mazes instead, {wider}.",
        first=percent(first.unseen.value),
        longer=percent(longer.unseen.value),
        wider=percent(wider.unseen.value),
    )
    return _finished(sentence, settings, first, longer, wider)


def rivals(settings: Settings, result: Result) -> str:
    """The chosen learner against cloning; if none is chosen, the best that reads the log."""
    bars, where = offline.bars(settings), settings.watch
    wanted = [bars[settings.learner]]
    words = N_("Cloning solves {cloning}, and {learner} {share}.")
    if settings.learner == "bc":
        wanted = [each for each in bars.values() if each.learner != "bc" and each.data != ONLINE]
        words = N_("Cloning solves {cloning}. Its best offline rival, {learner}, solves {share}.")
    points = shared.so_far(map(result.points.get, [bars["bc"], *wanted]))
    if len(points) <= len(wanted):
        return gettext(shared.WORKING)
    cloning, rival = points[0], max(points[1:], key=lambda each: getattr(each, where).value)
    sentence = gettext(
        words,
        cloning=percent(getattr(cloning, where).value),
        learner=name(rival.training.learner),
        share=percent(getattr(rival, where).value),
    )
    rates = getattr(cloning, where), getattr(rival, where)
    verdict = comparing.verdict(lead(rival, cloning, where), *rates)
    return _finished(f"{sentence} {verdict}", settings, *points)


def practice(settings: Settings, result: Result) -> str:
    cloning, online = map(result.points.get, offline.rivals(settings.n, settings.checkpoint))
    if not (cloning and online):
        return gettext(shared.WORKING)
    sentence = gettext(
        "After {moves} moves, cloning an expert solves {cloning}, and the online learner {online}.",
        moves=settings.checkpoint,
        cloning=percent(getattr(cloning, settings.watch).value),
        online=percent(getattr(online, settings.watch).value),
    )
    leaders = N_("Neither clearly leads."), N_("Practice leads."), N_("Copying leads.")
    leader = leaders[comparing.direction(lead(online, cloning, settings.watch))]
    return _finished(f"{sentence} {gettext(leader)}", settings, cloning, online)


def handicaps(settings: Settings) -> Html | None:
    """What differs from the usual senses and rule."""
    changes = [gettext("Agents here sense only their position.")] * (settings.senses == "position")
    changes += [gettext("Nobody has a memory of visited tiles.")] * (not settings.memory)
    return el("p", " ".join(changes), class_="aside") if changes else None


def tuning(settings: Settings, result: Result) -> Html:
    shown = (
        offline.bars(settings)[settings.learner],
        *offline.rivals(settings.n, settings.checkpoint),
    )
    chosen = (
        gettext(
            "For {learner} at {moves} moves, the validation mazes chose {setting} {value}.",
            learner=name(point.training.learner),
            moves=point.training.transitions,
            setting=gettext(point.setting),
            value=point.chosen,
        )
        for point in map(result.points.get, dict.fromkeys(shown))
        if point and point.setting
    )
    return el("p", " ".join(chosen), class_="aside result")
