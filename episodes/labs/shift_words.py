"""What the shift test calls each shift, its severities and its trainings."""

from typing import NamedTuple

from sim.agents.randomized import MOST_NOISE, TRAINED_COLOURS
from sim.formats.rounding import percent
from sim.words import N_, gettext, ngettext


class Words(NamedTuple):
    name: str
    question: str
    axis: str  # what its severity measures


_PAINTED, _OBSTACLES = N_("Share of the floor repainted"), N_("Share of tiles that are obstacles")
WORDS = {
    "sensor-noise": Words(
        N_("Sensor noise"),
        N_("What if its wall sensors are sometimes wrong?"),
        N_("Wall readings that are wrong"),
    ),
    "floor-colour": Words(N_("Floor colour"), N_("What if the floor is repainted?"), _PAINTED),
    "unseen-colour": Words(
        N_("Unseen colour"), N_("What if the floor gets a colour that no training had?"), _PAINTED
    ),
    "obstacles": Words(
        N_("Open field"), N_("What if the corridors give way to an open field?"), _OBSTACLES
    ),
    "density": Words(
        N_("Crowding"),
        N_("What if an agent from nearly empty fields meets a crowded one?"),
        _OBSTACLES,
    ),
    "slip": Words(
        N_("Slip"), N_("What if it sometimes slips and moves at random?"), N_("Chance of a slip")
    ),
    "shove": Words(
        N_("Shove"), N_("What if it is shoved away from the goal?"), N_("Length of the shove")
    ),
    "swapped-controls": Words(
        N_("Swapped controls"),
        N_("What if left means right on tiles that look like any other?"),
        N_("Share of tiles that swap left and right"),
    ),
}
NAMES = {shift: words.name for shift, words in WORDS.items()}
FAILURES = {
    "blocked": N_("{test}: the agent mainly fails by walking into walls."),
    "guessing": N_("{test}: the agent mainly fails by having to guess."),
    "circling": N_("{test}: the agent mainly fails by going round in circles."),
    "detour": N_("{test}: the agent mainly fails by taking a long way round."),
}
REGIMES = {
    "interpolation": N_("This test is within what training met: interpolation."),
    "extrapolation": N_("This test is outside what training met: extrapolation."),
}
_RANDOMIZED = {
    "floor-colour": N_("It trained on {n} mazes in {colours} floor colours, this one among them."),
    "unseen-colour": N_("It trained on {n} mazes in {colours} floor colours, but not this one."),
    "obstacles": N_("It trained on mazes and fields with 25% obstacles in turn, {n} in all."),
    "density": N_("It trained on fields with 5% and 35% obstacles in turn, {n} in all."),
    "swapped-controls": N_("It trained on {n} mazes, with left and right swapped in {half}."),
}


def amount(shift: str, level: float) -> str:
    return ngettext("{n} move", "{n} moves", int(level)) if shift == "shove" else percent(level)


def title(shift: str, level: float) -> str:
    # Translators: a shift and its severity, such as "Sensor noise, 15%".
    return gettext("{shift}, {amount}", shift=gettext(NAMES[shift]), amount=amount(shift, level))


def why_not_randomized(shift: str, n: int) -> str:
    """Why randomized training is just the plain one here, if it is."""
    if shift in ("slip", "shove"):
        return gettext("Randomization has nothing to add: training covers every tile.")
    if n == 1 and shift != "sensor-noise":
        return gettext("Randomization needs more than one training maze.")
    return ""


def trained_on(shift: str, n: int, training: str) -> str:
    if training == "plain" and shift == "density":
        return ngettext(
            "It trained on {n} field with 5% obstacles.",
            "It trained on {n} fields with 5% obstacles.",
            n,
        )
    if training == "plain":
        return ngettext("It trained on {n} ordinary maze.", "It trained on {n} ordinary mazes.", n)
    if shift == "sensor-noise":
        return ngettext(
            "It trained on {n} maze, with up to {most} noise.",
            "It trained on {n} mazes, with up to {most} noise.",
            n,
            most=percent(MOST_NOISE),
        )
    return gettext(_RANDOMIZED[shift], n=n, colours=min(n, TRAINED_COLOURS), half=n // 2)
