"""Moves a finished build into its folder, touching no file that a build did not write."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from app.site.archives import Tree
from sim.errors import MazegapError

RECORD = ".mazegap-files.json"  # what the last build wrote
SCRATCH = ".building-"


def check(out: Path, paths: Iterable[str] = ("index.html",)) -> None:
    """Refuse a folder in which writing `paths` would destroy somebody else's file."""
    ours = _recorded(out)
    for path in paths:
        target = out / path
        in_the_way = [
            folder for folder in target.parents if folder.exists() and not folder.is_dir()
        ]
        if in_the_way:
            raise MazegapError(f"{in_the_way[0]} is a file, not a folder; choose another --out.")
        is_harmless = path == ".nojekyll" or (path in ours and not target.is_dir())
        if target.exists() and not is_harmless:
            raise MazegapError(
                f"{target} was not written by Mazegap; move it, or choose another --out."
            )


def publish(files: Tree, out: Path) -> None:
    check(out, files)
    before = _recorded(out)
    files = {path: files[path] for path in files if path in before or not (out / path).exists()}
    out.mkdir(parents=True, exist_ok=True)
    for left_behind in out.glob(f"{SCRATCH}????????"):  # by a build that was killed
        if left_behind.is_dir() and all(file.name.isdigit() for file in left_behind.iterdir()):
            shutil.rmtree(left_behind)
    # All is written before anything is replaced, so a full disk costs the old site nothing.
    with tempfile.TemporaryDirectory(dir=out, prefix=SCRATCH) as scratch:
        staged = {path: Path(scratch, str(number)) for number, path in enumerate(files)}
        for path, content in files.items():
            staged[path].write_bytes(content)
        _record(out, before | set(files), scratch)
        for path in sorted(files, key=lambda path: not path.startswith("assets/")):
            (out / path).parent.mkdir(parents=True, exist_ok=True)
            staged[path].replace(out / path)
        for path in before - set(files):
            (out / path).unlink(missing_ok=True)
        _record(out, set(files), scratch)


def _record(out: Path, paths: set[str], scratch: str) -> None:
    (staged := Path(scratch, "00")).write_text(json.dumps(sorted(paths), indent=0))
    staged.replace(out / RECORD)


def _recorded(out: Path) -> set[str]:
    try:
        paths = json.loads((out / RECORD).read_text())
        return {path for path in paths if (out / path).resolve().is_relative_to(out.resolve())}
    except (OSError, ValueError, TypeError):
        return set()
