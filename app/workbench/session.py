"""Does what the page asks with the student's code, as `mazegap evaluate` would, and reports back.

static/js/workbench/workbench.js reads the messages.
"""

import builtins
import io
import json
import random
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from app import languages
from app.workbench import pictures
from sim.errors import MazegapError
from sim.homework import card, gap, report
from sim.homework.loading import AgentFile
from sim.measure.shifts import SHIFTS
from sim.words import gettext, ngettext, speaking

PRINT_LIMIT = 10_000  # characters in one run

type Send = Callable[..., None]


def handle(request: str, post: Callable[[str], object]) -> None:
    """`request` has `task` (curve or card), `name`, `source`, `language`, `n` and settings."""
    asked = json.loads(request)

    def send(kind: str, **fields: object) -> None:
        post(json.dumps({"type": kind, **fields}))

    with speaking(languages.catalogue(asked["language"])):
        try:
            send("done", words=_run(asked, send))
        except MazegapError as error:
            line = re.match(rf"{re.escape(asked['name'])}, line (\d+): ", str(error))
            message = str(error)
            if isinstance(missing := error.__cause__, ModuleNotFoundError):
                message = gettext(
                    "There is no module {module} here. The workbench has numpy and Python's "
                    "standard library. For other packages, download your file and run it with "
                    "mazegap evaluate.",
                    module=repr(missing.name),
                )
            send("error", message=message, line=line and int(line[1]))


def _run(asked: dict[str, Any], send: Send) -> str:
    chosen = gap.Settings(asked["seed"], asked["runs"], asked["mazes"])
    with _as_a_file(asked["name"], asked["source"]) as path, _console(send):
        np.random.seed(chosen.seed)
        command = f"mazegap evaluate {path.name} --seed {chosen.seed} --runs {chosen.runs}"
        if chosen.mazes != gap.Settings.mazes:
            command += f" --mazes {chosen.mazes}"
        agent = AgentFile(path)
        try:
            if asked["task"] == "card":
                return _card(agent, chosen, command, send)
            if asked["n"]:
                return _curve(agent, chosen, [int(asked["n"])], f"{command} --n {asked['n']}", send)
            return _curve(agent, chosen, gap.SIZES, command, send)
        finally:
            send("notes", notes=agent.notes)


def _curve(
    agent: AgentFile, chosen: gap.Settings, sizes: Sequence[int], command: str, send: Send
) -> str:
    baselines = gap.baselines(sizes, chosen.seed, chosen.runs, chosen.mazes)
    send("show", regions={"curve": pictures.curve([], baselines)})
    own: list[gap.Point] = []
    stages = [
        ngettext(
            "Training {agent} on {n} maze: run {run} of {runs}.",
            "Training {agent} on {n} mazes: run {run} of {runs}.",
            n,
            agent=agent.name,
            run=run + 1,
            runs=chosen.runs,
        )
        for n in sizes
        for run in range(chosen.runs)
    ]
    tick = _ticker(stages, send)
    for point in gap.curve(agent, sizes, chosen.seed, chosen.runs, tick, chosen.mazes):
        own.append(point)
        send("show", regions={"curve": pictures.curve(own, baselines)})
        attempts = point.attempts
        send("wall", n=point.n, wall=pictures.wall(attempts), replays=pictures.replays(attempts))
    _numbers("curve", report.gap_report(own, baselines, _settings(agent, chosen)), command, send)
    return " ".join([report.sentence(own[-1], agent.name), gettext("Watch it below.")])


def _card(agent: AgentFile, chosen: gap.Settings, command: str, send: Send) -> str:
    settings = card.Settings(chosen.seed, chosen.runs, chosen.mazes)
    stages = [
        gettext(
            "Testing {agent} under shift {shift} of {shifts}: run {run} of {runs}.",
            agent=agent.name,
            shift=shift + 1,
            shifts=len(SHIFTS),
            run=run + 1,
            runs=chosen.runs,
        )
        for run in range(chosen.runs)
        for shift in range(len(SHIFTS))
    ]
    measured = card.measure(agent, settings, _ticker(stages, send))
    send("show", regions={"card": pictures.report_card(measured)})
    numbers = report.card_report(measured, _settings(agent, chosen))
    _numbers("card", numbers, f"{command} --card", send)
    return report.card_sentence(measured, agent.name, settings.n)


def _settings(agent: AgentFile, chosen: gap.Settings) -> dict[str, Any]:
    return {"agent": agent.name} | chosen.values()


def _numbers(task: str, numbers: report.Report, command: str, send: Send) -> None:
    table = numbers.summary()._repr_html_()
    send("numbers", task=task, table=table, csv=numbers.to_csv(), command=command)


def _ticker(stages: list[str], send: Send) -> Callable[[], None]:
    """Says the first stage now, and the next one at each call."""
    numbers = count()

    def tick() -> None:
        if (done := next(numbers)) < len(stages):
            send("progress", share=done / len(stages), words=stages[done])

    tick()
    return tick


@contextmanager
def _as_a_file(name: str, source: str) -> Iterator[Path]:
    """Afterwards, a slip such as `random.seed = 1` is undone, since the next run shares Python."""
    before = [(module, dict(vars(module))) for module in (builtins, random, np.random)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name).resolve()
        path.write_text(source, "utf-8", "replace")
        try:
            yield path
        finally:
            for module, names in before:
                module.__dict__.update(names)


@contextmanager
def _console(send: Send) -> Iterator[None]:
    printer: Any = _Printer(send)
    with redirect_stdout(printer), redirect_stderr(printer):
        yield


class _Printer(io.TextIOBase):
    """Sends each piece at once, since the code may never return."""

    def __init__(self, send: Send) -> None:
        self._send, self._room = send, PRINT_LIMIT

    def write(self, text: str) -> int:
        if text and self._room >= 0:
            cut = "\n" + gettext("[Only the first {n} characters are shown.]", n=PRINT_LIMIT)
            self._send("print", text=text[: self._room] + cut * (len(text) > self._room))
            self._room -= len(text)
        return len(text)
