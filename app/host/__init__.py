"""Whole pages, and the server. This is never sent to the browser."""
