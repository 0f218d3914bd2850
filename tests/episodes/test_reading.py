"""The article as a first-time reader meets it: how long it is, and its terms."""

import re
from html import unescape

import pytest

from app import assets
from app.host.edition import Edition
from app.host.lesson import read_lesson
from app.host.page import prose_of
from app.ui.prose import glossary
from episodes import CATALOGUE
from sim.errors import MazegapError

EDITION = Edition(CATALOGUE)


def words(html):
    return len(re.findall(r"\S*\w\S*", unescape(re.sub(r"<[^>]*>", "", html))))


def first_reading(page):
    """The words of the built `page` from its title to "Further reading", on the main path.

    A step counts with its question, its paragraphs and its answer, and a case with its three
    choices and its longest reply. Labels, buttons and what lies in drawers do not count.
    """
    lesson = EDITION.lessons["index"]
    yield from (lesson.heading, lesson.subtitle)
    yield re.search(r'<div id="opening".*?<p class="row', page, re.DOTALL)[0] + '">'
    for block in lesson.blocks:
        if isinstance(block, str):
            text, further, _ = block.partition(">Further reading</h2>")
            yield text + ">" * bool(further)
            if further:
                return
        elif block.name == "cases":
            parts = EDITION.prose("cases.md")
            for name, part in parts.items():
                yield part.partition("</p>")[0] if "-" in name else part
                replies = [parts[n].partition("</p>")[2] for n in parts if n.startswith(f"{name}-")]
                yield max(replies, key=words, default="")
        elif block in lesson.figures and block.prose:
            prose = prose_of(EDITION, block)
            yield from (prose[name] for name in ("title", "intro", "after", "good", "bad"))
            outline = rf'<section id="{block.id}".*?<ol class="outline">(.*?)</ol>'
            told = re.search(outline, page, re.DOTALL)[1].replace("<p>", " ").split("<li>")[1:]
            steps = zip(CATALOGUE.viewer(block.name).STEPS, told, strict=True)
            yield from (text for step, text in steps if not step.further)


def test_words_are_counted_as_a_reader_would():
    assert words("<p>A <a href='x y'>held-out</a> maze — 7×7, isn’t it?</p>") == 6


def test_the_first_reading_is_under_1500_words(site):
    read = list(first_reading((site / "index.html").read_text("utf-8")))
    assert "domain randomization" in "".join(read) and "Procgen" not in "".join(read)
    assert sum(map(words, read)) < 1500


def test_every_term_that_is_marked_has_an_entry():
    entries = set(re.findall(r'id="term-([\w-]+)"', glossary("en")))
    files = [*CATALOGUE.folder.rglob("*.md"), *CATALOGUE.folder.rglob("*.py")]
    files += (assets.STATIC / "languages").rglob("*.md")
    source = "".join(file.read_text("utf-8") for file in files)
    marked = set(re.findall(r'(?:\]\(term:|\bterm\(\s*")([\w-]+)', source))
    assert "agent" in marked and marked <= entries


def test_a_lesson_that_marks_an_unknown_term_is_told_where(tmp_path):
    (file := tmp_path / "lesson.md").write_text("# Title\n\nA [rule](term:polcy).\n")
    with pytest.raises(MazegapError, match=r"line 3: there is no term 'polcy'.* policy,"):
        read_lesson(file, CATALOGUE)
