"""Whatever a student reads is one whole message with named fields, which a catalogue may translate.

Never join pieces into a sentence: other languages order and inflect them differently.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations

ENGLISH = NullTranslations()
_catalogue = ContextVar("catalogue", default=ENGLISH)  # a server's visitors each have their own


@contextmanager
def speaking(catalogue: NullTranslations) -> Iterator[None]:
    token = _catalogue.set(catalogue)
    try:
        yield
    finally:
        _catalogue.reset(token)


def gettext(message: str, /, **fields: object) -> str:
    """A message in the reader's language. A field that is a number is written as one.

    >>> gettext("It solved {share} of {n} mazes.", share="27%", n=1024)
    'It solved 27% of 1,024 mazes.'
    """
    return _filled(_catalogue.get().gettext(message) if message else "", fields)


def ngettext(one: str, many: str, n: int, /, **fields: object) -> str:
    """The same for a message that depends on a count, which is its field `n`.

    >>> [ngettext("{n} step", "{n} steps", n) for n in (1, 2)]
    ['1 step', '2 steps']
    """
    return _filled(_catalogue.get().ngettext(one, many, int(n)), {"n": int(n), **fields})


def N_(message: str) -> str:
    """Marks a constant for the catalogue. Pass it to `gettext` where it is shown."""
    return message


def number(value: float, places: int | None = None) -> str:
    """
    >>> number(40000), number(2.5), number(-0.25, places=3)
    ('40,000', '2.5', '−0.250')
    """
    written = f"{value:,.12g}" if places is None else f"{value:,.{places}f}"
    # Translators: only the two separators are used, for every number on the page.
    sample = _catalogue.get().gettext(N_("10,000.5"))
    return written.translate(str.maketrans(",.-", f"{sample[2]}{sample[-2]}−"))


def _filled(message: str, fields: dict[str, object]) -> str:
    written = {k: number(v) if isinstance(v, int | float) else v for k, v in fields.items()}
    return message.format_map(written) if fields else message
