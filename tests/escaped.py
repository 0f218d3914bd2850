"""Finds the words of a page that the pseudo-language (tests/pseudo.py) left in English."""

import re
from html.parser import HTMLParser

from tests.pseudo import CODE

NAMES = {"Mazegap", "Python", "CSV", "PNG", "SVG"}
_SAME_EVERYWHERE = ("script", "style", "pre", "code", "math", "textarea")
_VOID = ("meta", "link", "input", "br", "img", "hr")
_SPOKEN = ("aria-label", "aria-valuetext", "title", "alt", "placeholder", "label", "data-says")


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open, self.found = [("", False, CODE)], set()

    def handle_starttag(self, tag, attributes):
        attributes, (_, is_exempt, language) = dict(attributes), self.open[-1]
        self.open.append((tag, is_exempt, attributes.get("lang", language)))
        for name in _SPOKEN:
            self.handle_data(attributes.get(name) or "")
        if tag in _VOID:
            self.open.pop()
        elif tag in _SAME_EVERYWHERE:
            self.open[-1] = (tag, True, language)

    def handle_endtag(self, tag):
        if self.open[-1][0] == tag:
            self.open.pop()

    def handle_data(self, text):
        _, is_exempt, language = self.open[-1]
        words = set(re.findall(r"[A-Za-z]{2,}", re.sub(r"https?://\S+|\S+\.py\b", "", text)))
        if words - NAMES and not is_exempt and language == CODE:
            self.found.add(" ".join(text.split())[:100])


def escaped(html):
    """Text that is marked with another `lang`, such as the instructor's, is meant to stay."""
    reader = _Reader()
    reader.feed(html)
    return reader.found
