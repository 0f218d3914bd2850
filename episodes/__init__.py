"""The catalogue, in reading order."""

from app.catalogue import Catalogue

CATALOGUE = Catalogue(
    "episodes",
    episodes=("home-field", "maze-swap", "diversity-dial", "gap-chart", "race"),
    labs=("shortcut", "shift-test", "offline", "remedies"),
)
