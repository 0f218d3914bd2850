"""Turns whatever goes wrong in a student's code into one sentence that says where."""

import inspect
import traceback
from pathlib import Path

from sim.errors import MazegapError
from sim.homework.slips import remedy

_LONGEST_MESSAGE = 300


class AgentError(MazegapError):
    """The agent's fault. If it raised an exception, that is this one's `__cause__`."""


def blamed(error: BaseException, during: str, called: object = None) -> AgentError:
    """`error`, caught around a call to the student's code, with their line that led to it.

    Ctrl-C is no fault of theirs, so it is raised again, with a note of where it found them.
    """
    if isinstance(error, KeyboardInterrupt):
        error.add_note(f"{_raised_at(error)}stopped {during}.")
        raise error
    if isinstance(error, SyntaxError) and error.filename:
        place, message = _place(error.filename, error.lineno), error.msg
    else:
        place, message = _raised_at(error) or defined_at(called), str(error)
    if isinstance(error, SystemExit):
        return AgentError(f"{place}the agent called sys.exit() {during}.")
    message = " ".join(message.split()).rstrip(".")
    if len(message) > _LONGEST_MESSAGE:
        message = message[:_LONGEST_MESSAGE] + "…"
    detail = f" ({message})" if message else ""
    return AgentError(f"{place}{type(error).__name__}{detail} {during}.{remedy(error)}")


def defined_at(function: object) -> str:
    """The file and line of a function, as the start of a message; empty if it has none."""
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return _place(code.co_filename, code.co_firstlineno) if code else ""


def _raised_at(error: BaseException) -> str:
    """The last line run in the agent's folder: a library's own line would be no help."""
    frames = traceback.extract_tb(error.__traceback__)[1:]  # the first is ours, which caught it
    own = [one for one in frames if Path(one.filename).parent == Path(frames[0].filename).parent]
    return _place(own[-1].filename, own[-1].lineno) if own else ""


def _place(filename: str, line: int | None) -> str:
    return Path(filename).name + (f", line {line}: " if line else ": ")
