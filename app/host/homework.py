"""What the workbench's and the teacher's pages hand to students."""

from app import assets
from app.workbench.pictures import blank_curve as blank_curve
from app.workbench.session import PRINT_LIMIT as PRINT_LIMIT
from sim.homework.gap import SIZES as SIZES
from sim.homework.gap import Settings
from sim.words import N_

STARTERS = {
    "go_right.py": N_("Always go right"),
    "wall_follower.py": N_("Follow a wall"),
    "compass.py": N_("Head for the goal"),
    "votes.py": N_("Copy a solver"),
    "q_learning.py": N_("Q-learning"),
    "monte_carlo.py": N_("Monte Carlo"),
}
RUNS = ("1", "3", "4", "10", "12")  # turned trees meet each turn once in four runs
MAZES = Settings.declared()["mazes"]
# Students' notebooks install it by this address, so the name stays the same in every release.
WHEEL = "mazegap_sim-1-py3-none-any.whl"


def example(name: str) -> str:
    return (assets.EXAMPLES / name).read_text("utf-8")


def starters() -> dict[str, str]:
    return {name: example(name) for name in STARTERS}
