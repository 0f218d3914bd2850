"""A made-up language with no plain letter in it, so that any word which escaped stands out.

To see it, run `python -m tests.pseudo FOLDER`, serve with MAZEGAP_LANGUAGES=FOLDER, and open
?lang=en-XA.
"""

import os
import re
import string
import sys
from pathlib import Path
from unittest import mock

from babel.messages.pofile import write_po

from app import languages
from app.host import extraction, translation
from episodes import CATALOGUE

CODE = "en-XA"
_LETTERS = str.maketrans(
    string.ascii_letters, "áƀçďéƒğĥíĵķļɱñóþǫŕšţúṽŵẋýžÁƁÇĎÉƑĞĤÍĴĶĻḾÑÓÞǪŔŠŢÚṼŴẊÝŽ"
)
# Fields, tags, figures, addresses, code, maths, and the names in front matter.
_KEPT = (
    r"(\{\{<.*?>\}\}|\{\w+\}|<[^<>\n]+>|\]\(\S+?\)|(?s:```.*?```)|`[^`]+`|\$\$?[^$]+\$\$?|&\w+;"
    r"|^\w*title:)"
)


def disguised(text):
    pieces = re.split(_KEPT, text, flags=re.MULTILINE)
    pieces[::2] = (piece.translate(_LETTERS) for piece in pieces[::2])
    return "".join(pieces)


def make(home):
    """Writes the language as a translator would. Name `home` in MAZEGAP_LANGUAGES to use it."""
    with mock.patch.dict(os.environ, MAZEGAP_LANGUAGES=str(home)):
        translation.update(CODE, CATALOGUE, extraction.extracted(CATALOGUE))
        messages = languages.read_messages(CODE)
    for message in list(messages)[1:]:
        forms = tuple(map(disguised, languages.forms(message.id)))
        message.string = forms if message.pluralizable else forms[0]
    messages["10,000.5"].string = "10.000,5"
    with (Path(home) / CODE / "messages.po").open("wb") as file:
        write_po(file, messages, width=0)
    for path in (Path(home) / CODE).rglob("*.md"):
        path.write_text(disguised(path.read_text("utf-8")), "utf-8")
    return home


if __name__ == "__main__":
    make(sys.argv[1])
