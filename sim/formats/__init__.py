"""Mazes and results as text and files. A student can skip this."""
