"""The mazes as a Gymnasium environment: `gymnasium.make("mazegap:Mazegap-v0", split="train")`."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Ints
from sim.errors import MazegapError, quoted
from sim.homework.view import View
from sim.mazes.generate import generate
from sim.mazes.solver import MOVES
from sim.measure.scoring import HELD_OUT
from sim.pictures.palette import COLOURS
from sim.settings import DEFAULT_SEED, Setting
from sim.world.grid import Grid
from sim.world.rollout import BUDGET
from sim.world.senses import SITUATIONS

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.utils import RecordConstructorArgs
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "Mazegap's environment needs Gymnasium, as leak and gap do: install Mazegap with its "
        "`gym` extra, or run `pip install gymnasium`.",
        name=error.name,
    ) from None

type Observation = dict[str, NDArray[Any]]

_PIXELS = 16  # along a tile's side
_PAINT = {"#": "wall", ".": "floor", "S": "rule", "G": "goal", "A": "generalist"}
_STEPS = Setting("whole", 1, "", "", 1, 1_000_000)
_REWARD = Setting("number", 0, "", "", -1000, 1000)
_SWITCH = Setting("switch", False, "", "")
_SENSES = Setting("choice", "", "", "", options=dict.fromkeys(("walls-compass", "position"), ""))


class MazegapEnv(gymnasium.Env[Any, Any]):
    """Each episode is in one of the first `count` mazes of a split of `maze_seed`.

    Actions are 0 up, 1 right, 2 down and 3 left, and one into a wall wastes the step. Reaching the
    goal pays 1 and terminates, and every other step pays `step_reward`. An episode is truncated
    after `max_steps` or `make`'s `max_episode_steps`, or else after twice the shortest route. It
    begins on the maze's own start, or with `random_start` on any tile with a route to the goal.

    Registered under an id of your own, it has only the limits that you give it.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}  # noqa: RUF012
    _states: Ints  # the grid's, for a batch of one episode

    def __init__(
        self,
        split: str = "train",
        count: int = HELD_OUT,
        maze_seed: int = DEFAULT_SEED,
        render_mode: str | None = None,
        *,
        mazes: str = "loopy",
        max_steps: int | None = None,
        random_start: bool = False,
        step_reward: float = 0,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise MazegapError(f"render_mode must be ansi or rgb_array, not {quoted(render_mode)}.")
        self.render_mode = render_mode
        self.max_steps = 0 if max_steps is None else int(_STEPS.read("max_steps", max_steps))
        self.starts: np.random.Generator | None = None  # draws random starts, if not np_random
        self._spec_with_no_limit: EnvSpec | None = None
        self._random_start = _SWITCH.read("random_start", random_start)
        self._step_reward = float(_REWARD.read("step_reward", step_reward))
        self._mazes = generate(maze_seed, split, count, mazes)
        self._grid = Grid(self._mazes)
        self.action_space = spaces.Discrete(len(MOVES))
        self._make_room_for(self.max_steps)
        self._begin(0, anywhere=False)
        self._running = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start in a maze drawn at random, or in `options["maze"]`, counted from 0."""
        super().reset(seed=seed)
        count, options = len(self._mazes), options or {}
        for name in options.keys() - {"maze"}:
            raise MazegapError(f"There is no option {quoted(name)}; the only one is 'maze'.")
        number = options["maze"] if options else self.np_random.integers(count)
        if not isinstance(number, int | np.integer) or not 0 <= number < count:
            raise MazegapError(
                f"maze must be a whole number from 0 to {count - 1}, not {quoted(number)}."
            )
        self._begin(int(number), anywhere=bool(self._random_start))
        return self._observe()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("No episode is running; call reset() to start one.")
        if not self.action_space.contains(action):
            raise MazegapError(f"An action must be 0, 1, 2 or 3, not {quoted(action)}.")
        self._states, _, reached = self._grid.step(self._states, np.array([action], int))
        self._steps += 1
        self._visits[self._states.item()] += 1
        by_route = BUDGET * self._shortest if self.spec is self._spec_with_no_limit else np.inf
        terminated = bool(reached.item())
        truncated = not terminated and self._steps >= (self.max_steps or by_route)
        self._running = not (terminated or truncated)
        observation, info = self._observe()
        return observation, 1.0 if terminated else self._step_reward, terminated, truncated, info

    def render(self) -> Any:
        """`#.SG` text with an A for the agent, or (height, width, 3) bytes."""
        if self.render_mode is None:
            return None
        tiles = [list(row) for row in str(self.maze).splitlines()]
        row, col = self._position()
        tiles[row][col] = "A"
        if self.render_mode == "ansi":
            return "".join("".join(row) + "\n" for row in tiles)
        image = np.array([[_rgb(_PAINT[tile]) for tile in row] for row in tiles], np.uint8)
        return image.repeat(_PIXELS, axis=0).repeat(_PIXELS, axis=1)

    def _make_room_for(self, steps: int) -> None:
        rows, cols = self._mazes.rows, self._mazes.cols
        # Not these mazes' own, so that all splits share a space.
        self._most = max(BUDGET * rows * cols, steps)
        self.observation_space = spaces.Dict(
            walls=spaces.MultiBinary(8),
            compass=spaces.Box(np.array([-1, -1, 0]), 1, (3,), np.int64),
            position=spaces.MultiDiscrete([rows, cols]),
            step=spaces.Box(0, self._most, (1,), np.int64),
            visits=spaces.Box(0, self._most, (len(MOVES),), np.int64),
        )

    def _begin(self, number: int, anywhere: bool) -> None:
        self._number, self.maze = number, self._mazes[number]
        self._distance = self._mazes.distance[number].reshape(self.maze.walls.shape)
        tile = int(self._mazes.starts[number])
        if anywhere:
            tile = int((self.starts or self.np_random).choice(np.flatnonzero(self._distance > 0)))
            self.maze = replace(self.maze, start=divmod(tile, self._mazes.cols))
        self._shortest: int = int(self._distance[self.maze.start])
        self._states = self._grid.reset(np.array([number]), np.array([tile]))
        self._running = True
        self._steps: int = 0
        self._visits: Counter[int] = Counter(self._states.tolist())

    def _position(self) -> tuple[int, int]:
        return divmod(int(self._states.item()) % self._grid.area, self._mazes.cols)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        view, state = View.at(self.maze, self._position()), self._states.item()
        walls = np.array(view.walls, np.int8)
        visits = [self._visits[state + down * self._mazes.cols + right] for down, right in MOVES]
        observation: Observation = {
            "walls": walls,
            "compass": np.array(view.compass, np.int64),
            "position": np.array(view.position, np.int64),
            "step": np.array([min(self._steps, self._most)], np.int64),
            "visits": np.array([min(each, self._most) for each in visits], np.int64),
        }
        return observation, {
            "maze": self._number,
            "shortest": self._shortest,
            "distance": int(self._distance[view.position]),
            "action_mask": 1 - walls[: len(MOVES)],
        }


class DiscreteObservation(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Each observation as one number, a row of a table: its walls and compass, or its position.

    `info["visits"]` keeps any visits, for a learner that explores through the memory rule.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], senses: str = "walls-compass") -> None:
        RecordConstructorArgs.__init__(self, senses=senses)  # so that its spec can make it again
        super().__init__(env)
        self._by_position = _SENSES.read("senses", senses) == "position"
        space: Any = env.observation_space
        for name in senses.split("-"):
            if not isinstance(space, spaces.Dict) or name not in space.spaces:
                raise MazegapError(
                    f"DiscreteObservation with senses={senses!r} needs {name!r} in the "
                    "observation, but a wrapper under it has taken that out."
                )
        self.observation_space = spaces.Discrete(SITUATIONS)
        if self._by_position:
            rows, self._cols = space["position"].nvec.tolist()
            self.observation_space = spaces.Discrete(rows * self._cols)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self._number(observation), info | _visits(observation)

    def step(self, action: int) -> tuple[int, Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        info = info | _visits(observation)
        return self._number(observation), reward, terminated, truncated, info

    def _number(self, observation: Observation) -> int:
        if self._by_position:
            row, col = observation["position"].tolist()
            return int(row * self._cols + col)
        down, right, farther_vertically = observation["compass"].tolist()
        reading = (down + 1) * 6 + (right + 1) * 2 + farther_vertically
        return int(256 * reading + np.packbits(observation["walls"], bitorder="little").item())


def _visits(observation: Observation) -> Observation:
    return {"visits": observation["visits"]} if "visits" in observation else {}


class OneLimit(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Lets `max_episode_steps` take the place of the default limit, twice the shortest route.

    Gymnasium's TimeLimit can only shorten an episode, and tells the environment nothing. But
    `make` puts this wrapper round it. Making it again under another id gives it another spec.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        world = env.unwrapped
        assert isinstance(world, MazegapEnv)
        if isinstance(env, gymnasium.wrappers.TimeLimit) and env.spec:
            world._make_room_for(world.max_steps or env.spec.max_episode_steps or 0)
        else:
            world._spec_with_no_limit = world.spec


def _rgb(name: str) -> list[int]:
    light, _ = COLOURS[name]
    return list(bytes.fromhex(light.removeprefix("#")))


gymnasium.register(
    "Mazegap-v0",
    entry_point=f"{__name__}:MazegapEnv",
    additional_wrappers=(OneLimit.wrapper_spec(),),
)
