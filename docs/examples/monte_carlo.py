"""Monte Carlo control. Try: mazegap evaluate monte_carlo.py"""

import random
from collections import Counter, defaultdict

STEPS = 60_000  # for each training, however many mazes it has
DISCOUNT, EPSILON = 0.9, 0.2


class MonteCarlo:
    def learn(self, env, seed):
        self.q = defaultdict(lambda: [0.0, 0.0, 0.0, 0.0])
        tries = Counter()
        while env.steps < STEPS:
            view, _ = env.reset()
            history, terminated, truncated = [], False, False
            while not (terminated or truncated):
                state, move = (view.walls, view.compass), self.explore(view)
                view, reward, terminated, truncated, _ = env.step(move)
                history.append((state, move, reward))
            earned = 0  # the return: the discounted reward from a step onward
            for state, move, reward in reversed(history):
                earned = reward + DISCOUNT * earned
                tries[state, move] += 1
                self.q[state][move] += (earned - self.q[state][move]) / tries[state, move]

    def explore(self, view):
        """The memory rule: of the open moves to the least visited tiles, mostly the best."""
        values = self.act(view) if random.random() > EPSILON else [0, 0, 0, 0]
        moves = [move for move in range(4) if not view.walls[move]]
        return max(moves, key=lambda move: (-view.visits[move], values[move], random.random()))

    def act(self, view):
        return self.q[view.walls, view.compass]
