"""Stable-Baselines3's PPO for a MiniGrid task.

mazegap gap minigrid:MiniGrid-LavaGapS7-v0 minigrid_ppo.py --n 1,10 --runs 3
"""

from copy import deepcopy

import numpy as np
import torch
from gymnasium.spaces import Box, Discrete
from gymnasium.wrappers import TransformAction, TransformObservation
from minigrid.core.constants import OBJECT_TO_IDX
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

KINDS = [OBJECT_TO_IDX[kind] for kind in ("wall", "lava", "goal")]
SETTINGS = {"n_steps": 64, "batch_size": 256, "n_epochs": 4, "ent_coef": 0.01}


def planes(observation):
    """Where the 7×7 view has a wall, lava or the goal."""
    return (observation["image"][..., :1] == KINDS).astype(np.float32).ravel()


def train(env, seed, steps=100_000):
    torch.set_num_threads(1)  # more only slow so small a network down
    env = TransformObservation(env, planes, Box(0, 1, (7 * 7 * len(KINDS),)))
    env = TransformAction(env, int, Discrete(3))  # left, right and forward
    copies = DummyVecEnv([lambda: deepcopy(env)] * 16)
    model = PPO("MlpPolicy", copies, 0.002, **SETTINGS, seed=seed, device="cpu").learn(steps)
    return lambda observation: model.predict(planes(observation))[0]
