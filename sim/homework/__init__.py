"""Measures an agent that a student wrote. Nothing here is shipped to the browser."""
