"""You get one maze; close the gap. This measures it, and what 64 mazes would give instead.

Change `train`, keeping to one maze. Each seed turns the mazes' pattern its own way.
"""

import gymnasium
import numpy as np

from mazegap import DiscreteObservation

STEPS, TESTS = 20_000, 40
DISCOUNT, EPSILON = 0.9, 0.2


def make(split, count, seed, **settings):
    settings |= {"mazes": "turned-tree", "maze_seed": seed}
    env = gymnasium.make("Mazegap-v0", split=split, count=count, **settings)
    return DiscreteObservation(env)


def choose(values, info, rng):
    """Of the open moves to the least visited tiles, the one with the highest value."""
    moves = np.flatnonzero(info["action_mask"])
    return max(moves, key=lambda move: (-info["visits"][move], values[move], rng.random()))


def train(env, rng):
    """Monte Carlo control: a move's value is the mean of the returns that followed it."""
    values, tries = np.zeros((2, env.observation_space.n, env.action_space.n))
    while tries.sum() < STEPS:
        state, info = env.reset(seed=int(rng.integers(2**32)))
        history, terminated, truncated = [], False, False
        while not (terminated or truncated):
            action = choose(values[state] * (rng.random() > EPSILON), info, rng)
            following, reward, terminated, truncated, info = env.step(action)
            history.append((state, action, reward))
            state = following
        earned = 0
        for state, action, reward in reversed(history):
            earned = reward + DISCOUNT * earned
            tries[state, action] += 1
            values[state, action] += (earned - values[state, action]) / tries[state, action]
    return values


def success(values, env, count, rng):
    solved = 0
    for episode in range(TESTS):
        state, info = env.reset(options={"maze": episode % count})
        terminated = truncated = False
        while not (terminated or truncated):
            state, _, terminated, truncated, info = env.step(choose(values[state], info, rng))
        solved += terminated
    return solved / TESTS


def measure(n, seed=1):
    rng = np.random.default_rng(seed)
    values = train(make("train", n, seed, max_steps=200, random_start=True), rng)
    seen = success(values, make("train", n, seed), n, rng)
    return seen, success(values, make("test", TESTS, seed), TESTS, rng)


if __name__ == "__main__":
    print("mazes   seen  unseen    gap")
    for n in (1, 64):
        seen, unseen = measure(n)
        print(f"{n:5}  {seen:5.3f}  {unseen:6.3f}  {seen - unseen:5.3f}")
