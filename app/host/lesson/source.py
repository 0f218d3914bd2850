"""A lesson's file, the files that it names, and how to point at a mistake in it."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import unquote

from app import assets
from app.files import text_of
from sim.errors import MazegapError, quoted
from sim.formats.reading.decoding import MAX_BYTES, load

MAX_PICTURE, MAX_PICTURES = 5, 50  # MB, each and in all: every reader stores them, for use offline
PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")


class Source:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.pictures: dict[str, Path] = {}  # by their addresses on the site
        content = load(file)
        if len(content) > MAX_BYTES:
            raise MazegapError(f"{file} is too long: a lesson has at most {MAX_BYTES:,} bytes.")
        text = text_of(content, file)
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
        if file.suffix.lower() not in PICTURES:
            raise MazegapError(f"{file.name} is no picture; use one of {', '.join(PICTURES)}.")
        if file.stat().st_size > MAX_PICTURE * 10**6:
            raise MazegapError(f"{file.name} is over {MAX_PICTURE} MB; make it smaller.")
        address = assets.address(f"picture{file.suffix.lower()}", file.read_bytes())
        self.pictures[address] = file
        if sum(each.stat().st_size for each in self.pictures.values()) > MAX_PICTURES * 10**6:
            raise MazegapError(
                f"with {file.name}, the pictures come to over {MAX_PICTURES} MB; make some smaller."
            )
        return address


def no_such(kind: str, given: str, valid: Iterable[str]) -> MazegapError:
    """
    >>> print(no_such("colour", "gren", ["red", "green"]))
    there is no colour 'gren'. Did you mean green? The choices are red, green.
    """
    names = list(valid)
    nearest = get_close_matches(given.lower()[:40], names, 1, 0)[0]
    choices = f" The choices are {', '.join(names)}." if len(names) > 1 else ""
    return MazegapError(f"there is no {kind} {quoted(given)}. Did you mean {nearest}?{choices}")
