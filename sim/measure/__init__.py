"""Scores, their intervals, and report cards."""
