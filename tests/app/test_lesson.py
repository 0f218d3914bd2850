"""An instructor's lesson: how its file is read, and what its pages hold."""

import json
import re
import textwrap

import pytest

import mazegap
from app import cli
from app.host import page as pages
from app.host.edition import Addresses, Edition
from app.host.lesson import read_lesson
from app.host.slides import pages_of
from app.host.worksheet import sheet
from episodes import CATALOGUE
from sim.formats.code import decode

MAZE = "#####\n#S..#\n###.#\n#G..#\n#####\n"


@pytest.fixture
def write(tmp_path):
    (tmp_path / "my maze.txt").write_text(MAZE)
    (tmp_path / "digits.csv").write_text("1,1\n0,1\n")
    (tmp_path / "img").mkdir()
    (tmp_path / "img" / "a plot.png").write_bytes(b"\x89PNG plot")

    def written(text):
        file = tmp_path / "lesson.md"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    return written


def rendered(file):
    edition = Edition.of(CATALOGUE, file)
    addresses = {page: Addresses.on_site(edition, page, {"en": ""}) for page in edition.pages}
    return {page: pages.render(edition, page, addresses[page], {"site": {}}) for page in addresses}


def in_words(html):
    return re.sub(r"<(script|style)\b.*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL)


WHOLE = """---
title: Week 9: <b>"over" & out</b> #3
seed: 42
logo: img/a plot.png
---
## Mine
Pay $5 or $6 for $x^2$. ![A plot](img/a%20plot.png)
{{< maze-swap maze="my maze.txt" >}}
```
{{< race >}}
```
<!-- SECRET comment
{{< race >}} -->
::: {.notes}
SECRET note
:::
{{<diversity-dial n=16 hide=vary,memory prose=0>}}
{{< diversity-dial seed=7 >}}
"""


def test_a_lesson_has_its_figures_in_order_with_their_settings(write):
    lesson = read_lesson(write(WHOLE), CATALOGUE)
    swap, first, second = lesson.figures
    assert [each.id for each in lesson.figures] == [
        "maze-swap",
        "diversity-dial",
        "diversity-dial-2",
    ]
    assert decode(dict(swap.start)["maze"]) == mazegap.read_maze(MAZE)
    assert (dict(first.start), first.hide) == ({"n": "16", "seed": "42"}, ("vary", "memory"))
    assert (first.prose, second.prose, second.start) == (False, True, (("seed", "7"),))
    assert lesson.title == 'Week 9: <b>"over" & out</b> #3'
    assert lesson.notes == ((14, "SECRET note"),)
    prose = lesson.blocks[0]
    assert "$5 or $6" in prose and "<msup><mi>x</mi><mn>2</mn></msup>" in prose
    assert lesson.pictures == ((lesson.logo, lesson.file.parent / "img" / "a plot.png"),)
    assert f'src="{lesson.logo}"' in prose


def test_a_file_saved_on_windows_is_the_same_lesson(write):
    clean = read_lesson(write(WHOLE), CATALOGUE)
    windows = "\ufeff" + WHOLE.replace("\n", "\r\n").replace("img/", "img\\")
    assert read_lesson(write(windows), CATALOGUE) == clean
    pasted = textwrap.indent(WHOLE.replace("## ", "##\xa0"), "    ")
    assert read_lesson(write(pasted), CATALOGUE) == clean


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_a_windows_encoding_is_the_same_lesson(write, encoding):
    text = f"{WHOLE}\n¿Aprendió el niño? “Sí” – según Müller, 3×3.\n"
    clean = read_lesson(write(text), CATALOGUE)
    assert read_lesson(write(text.encode(encoding)), CATALOGUE) == clean


def test_pictures_are_kept_once_each_and_have_a_limit_in_all(write, tmp_path):
    for n in range(11):
        (tmp_path / f"{n}.png").write_bytes(bytes([n]) * 4_900_000)
    lesson = read_lesson(write("![](0.png)\n" * 11), CATALOGUE)
    assert len(lesson.pictures) == 1 and len(lesson.blocks[0]) < 1000
    with pytest.raises(mazegap.MazegapError, match=r"line 11: with 10\.png.* over 50 MB"):
        read_lesson(write("".join(f"![]({n}.png)\n" for n in range(11))), CATALOGUE)


def test_a_maze_file_can_be_told_how_to_be_read(write):
    line = "{{< race maze=digits.csv ones=floor start=0,0 goal=1,1 >}}"
    (race,) = read_lesson(write(line), CATALOGUE).figures
    assert decode(dict(race.start)["maze"]) == mazegap.read_maze("S.\n#G")
    assert read_lesson(write(f"{{{{< race maze={race.start[0][1]} >}}}}"), CATALOGUE).figures == (
        race,
    )


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\n\n{{< maze-swop >}}", 3, "Did you mean maze-swap?"),
        ("---\nseed: 3\n---\n{{< diversity-dial bugdet=3 >}}", 4, "Did you mean budget?"),
        ("{{< diversity-dial vary=wall >}}", 1, "Did you mean walls?"),
        ("{{< diversity-dial n=0 >}}", 1, "n must be a whole number from 1"),
        ("{{< diversity-dial n=2 n=4 >}}", 1, "n is given twice"),
        ("a\n{{< diversity-dial hide=very >}}", 2, "Did you mean vary?"),
        ("{{< race maze=my_maze.txt >}}", 1, "Did you mean my maze.txt?"),
        ("{{< race maze=my maze.txt >}}", 1, 'name="two words"'),
        ("{{< race maze=digits.csv >}}", 1, "start=ROW,COLUMN"),
        ("See {{< race >}} here", 1, "a line to itself"),
        ("{{ race }}", 1, "a line to itself"),
        ("<div>\n{{< race >}}\n</div>", 2, "inside HTML"),
        ("One\ntwo ![](img/plot.png)", 2, "Did you mean img/a plot.png?"),
        ("![](digits.csv)", 1, "is no picture"),
        ("---\ntitel: A\n---\na", 2, "Did you mean title?"),
        ("---\n\nlanguage: english\n---\na", 3, "one of en, es, zh, not 'english'"),
        ("---\nseed: -1\n---\na", 2, "seed must be a whole number"),
        ("---\ntitle: A\n\n{{< race >}}", 1, "no closing ---"),
        ("a\n\n::: note\nSECRET\n:::", 3, "::: notes for what only you may read, or ::: callout"),
        ("a\n\n::: notse\nSECRET\n:::", 3, "Did you mean notes?"),
        ("::: {.callout-tipp}\na\n:::", 1, "Did you mean callout-tip?"),
        ("a\nb ::: notes SECRET :::", 2, "a line to itself"),
        ("::: notes SECRET\n:::", 1, "a line to itself"),
        ("::: notes\na\n:::\nSECRET\n:::", 5, "closes no block"),
        ("::: tip\n{{< race >}}\n:::", 2, "a callout"),
        ("a\n\n{{% race %}}", 3, "as {{< NAME >}}"),
        ("a\n\n$$x = 1\n\nProse.", 3, "no closing $$"),
        ("a\n\n$$\nx\n\nProse.\n\n$$\ny\n$$", 3, "no closing $$"),
        ("---\nmarp: true\nsead: 3\n---\na", 3, "Did you mean seed?"),
        ("---\ntitle: A\nformat: [a\n---\na", 3, "`name: value`"),
        ("---\ntitle: A\nTitle: B\n---\na", 3, "title is given twice"),
        ("a\n\n::: notes\nSECRET\n{{< race >}}\n::: notes\nb\n:::", 3, "no closing :::"),
        ("a\n<!-- SECRET", 2, "no closing -->"),
        ("a\n\n$\\fract{1}{2}$", 3, "\\fract"),
        ("a\n\n$$x^$$", 3, "incomplete"),
        (" \n", 1, "empty"),
    ],
)
def test_a_mistake_is_one_message_with_the_file_and_the_line(write, capsys, text, line, cause):
    file = write(text)
    with pytest.raises(SystemExit):
        cli.main(CATALOGUE, ["build", "--lesson", str(file), "--out", str(file.parent / "site")])
    out, err = capsys.readouterr()
    assert err.startswith(f"mazegap: {file}, line {line}: ") and cause in err
    assert (out, err.count("\n"), (file.parent / "site").exists()) == ("", 1, False)


