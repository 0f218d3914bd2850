"""A student's process, as a program. It trains their agent, and answers the referee.

Requests come as pickles, and replies go as lines of JSON. `trace` gets Python's own account of a
timeout or a crash: faulthandler needs no signal, and no turn from a busy interpreter.
"""

import faulthandler
import json
import os
import pickle
import sys
from pathlib import Path

import numpy as np
import psutil

from app.commands.grading import confinement, guardian
from sim.errors import MazegapError
from sim.homework import student
from sim.homework.loading import AgentFile
from sim.world.rollout import World


def main(folder: Path) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    for stream in (0, 1):  # for input() and print()
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def reply(**record: object) -> None:
        replies.write(json.dumps(record) + "\n")

    task = pickle.load(requests)  # none comes if the grader died before its guardian knew of us
    trace = (folder / "trace").open("w")
    try:
        if task["readable"] is not None:
            confinement.enter(
                [*task["readable"], folder / "files"], folder / "work", task["memory"]
            )
        reply(value=None)
    except Exception as error:
        return reply(value=str(error) or repr(error))
    np.random.seed(task["seed"])  # as `evaluate` does
    faulthandler.enable(trace)
    faulthandler.dump_traceback_later(task["timeout"], file=trace, exit=True)
    try:
        agent = AgentFile(task["file"], task["agent"], lambda note: reply(note=note))
        reply(value=agent.name)
        kind, *details = pickle.load(requests)
        while kind == "train":
            with agent.running():
                trained = student.train(agent, *details)
                trained.has_secret_test = True
                reply(value=(trained.steps, trained.learned))
                kind, *details = pickle.load(requests)
                while kind in ("begin", "answer"):
                    if kind == "begin":
                        trained.begin(World(), *details)
                    else:
                        reply(value=(trained.answer(*details).tolist(), trained.named_move))
                    kind, *details = pickle.load(requests)
        reply(value=None)
    except MazegapError as error:
        reply(message=str(error))
    except BaseException as error:  # it broke something of ours, or raised KeyboardInterrupt
        reply(message=f"It ended in {type(error).__name__}.")
    if task["readable"] is None:  # otherwise they are all in its group, which the supervisor ends
        guardian.end(psutil.Process().children())
    os._exit(0)  # without waiting for any thread that it started


if __name__ == "__main__":
    main(Path(sys.argv[1]))
