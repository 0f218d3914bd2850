"""One agent in one maze, a step at a time. Read this first: `rollout` does the same for a batch."""

import numpy as np

from sim.agents import Agent
from sim.mazes.maze import Maze, Mazes
from sim.world.grid import Grid
from sim.world.rollout import BUDGET
from sim.world.rules import tie_ranks
from sim.world.senses import Senses, compass_readings


def play(agent: Agent, maze: Maze, seed: int, number: int = 0) -> tuple[list[int], int]:
    """The tiles that the agent walks through, and its reward. `number` names the episode's luck."""
    grid = Grid(Mazes.of([maze]))
    state = grid.reset(np.array([0]))  # a batch of one episode, whose state is its tile
    route = [int(state[0])]
    for step in range(BUDGET * (maze.shortest or 0)):
        # Observe.
        senses = observe(grid, route)

        # Act, by the memory rule: the least visited, then the most preferred, then the luckiest.
        preference, visits = agent.preferences(senses)[0], senses.visits[0]
        luck = tie_ranks(seed, number, step)
        open_moves = [move for move in range(4) if senses.open[0, move]]
        move = max(open_moves, key=lambda move: (-visits[move], preference[move], luck[move]))

        # Step.
        state, reward, terminated = grid.step(state, np.array([move]))
        route.append(int(state[0]))
        if terminated[0]:
            return route, int(reward[0])
    return route, 0


def observe(grid: Grid, route: list[int]) -> Senses:
    """What an agent senses at the end of its route. Agents read batches, so this is one of one."""
    here = np.array(route[-1:])
    around, compass = grid.around[here], compass_readings(grid.mazes)[0, here]
    is_open = grid.open_moves(here)
    visits = np.array([route.count(tile) for tile in grid.neighbours(here)[0]]) * is_open
    return Senses(grid.mazes, np.array([0]), len(route) - 1, here, around, compass, is_open, visits)
