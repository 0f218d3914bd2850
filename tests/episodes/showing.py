"""Figures without a browser."""

import re
from html import unescape

from episodes import CATALOGUE


def show(name, **settings):
    """The finished picture: body, status, asks, options, table, csv, python and values."""
    figure = CATALOGUE.viewer(name)(**settings)
    figure.run()
    return figure.picture()


def stats(body):
    found = re.findall(r'class="stat result"><b[^>]*>(.*?)</b><span>(.*?)</span>', body)
    return {meaning: value for value, meaning in found}


def layout(body):
    return re.findall(r'class="(?:block|column|maze|chart|player)\b|data-control="[\w-]+"', body)


def last_line(body):
    return unescape(re.search(r'class="aside commentary[^>]*>(.*?)</p>', body)[1])
