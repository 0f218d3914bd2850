"""A lesson's file, the files that it names, and how to point at a mistake in it."""

import re
import textwrap
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import unquote

from sim.errors import MazegapError, quoted
from sim.formats.reading.decoding import MAX_BYTES, load

MAX_PICTURE = 5_000_000  # bytes; a picture goes into the page, so that it is there offline too
PICTURES = {".svg": "svg+xml", ".jpg": "jpeg"} | {
    f".{kind}": kind for kind in ("png", "jpeg", "gif", "webp", "avif")
}


class Source:
    def __init__(self, file: Path) -> None:
        self.file = file
        content = load(file)
        if len(content) > MAX_BYTES:
            raise MazegapError(f"{file} is too long: a lesson has at most {MAX_BYTES:,} bytes.")
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise self.mistake(line, "this is not UTF-8; save the file as UTF-8.") from None
        if "\0" in text:
            raise self.mistake(1, "this is not UTF-8; save the file as UTF-8.")
        text = textwrap.dedent(re.sub(r"\r\n?", "\n", text))
        # Word and Mac keyboards slip in a no-break space, which would undo a heading or a list.
        self.text = re.sub(r"(?m)^( *(?:#+|[-*+>]|\d+\.))\xa0", r"\1 ", text)

    def mistake(self, line: int, cause: object) -> MazegapError:
        return MazegapError(f"{self.file}, line {line}: {cause}")

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Says where a refusal within comes from."""
        try:
            yield
        except MazegapError as error:
            raise self.mistake(line, error) from None

    def beside(self, name: str, kind: str) -> Path:
        """A file named from the lesson's folder, with either kind of slash."""
        path = self.file.parent / name.replace("\\", "/")
        try:
            if path.is_file():
                return path
            others = [each.name for each in path.parent.glob("*") if each.is_file()]
        except OSError:  # a name too long to be one
            others = []
        near = get_close_matches(path.name, set(others) - {self.file.name}, 1, 0.5)
        hint = f" Did you mean {name.removesuffix(path.name)}{near[0]}?" if near else ""
        raise MazegapError(f"there is no {kind} {quoted(name, 200)} in {self.file.parent}.{hint}")

    def picture(self, address: str) -> str:
        if address.startswith(("https://", "http://", "//", "data:")):
            return address
        file = self.beside(unquote(address), "picture")
        if (kind := PICTURES.get(file.suffix.lower())) is None:
            raise MazegapError(f"{file.name} is no picture; use one of {', '.join(PICTURES)}.")
        if file.stat().st_size > MAX_PICTURE:
            raise MazegapError(f"{file.name} is over {MAX_PICTURE // 10**6} MB; make it smaller.")
        return f"data:image/{kind};base64,{b64encode(file.read_bytes()).decode()}"


def no_such(kind: str, given: str, valid: Iterable[str]) -> MazegapError:
    """
    >>> print(no_such("colour", "gren", ["red", "green"]))
    there is no colour 'gren'. Did you mean green? The choices are red, green.
    """
    names = list(valid)
    nearest = get_close_matches(given.lower()[:40], names, 1, 0)[0]
    choices = f" The choices are {', '.join(names)}." if len(names) > 1 else ""
    return MazegapError(f"there is no {kind} {quoted(given)}. Did you mean {nearest}?{choices}")
