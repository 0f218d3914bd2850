"""A student's agent in the test mazes, as a picture that moves by itself and needs no script."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from sim.pictures.board import board, trail
from sim.pictures.marks import MARKS, mark
from sim.pictures.markup import Html, el, join
from sim.pictures.palette import colour, in_light_colours
from sim.world.rollout import Rollouts

_WIDTH, _ACROSS = 880, 8
_RATE, _REST, _SHOWINGS = 6, 12, 5  # steps a second; steps' worth of pause; then it stands still


@dataclass(frozen=True, repr=False)
class Replay:
    """A notebook plays it, `to_svg()` is the same for a browser, and `print` gives it as text."""

    title: str
    _attempts: Rollouts
    _numbers: Sequence[int]  # of the test mazes to show

    def to_svg(self) -> str:
        across = min(_ACROSS, len(self._numbers))
        side = _WIDTH // max(across, 2)
        width, height = max(across * side, 560), 36 + -(-len(self._numbers) // across) * (side + 14)
        frames = int(self._attempts.steps[list(self._numbers)].max()) + _REST
        cells = []
        for place, number in enumerate(self._numbers):
            x, y = place % across * side + 4, 36 + place // across * (side + 14)
            picture = _moving(self._attempts, number, frames)
            cells.append(el("svg", picture, x=x, y=y, width=side - 8, height=side - 8))
            cells.append(el("text", self._caption(number), x=x, y=y + side + 5, font_size=11))
        sheet = el(
            "svg",
            el("rect", width="100%", height="100%", fill=colour("card")),
            el("text", self.title, x=4, y=22, font_size=15, font_weight=700),
            cells,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}",
            width=width,
            height=height,
            fill=colour("ink"),
            font_family="system-ui, sans-serif",
        )
        return in_light_colours(sheet)

    def _repr_html_(self) -> Html:
        return as_image(self.to_svg(), self.title)

    def __repr__(self) -> str:
        """Four mazes abreast, with an o on each tile that the agent stood on."""
        blocks = [self._as_text(number) for number in self._numbers]
        bands = (zip(*blocks[at : at + 4], strict=True) for at in range(0, len(blocks), 4))
        texts = ("\n".join("".join(f"{x:20}" for x in row).rstrip() for row in b) for b in bands)
        return "\n\n".join((self.title, *texts))

    def _as_text(self, number: int) -> list[str]:
        tiles = [list(row) for row in str(self._attempts.mazes[number]).splitlines()]
        for tile in self._attempts.route(number):
            row, col = divmod(tile, len(tiles[0]))
            tiles[row][col] = tiles[row][col].replace(".", "o")
        return [self._caption(number), *map("".join, tiles)]

    def _caption(self, number: int) -> str:
        steps = self._attempts.steps[number]
        ending = f"solved in {steps}" if self._attempts.solved[number] else "out of steps"
        return f"{number}: {ending}"


def as_image(svg: str, description: str) -> Html:
    """As an image, a picture shrinks to a narrow notebook, and survives one that strips SVG."""
    source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    return el("img", src=source, alt=description, style="max-width:100%")


def _moving(attempts: Rollouts, number: int, frames: int) -> Html:
    """A viewer that cannot animate shows how the attempt ended."""
    route, cols = attempts.route(number), attempts.mazes.cols
    places = [f"{tile % cols} {tile // cols}" for tile in route]
    timing = {"dur": f"{frames / _RATE:.2f}s", "repeatCount": _SHOWINGS}
    walk = ";".join(places + places[-1:] * (frames + 1 - len(places)))
    moves = el(
        "animateTransform", attributeName="transform", type="translate", values=walk, **timing
    )
    agent = el("g", MARKS["third"], moves, transform=f"translate({places[-1]})")
    arrival = {"values": "0;1", "keyTimes": f"0;{len(route) / frames:.3f}", "calcMode": "discrete"}
    row, col = divmod(route[-1], cols)
    badge = mark("solved" if attempts.solved[number] else "failed", col + 0.5, row - 0.5, 1.3)
    ending = el("g", badge, el("animate", attributeName="opacity", **arrival, **timing))
    path = el("g", trail(route, cols, "third", 0.3), opacity=0.45)
    return board(attempts.mazes[number], join(path, agent, ending), label=None)
