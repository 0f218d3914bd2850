"""Which pages there are, what stands on each, and where they find one another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from app import languages
from app.catalogue import Catalogue
from app.host.lesson import Lesson, Placed, read_lesson
from app.ui.prose import read_prose

SLIDES = {"slides": "index", "labs-slides": "labs"}  # and the page whose lesson each shows


@dataclass(frozen=True)
class Edition:
    """Our own site or an instructor's lesson, in one language.

    A page goes by its path without `.html`: index, slides, embed/NAME.
    """

    catalogue: Catalogue
    language: str = languages.ENGLISH
    own: Lesson | None = None  # the instructor's

    @classmethod
    def of(cls, catalogue: Catalogue, file: Path | None) -> "Edition":
        own = None if file is None else read_lesson(file, catalogue)
        return cls(catalogue, own.language if own else languages.ENGLISH, own)

    def speaking(self, language: str) -> "Edition":
        return replace(self, language=language)

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        if self.own:
            return {"index": self.own}
        files = {"index": "article.md", "labs": "labs/labs.md"}
        return {page: read_lesson(self._file(file), self.catalogue) for page, file in files.items()}

    @cached_property
    def embeds(self) -> dict[str, Placed]:
        """Each figure of the lessons by its id; ours has those that no lesson holds, too."""
        placed = {each.id: each for lesson in self.lessons.values() for each in lesson.figures}
        names = () if self.own else self.catalogue.names
        return placed | {name: Placed(name, name) for name in names if name not in placed}

    @property
    def workbenches(self) -> dict[str, Placed | None]:
        """By page. A lesson's are set up by their lines in it."""
        if not self.own:
            return {"workbench": None, "embed/workbench": None}
        return {f"embed/{id}": placed for id, placed in self.own.workbenches.items()}

    @property
    def whole_pages(self) -> tuple[str, ...]:
        ours = (*self.catalogue.paged, "labs", "labs-slides", "teach", "workbench")
        return ("index", "slides", "worksheet", *(() if self.own else ours))

    @property
    def pages(self) -> tuple[str, ...]:
        embeds = (*self.embeds, *(self.own.workbenches if self.own else ("workbench",)))
        return (*self.whole_pages, *(f"embed/{id}" for id in embeds))

    def home_of(self, page: str) -> str:
        """The page with the lesson that this one belongs to."""
        for home, lesson in self.lessons.items():
            shows = (home, *(f"embed/{each.id}" for each in lesson.figures))
            if SLIDES.get(page, page) in shows:
                return home
        return "index"

    def figures_on(self, page: str) -> tuple[Placed, ...]:
        if lesson := self.lessons.get(SLIDES.get(page, page)):
            paged = self.catalogue.paged if page == "slides" and not self.own else ()
            return (*lesson.figures, *(self.embeds[name] for name in paged))
        return tuple(placed for id, placed in self.embeds.items() if page in (id, f"embed/{id}"))

    def prose(self, file: str | Path, needed: tuple[str, ...] = ()) -> dict[str, str]:
        return read_prose(self._file(file), needed)

    def _file(self, file: str | Path) -> Path:
        return languages.prose_file(self.catalogue.folder / file, self.language)


@dataclass(frozen=True)
class Addresses:
    """Where things are, as seen from one page."""

    pages: Mapping[str, str]  # and `embed`, with NAME in place of a figure's id
    translations: Mapping[str, str]  # this page in each language

    @classmethod
    def on_site(cls, edition: Edition, page: str, folders: Mapping[str, str]) -> "Addresses":
        """`folders` has the folder of each language that is built: "" or "es/"."""
        up = "../" * page.count("/")
        root = up + "../" * folders[edition.language].count("/")
        pages = {each: f"{up}{each}.html" for each in edition.whole_pages}
        pages |= {"embed": f"{up}embed/NAME.html", "licences": f"{root}licenses.txt"}
        return cls(pages, {code: f"{root}{folder}{page}.html" for code, folder in folders.items()})

    @classmethod
    def on_server(cls, edition: Edition, page: str) -> "Addresses":
        def address(page: str, code: str = edition.language) -> str:
            route = page.replace("embed/", "episode=") if "/" in page else f"page={page}"
            return f"?{route}" + (
                "" if edition.own or code == languages.ENGLISH else f"&lang={code}"
            )

        pages = {each: address(each) for each in edition.whole_pages}
        codes = (edition.language,) if edition.own else languages.codes()
        translations = {code: address(page, code) for code in codes}
        return cls(pages | {"embed": address("embed/NAME")}, translations)
