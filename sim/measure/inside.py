"""Looking inside an actor-critic: what it would do on each tile of a maze, and why."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.actor_critic import ActorCritic, forward, sensors_for
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.grid import Grid
from sim.world.rollout import Rollouts


class Survey(NamedTuple):
    """An agent's attempt at one maze, and its mind on each tile that has a route to the goal."""

    route: list[int]
    solved: bool
    moves: bytes  # the move with the best odds
    odds: bytes  # of that move, in percent
    values: bytes  # the critic's, in percent


class Look(NamedTuple):
    """An agent on one tile, in percent. An input matters by how far the open moves' logits shift
    against one another when it is covered, which sets it to 0. The whole senses add up to 100."""

    footprints: list[int]  # a count for each move
    odds: list[int]  # for each move
    walls: bytes  # what each tile of its view matters
    senses: dict[str, int]  # what each whole sense matters


def survey(agent: ActorCritic, episodes: Rollouts, episode: int) -> Survey:
    route, tiles = episodes.route(episode), np.flatnonzero(episodes.mazes.distance[episode] > 0)
    policy, values = agent.judge(*_sensed(agent, episodes.mazes, episode, tiles, route)[:2])
    moves, best = policy.argmax(axis=1).tolist(), policy.max(axis=1)
    solved = bool(episodes.solved[episode])
    return Survey(route, solved, bytes(moves), bytes(_percent(best)), bytes(_percent(values)))


def look(agent: ActorCritic, mazes: Mazes, maze: int, tile: int, route: Sequence[int]) -> Look:
    inputs, is_open, footprints = _sensed(agent, mazes, maze, np.array([tile]), route)
    sizes = agent.wiring.sizes
    sense_of_input = np.repeat(np.arange(len(sizes)), list(sizes.values()))
    each_wall = np.eye(sizes["walls"], inputs.size, dtype=bool)
    each_wall[:, sizes["walls"] // 2] = False  # the tile under its feet is no sense, but the bias
    each_sense = np.arange(len(sizes))[:, None] == sense_of_input
    each_sense[0] = each_wall.any(axis=0)

    def shift(covers: Bools) -> Floats:
        covered, whole = (forward(agent.weights, each)[1] for each in (inputs * ~covers, inputs))
        spread: Floats = np.ptp((covered - whole)[:, :4][:, is_open[0]], axis=1)
        return spread

    by_sense = shift(each_sense)
    walls, senses = (_percent(by / (by_sense.sum() or 1)) for by in (shift(each_wall), by_sense))
    odds = _percent(agent.judge(inputs, is_open)[0][0])
    return Look(footprints[0].tolist(), odds, bytes(walls), dict(zip(sizes, senses, strict=True)))


def _sensed(
    agent: ActorCritic, mazes: Mazes, maze: int, tiles: Ints, route: Sequence[int]
) -> tuple[Floats, Bools, Ints]:
    """A tile of the route has the footprints that the agent first found there; others have none."""
    grid, first = Grid(mazes), {tile: step for step, tile in reversed(list(enumerate(route)))}
    states = grid.reset(np.array([maze]), tiles)
    is_open, beside = grid.open_moves(states), grid.neighbours(states) % grid.area
    before = np.arange(len(route)) < np.array([first.get(t, 0) for t in tiles.tolist()])[:, None]
    visits = ((beside[..., None] == np.array(route)) & before[:, None]).sum(axis=2) * is_open
    return sensors_for(agent.wiring, mazes).read(states, visits), is_open, visits


def _percent(shares: Floats) -> list[int]:
    percents: list[int] = (shares.clip(0, 1) * 100).round().astype(int).tolist()
    return percents
