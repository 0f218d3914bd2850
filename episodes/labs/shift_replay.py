"""The attempt that the shift test lets you watch, and how typical it is."""

from collections.abc import Sequence

from app.ui import parts
from episodes.labs import shared, shift_pictures
from sim.experiments.shift_test import Trials
from sim.measure.scoring import HELD_OUT
from sim.measure.shifts import SHIFTS
from sim.pictures.markup import Html
from sim.world.rollout import Rollouts, World

MARKS = {"plain": "generalist", "randomized": "third"}  # for each training
_FIRST_RUN = f"the first run's {HELD_OUT} mazes"


def chosen(pick: int, training: str, shifted: Trials, unshifted: Trials) -> tuple[int, str]:
    """Which maze to show, counting from 0, and a sentence that says how many go as it does.

    Unless the reader picked one, it is the first that goes the way the score went.
    """
    is_plain = training == "plain"
    now = shifted[training].outcomes.solved
    before = (unshifted if is_plain else shifted)["plain"].outcomes.solved
    # Fields of another density are other mazes, so only their scores can be compared.
    is_paired = not is_plain or SHIFTS[shifted[training].shift].disturbance is not None
    changed = [is_paired and a != b for a, b in zip(now, before, strict=True)]
    trend = sum(now) > sum(before) if sum(now) != sum(before) else sum(now) >= HELD_OUT / 2
    fits = [(solved == trend, is_changed) for solved, is_changed in zip(now, changed, strict=True)]
    index = fits.index(max(fits)) if pick == shared.TYPICAL else pick - 1
    if not changed[index]:
        verb = "solves" if now[index] else "fails"
        return index, f"It {verb} {now.count(now[index])} of {_FIRST_RUN}."
    cause, effect = "The shift" if is_plain else "Randomization", "wins" if now[index] else "costs"
    others = fits.count(fits[index]) - 1
    return index, f"{cause} {effect} it this maze, and {others or 'no'} more of {_FIRST_RUN}."


def played(attempt: Rollouts, world: World, training: str) -> tuple[Html, Sequence[str]]:
    """One attempt's picture, and a line for each frame."""
    picture, lines = shift_pictures.attempt(attempt, world, MARKS[training])
    return picture, (*lines, f"It {parts.outcome(attempt)}.")
