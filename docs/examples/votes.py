"""The Generalist, as a student would write it. Try: mazegap evaluate votes.py"""

from collections import defaultdict

import numpy as np

from mazegap import View

MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down, left


class Votes:
    def train(self, mazes, seed):
        self.votes = defaultdict(lambda: [0, 0, 0, 0])
        for maze in mazes:
            for row, col in np.argwhere(maze.distance > 0):
                view = View.at(maze, (row, col))
                for move, (down, right) in enumerate(MOVES):
                    if maze.distance[row + down, col + right] == maze.distance[row, col] - 1:
                        self.votes[view.walls, view.compass, view.colour][move] += 1

    def act(self, view):
        return self.votes[view.walls, view.compass, view.colour]
