"""Mazegap's core: mazes, agents and experiments, in numpy alone."""
