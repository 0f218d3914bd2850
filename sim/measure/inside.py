"""Looking inside an actor-critic: what it would do on each tile of a maze, and why."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.actor_critic import ActorCritic, sensors_for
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
    """An agent on one tile. What an input matters is the share of the odds that moves to other
    moves when that input is covered, which sets it to 0. All are in percent."""

    footprints: list[int]  # for each move; a count
    odds: list[int]  # for each move
    value: int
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
    nothing, each_wall = (
        np.zeros(inputs.shape, bool),
        np.eye(sizes["walls"], inputs.size, dtype=bool),
    )
    each_wall[:, sizes["walls"] // 2] = False  # the tile under its feet is no sense, but the bias
    each_sense = np.arange(len(sizes))[:, None] == sense_of_input
    each_sense[0] = each_wall.any(axis=0)
    policy, values = agent.judge(inputs * ~np.vstack([nothing, each_wall, each_sense]), is_open)
    moved = _percent(np.abs(policy[1:] - policy[0]).sum(axis=1) / 2)
    walls, senses = moved[: len(each_wall)], dict(zip(sizes, moved[len(each_wall) :], strict=True))
    return Look(
        footprints[0].tolist(), _percent(policy[0]), _percent(values)[0], bytes(walls), senses
    )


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
