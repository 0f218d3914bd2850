"""What the shift test calls each shift, its severities and its trainings."""

from app.ui import parts
from sim.agents.randomized import MOST_NOISE, TRAINED_COLOURS
from sim.formats.rounding import percent

NAMES = {
    "sensor-noise": "Sensor noise",
    "floor-colour": "Floor colour",
    "unseen-colour": "Unseen colour",
    "obstacles": "Open field",
    "density": "Crowding",
    "slip": "Slip",
    "shove": "Shove",
    "swapped-controls": "Swapped controls",
}
CHANGES = {
    "sensor-noise": "In this test, its sensors may take a wall for floor, or floor for a wall.",
    "floor-colour": "Floor tiles get a second colour. The walls and the goal stay as they were.",
    "unseen-colour": "Floor tiles get a colour that no training includes, randomized or not.",
    "obstacles": "The corridors are gone: it must cross an open field of scattered obstacles.",
    "density": "Another agent, trained on nearly empty fields, meets more crowded ones.",
    "slip": "Now and then its move is replaced by a random one.",
    "shove": "Once, early on, it is pushed away from the goal.",
    "swapped-controls": "On tiles that look like any other, left means right and right means left.",
}
_MEASURES = {  # what follows a severity in a sentence, and the chart's axis
    "sensor-noise": ("of readings wrong", "Wall readings that are wrong"),
    "floor-colour": ("of the floor", "Share of the floor repainted"),
    "unseen-colour": ("of the floor", "Share of the floor repainted"),
    "obstacles": ("obstacles", "Share of tiles that are obstacles"),
    "density": ("obstacles", "Share of tiles that are obstacles"),
    "slip": ("of moves", "Chance of a random move"),
    "shove": ("back", "Pushed away from the goal"),
    "swapped-controls": ("of the floor", "Share of tiles where they are swapped"),
}


def amount(shift: str, level: float) -> str:
    return parts.count(int(level), "move") if shift == "shove" else percent(level)


def severity(shift: str, level: float) -> str:
    return f"{amount(shift, level)} {_MEASURES[shift][0]}"


def axis(shift: str) -> str:
    return _MEASURES[shift][1]


def why_not_randomized(shift: str, n: int) -> str | None:
    """Why randomized training is just the plain one here, if it is."""
    if shift in ("slip", "shove"):
        return "Randomization has nothing to add: training already covers every tile."
    if n == 1 and shift != "sensor-noise":
        return "Randomization needs more than one training maze."
    return None


def training(shift: str, n: int, randomized: bool) -> str:
    """What the agent trained on."""
    if not randomized or why_not_randomized(shift, n):
        if shift == "density":
            return f"{parts.count(n, 'field')} with 5% obstacles"
        return parts.count(n, "ordinary maze")
    first, second = n - n // 2, n // 2  # the mazes take turns
    noise = f"a noise level drawn between 0 and {percent(MOST_NOISE)}"
    colours = f"{n} mazes in {min(n, TRAINED_COLOURS)} floor colours"
    return {
        "sensor-noise": f"1 maze with {noise}" if n == 1 else f"{n} mazes, each with {noise}",
        "floor-colour": f"{colours}, this one among them",
        "unseen-colour": f"{colours}, but not this one",
        "obstacles": f"{parts.count(first, 'ordinary maze')} and "
        f"{parts.count(second, 'field')} with 25% obstacles",
        "density": f"{parts.count(first, 'field')} with 5% obstacles and {second} with 35%",
        "swapped-controls": f"{n} mazes, {second} of them with left and right swapped",
    }[shift]
