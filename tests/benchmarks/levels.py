"""What `gap` adds to the episodes that it plays, when training itself takes no time."""

import time
import warnings

import gymnasium

from mazegap import gap
from tests.app.levels.doors import knowing
from tests.benchmarks.report import report

ENV = "CartPole-v1"  # its steps are cheap, so that ours show


def balance(observation):
    return int(observation[2] + observation[3] > 0)


def episodes_of_gap():
    """The seed of each episode that it plays, and whether its actions are random."""
    played, asked = [], []

    class Recording(gymnasium.Wrapper):
        def reset(self, *, seed=None, options=None):
            self.unplayed = [seed]
            asked.clear()
            return super().reset(seed=seed)

        def step(self, action):
            if self.unplayed:
                played.append((self.unplayed.pop(), not asked, []))
            played[-1][2].append(action)
            return super().step(action)

    def policy(observation):
        asked.append(True)
        return balance(observation)

    gap(lambda: Recording(gymnasium.make(ENV)), knowing(policy), runs=1)
    return [(seed, is_random) for seed, is_random, steps in played if len(steps) > 1]


def bare_loop(episodes):
    env = gymnasium.make(ENV)
    for seed, is_random in episodes:
        observation, _ = env.reset(seed=seed)
        total, over = 0.0, False
        while not over:
            action = env.action_space.sample() if is_random else balance(observation)
            observation, reward, terminated, truncated, _ = env.step(action)
            total += reward
            over = terminated or truncated


def overhead():
    warnings.simplefilter("ignore")  # that there is no frame, without pygame
    episodes = episodes_of_gap()
    works = (lambda: gap(ENV, knowing(balance), runs=1), lambda: bare_loop(episodes))
    times = [[], []]
    for _ in range(5):
        for work, taken in zip(works, times, strict=True):
            started = time.process_time()
            work()
            taken.append(time.process_time() - started)
    ours, bare = map(min, times)
    what = f"`gap` in {ENV}, {len(episodes)} episodes"
    report(what, f"{ours:.2f} s", f"a bare loop, {bare:.2f} s", ours / bare, "at most 1.2×")
