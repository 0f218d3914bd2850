"""What the workbench's and the teacher's pages hand to students."""

from collections.abc import Sequence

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
MAZES = Settings.declared()["mazes"]
# What a link or a lesson can set. Turned trees meet each turn once in four runs.
MENUS = {"mazes": tuple(MAZES.options), "n": ("1",), "runs": ("1", "3", "4", "10", "12")}
LARGEST_FILE = 200  # kB
# Students' notebooks install it by this address, so the name stays the same in every release.
WHEEL = "mazegap_sim-1-py3-none-any.whl"


def example(name: str) -> str:
    return (assets.EXAMPLES / name).read_text("utf-8")


def starters(own: Sequence[tuple[str, str]] = (), folder: str = "") -> dict[str, str]:
    """Ours, or a lesson's `own` names and texts, where one with no text is an example of ours."""
    named = own or [(name, "") for name in STARTERS]
    return {folder + name: text or example(name) for name, text in named}
