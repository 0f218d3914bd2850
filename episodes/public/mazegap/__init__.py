"""Overfitting to the simulator, in mazes: functions, Panel Viewers and a Gymnasium environment.

The names are listed in __init__.pyi, and each is imported on first use.
"""

import pathlib
import re
import typing

from mazegap import _loader

_LIST = pathlib.Path(__file__).with_name("__init__.pyi").read_text("utf-8")
_HOMES = {name: home for home, name in re.findall(r"from (\S+) import \(?\s*(\w+) as", _LIST)}

__version__ = _loader.load("sim.formats.table").VERSION
__all__ = [name for name, home in _HOMES.items() if _loader.has(home)]

try:
    _loader.load("app.gym")  # now, since Gymnasium looks for Mazegap-v0 once it has imported us
except ImportError:
    __all__ = [name for name in __all__ if not _HOMES[name].startswith("app.")]


def __getattr__(name: str) -> typing.Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mazegap' has no attribute {name!r}")
    if not _loader.has(_HOMES[name]):
        raise ImportError(
            f"mazegap.{name} needs the whole of Mazegap. This is the small copy that a course "
            "site gives to notebooks and to its workbench."
        )
    return getattr(_loader.load(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
