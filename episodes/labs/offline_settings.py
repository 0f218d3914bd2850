"""The Offline lab's settings."""

from dataclasses import dataclass

from app.ui.controls import guess_setting
from episodes.labs import shared
from sim.experiments import offline
from sim.experiments.offline import CHECKPOINTS
from sim.measure.scoring import HELD_OUT
from sim.settings import choice, whole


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
