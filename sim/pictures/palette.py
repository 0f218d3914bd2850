"""Every colour, once. Pictures name them as CSS variables, so they follow the page's theme."""

import re

COLOURS = {  # name: (light, dark)
    "paper": ("#fbfaf7", "#14171f"),
    "card": ("#ffffff", "#1c202b"),
    "ink": ("#1d2433", "#eceae4"),
    "muted": ("#566076", "#a9b1c3"),
    "rule": ("#e4e0d6", "#333a4b"),
    "edge": ("#8b8f99", "#737c92"),
    "wall": ("#2b3347", "#69738f"),
    "faded-wall": ("#a9adb8", "#343b4d"),
    "floor": ("#fffdf8", "#171b25"),
    "goal": ("#f2b134", "#f2b134"),
    "goal-edge": ("#6b4a00", "#fff0cc"),
    "value": ("#f2b134", "#8f6410"),
    "rose": ("#ef86b8", "#a8467c"),
    "arrow": ("#4a546b", "#dfe3ec"),
    "seen": ("#0b6bb3", "#6db8f5"),
    "unseen": ("#b84a00", "#ffa05e"),
    "pale-seen": ("#b9d5ec", "#33506b"),
    "pale-unseen": ("#e3ac84", "#8c613f"),
    "specialist": ("#c4183c", "#ff7590"),
    "generalist": ("#00795c", "#3fd0a4"),
    "third": ("#6d43b8", "#bda0f7"),
    "wide": ("#0a6f8c", "#5fd0ee"),
    "compass": ("#8a5a00", "#e6bd62"),
    "reader": ("#a3247f", "#f591d6"),
}


def colour(name: str) -> str:
    return f"var(--{name})"


def css_variables(dark: bool) -> str:
    return "".join(f"--{name}:{pair[dark]};" for name, pair in COLOURS.items())


def in_light_colours(svg: str) -> str:
    """The picture with its variables filled in, for use away from our pages."""
    return re.sub(r"var\(--([a-z-]+)\)", lambda match: COLOURS[match[1]][0], svg)
