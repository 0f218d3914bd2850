"""Two formats that announce themselves: MovingAI maps and Minigrid's two-letter cells."""

import re

from sim.errors import refusal
from sim.formats.reading.decoding import line_and_column, split_lines
from sim.formats.reading.dialects import Dialect, Legend
from sim.formats.reading.grid import Grid, Row, several_mazes, skipped
from sim.words import N_

MOVING_AI = Dialect("@OTW", ".GS", starts="", goals="")  # trees and water block, swamp does not
MOVING_AI_HEADER = re.compile(
    r"^ *+type +octile\s+(?:(height|width) +([0-9]{1,9})\s+)(?:(height|width) +([0-9]{1,9})\s+)"
    r"map[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)

COLOURS = "RGBPY"  # a Minigrid cell is an object's letter and then its colour's
MINIGRID = Dialect(
    walls=[kind + colour for kind in "WV" for colour in COLOURS],  # V is lava
    floors=["F" + colour for colour in COLOURS],
    starts=(">>", "<<", "^^", "VV"),
    goals=["G" + colour for colour in COLOURS],
)
MINIGRID_BORDER = re.compile(r"\s*(WG){3,}\s*", re.IGNORECASE)


def moving_ai(text: str, legend: Legend) -> Grid | None:
    """None if the text has no MovingAI header."""
    header = MOVING_AI_HEADER.search(text)
    if not header:
        return None
    size = {header[1].lower(): int(header[2]), header[3].lower(): int(header[4])}
    height, width = size.get("height", 0), size.get("width", 0)
    header_lines = text.count("\n", 0, header.end()) + 1
    rows = [
        Row(number, line.strip(), margin=len(line) - len(line.lstrip()))
        for number, line in enumerate(split_lines(text), 1)
        if number > header_lines and line.strip()
    ]
    found = len(rows), len(rows[0].cells) if rows else 0
    if found != (height, width) or not rows:
        raise refusal(
            "The header says {height}×{width} tiles, but the map has {rows}×{cols}, so correct the "
            "header or the map.",
            height=height,
            width=width,
            rows=found[0],
            cols=found[1],
        )
    return Grid(N_("a MovingAI map"), rows, MOVING_AI.with_legend(legend))


def minigrid(text: str, legend: Legend) -> Grid | None:
    """None unless two lines are Minigrid's grey outer wall."""
    lines = split_lines(text)
    borders = [index for index, line in enumerate(lines) if MINIGRID_BORDER.fullmatch(line)]
    if len(borders) < 2:
        return None
    margin = len(lines[borders[0]]) - len(lines[borders[0]].lstrip())
    rows: list[Row] = []
    left_out = []
    agent_seen = False
    for index, line in enumerate(lines):
        if not line.strip():
            continue
        if not borders[0] <= index <= borders[-1] and not line.strip().upper().startswith("WG"):
            left_out.append(index + 1)
            continue
        has_agent = any(agent in line.upper() for agent in MINIGRID.starts)
        if has_agent and agent_seen:
            raise several_mazes(max((at for at in borders if at <= index), default=index) + 1)
        agent_seen |= has_agent
        rows.append(_minigrid_row(index + 1, line.rstrip(), margin))
    return Grid(
        N_("Minigrid's two-letter cells"), rows, MINIGRID.with_legend(legend), skipped(left_out)
    )


def _minigrid_row(number: int, line: str, margin: int) -> Row:
    cells = [line[at : at + 2] for at in range(margin, len(line), 2)]
    return Row(number, cells, locate=lambda index: line_and_column(number, margin + 2 * index + 1))
