"""The two public functions that most notebooks need."""

from sim import experiments
from sim.experiments import runner
from sim.formats.table import Table
from sim.mazes.generate import generate
from sim.mazes.maze import Maze
from sim.settings import DEFAULT_SEED, Value


def experiment(name: str, /, **settings: Value | Maze) -> Table:
    """The numbers behind a figure, equal to the page's for the same settings.

    >>> experiment("diversity-dial", seed=7, n=16).rows[0]["n"]
    16
    """
    module = experiments.load(name)
    chosen = module.Settings.of(settings)
    return Table(name, chosen.values(), runner.run(module, chosen).rows())


def generate_mazes(
    count: int, *, seed: int = DEFAULT_SEED, split: str = "train", mazes: str = "loopy"
) -> list[Maze]:
    """The first mazes that a seed trains on ("train") or is tested on ("validation", "test").

    `mazes` is "loopy", "binary-tree" or "turned-tree".
    """
    return _MazeList(generate(seed, split, count, str(mazes)))


class _MazeList(list[Maze]):
    def _repr_html_(self) -> str:
        shown = self[:12]
        more = f"<p>and {len(self) - len(shown)} more</p>" if len(self) > len(shown) else ""
        return " ".join(maze._repr_svg_() for maze in shown) + more
