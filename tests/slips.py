"""Slips in what an English picture says: a wrong plural, or numbers that don't add up."""

import re
from html import unescape
from itertools import permutations

_COUNTED = "point|step|maze|agent|run|tile|race|round|goal|wall|situation|vote|room|door|level|game"
_PLURAL = re.compile(rf"(?<![\d,.–−×-])1 (?:[a-z-]+(?:ing|out|new) |new )?(?:{_COUNTED})s\b")
_POINTS = re.compile(r"(?<![\d.])(\d+) (?:percentage )?points?\b(?! or more)")


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def rates(text):
    """The percentages in it, but for the ends of intervals."""
    text = re.sub(r"\([^()]*\)|\b95% interval", "", text)
    return {int(found) for found in re.findall(r"(?<![\d.])(\d+)%", text)}


def slips(picture):
    regions = picture["regions"]
    early = [sentence for _, sentence in (picture["film"] or {"early": ()})["early"]]
    said = [picture[part] for part in ("question", "invitation", "answer")]
    said += [*early, *(words(regions[part]) for part in ("picture", "numbers", "controls"))]
    found = [slip for text in said for slip in _PLURAL.findall(text)]
    # Beside rates, a number of points is the difference of two of them, or of one and its
    # neighbour on the chart.
    beside = f"{picture['answer']} {words(regions['numbers'])}"
    shown = rates(beside)
    if len(shown) >= 2:
        differences = {0} | {a - b for a, b in permutations(shown, 2)}
        for row in (rates(words(row)) for row in regions["table"].split("<tr>")):
            differences |= {abs(a - b) for a in row & shown for b in row}
        stated = _POINTS.findall(re.sub(r"\([^()]*\)", "", beside))
        if stated and not differences & set(map(int, stated)):
            found.append(f"{stated} points between {sorted(shown)}")
    return found
