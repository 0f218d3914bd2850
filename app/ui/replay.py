"""A replay that shows a vote table's reasons: what it sensed, the votes, and who decided."""

import math

from app.ui import parts
from sim.mazes.solver import MOVE_NAMES, MOVES
from sim.pictures.chart import Drawing
from sim.pictures.marks import MARKS, mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import colour
from sim.world.rollout import Rollouts
from sim.world.senses import AROUND, compass_readings, read_compass, walls_around

LEGEND = (("guess", "a guess: no votes"), ("overruled", "memory overruled the votes"))


def replay(episodes: Rollouts, caption: str, by_position: bool) -> tuple[Drawing, Content]:
    """The board for the one episode in `episodes`, and the explanation that goes beside it."""
    route, cols = episodes.route(0), episodes.mazes.cols
    steps = len(route) - 1
    known, overruled = episodes.known[0].tolist(), episodes.overruled[0].tolist()
    votes, moves = episodes.preferences[0].astype(int).tolist(), episodes.moves[0].tolist()

    marks, commentary = [], []
    for step in range(steps):
        name, going = None, MOVE_NAMES[moves[step]]
        reason = f"the votes send it {going}"
        if not known[step]:
            name, reason = "guess", f"no votes for this situation, so it guesses {going}"
        elif overruled[step]:
            name, reason = "overruled", f"it has been the favourite way before, so it goes {going}"
        if name:
            row, col = divmod(route[step], cols)
            marks.append(mark(name, col, row, data_in=step + 1))
        commentary.append(f"Step {step + 1}: {reason}.")
    commentary.append(f"It {parts.outcome(episodes)}. Replay or step to see why.")

    deciding = [*route[:-1], route[-2]]  # the last frame keeps the last decision on show
    drawing = parts.watch(episodes, 0, "generalist", caption, over=marks)
    tallies = [
        _votes_text(move, [*(each[move] for each in votes[:steps])], moves[:steps])
        for move in range(len(MOVES))
    ]
    sensed = _position(deciding, cols) if by_position else _walls_and_compass(episodes, deciding)
    picture = el(
        "svg",
        sensed,
        tallies,
        viewBox="-3.4 -2.5 6.8 5",
        class_="senses result",
        aria_hidden="true",
    )
    sensing = "Its position" if by_position else "The walls round it, its compass"
    return drawing, (
        parts.heading(f"{sensing} and the votes for each move"),
        picture,
        parts.aside(frames=commentary),
        parts.stats(
            parts.stat(steps - sum(known), "guesses"),
            parts.stat(sum(overruled), "overruled by memory"),
            parts.stat(int(episodes.mazes.shortest[0]), "shortest route"),
        ),
    )


def _votes_text(move: int, counts: list[int], chosen: list[int]) -> Html:
    down, right = MOVES[move]
    texts = [
        f"{'↑→↓←'[move] * (made == move)}{count}"
        for count, made in zip(counts, chosen, strict=True)
    ]
    weights = [800 if made == move else 400 for made in chosen]
    return el(
        "text",
        texts[-1],
        x=right * 2.45,
        y=down * 2 + 0.18,
        text_anchor="middle",
        font_size=0.5,
        font_weight=weights[-1],
        fill=colour("ink"),
        data_frames={"text": texts, "font-weight": weights},
    )


def _walls_and_compass(episodes: Rollouts, tiles: list[int]) -> Content:
    walls = [
        "".join(
            f"M{x - 0.5} {y - 0.5}h1v1h-1z"
            for bit, (y, x) in enumerate(AROUND)
            if around >> bit & 1
        )
        for around in walls_around(episodes.mazes)[0, tiles].tolist()
    ]
    needles = []
    for reading in compass_readings(episodes.mazes)[0, tiles].tolist():
        down, right, farther_vertically = read_compass(reading)
        angle = math.atan2(
            down * (2 if farther_vertically else 1), right * (1 if farther_vertically else 2)
        )
        needles.append(f"rotate({math.degrees(angle):.0f})")
    needle = el(
        "path",
        d="M.3-.16 1.05 0 .3.16z",
        fill=colour("goal"),
        stroke=colour("goal-edge"),
        stroke_width=0.04,
        transform=needles[-1],
        data_frames={"transform": needles},
    )
    return (
        el(
            "path",
            d="M-1.5-1.5h3v3h-3z",
            fill=colour("floor"),
            stroke=colour("edge"),
            stroke_width=0.03,
        ),
        el("path", d=walls[-1], fill=colour("wall"), data_frames={"d": walls}),
        needle,
        MARKS["generalist"],
    )


def _position(tiles: list[int], cols: int) -> Html:
    texts = ["row {}, col {}".format(*divmod(tile, cols)) for tile in tiles]
    style = {"text_anchor": "middle", "font_size": 0.42, "fill": colour("ink")}
    return el("text", texts[-1], y=0.15, data_frames={"text": texts}, **style)