def test_the_folder_to_upload_cannot_hold_the_lesson(write, capsys):
    file = write(WHOLE)
    with pytest.raises(SystemExit):
        cli.main(CATALOGUE, ["build", "--lesson", str(file), "--out", str(file.parent)])
    assert "with its notes" in capsys.readouterr().err


def test_its_pages_keep_notes_out_the_title_text_and_every_link_alive(write):
    html = rendered(write(WHOLE))
    for page, text in html.items():
        assert "SECRET" not in text and '<b>"over"' not in text, page
        for link in re.findall(r'<a [^>]*href="(?!https:|#)([^"#]*)', text):
            target = re.sub(r"^\.\./|\.html$", "", link)
            assert target in (*html, "licenses.txt"), (page, link)
        ids = re.findall(r' id="([^"]*)"', re.sub(r"(?s)<script>.*?</script>", "", text))
        assert page in ("index", "slides") or len(ids) == len(set(ids))
    assert "<h1>Week 9: &lt;b&gt;" in html["index"]
    assert (
        html["index"].count('class="callout good"') == 2
    )  # of three figures, since one has prose=0
    config = re.search(r'id="config"[^>]*>(.*?)</script>', html["index"])[1]
    assert json.loads(config)["seed"] == 42
    blanks = re.findall(r"<u>(\d\w)</u>", html["worksheet"])
    assert blanks == ["1a", *(f"{number}{letter}" for number in "23" for letter in "abcde")]


