"""A language is a folder named by its code, with messages.po and our Markdown translated.

Whatever is missing there, or is older than its English, is shown in English.
"""

import hashlib
import io
import os
import re
from collections import Counter
from datetime import UTC, datetime
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import TYPE_CHECKING

from app import assets
from sim import words
from sim.errors import MazegapError, quoted

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

ENGLISH = "en"
CODE = re.compile(r"[a-z]{2,3}(-[A-Z][A-Za-z]{1,3})?")
OURS = assets.STATIC / "languages"
SENT = "messages.sent"  # the browser's .mo file, named unlike the stale one that Poedit leaves
UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # Babel would write the time, and no two builds agree
# What a translation of Markdown must keep: parts, figures, blanks, links and conditions.
_KEPT = re.compile(r"<!-- [\w-]+ -->|\{\{<.*?>\}\}|<u>\{\w\}</u>|\]\(\S+?\)|<span data-needs=.*?>")
_SEPARATORS = "10,000.5"  # see sim.words.number


def home() -> Path:
    """Where new languages go: among ours, unless MAZEGAP_LANGUAGES names another folder."""
    return Path(os.environ.get("MAZEGAP_LANGUAGES") or OURS).absolute()


def folders() -> dict[str, Path]:
    files = (file for place in (OURS, home()) for file in sorted(place.glob("*/messages.*")))
    found = (file.parent for file in files if file.name in ("messages.po", SENT))
    return {each.name: each for each in found if CODE.fullmatch(each.name)}


def codes() -> tuple[str, ...]:
    return (ENGLISH, *folders())


def checked(code: str, name: str = "language") -> str:
    if code not in codes():
        raise MazegapError(f"{name} must be one of {', '.join(codes())}, not {quoted(code)}.")
    return code


@cache
def catalogue(code: str) -> NullTranslations:
    """For `sim.words.speaking`."""
    return words.ENGLISH if code == ENGLISH else GNUTranslations(io.BytesIO(compiled(code)))


def tag(code: str) -> str:
    """For a `lang` attribute. It can say more than the code does: zh is written in zh-Hans."""
    declared = catalogue(code).info().get("language", "").replace("_", "-")
    return declared if declared.startswith(code) else code


@cache
def compiled(code: str) -> bytes:
    """The .mo file. The browser is sent one, and has no Babel to make it."""
    if (sent := folders()[checked(code)] / SENT).exists():
        return sent.read_bytes()
    from babel.messages.mofile import write_mo

    write_mo(content := io.BytesIO(), _usable(code))
    return content.getvalue()


def for_scripts(code: str) -> dict[str, str | dict[str, str]]:
    """What static/js/base/words.js takes: a translation, or one for each plural category."""
    if checked(code) == ENGLISH:
        return {}
    from babel import Locale

    category = Locale(code.partition("-")[0]).plural_form
    counts = {"other": 2} | {category(n): n for n in range(200, -1, -1)}
    found: dict[str, str | dict[str, str]] = {}
    for message in _usable(code):
        if any(file.endswith(".js") for file, _ in message.locations):
            if isinstance(message.id, str):
                found[message.id] = str(message.string)
            else:
                one, many = message.id
                forms = {name: catalogue(code).ngettext(one, many, n) for name, n in counts.items()}
                found[one] = forms
    return found


def prose_file(path: Path, code: str) -> Path:
    """The translation of one of our Markdown files if it is up to date, and otherwise the file."""
    if checked(code) == ENGLISH or not path.is_file():
        return path
    translation = mirrored(path, code)
    text = translation.read_text("utf-8-sig", "replace") if translation.is_file() else ""
    return translation if stamp(path) in text and not prose_fault(path, text) else path


def prose_fault(path: Path, translation: str) -> str | None:
    if "\ufffd" in translation:
        return "is not in UTF-8"
    english, kept = (
        Counter(_KEPT.findall(text)) for text in (path.read_text("utf-8"), translation)
    )
    if lost := english - kept:
        return f"lacks {', '.join(lost)}"
    return f"has {', '.join(kept - english)}, which the English lacks" if kept - english else None


def mirrored(path: Path, code: str) -> Path:
    return folders()[code].joinpath(*["labs"] * (path.parent.name == "labs"), path.name)


def stamp(path: Path) -> str:
    """The line with which a translation says which English it was made from."""
    text = " ".join(path.read_text("utf-8").split())
    return f"<!-- English: {hashlib.sha256(text.encode()).hexdigest()[:8]} -->"


def read_messages(code: str) -> "Catalog":
    from babel.core import UnknownLocaleError
    from babel.messages.pofile import PoFileError, read_po

    file = folders()[code] / "messages.po"
    try:
        return read_po(io.StringIO(file.read_text("utf-8-sig")), abort_invalid=True)
    except (PoFileError, UnknownLocaleError, ValueError) as error:
        raise MazegapError(f"{file} is not a .po file in UTF-8: {error}") from None


def forms(text: object) -> tuple[str, ...]:
    """A message or translation is one string, or one for each plural form."""
    return tuple(text) if isinstance(text, list | tuple) else (str(text or ""),)


def fault(message: "Message") -> str | None:
    """Why its translation can't be filled in. A plural form may leave out its count."""
    if message.id == _SEPARATORS:
        return None if re.fullmatch(r"10\D000\D5", str(message.string)) else "is not like 10.000,5"
    optional = {"{n}"} if message.pluralizable else set()
    english = [set(re.findall(r"\{\w+\}|[{}]", form)) for form in forms(message.id)]
    for form in forms(message.string):
        fields = set(re.findall(r"\{\w+\}|[{}]", form))
        if extra := fields - optional - set.union(*english):
            return f"has {', '.join(sorted(extra))}, which the English lacks"
        if lost := set.intersection(*english) - optional - fields:
            return f"lacks {', '.join(sorted(lost))}"
    return None


@cache
def _usable(code: str) -> "Catalog":
    messages = read_messages(code)
    messages.creation_date = UNDATED
    for message in list(messages)[1:]:  # after the header
        if message.fuzzy or not all(forms(message.string)) or fault(message):
            messages.delete(forms(message.id)[0], message.context)
    return messages
