"""Formulas, however they are marked, as MathML, which browsers draw with no script of ours."""

import re
from bisect import bisect
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import index as dollars
from mdit_py_plugins.texmath import index as texmath

from app.host.lesson.marks import CODE
from app.host.lesson.source import Source
from app.ui import prose

_BAR = "\ue000"  # stands for a | in a formula or in code, which would end a table's cell
_LINE = "\n\ue001"  # begins a formula's next line, which then can't be taken for a list or a gap

_FORMULA = re.compile(
    rf"{CODE}|\\[\\$]|\${{3,}}"
    r"|(?:\$\$(?P<display>.+?)\$\$|\\\[(?P<bracketed>(?:(?!\n\s*\n|\\\[(?<!\\\\\[)).)+?)\\\])"
    r"(?:[ \t]*(?:\{[ \t]*#(?P<id>[\w:-]+)[^}\n]*\}|\((?P<label>[\w:.-]+)\)[ \t]*$))?"
    r"|(?P<unclosed>\$\$)"
    r"|(?P<inline>(?<![A-Z\d])\$(?!\s)[^$\n]+(?<!\s)\$(?!\d)|\\\([^\n]{1,300}?\\\))",
    re.DOTALL | re.MULTILINE,
)
_MACROS = {
    **dict.fromkeys(("mbox", "hbox", "textnormal"), r"\text{#1}"),
    **dict.fromkeys(("smash", "mathclap"), "{#1}"),
    "mathbbm": r"\mathbb{#1}",
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
_converter = partial(
    LatexToMathML, macros=_MACROS, allow_unreliable_rendering=True, global_group=True
)


def in_dollars(source: Source, body: str) -> str:
    """With each displayed formula between $$, and its label inside it as a tag."""
    blocks = prose.markdown().parse(body)
    raw = {n for b in blocks if b.type in ("code_block", "html_block") for n in range(*b.map or ())}
    ends = [end.start() for end in re.finditer("\n", body)]
    numbers: dict[str, int] = {}
    suspects: list[int] = []  # where a $$ that lacks its partner may have taken another's

    def rewritten(found: re.Match[str]) -> str:
        if found["inline"] or (found["code"] and not found["fence"]):
            return re.sub(r"(?<!\\)\|", _BAR, found[0])
        latex = found["display"] or found["bracketed"]
        if not (latex or found["unclosed"]) or (line := bisect(ends, found.start())) in raw:
            return found[0]
        if not latex:
            cause = "the formula that begins here has no closing $$."
            raise source.mistake([*suspects, line][0] + 1, cause)
        if found["bracketed"] and not re.search(r"[\\^_=+<>|]|^\s.*\s$", latex, re.DOTALL):
            return found[0]  # brackets that are escaped, as in \[1\]
        suspects.extend([line] * ("\n\n" in latex))
        label = numbers.setdefault(found["id"], len(numbers) + 1) if found["id"] else found["label"]
        quotes = body[body.rfind("\n", 0, found.start()) + 1 : found.start()].count(">")
        latex = re.sub(rf"\n(?: *>){{0,{quotes}}}", _LINE, latex).replace("|", _BAR)
        return f"$${latex}{f'\\tag{{{label}}}' if label else ''}$$"

    body = _FORMULA.sub(rewritten, body)
    return re.sub(
        r"@([\w:-]*\w)", lambda r: f"({numbers[r[1]]})" if r[1] in numbers else r[0], body
    )


def restored(text: str) -> str:
    """Without the stand-ins of `in_dollars`."""
    return text.replace(_BAR, "|").replace(_LINE, "\n").replace(_LINE[1], "")


def maths_plugin(parser: MarkdownIt) -> None:
    """Adds to the dollars that app/ui/prose.py reads."""
    among_digits = dollars.math_inline_dollar(allow_space=False)

    def sign(state: StateInline, silent: bool) -> bool:
        """3$\\times$3 has a formula, and 5$-10$ is money."""
        after = state.src[state.pos + 1 : state.pos + 2]
        return (after.isalpha() or after in "\\^_{") and among_digits(state, silent)

    parser.disable("math_block")  # it would take all the prose up to a line that ends in $$
    parser.inline.ruler.before("escape", "math_sign", sign)
    parenthesized = texmath.make_inline_func(texmath.rules["brackets"]["inline"][0])
    parser.inline.ruler.before("escape", "math_parentheses", parenthesized)
    parser.use(amsmath_plugin)
    for name in ("math_inline", "math_inline_double", "amsmath"):
        parser.add_render_rule(name, _renderer(displayed=name != "math_inline"))


def _renderer(displayed: bool) -> Callable[..., str]:
    def render(_: object, tokens: list[Token], at: int, __: object, lesson: dict[str, Any]) -> str:
        if "maths" not in lesson:  # it keeps each \newcommand for the rest of the lesson
            lesson["maths"] = _converter()
        return _typeset(restored(tokens[at].content), displayed, lesson["maths"])

    return render


def _typeset(latex: str, displayed: bool, converter: LatexToMathML) -> str:
    latex = re.sub(r"(?<=\d)%", r"\\%", latex)  # which is meant as no comment
    # A lesson may define what math-core has already, such as \R.
    latex = re.sub(r"\\newcommand(\{\\\w+\})", r"\\providecommand\1{}\\renewcommand\1", latex)
    tags = re.findall(r"\\tag\{([^{}]*)\}", latex)
    tag = f"<span>({escape(tags[0])})</span>" if len(tags) == 1 else ""
    latex = re.sub(r"\\tag\{[^{}]*\}", "", latex) if tag else latex
    if len(tags) < 2:  # LaTeX would number these, apart from the lesson's own numbers
        latex = re.sub(r"(\\(?:begin|end)\{(?:equation|align|gather|multline))\}", r"\1*}", latex)
        latex = re.sub(r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b", "", latex)
    if displayed and r"\\" in latex and not re.search(r"\\begin|\\substack", latex):
        rows = "aligned" if "&" in latex else "gathered"
        latex = rf"\begin{{{rows}}}{latex}\end{{{rows}}}"
    try:
        latex = latex.replace("{split}", "{aligned}")
        mathml = converter.convert_with_global_state(latex, displaystyle=displayed)
    except LatexError:  # latex2mathml draws less well, but knows more of plain TeX
        mathml = prose.typeset(latex.strip(), {"display_mode": displayed})
    return f'<span class="math {"block" if displayed else "inline"}">{mathml}{tag}</span>'
