"""Someone to learn from: a solver that is sometimes careless."""

from dataclasses import dataclass

from sim import chance
from sim.arrays import Bools, Floats, Ints
from sim.world.senses import Senses


@dataclass(frozen=True)
class Demonstrator:
    """Prefers the optimal moves. On a careless step it prefers none, so luck picks the move."""

    optimal: Bools  # (mazes, tiles, moves)
    maze: Ints  # (episodes,) which of those each episode is in
    carelessness: Floats  # (episodes,) the chance of a careless step
    luck: Ints  # (episodes,)

    def preferences(self, senses: Senses) -> Floats:
        running = senses.episodes
        draw = chance.step_bits(self.luck[running], senses.step) / 2.0**32
        careful = draw >= self.carelessness[running]
        preferred: Bools = self.optimal[self.maze[running], senses.tiles] & careful[:, None]
        return preferred.astype(float)
