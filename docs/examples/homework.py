"""Train on 1, 4 and 64 mazes for the same number of episodes, and measure the gap."""

from collections import defaultdict

import gymnasium
import numpy as np

EPISODES, TESTS = 400, 40


def make(split, count, seed):
    return gymnasium.make("app.gym:Mazegap-v0", split=split, count=count, maze_seed=seed)


def state(observation):
    return observation["walls"].tobytes(), observation["compass"].tobytes()


def choose(values, observation, info, rng):
    """Of the open moves to the least visited tiles, the one with the highest value."""
    visits = np.where(info["action_mask"], observation["visits"], np.inf)
    values = np.where(visits == visits.min(), values, -np.inf)
    return rng.choice(np.flatnonzero(values == values.max()))


def train(env, rng):
    """Learn each move's average progress: +1 if it led nearer the goal, -1 if farther."""
    values = defaultdict(lambda: np.zeros(4))
    for _ in range(EPISODES):
        observation, info = env.reset(seed=int(rng.integers(2**32)))
        terminated = truncated = False
        while not (terminated or truncated):
            here, before = values[state(observation)], info["distance"]
            action = choose(here + rng.normal(0, 0.5, 4), observation, info, rng)  # explore
            observation, _, terminated, truncated, info = env.step(action)
            here[action] += 0.1 * (before - info["distance"] - here[action])
    return values


def success(values, env, count, rng):
    solved = 0
    for episode in range(TESTS):
        observation, info = env.reset(options={"maze": episode % count})
        terminated = truncated = False
        while not (terminated or truncated):
            action = choose(values[state(observation)], observation, info, rng)
            observation, _, terminated, truncated, info = env.step(action)
        solved += terminated
    return solved / TESTS


def measure(n, seed=1):
    rng = np.random.default_rng(seed)
    training, test = make("train", n, seed), make("test", TESTS, seed)
    values = train(training, rng)
    return success(values, training, n, rng), success(values, test, TESTS, rng)


if __name__ == "__main__":
    print("mazes   seen  unseen    gap")
    for n in (1, 4, 64):
        seen, unseen = measure(n)
        print(f"{n:5}  {seen:5.3f}  {unseen:6.3f}  {seen - unseen:5.3f}")
