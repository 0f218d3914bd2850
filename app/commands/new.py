"""`mazegap new FOLDER`: a lesson that works, to change into your own."""

import argparse
from pathlib import Path

from app import assets
from app.files import write_whole
from sim.errors import MazegapError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="it is made if need be")


def run(args: argparse.Namespace) -> None:
    files = {args.folder / file.name: file for file in (assets.STATIC / "new-lesson").iterdir()}
    written: list[Path] = []
    try:
        for target in files:
            if target.exists():
                raise MazegapError(f"{target} is there already; choose another folder.")
        args.folder.mkdir(parents=True, exist_ok=True)
        for target, file in files.items():
            write_whole(target, file.read_bytes())
            written.append(target)
    except OSError as error:
        for target in written:  # or they would stand in the way of another try
            target.unlink()
        raise MazegapError(f"Could not write to {args.folder}: {error.strerror}.") from None
    lesson = str(args.folder / "lesson.md")
    named = f'"{lesson}"' if " " in lesson else lesson
    print(
        f"Wrote {lesson}. Edit it, and then:\n"
        f"  mazegap serve --lesson {named}             # see it; reload after a change\n"
        f"  mazegap build --lesson {named} --out site  # make a site to upload\n"
        f"  mazegap answers --lesson {named}           # print the key and your notes"
    )
