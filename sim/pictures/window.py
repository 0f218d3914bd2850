"""What an agent can see, drawn over a board: a square that moves with it, and mist all around."""

from sim.mazes.maze import Mazes
from sim.pictures.markup import Html, el
from sim.pictures.palette import colour
from sim.world.rollout import Rollouts


def window(
    episodes: Rollouts, episode: int, who: str, reach: int, begin: int = 0, mist: float = 0.6
) -> Html:
    """The tiles within `reach` of a runner. The player moves it like the runner itself."""
    mazes, route = episodes.mazes, episodes.route(episode)
    moving = el(
        "g",
        el("polyline", fill="none"),  # where a runner has its trail
        still_window(mazes, route[-1], who, reach, mist),
        class_="window",
        data_route=" ".join(f"{tile % mazes.cols},{tile // mazes.cols}" for tile in route),
        data_begin=begin,
    )
    edge = {"x": -0.5, "y": -0.5, "width": mazes.cols, "height": mazes.rows}  # cuts the mist off
    return el("svg", moving, viewBox=" ".join(map(str, edge.values())), **edge)


def still_window(mazes: Mazes, tile: int, who: str, reach: int, mist: float = 0.6) -> Html:
    seen, far = _square(reach + 0.5), _square(max(mazes.rows, mazes.cols, reach + 1))
    around = el("path", d=far + seen, fill=colour("card"), fill_rule="evenodd", opacity=mist)
    frame = el("path", d=seen, fill="none", stroke=colour(who), stroke_width=0.14)
    return el("g", around, frame, transform=f"translate({tile % mazes.cols} {tile // mazes.cols})")


def _square(half: float) -> str:
    return f"M{-half:g} {-half:g}H{half:g}V{half:g}H{-half:g}z"
