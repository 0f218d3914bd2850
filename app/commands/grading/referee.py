"""Scores one student, as a program that runs none of their code.

It has the test mazes and counts the score. The student's process gets only a view for each step,
so it can neither look at a test maze nor report a score. `results` gets a line of JSON for each
number of mazes, note or error.
"""

import json
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from sim.arrays import Floats
from sim.errors import MazegapError
from sim.homework import gap
from sim.homework.env import as_move
from sim.homework.replay import Replay
from sim.homework.report import replay_title
from sim.homework.student import Student
from sim.homework.view import View
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVES
from sim.measure.scoring import HELD_OUT
from sim.world.rollout import World

_LONGEST = 100_000  # bytes in a reply
_MOST_NOTES = 100
_NO_ANSWER = "Its process sent the grader something that is no answer."


class _Line:
    """To the student's process. Nothing that comes from there is trusted, so it is no pickle."""

    def __init__(self, write: Callable[..., None]) -> None:
        self._write, self._notes = write, 0

    def tell(self, request: object) -> None:
        with suppress(OSError):  # it has ended, and the next reply says why
            sys.stdout.buffer.write(pickle.dumps(request))
            sys.stdout.buffer.flush()

    def reply(self) -> Any:
        while text := sys.stdin.buffer.readline(_LONGEST):
            ((kind, value),) = json.loads(text).items()
            if kind == "value":
                return value
            if kind != "note":
                raise MazegapError(value if kind == "message" else _NO_ANSWER)
            self._notes += 1
            if self._notes <= _MOST_NOTES:
                self._write(note=str(value))
        raise EOFError

    def train(self, _: object, mazes: Mazes, seed: int) -> Student:
        self.tell(("train", mazes, seed))
        steps, learned = self.reply()
        steps = None if steps is None else int(steps)
        return _Remote(self, len(mazes), World(), steps, learned=bool(learned))


class _Remote(Student):
    """Its `agent` is the line."""

    def begin(self, world: World, seed: int, number: int) -> None:
        self.world = world
        self.agent.tell(("begin", seed, number))

    def answer(self, view: View) -> Floats:
        self.agent.tell(("answer", view))
        preferences, move = self.agent.reply()
        self.named_move = as_move(move)
        return np.array(preferences, np.float32).reshape(1, len(MOVES))


def _score(folder: Path, write: Callable[..., None]) -> None:
    task, line = pickle.loads((folder / "task").read_bytes()), _Line(write)
    secret = task.pop("test_seed")
    (folder / "task").unlink()
    line.tell(task)
    if cause := line.reply():  # before any of the student's code has run
        write(unconfined=cause)
        return
    write(agent=(name := str(line.reply())))
    plan = (task["sizes"], task["seed"], task["runs"], lambda: None, task["mazes"], secret)
    for point in gap.curve(object, *plan, train=line.train):
        title = f"{replay_title(name, point)} of the first run."
        replay = Replay(title, point.attempts, range(HELD_OUT))
        (folder / "replay").write_text(replay.to_svg(), "utf-8", "replace")
        write(point=point.row(), learned=point.learned, failures=point.failures)
    line.tell(("end",))
    line.reply()


def main(folder: Path) -> None:
    with (folder / "results").open("w", buffering=1) as out:

        def write(**record: object) -> None:
            print(json.dumps(record), file=out)

        try:
            _score(folder, write)
        except MazegapError as error:
            write(message=str(error))
        except EOFError:
            pass  # the supervisor finds the cause
        except (ValueError, TypeError, AttributeError, ArithmeticError, RecursionError):
            write(message=_NO_ANSWER)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except OSError as error:  # a full disk
        os._exit(error.errno or 1)
    os._exit(0)
