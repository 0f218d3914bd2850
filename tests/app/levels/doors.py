"""A tiny environment with known answers, and ways to train in it. Also a FILE.py for the command.

An episode is one choice. The right door pays 50, and any other −20. Training memorizes.
"""

import gymnasium
import numpy as np


class Doors(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, levels=5, foggy=False, render_mode=None):
        self.levels, self.foggy, self.render_mode = levels, foggy, render_mode
        self.observation_space = gymnasium.spaces.Discrete(levels)
        self.action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.level = self.choose(seed)
        return 0 if self.foggy else self.level, {}

    def choose(self, seed):
        return int(self.np_random.integers(self.levels)) if seed is None else seed % self.levels

    def step(self, action):
        return 0, {0: -20, 1: 50}[action], True, False, {}

    def render(self):
        if self.render_mode == "rgb_array":
            frame = np.zeros((64, 64, 3), np.uint8)
            frame[32, 32, 1] = self.level % 256  # where the repr of an array leaves it out
            return frame
        return None


class Gauge(Doors):
    """The right door, which pays 1, is told by whether a reading is above 100."""

    metadata = {}  # noqa: RUF012

    def __init__(self):
        super().__init__(10**6)
        self.observation_space = gymnasium.spaces.Box(0, 200, (1,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.reading = np.array([99 + self.level % 2 * 2 + self.np_random.random() / 9], np.float32)
        return self.reading, {}

    def step(self, action):
        return self.reading, float(action == self.level % 2), True, False, {}


def knowing(policy):
    """A train() that takes one step, and has its policy already."""

    def train(env, seed):
        env.reset()
        env.step(0)
        return policy

    return train


def make():
    return Doors()


def train(env, seed):
    known = {env.reset()[0] for _ in range(100)}
    env.step(0)
    return lambda level: int(level in known)


def identify(env):
    return env.unwrapped.level % 2


if "Doors-v0" not in gymnasium.registry:
    gymnasium.register("Doors-v0", Doors)
