"""Measures an agent that a student wrote."""
