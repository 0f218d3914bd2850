"""Figures without a browser."""

import re
from html import unescape

from episodes import CATALOGUE


def show(name, **settings):
    """The finished picture, with its regions: question, answer, picture, numbers, csv and so on."""
    figure = CATALOGUE.viewer(name)(**settings)
    figure.run()
    picture = figure.picture()
    return picture["regions"] | picture


def words(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def stats(markup):
    found = re.findall(r'class="stat result"><b[^>]*>(.*?)</b><span>(.*?)</span>', markup)
    return {words(meaning): value for value, meaning in found}
