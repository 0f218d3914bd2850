"""Evaluates one student's file, as a program. It writes what it finds to files in a folder.

`results` gets a line of JSON for each number of mazes, note or error. `trace` gets Python's own
account of a timeout or a crash: faulthandler needs no signal, and no turn from a busy interpreter.
"""

import faulthandler
import json
import os
import pickle
import sys
from pathlib import Path

import numpy as np
import psutil

from app.commands.grading import guardian
from sim.errors import MazegapError
from sim.homework import gap
from sim.homework.loading import AgentFile
from sim.homework.replay import Replay
from sim.homework.report import replay_title
from sim.measure.scoring import HELD_OUT


def main(folder: Path) -> None:
    if not sys.stdin.read():  # the grader died before its guardian knew of us
        return
    task = pickle.loads((folder / "task").read_bytes())
    (folder / "task").unlink()
    np.random.seed(task["seed"])  # as `evaluate` does
    with (folder / "results").open("w", buffering=1) as out, (folder / "trace").open("w") as trace:

        def write(**record: object) -> None:
            print(json.dumps(record), file=out)

        faulthandler.enable(trace)
        faulthandler.dump_traceback_later(task["timeout"], file=trace, exit=True)
        try:
            agent = AgentFile(task["file"], task["agent"], lambda note: write(note=note))
            write(agent=agent.name)
            plan = (task["sizes"], task["seed"], task["runs"], lambda: None)
            for point in gap.curve(agent, *plan, task["mazes"], task["tests"]):
                title = f"{replay_title(agent.name, point)} of the first run."
                replay = Replay(title, point.attempts, range(HELD_OUT))
                (folder / "replay").write_text(replay.to_svg(), "utf-8", "replace")
                write(point=point.row())
        except MazegapError as error:
            write(message=str(error))
        except BaseException as error:  # it broke something of ours, or raised KeyboardInterrupt
            write(message=f"It ended in {type(error).__name__}.")
        guardian.end(psutil.Process().children())
        os._exit(0)  # without waiting for any thread that it started


if __name__ == "__main__":
    main(Path(sys.argv[1]))
