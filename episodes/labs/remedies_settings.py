"""The Remedies lab's settings, and the remedies by name."""

from dataclasses import dataclass

from app.ui.controls import guess_setting
from episodes.labs import shared
from sim.experiments import remedies
from sim.experiments.remedies import SIZES
from sim.measure.scoring import HELD_OUT
from sim.settings import choice, switch, whole
from sim.words import N_

REMEDIES = {  # its name, and what it does
    "more-mazes": (
        N_("More mazes"),
        N_("The same training is spread over all the mazes, not one."),
    ),
    "action-noise": (N_("Action noise"), N_("In training, 30% of its moves are random.")),
    "symmetry": (
        N_("Symmetry"),
        N_("The baseline trains on the real mazes. The remedy adds seven copies of each."),
    ),
    "regret": (N_("Regret"), N_("It trains on the mazes where it does worst.")),
    "committee": (
        N_("Committee"),
        N_("Eight agents advise it, each trained on a sample of the mazes."),
    ),
    "committee-no-memory": (
        N_("Committee (no memory)"),
        N_("Eight agents advise it, but it can't remember where it has been."),
    ),
    "weight-decay": (N_("Weight decay"), N_("The network's weights are pulled toward zero.")),
    "dropout": (N_("Dropout"), N_("In training, a random half of its units are switched off.")),
    "masking": (N_("Masking"), N_("In training, a random 30% of its view is blanked out.")),
    "shared-value": (N_("Shared value"), N_("The same units also learn how near the goal is.")),
    "imagined": (
        N_("Imagined mazes"),
        N_("A world model learns how the real walls lie, and makes up {imagined} more mazes."),
    ),
}


@dataclass(frozen=True)
class Settings(remedies.Settings):
    remedy: str = choice(
        {key: name for key, (name, _) in REMEDIES.items()}, "Remedy", "What to try."
    )
    n: int = whole(8, 1, 64, "Training mazes", "How many real mazes it learns from.")
    pick: int = whole(0, 0, HELD_OUT, "Watched maze", "Which held-out maze; 0 to have one chosen.")
    curve: bool = switch(False, "Chart by number of mazes", "Show this remedy at every size.")
    guess: int = guess_setting("The percent of new mazes that you expect it to solve from eight.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "n", SIZES[self.learner])
        if self.remedy not in remedies.comparisons(self):
            object.__setattr__(self, "remedy", "imagined")  # the one that is always tried
