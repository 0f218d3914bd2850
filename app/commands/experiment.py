"""`mazegap experiment NAME`: each of the experiment's settings is a flag."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, suppress
from queue import SimpleQueue

from tqdm import tqdm

from app import cores, processes
from sim import experiments
from sim.errors import MazegapError
from sim.experiments import runner
from sim.formats.table import Table
from sim.settings import as_text

SLICE = 0.02  # seconds between two looks at the helpers
WORTH = 1.0  # seconds of work left, for which it pays to start Python again

FORMATS: dict[str, Callable[[Table], str]] = {
    "table": repr,
    "csv": Table.to_csv,
    "json": Table.to_json,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = parser.add_subparsers(dest="experiment", required=True)
    for name in experiments.NAMES:
        module = experiments.load(name)
        summary = (module.__doc__ or "").splitlines()[0].replace("%", "%%")
        flags = names.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        flags.add_argument("--format", choices=FORMATS, default="table")
        flags.add_argument(
            "--jobs",
            type=int,
            default=min(processes.usable_cores(), 8),
            help="How many cores long work may use; all, up to 8, by default.",
        )
        for key, setting in module.Settings.declared().items():
            default = as_text(setting.default) or "none"
            explained = f"{setting.help} Takes {setting.allowed}; {default} by default."
            flags.add_argument(
                f"--{key.replace('_', '-')}",
                dest=key,
                default=setting.default,
                help=explained.replace("%", "%%"),
            )


def run(args: argparse.Namespace) -> None:
    if args.jobs < 1:
        raise MazegapError(f"--jobs must be 1 or more, not {args.jobs}.")
    module = experiments.load(args.experiment)
    chosen = module.Settings.of({key: getattr(args, key) for key in module.Settings.declared()})
    job = runner.Job(module, chosen)
    _finish(job, args.jobs)
    table = Table(args.experiment, chosen.values(), job.result().rows())
    print(FORMATS[args.format](table).rstrip("\n"))


def _finish(job: runner.Job, jobs: int) -> None:
    """With helpers on the other cores. A case that fails there is measured here, and fails here."""
    answers, ending = SimpleQueue[tuple[int, Future[bytes]]](), ExitStack()
    pools = defaultdict[int, Executor](lambda: ending.enter_context(processes.pool(1)))

    def send(helper: int, task: bytes) -> None:
        with suppress(BrokenExecutor):
            sent = pools[helper].submit(cores.measure, task)
            sent.add_done_callback(lambda done: answers.put((helper, done)))

    helpers = cores.Helpers(jobs - 1, send, WORTH)
    job.share = helpers.share
    style = "{percentage:3.0f}% |{bar:30}| {remaining} left"
    with ending, tqdm(total=1, bar_format=style, delay=1, leave=False, disable=None) as bar:
        while not job.finished:
            while not answers.empty():
                helper, done = answers.get()
                helpers.receive(helper, b"" if done.exception() else done.result())
            job.advance(SLICE)
            bar.update(min(1, job.progress) - bar.n)
