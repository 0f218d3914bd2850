"""Writes the files that list every figure, from the figures themselves: `./run lists`."""

from collections import Counter
from pathlib import Path
from textwrap import fill

from episodes import CATALOGUE
from sim.settings import as_text

ROOT = Path(__file__).parent.parent
NAMES = ROOT / "episodes/public/mazegap/__init__.pyi"
HEAD = """# Settings

Made by `./run lists`. Each is a [link parameter](teaching.md#links) and a Viewer's parameter, and
those that change the numbers are flags of `mazegap experiment NAME`. Defaults are bold. Every
figure has `seed`, and a `guess` of -1 means none.
"""


def _line(key, setting):
    default = as_text(setting.default)
    if setting.kind == "maze":
        values = "code"
    elif setting.kind in ("whole", "number"):
        values = f"**{default}** ({setting.low:.10g}…{setting.high:.10g})"
    else:
        options = setting.options or (("0", "1") if setting.kind == "switch" else ("text",))
        values = "/".join(f"**{each}**" if each == default else each for each in options)
    line = f"- `{key}` {values}: {setting.help}"
    return fill(line, 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


def _listed(label, names):
    return fill(
        f"{label}: {', '.join(f'`{name}`' for name in names)}.", 100, break_on_hyphens=False
    )


def settings():
    viewers = {name: CATALOGUE.viewer(name) for name in CATALOGUE.names}
    lines = {
        name: {key: _line(key, each) for key, each in viewer.Settings.declared().items()}
        for name, viewer in viewers.items()
    }
    counts = Counter(line for own in lines.values() for line in own.values())
    parts = [HEAD, "## In several figures\n", *(line for line in counts if counts[line] > 1)]
    for name, viewer in viewers.items():
        shared = [key for key, line in lines[name].items() if 1 < counts[line] < len(viewers)]
        parts += [
            f"\n## `{name}`\n",
            _listed("Steps", (step.name for step in viewer.STEPS)),
            _listed("Controls to `hide`", viewer.CONTROLS),
            *([_listed("From above", shared)] if shared else []),
            "",
            *(line for line in lines[name].values() if counts[line] == 1),
        ]
    return "\n".join(parts) + "\n"


def public_names():
    head, *lines = NAMES.read_text("utf-8").splitlines(keepends=True)
    imports = [line for line in lines if line.startswith(("from app.", "from sim."))]
    for name, viewer in CATALOGUE.class_names.items():
        imports.append(f"from {CATALOGUE.module(name)} import {viewer} as {viewer}\n")
    return "".join([head, *sorted(imports), *(x for x in lines if not x.startswith("from "))])


FILES = {ROOT / "docs/settings.md": settings, NAMES: public_names}

if __name__ == "__main__":
    for file, text in FILES.items():
        file.write_text(text(), "utf-8", newline="\n")
