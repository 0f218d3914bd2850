import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mazegap import Maze
from sim.mazes.maze import Mazes
from sim.world.grid import Grid

ROWS, COLS = 3, 4
walls = st.lists(st.booleans(), min_size=ROWS * COLS - 2, max_size=ROWS * COLS - 2)


@given(st.lists(walls, min_size=1, max_size=3))
def test_a_step_is_what_rows_and_columns_say_even_with_no_border(layouts):
    mazes = [Maze(np.reshape([0, *each, 0], (ROWS, COLS)), (0, 0), (2, 3)) for each in layouts]
    grid = Grid(Mazes.of(mazes))
    for number, maze in enumerate(mazes):
        outcomes = grid.outcomes(number)
        for row, col in np.argwhere(~maze.walls).tolist():
            ways = [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]
            for move, (r, c) in enumerate(ways):
                is_open = 0 <= r < ROWS and 0 <= c < COLS and not maze.walls[r, c]
                to = (r, c) if is_open else (row, col)
                expected = to[0] * COLS + to[1], float(to == maze.goal), to == maze.goal
                assert outcomes[row * COLS + col][move] == expected
