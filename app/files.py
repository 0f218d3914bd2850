"""Users' files: read as they were saved, and written whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

from sim.errors import MazegapError


def text_of(content: bytes, name: object) -> str:
    """UTF-8, or what Windows programs save: UTF-16 with its mark, or Windows-1252."""
    found = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=0.6).best()
    if found is None:
        raise MazegapError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8.")
    return str(found)


def write_whole(path: Path, content: str | bytes) -> None:
    """Text is written as UTF-8. After a failure, such as a full disk, `path` is as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))  # a link stays a link
    scratch = target.with_name(f".mazegap-{uuid4().hex}")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device, such as /dev/stdout
            path.write_bytes(data)
            return
        scratch.write_bytes(data)
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            scratch.unlink()
