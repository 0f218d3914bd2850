"""Q-learning, as in the textbook. Try: mazegap evaluate q_learning.py"""

import random
from collections import defaultdict

STEPS = 60_000  # for each training, however many mazes it has
STEP_SIZE, DISCOUNT, EPSILON = 0.2, 0.9, 0.2
STEP_COST = 0.04  # so that a move that leads nowhere soon looks worse than an untried one


class QLearning:
    def state(self, view):
        return view.walls, view.compass

    def learn(self, env, seed):
        self.q = defaultdict(lambda: [0.0, 0.0, 0.0, 0.0])
        view, _ = env.reset()
        for _ in range(STEPS):
            values = self.q[self.state(view)]
            move = random.randrange(4) if random.random() < EPSILON else best(values)
            view, reward, terminated, truncated, _ = env.step(move)
            future = 0 if terminated else max(self.q[self.state(view)])
            target = reward - STEP_COST + DISCOUNT * future
            values[move] += STEP_SIZE * (target - values[move])
            if terminated or truncated:
                view, _ = env.reset()

    def act(self, view):
        return self.q[self.state(view)]  # four scores, which go through the memory rule


def best(values):
    highest = max(values)
    return random.choice([move for move in range(4) if values[move] == highest])
