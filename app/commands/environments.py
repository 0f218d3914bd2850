"""What `leak` and `gap` share: an environment, and functions, named on the command line."""

import argparse
import runpy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from app.commands.evaluate import printing_to_stderr
from app.commands.experiment import FORMATS
from sim.errors import MazegapError
from sim.homework.blame import blamed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "env",
        help="a Gymnasium id, such as minigrid:MiniGrid-LavaGapS7-v0, or FILE.py:FUNCTION for a "
        "function that makes an environment",
    )
    parser.add_argument(
        "--identify",
        metavar="FILE.py",
        help="tell levels apart by its identify(env), and not by their layout or their start",
    )
    parser.add_argument("--format", choices=FORMATS, default="table", help="of what is printed")


class UsersCode:
    """Each file is run once, however many of its functions are named."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._files: dict[Path, dict[str, Any]] = {}

    def env(self) -> Any:
        is_file = any(part.lower().endswith(".py") for part in self._args.env.split(":"))
        return self.function(self._args.env, "make") if is_file else self._args.env

    def identify(self) -> Any:
        return self._args.identify and self.function(self._args.identify, "identify")

    def function(self, named: str, name: str) -> Any:
        """From FILE.py:FUNCTION, or the function called `name` in FILE.py."""
        file, _, last = named.rpartition(":")
        path, name = (Path(file), last) if file and last.isidentifier() else (Path(named), name)
        if path.suffix.lower() != ".py" or not path.is_file():
            raise MazegapError(f"Can't read {path}: it must be a .py file that exists.")
        if (whole := path.resolve()) not in self._files:
            sys.path.append(str(whole.parent))  # last, or its app.py would hide ours from a worker
            try:
                self._files[whole] = runpy.run_path(str(whole))
            except (Exception, SystemExit) as error:
                trace = error.__traceback__  # blamed() wants the file's frame to be the second
                while trace and (inner := trace.tb_next):
                    if inner.tb_frame.f_code.co_filename == str(whole):
                        break
                    trace = inner
                raise blamed(error.with_traceback(trace), f"while loading {path.name}") from error
        if not callable(found := self._files[whole].get(name)):
            raise MazegapError(f"{path.name} has no function called {name}.")
        return found


@contextmanager
def running(args: argparse.Namespace) -> Iterator[UsersCode]:
    """Standard output is kept for the result. A printed table has our warnings in it already."""
    try:
        import_module("app.levels")
    except ModuleNotFoundError as error:
        raise MazegapError(str(error)) from None
    sys.dont_write_bytecode = True
    sys.path.append(str(Path.cwd()))  # so that MODULE:ID finds a module in this folder
    with printing_to_stderr(), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}")
        if args.format == "table" and not getattr(args, "clean", False):
            warnings.filterwarnings("ignore", module=r"app\.commands\.")
        yield UsersCode(args)
