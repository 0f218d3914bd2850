# Every public name, one a line. Editors read this list, and so does __init__.py.
from app.gym import DiscreteObservation as DiscreteObservation
from app.gym import MazegapEnv as MazegapEnv
from app.levels.gap import gap as gap
from app.levels.leak import leak as leak
from episodes.diversity_dial import DiversityDial as DiversityDial
from episodes.full_scale import FullScale as FullScale
from episodes.gap_chart import GapChart as GapChart
from episodes.home_field import HomeField as HomeField
from episodes.labs.context import Context as Context
from episodes.labs.doors import Doors as Doors
from episodes.labs.offline import Offline as Offline
from episodes.labs.remedies import Remedies as Remedies
from episodes.labs.shift_test import ShiftTest as ShiftTest
from episodes.labs.shortcut import Shortcut as Shortcut
from episodes.maze_swap import MazeSwap as MazeSwap
from episodes.playground import Playground as Playground
from episodes.race import Race as Race
from sim.api import experiment as experiment
from sim.api import generate_mazes as generate_mazes
from sim.errors import MazegapError as MazegapError
from sim.formats.reading import read_maze as read_maze
from sim.formats.table import Table as Table
from sim.homework.api import evaluate as evaluate
from sim.homework.api import report_card as report_card
from sim.homework.view import View as View
from sim.mazes.maze import Maze as Maze

__version__: str
