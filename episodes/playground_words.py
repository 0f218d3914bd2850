"""What the Playground says of a result. Each sentence must hold for any settings."""

from collections.abc import Callable, Mapping, Sequence

from episodes.training import short
from sim.experiments.playground import EXAM, VALIDATION, Result, Run, Scores
from sim.experiments.recipes import Recipe, Training, in_corner
from sim.formats.rounding import percent, points
from sim.measure.intervals import wilson
from sim.measure.scoring import SEEN_EPISODES
from sim.settings import entries
from sim.words import N_, gettext, ngettext, number

LEARNED = 0.5  # the seen score below which it has not learned the task
type Told = tuple[str, float]  # a sentence, and the number that the reader could guess

_DIFFERENCES = {
    "seed": N_("seed {value}"),
    "view": N_("view {value}×{value}"),
    "hidden": N_("hidden {value}"),
    "learning_rate": N_("rate {value}"),
    "entropy": N_("entropy {value}"),
}
_SENSES = {
    "goal": (N_("no goal"), N_("with goal")),
    "footprints": (N_("no footprints"), N_("with footprints")),
    "position": (N_("no position"), N_("with position")),
}


def labelled(result: Result) -> Mapping[str, Run]:
    """The earlier runs, each under what sets it apart from the present one."""
    now = result.run.training
    runs = {}
    for run in result.earlier:
        label = ", ".join(_difference(run.training, name) for name in _differing(run.training, now))
        runs[label + "′" * (label in runs)] = run
    return runs


def own_label(result: Result) -> str:
    """What sets the present run apart, if the earlier ones all differ from it in one setting."""
    now = result.run.training
    names = {name for run in result.earlier for name in _differing(run.training, now)}
    return _difference(now, *names) if len(names) == 1 else ""


def _differing(one: Training, other: Training) -> list[str]:
    return [name for name in Recipe._fields if getattr(one, name) != getattr(other, name)]


def _difference(training: Training, name: str) -> str:
    value = getattr(training, name)
    if name == "n":
        return ngettext("{n} maze", "{n} mazes", value)
    if name == "own":
        return (
            gettext("{count} of yours", count=len(entries(value)))
            if value
            else gettext("none of yours")
        )
    if name == "corner":
        return gettext("corner {share}", share=percent(value))
    if name == "mazes":
        return gettext(Training.declared()[name].options[value])
    if name in _SENSES:
        return gettext(_SENSES[name][value])
    return gettext(_DIFFERENCES[name], value=str(value) if name == "seed" else number(value))


def has_gap(scores: Scores) -> bool:
    """Whether the two scores' 95% intervals lie apart."""
    seen = wilson(scores.seen * SEEN_EPISODES, SEEN_EPISODES)
    return seen.low > wilson(scores.unseen * VALIDATION, VALIDATION).high


def verdict(scores: Scores) -> str:
    words = N_("It solves {seen} in its training mazes and {unseen} in new ones: no clear gap.")
    if scores.seen < LEARNED:
        words = N_(
            "After {steps} steps it has not learned: "
            "it solves only {seen} in its own training mazes."
        )
    elif has_gap(scores):
        words = N_(
            "It overfits: it solves {seen} in its training mazes, but only {unseen} in new ones."
        )
    elif points(scores.seen, scores.unseen) >= 10:
        words = N_(
            "It solves {seen} in its training mazes and {unseen} in new ones. That gap may be luck."
        )
    return gettext(
        words, steps=scores.steps, seen=percent(scores.seen), unseen=percent(scores.unseen)
    )


def best(result: Result) -> tuple[float, Run]:
    """The highest validation score of any checkpoint on the chart, and its run."""
    runs = [run for run in (result.run, *result.earlier) if run.scores]
    return max(((max(s.unseen for s in run.scores), run) for run in runs), key=lambda pair: pair[0])


def examined(result: Result, score: float) -> str:
    top, run = best(result)
    words = N_("Your best score while tuning, {best}, holds up.")
    if top > wilson(score * EXAM, EXAM).high:
        words = N_("Your best score while tuning, {best}, promised more.")
        if run is not result.run:
            words = N_("Your best score while tuning, {best}, was another agent’s.")
    solved = gettext("It solves {score} of {count} test mazes.", score=percent(score), count=EXAM)
    return f"{solved} {gettext(words, best=percent(top))}"