def test_new_writes_a_lesson_and_never_over_one(tmp_path, capsys):
    cli.main(CATALOGUE, ["new", str(tmp_path / "week 9")])
    file = tmp_path / "week 9" / "lesson.md"
    assert len(read_lesson(file, CATALOGUE).figures) == 3
    file.write_text("mine")
    with pytest.raises(SystemExit):
        cli.main(CATALOGUE, ["new", str(file.parent)])
    assert file.read_text() == "mine" and "there already" in capsys.readouterr().err


def test_our_own_lessons_hold_every_figure_once():
    lessons = Edition(CATALOGUE).lessons.values()
    held = [each.id for lesson in lessons for each in lesson.figures]
    assert held == [name for name in CATALOGUE.names if name not in CATALOGUE.paged]


def test_the_slide_of_guesses_waits_for_the_last_figure_that_takes_one(write):
    file = write("{{< guesses >}}\n{{< maze-swap >}}\n\nThe end.")
    slides = re.findall(r'class="slide [^"]*" id="([^"]*)"', rendered(file)["slides"])
    assert slides[-3:] == ["maze-swap--end", "guesses", "words-3--1"]


def test_long_prose_goes_on_to_further_slides_whole_and_in_order():
    items = [f"<li>{number} {'word ' * 30}</li>" for number in range(7)]
    slides = pages_of(f'<h2>A <em>b</em></h2>\n<ol start="3">{"".join(items)}</ol>')
    assert len(slides) > 2 and {heading for heading, _ in slides} == {"A <em>b</em>"}
    numbered = (f'<ol start="{number}">{item}</ol>' for number, item in enumerate(items, 3))
    assert "".join(html for _, html in slides) == "".join(numbered)


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_a_figure_alone_speaks_of_no_other(write, name):
    edition = Edition.of(CATALOGUE, write(f"{{{{< {name} >}}}}"))
    parts = pages.prose_of(edition, edition.embeds[name]).values()
    words = in_words(" ".join([*parts, *(q for _, q in sheet(edition)["questions"])]))
    # The other names are everyday words too, which mean a figure only with a capital or "lab".
    others = [other.replace("-", " ") for other in CATALOGUE.names if other != name]
    spelt = [f"(?i:{each})" if " " in each else rf"(?<=[a-z,] ){each.title()}" for each in others]
    ours = r"(?i:episodes? \d|labs? \d|(?:the|last|next|other|earlier|first) (?:episodes|labs)\b)"
    assert not re.findall(rf".{{0,40}}\b(?:{'|'.join([*spelt, ours])})\b.{{0,20}}", words)


def test_a_sentence_about_another_figure_is_kept_only_beside_it(write):
    html = '<p>A. <span data-needs="race">B <b>c</b>.</span></p>'
    html += '<p><span data-needs="labs">D.</span></p>\n'
    edition = Edition.of(CATALOGUE, write("{{< race >}}"))
    assert pages.of_its_own_figures(html, edition) == "<p>A. B <b>c</b>.</p>"


def test_a_served_workbench_shows_its_code_as_text(write, tmp_path):
    (tmp_path / "agent.py").write_bytes("x = '<b>é'".encode("cp1252"))
    edition = Edition.of(CATALOGUE, write("{{< workbench starter=agent.py >}}"))
    assert edition.pages[-1] == "embed/workbench"
    for page in ("index", "slides"):
        html = pages.render(edition, page, Addresses.on_server(edition, page), {})
        assert "&lt;b&gt;é" in html and "never runs on a server" in html
        assert "<iframe class" not in html


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("starter=agnet.py", "no starter file 'agnet.py'.* Did you mean agent.py"),
        ("starter=digits.csv", "must be a .py file"),
        ("starter=agent.py", "up to 200 kB"),
        ("runs=5", "runs can be 1, 3, 4, 10, 12, not '5'"),
        ("maze=loopy", "Did you mean mazes"),
    ],
)
def test_a_workbenchs_mistake_is_named(write, tmp_path, settings, cause):
    (tmp_path / "agent.py").write_text("#" * 200_001)
    with pytest.raises(mazegap.MazegapError, match=f"line 1: .*{cause}"):
        read_lesson(write(f"{{{{< workbench {settings} >}}}}"), CATALOGUE)
