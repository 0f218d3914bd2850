"""Mazes and charts as SVG text: for the live page, the built HTML, slides and notebooks alike."""
