"""A program that outlives the grader, however that ends, to end what students' code left running.

It reads "+PID" for each student's process and "-PID" once that is over. When its input closes, it
ends the rest and removes the scratch folder.
"""

import os
import shutil
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

import psutil


def end(processes: Iterable[psutil.Process]) -> None:
    """With whatever they started."""
    family = set(processes)
    for process in list(family):
        with suppress(psutil.Error):
            family.update(process.children(recursive=True))
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def end_group(leader: int) -> None:
    """This also finds programs whose parent has gone."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def main(scratch: str) -> None:
    running: dict[int, psutil.Process] = {}
    for number in map(int, sys.stdin):
        running.pop(-number, None)
        with suppress(psutil.Error):
            if number > 0:
                running[number] = psutil.Process(number)
    end(running.values())
    for number in running:
        end_group(number)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
