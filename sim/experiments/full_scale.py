"""The gap at full scale: returns from OpenAI's logs of PPO learning Procgen's games from pixels.

Nothing is simulated here, so the seed changes nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sim.experiments.procgen_returns import RETURNS, STEPS
from sim.formats.table import Row
from sim.measure.intervals import Estimate, columns, mean_return
from sim.settings import BaseSettings, choice

type Curves = Mapping[str, Sequence[Estimate]]  # seen, unseen and unlimited, at each of STEPS

_NAMES = """BigFish BossFight CaveFlyer Chaser Climber CoinRun Dodgeball FruitBot Heist Jumper
Leaper Maze Miner Ninja Plunder StarPilot"""
GAMES = {name.lower(): name for name in _NAMES.split()}


@dataclass(frozen=True)
class Settings(BaseSettings):
    game: str = choice({"all": "All games", **GAMES}, "Game", "One of Procgen’s games, or all.")


@dataclass(frozen=True)
class Result:
    games: Mapping[tuple[str, str], Curves]  # by game and difficulty

    def rows(self) -> list[Row]:
        return [
            {
                "game": game,
                "difficulty": difficulty,
                "steps": steps,
                **_in_hundredths(columns({name: curve[index] for name, curve in curves.items()})),
            }
            for (game, difficulty), curves in self.games.items()
            for index, steps in enumerate(STEPS[difficulty])
        ]


def cases(settings: Settings) -> list[str]:
    return ["published"]


def measure(case: str) -> None:
    """OpenAI did the measuring."""


def summarize(settings: Settings, measured: Mapping[str, None]) -> Result:
    games = published().items()
    return Result({key: curves for key, curves in games if settings.game in ("all", key[0])})


def final_gap(curves: Curves) -> Estimate:
    runs = zip(curves["seen"][-1].runs, curves["unseen"][-1].runs, strict=True)
    return mean_return([seen - unseen for seen, unseen in runs])


def _in_hundredths(returns: Mapping[str, float]) -> dict[str, float]:
    """That is all the precision that we kept of the logs."""
    return {name: round(value, 2) + 0.0 for name, value in returns.items()}


@lru_cache(maxsize=1)
def published() -> Mapping[tuple[str, str], Curves]:
    games: dict[tuple[str, str], dict[str, list[Estimate]]] = {}
    for line in RETURNS.splitlines():
        title, numbers = line.split(":")
        game, difficulty, curve = title.split()
        runs = [[int(number) / 100 for number in run.split()] for run in numbers.split(",")]
        means = [mean_return(returns) for returns in zip(*runs, strict=True)]
        games.setdefault((game, difficulty), {})[curve] = means
    return games
