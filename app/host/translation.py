"""Keeps a language's folder in step with the English, and says what it lacks."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from app import languages
from app.catalogue import Catalogue
from app.files import write_whole
from app.ui.prose import STAMP, TERMS

FOR_TEACHERS = ("teach.md",)  # as the docs are, it is in English only

_GLOSSARY = """# Glossary

One word for each term, everywhere: the one that textbooks in this language use.

| English | Translation |
|---|---|
"""
_TERMS = (
    "agent, reward, policy, simulator, overfitting, generalization gap, training, held-out, seen, "
    "unseen, baseline, seed, run, interval, maze, tile, wall, goal, step, route, solver, "
    "memory rule, domain randomization, Specialist, Generalist, Wide view, Compass follower, "
    "Random walker, episode, lab, workbench"
)


def prose_files(catalogue: Catalogue) -> list[Path]:
    files = (*catalogue.folder.glob("*.md"), *catalogue.folder.glob("labs/*.md"), TERMS)
    return sorted(file for file in files if file.name not in FOR_TEACHERS)


def update(code: str, catalogue: Catalogue, english: Catalog) -> None:
    """Begins a language, or adds what is new. No translation is lost, and none is changed."""
    if code in languages.folders():
        folder, messages = languages.folders()[code], languages.read_messages(code)
    else:
        folder, messages = languages.home() / code, Catalog(code.partition("-")[0], fuzzy=False)
        messages.project, messages.header_comment = "Mazegap", ""
    earlier = dict(messages.obsolete)
    english.creation_date = languages.UNDATED
    messages.update(english)  # a message that has changed a little keeps its text, as fuzzy
    for message in messages:
        message.flags &= {"fuzzy"}
        if old := earlier.pop(languages.forms(message.id)[0], None):
            message.string, message.flags = old.string, {"fuzzy"}
    kept = (earlier | messages.obsolete).items()
    messages.obsolete = {key: old for key, old in kept if any(languages.forms(old.string))}
    folder.mkdir(parents=True, exist_ok=True)
    write_po(content := io.BytesIO(), messages, width=0, include_lineno=False)
    write_whole(folder / "messages.po", content.getvalue())
    rows = "".join(f"| {term} | |\n" for term in _TERMS.split(", "))
    new = {folder / "glossary.md": _GLOSSARY + rows}
    for path in prose_files(catalogue):
        copy = f"{path.read_text('utf-8').rstrip()}\n\n{languages.stamp(path)}\n"
        new[languages.mirrored(path, code)] = copy
    for path, text in new.items():
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            write_whole(path, text)


def lacks(code: str, catalogue: Catalogue, english: Catalog) -> Iterator[tuple[str, str]]:
    """Each thing that is shown in English: missing, stale or broken, and then what it is."""
    messages = languages.read_messages(code)
    for wanted in list(english)[1:]:
        message = messages.get(wanted.id)
        name = f'"{languages.forms(wanted.id)[0]}"'
        if message is None or not all(languages.forms(message.string)):
            yield "missing", name
        elif message.fuzzy or languages.forms(message.id) != languages.forms(wanted.id):
            yield "stale", name
        elif fault := languages.fault(message):
            yield "broken", f"{name}: the translation {fault}"
    for path in prose_files(catalogue):
        translation = languages.mirrored(path, code)
        name = translation.relative_to(languages.folders()[code]).as_posix()
        text = translation.read_text("utf-8-sig", "replace") if translation.exists() else ""
        if STAMP.sub("", text).split() in ([], path.read_text("utf-8").split()):
            yield "missing", name
        elif languages.stamp(path) not in text:
            yield (
                "stale",
                f"{name}: compare it with {path}, then end it with {languages.stamp(path)}",
            )
        elif fault := languages.prose_fault(path, text):
            yield "broken", f"{name}: the translation {fault}"
