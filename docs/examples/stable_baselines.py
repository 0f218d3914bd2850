"""Train Stable-Baselines3's PPO in one maze, and test it there and in new ones."""

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

from mazegap import DiscreteObservation


def make(split, count, **settings):
    env = gymnasium.make("Mazegap-v0", split=split, count=count, random_start=True, **settings)
    return Monitor(DiscreteObservation(env, "position"))


training = make("train", 1, max_steps=50, step_reward=-0.01)
model = PPO("MlpPolicy", training, learning_rate=0.003, n_steps=512, batch_size=128, seed=1)
model.learn(20_000)

# With no step_reward only the goal pays, so the mean return is the share solved.
seen, _ = evaluate_policy(model, make("train", 1), n_eval_episodes=100)
unseen, _ = evaluate_policy(model, make("test", 40), n_eval_episodes=100)
print(f"seen {seen:.2f}, unseen {unseen:.2f}")
