"""The examples of the manual that the pages hand to students."""

from app import assets

# An installed Mazegap has a copy of docs/examples among its static files.
FOLDER = next(
    folder
    for folder in (assets.STATIC / "examples", assets.STATIC.parent / "docs" / "examples")
    if folder.is_dir()
)
STARTERS = {
    "go_right.py": "Always go right",
    "wall_follower.py": "Follow a wall",
    "compass.py": "Head for the goal",
    "votes.py": "Copy a solver",
    "q_learning.py": "Q-learning",
    "monte_carlo.py": "Monte Carlo",
}


def read(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")
