"""`mazegap gap ENV FILE.py`: the gap experiment in any Gymnasium environment."""

import argparse
import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from app import processes
from app.commands import environments
from app.commands.evaluate import deliver, destination
from app.commands.experiment import FORMATS
from sim.settings import Setting

_JOBS = Setting("whole", 1, "", "", 1, 256)


class _Processes(ThreadPoolExecutor):
    """A new process for each training, so that one that crashes takes no other with it."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._left: Future[Any] = Future()
        os.environ["PYTHONUNBUFFERED"] = "1"  # as each process is ended at once

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        def alone() -> Any:
            with processes.pool(1) as process:
                future = process.submit(job, *args, **kwargs)
                wait([future, self._left], return_when=FIRST_COMPLETED)
                return future.result(timeout=0)

        return super().submit(alone)

    def __exit__(self, *_: object) -> None:
        self._left.set_result(None)  # after Ctrl-C, this ends those that are running
        self.shutdown(cancel_futures=True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    environments.add_arguments(parser)
    parser.add_argument("file", help="a .py file, which is run, that has train(env, seed)")
    parser.add_argument("--n", default="1,4,16", help="numbers of levels; 1,4,16 by default")
    parser.add_argument("--runs", help="repeats with other levels; 5 by default")
    parser.add_argument("--seed", help="picks the levels, and the seeds that train() is given")
    parser.add_argument("--episodes", help="for each score of each training; 100 by default")
    parser.add_argument(
        "--max-steps", help="cuts an episode; by default the environment's TimeLimit, or 1000"
    )
    parser.add_argument(
        "--fixed-chance", action="store_true", help="a level's seed fixes its chance events too"
    )
    parser.add_argument(
        "--keep-collapsed",
        action="store_true",
        help="count a policy that does far worse than its own training did",
    )
    parser.add_argument("--jobs", default=1, help="how many trainings to run at once")
    parser.add_argument(
        "--resume", type=Path, metavar="FILE", help="keep finished trainings there, and reuse them"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE.csv", help="also save the table there")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="save the chart there")


def run(args: argparse.Namespace) -> None:
    csv, chart = destination(args.csv, ".csv"), destination(args.chart, ".svg")
    jobs = int(_JOBS.read("jobs", args.jobs))
    names = ("runs", "seed", "episodes", "max_steps", "resume", "fixed_chance", "keep_collapsed")
    settings = {name: value for name in names if (value := vars(args)[name]) is not None}
    pool = _Processes(jobs) if jobs > 1 else nullcontext()
    with environments.running(args) as users, pool as executor:
        from app.levels.gap import gap

        train = users.function(args.file, "train")
        settings |= {"identify": users.identify(), "executor": executor}
        report = gap(users.env(), train, args.n.split(","), **settings)
    deliver(FORMATS[args.format](report), [(csv, report.to_csv), (chart, report.to_svg)])
    if report.interrupted:
        raise KeyboardInterrupt
