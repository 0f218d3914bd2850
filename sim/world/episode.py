"""One agent in one maze, a step at a time. Read this first: `rollout` does the same for a batch."""

import numpy as np

from sim.agents import Agent
from sim.mazes.maze import Maze, Mazes
from sim.mazes.solver import move_offsets
from sim.world.rollout import BUDGET
from sim.world.rules import tie_ranks
from sim.world.senses import OPEN_MOVES, Senses, compass_readings, walls_around


def play(agent: Agent, maze: Maze, seed: int, number: int = 0) -> tuple[list[int], int]:
    """The tiles that the agent walks through, and its reward. `number` names the episode's luck."""
    world = Mazes.of([maze])
    route, goal = [int(world.starts[0])], int(world.goals[0])
    for step in range(BUDGET * (maze.shortest or 0)):
        # Observe.
        senses = observe(world, route)

        # Act, by the memory rule: the least visited, then the most preferred, then the luckiest.
        preference, visits = agent.preferences(senses)[0], senses.visits[0]
        luck = tie_ranks(seed, number, step)
        open_moves = [move for move in range(4) if senses.open[0, move]]
        move = max(open_moves, key=lambda move: (-visits[move], preference[move], luck[move]))

        # Step.
        route.append(route[-1] + int(move_offsets(world.cols)[move]))
        if route[-1] == goal:
            return route, 1
    return route, 0


def observe(world: Mazes, route: list[int]) -> Senses:
    """What an agent senses at the end of its route. Agents read batches, so this is one of one."""
    here = np.array(route[-1:])
    around, compass = walls_around(world)[0, here], compass_readings(world)[0, here]
    is_open = OPEN_MOVES[around]
    visits = np.array([route.count(tile) for tile in here + move_offsets(world.cols)]) * is_open
    return Senses(world, np.array([0]), len(route) - 1, here, around, compass, is_open, visits)
