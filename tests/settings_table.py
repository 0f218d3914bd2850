"""Writes docs/settings.md from the figures' declarations: `python -m tests.settings_table`."""

from pathlib import Path

from episodes import CATALOGUE
from sim.settings import as_text

FILE = Path(__file__).parent.parent / "docs" / "settings.md"
HEAD = """# Settings

Made by `python -m tests.settings_table`. Each is a [link parameter](teaching.md#links) and a
Viewer's parameter. Defaults are bold. `mazegap experiment NAME --help` explains those that change
the numbers. A `guess` of -1 and a `batch` of 0 mean none; a lab's `pick` of 0 lets it choose.

| Figure | Steps | Settings | Controls to `hide` |
|---|---|---|---|
"""


def _values(setting):
    default = as_text(setting.default)
    if setting.kind == "maze":
        return "code"
    if setting.kind in ("whole", "number"):
        return f"**{default}** ({setting.low:g}…{setting.high:g})"
    options = setting.options or ("0", "1")
    return "/".join(f"**{each}**" if each == default else each for each in options)


def table():
    rows = []
    for name in CATALOGUE.names:
        viewer = CATALOGUE.viewer(name)
        own = {key: each for key, each in viewer.Settings.declared().items() if key != "seed"}
        cells = (
            f"`{name}`",
            ", ".join(f"`{step.name}`" for step in viewer.STEPS),
            "<br>".join(f"`{key}` {_values(each)}" for key, each in own.items()),
            ", ".join(f"`{control}`" for control in viewer.CONTROLS),
        )
        rows.append(f"| {' | '.join(cells)} |\n")
    return HEAD + "".join(rows)


if __name__ == "__main__":
    FILE.write_text(table(), "utf-8", newline="\n")
