"""Figures without a browser."""

from episodes import CATALOGUE


def show(name, **settings):
    """The finished picture: body, status, asks, options, table, csv, python and values."""
    figure = CATALOGUE.viewer(name)(**settings)
    figure.run()
    return figure.picture()