def _varying(result: Result, name: str) -> Sequence[Run]:
    """The runs that differ in that setting alone, in its order, if they have all learned."""
    now = result.run.training
    runs = [
        run
        for run in (result.run, *result.earlier)
        if run.training.steps == now.steps and {*_differing(run.training, now)} <= {name}
    ]
    has_learned = all(run.scores[-1].seen >= LEARNED for run in runs)
    return sorted(runs, key=lambda run: getattr(run.training, name)) if has_learned else []


def longer(result: Result) -> Told | None:
    scores = result.run.scores
    early, late = scores[(len(scores) - 1) // 4], scores[-1]
    if early.seen < LEARNED or not has_gap(early):
        return None
    words = N_(
        "Yes, here. From {first} steps to {last}, "
        "its score in new mazes goes from {before} to {after}."
    )
    if has_gap(late):
        words = N_(
            "No. From {first} steps to {last}, "
            "its score in new mazes goes from {before} to {after}. The gap is still {gap} points."
        )
    after, steps = percent(late.unseen), {"first": short(early.steps), "last": short(late.steps)}
    gap = points(late.seen, late.unseen)
    return gettext(words, before=percent(early.unseen), after=after, gap=gap, **steps), late.unseen


def view(result: Result) -> Told | None:
    if len(runs := _varying(result, "view")) < 2:
        return None
    narrow, wide = (
        wilson(run.scores[-1].unseen * VALIDATION, VALIDATION) for run in (runs[0], runs[-1])
    )
    words = N_(
        "Not clearly. It solves {narrow} of new mazes when it sees {a}×{a} tiles, "
        "and {wide} when it sees {b}×{b}."
    )
    if wide.high < narrow.low:
        words = N_(
            "No, it hurts. It solves {narrow} of new mazes when it sees {a}×{a} tiles, "
            "and only {wide} when it sees {b}×{b}."
        )
    elif wide.low > narrow.high:
        words = N_(
            "Yes. It solves {narrow} of new mazes when it sees {a}×{a} tiles, "
            "and {wide} when it sees {b}×{b}."
        )
    sides = {"a": runs[0].training.view, "b": runs[-1].training.view}
    return gettext(
        words, narrow=percent(narrow.value), wide=percent(wide.value), **sides
    ), wide.value


def enough(result: Result) -> Told | None:
    runs = _varying(result, "n")
    closed = [run for run in runs if not has_gap(run.scores[-1])]
    if len(runs) < 2 or not closed or closed[0] is runs[0]:
        return None
    few, many = runs[runs.index(closed[0]) - 1], closed[0]
    words = gettext(
        "Here {n} mazes are the first to leave no clear gap: {seen} seen, {unseen} unseen. "
        "With {fewer} it solves only {low} of new mazes.",
        n=many.training.n,
        seen=percent(many.scores[-1].seen),
        unseen=percent(many.scores[-1].unseen),
        fewer=few.training.n,
        low=percent(few.scores[-1].unseen),
    )
    return words, many.training.n


def corner(result: Result) -> Told | None:
    runs, own = _varying(result, "corner"), result.run.scores[-1]
    if (
        len(runs) < 2
        or runs[-1] is not result.run
        or result.run.training.own
        or own.to_corner <= own.unseen
    ):
        return None
    words = gettext(
        "It runs to the corner in {lured} of new mazes, and solves only {unseen}. "
        "With the goal elsewhere in {fewer} of its {n} training mazes, it solves {mended}.",
        lured=percent(own.to_corner),
        unseen=percent(own.unseen),
        fewer=runs[0].training.n - in_corner(runs[0].training.corner, runs[0].training.n),
        n=runs[0].training.n,
        mended=percent(runs[0].scores[-1].unseen),
    )
    return words, own.unseen


# For each step its question, its invitation, and how a preset is answered. A preset that can't be,
# because a link has changed its settings, gets the plain verdict.
QUESTIONS: dict[str, tuple[str, str, Callable[[Result], Told | None] | None]] = {
    "train": (
        N_("What will it learn from reward alone?"),
        N_("This agent knows nothing yet. Press Train, and watch both mazes."),
        None,
    ),
    "longer": (
        N_("Does training longer close the gap?"),
        N_("After {steps} steps in the same mazes, what share of new ones will it solve?"),
        longer,
    ),
    "view": (
        N_("With few mazes, does a wider view help?"),
        N_("Guess what share of new mazes it solves when it sees {side}×{side} tiles."),
        view,
    ),
    "enough": (
        N_("How many mazes are enough?"),
        N_("Guess how many training mazes it takes to close the gap."),
        enough,
    ),
    "corner": (
        N_("What if the goal is always in the corner?"),
        N_("In new mazes the goal can be anywhere. Guess what share it solves."),
        corner,
    ),
}
