"""Markdown as lecturers write it for other tools."""

import re
import textwrap

import pytest

from app.host.lesson import read_lesson
from episodes import CATALOGUE


@pytest.fixture
def read(tmp_path):
    def lesson(text):
        (tmp_path / "lesson.md").write_text(text, "utf-8")
        return read_lesson(tmp_path / "lesson.md", CATALOGUE)

    return lesson


def html_of(lesson):
    return "".join(block for block in lesson.blocks if isinstance(block, str))


def shown(lesson):
    """The words, with each formula's signs in ⟦brackets⟧."""
    html = re.sub(r"<math\b[^>]*>", "⟦", html_of(lesson)).replace("</math>", "⟧")
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$$\nx\n$$ {#eq-a}\n\nSee @eq-a.\n\n$$y$$ {#eq-b}", "⟦x⟧(1) See (1). ⟦y⟧(2)"),
        ("$$\nx\n$$ (first)\n\nProse.\n\n$$\ny\n$$", "⟦x⟧(first) Prose. ⟦y⟧"),
        ("$$\nx\n$$ is prose.\n\nMore.\n\n$$\ny\n$$", "⟦x⟧ is prose. More. ⟦y⟧"),
        ("So\n$$\nx\n+ y\n$$\nends.", "So ⟦x+y⟧ ends."),
        ("$$\nx\n\n+ y\n$$", "⟦x+y⟧"),
        ("> $$\n> x\n> $$", "⟦x⟧"),
        (r"$$x \tag{7}$$", "⟦x⟧(7)"),
        ("\\begin{equation}\nx \\label{a}\n\\end{equation}", "⟦x⟧"),
        (r"\(x\) and \[y=1\] end", "⟦x⟧ and ⟦y=1⟧ end"),
        ("\\[\nx\n+ y\n\\]", "⟦x+y⟧"),
        (r"As in \[1\] and \[Ng, 2000\].", "As in [1] and [Ng, 2000]."),
        (r"2$\times$2 and 4$\times$4", "2⟦×⟧2 and 4⟦×⟧4"),
        (r"5$-10$, $5 or $6, $5-$6, \$\$ and $$$", "5$-10$, $5 or $6, $5-$6, $$ and $$$"),
        ("`$$` and\n\n    echo $$ \\[a=1\\]", r"$$ and echo $$ \[a=1\]"),
        ("| $a|b$ | c |\n|-|-|\n| $|x|$ | `y|z` |\n|$5|$6|", "⟦a|b⟧ c ⟦|x|⟧ y|z $5 $6"),
        (r"$\mathbb{R}\mathbf{ab}\boldsymbol{\mu}\mathcal{A}\mathbb{1}\mbox{s}$", "⟦ℝ𝐚𝐛𝝁𝒜︀𝟙s⟧"),
        (r"$\newcommand{\R}{\mathbb{R}}\R$ $\R 5%$", "⟦ℝ⟧ ⟦ℝ5%⟧"),
        ("![](https://a.example/b.png){width=50% fig-align=left} c", "c"),
        (r"$\rlap{x}\text{<b>}$", "⟦x&lt;b>⟧"),
        ("## A {#sec-a .smaller}\n\n## The set {a, b}", "A The set {a, b}"),
        ("**差距（gap）**是，他说**“好”**的 2 * 3", "差距（gap）是，他说“好”的 2 * 3"),
    ],
)
def test_what_is_printed(read, text, expected):
    assert shown(read(text)) == expected


NOTES = "::: notes\nSECRET^[SECRET]\n\nSECRET\n:::"


@pytest.mark.parametrize(
    "text",
    [
        "> a\n" + textwrap.indent(NOTES, "> ", bool) + "\n> b",
        "a\n\n> " + NOTES + "\n\nb",
        "- a\n" + textwrap.indent(NOTES, "  ") + "\n- b",
        "a\n\n1. " + NOTES.replace("\n", "\n   ") + "\n\nb",
        "a\n\n" + textwrap.indent(NOTES, "      ") + "\n\nb",
        f"<div>a\n{NOTES}\nb</div>",
        'a\n<aside class="notes">\nSECRET\n\nSECRET</aside>\nb',
        f"::: columns\na\n{NOTES}\nb\n:::",
        "a\n::: {.x .notes}\n::: tip\nSECRET\n:::\nSECRET\n:::\nb",
    ],
)
def test_notes_reach_no_page_wherever_they_stand(read, text):
    lesson = read(text)
    assert shown(lesson) == "a b"
    assert [note.count("SECRET") > 1 and ">" not in note for _, note in lesson.notes] == [True]


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("> [!WARNING]\n> Hot.", "warning", "Warning Hot."),
        ("::: {.callout-tip}\n## Try *it*\nNow.\n:::", "tip", "Try it Now."),
        ('::: {.callout-note title="My notes"}\nNow.\n:::', "note", "My notes Now."),
        (f"::: callout-note\na\n{NOTES}\n::: tip\nb\n:::\nc\n:::", "note", "Note a Tip b c"),
    ],
)
def test_a_callout_is_a_box_with_a_title(read, text, kind, words):
    lesson = read(text)
    assert shown(lesson) == words
    assert re.fullmatch(rf'(?s)<div class="[^"]*-{kind}\b[^"]*">.*</div>\n', html_of(lesson))


@pytest.mark.parametrize(
    "latex", [r"\begin{aligned}a &= b \\ c &= d\end{aligned}", r"a &= b \\ c &= d"]
)
def test_rows_of_a_formula_meet_at_their_signs(read, latex):
    cells = re.findall(r"<mtd[^>]*text-align: (?:-webkit-)?(\w+)", html_of(read(f"$${latex}$$")))
    assert cells == ["right", "left"] * 2


def test_a_footnote_and_its_mark_lead_to_each_other(read):
    html = html_of(read("Old.[^a]\n\n{{< race >}}\n\n[^a]: Very old."))
    assert re.findall(r'href="#(\w+)"', html) == re.findall(r' id="(\w+)"', html)[::-1] != []
    assert "Very old." in html


def test_a_block_runs_the_way_that_most_of_its_letters_do(read):
    html = html_of(read("## مرحبا\n\nPPO خوارزمية تعلم\n\n- עברית\n\nThe word تعلم is Arabic."))
    assert re.findall(r'<(\w+) dir="rtl">', html) == ["h2", "p", "ul"]


@pytest.mark.parametrize(
    ("front", "title", "byline", "seed"),
    [
        ("title: A: b #1\nauthor: [Staff, Guest]\nseed: 3 # mine", "A: b #1", "Staff, Guest", 3),
        ("Title: [draft] yes\n  seed:4\n# a comment", "[draft] yes", "", 4),
        ('title: "$\\gamma$" \ndate: today', "$\\gamma$", "", 1),
        ('title: "A" or "B"\nauthor: "a \\"b\\""', '"A" or "B"', 'a "b"', 1),
        ("title: >\n  Two\n  lines\nmarp: true\nstyle: |\n  seed: x", "Two lines", "", 1),
        (
            "title: A: b\nauthors:\n- name: Staff\n  email: x\n- Guest\ndate: 2026-01-05\n"
            "jupytext:\n  title: no\nkernelspec: {language: python}",
            "A: b",
            "Staff, Guest · 2026-01-05",
            1,
        ),
    ],
)
def test_front_matter(read, front, title, byline, seed):
    lesson = read(f"\n---\n{front}\n---\nProse.")
    assert (lesson.title, lesson.byline, lesson.seed) == (title, byline, seed)
    assert shown(lesson) == "Prose."
