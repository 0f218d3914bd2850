"""Evaluates one student's file, as a program. It writes what it finds to files in a folder.

`results` gets a line of JSON for each number of mazes, or for an error. `trace` gets Python's own
account of a timeout or a crash: faulthandler needs no signal, and no turn from a busy interpreter.
"""

import faulthandler
import json
import os
import sys
from pathlib import Path

import numpy as np

from sim.errors import MazegapError
from sim.homework import gap
from sim.homework.loading import AgentFile


def main(folder: Path) -> None:
    task = json.loads((folder / "task").read_bytes())
    file = Path(task["file"])
    np.random.seed(task["seed"])  # as `evaluate` does
    sys.path.append(str(file.parent))  # last, or one student's heapq.py would be everyone's
    with (folder / "results").open("w", buffering=1) as out, (folder / "trace").open("w") as trace:
        faulthandler.enable(trace)
        faulthandler.dump_traceback_later(task["timeout"], file=trace, exit=True)
        try:
            agent = AgentFile(file, task["agent"])
            for point in gap.curve(agent, task["sizes"], task["seed"], task["runs"], lambda: None):
                print(json.dumps(point.row()), file=out)
        except MazegapError as error:
            print(json.dumps({"message": str(error)}), file=out)
        except BaseException as error:  # it broke something of ours, or raised KeyboardInterrupt
            print(json.dumps({"message": f"It ended in {type(error).__name__}."}), file=out)
        os._exit(0)  # without waiting for any thread that it started


if __name__ == "__main__":
    main(Path(sys.argv[1]))
