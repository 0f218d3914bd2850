"""Helpers make a result come sooner, and change nothing else."""

import json
import pickle
import sys
from dataclasses import dataclass
from types import ModuleType

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazegap
from app import cli, cores
from app.commands import experiment
from episodes import CATALOGUE
from sim import experiments
from sim.experiments import runner

CASES = 12


@dataclass
class Crew:
    """Helpers that answer only when the test says so."""

    count: int
    worth: float = -1

    def __post_init__(self):
        self.tasks = [[] for _ in range(self.count)]
        self.helpers = cores.Helpers(self.count, lambda i, t: self.tasks[i].append(t), self.worth)
        self.measured = []
        squares = sys.modules["squares"] = ModuleType("squares")
        squares.cases = lambda settings: range(CASES)
        squares.measure = lambda case: self.measured.append(case) or case**2
        squares.summarize = lambda settings, measured: list(measured.values())
        runner.CACHE._entries.clear()
        runner.CACHE._size = 0
        self.job = runner.Job(squares, None)
        self.job.share = self.helpers.share

    def answer(self, helper):
        if self.tasks[helper]:
            self.helpers.receive(helper, cores.measure(self.tasks[helper].pop(0)))


@given(st.lists(st.tuples(st.sampled_from(["answer"] * 4 + ["fail", "turn"]), st.integers(0, 2))))
def test_whatever_helpers_do_the_result_grows_as_it_would_without(events):
    crew, squares = Crew(3), [case**2 for case in range(CASES)]
    for event, helper in [*events, *[("turn", 0)] * CASES]:
        if event == "answer":
            crew.answer(helper)
        elif event == "fail":
            crew.helpers.receive(helper, b"")
        else:
            crew.job.advance(0)
        so_far = crew.job.result()
        assert so_far == squares[: len(so_far)]
    assert so_far == squares


def test_a_helper_takes_the_second_half_and_nothing_is_measured_twice():
    crew = Crew(1)
    for _ in range(4):
        crew.job.advance(0)
        crew.answer(0)
    assert crew.measured == [0, 6, 1, 7, 2, 8, 3, 9]


def test_a_short_job_starts_no_helper():
    crew = Crew(1, worth=1)
    while not crew.job.finished:
        crew.job.advance(0)
    assert crew.tasks == [[]]


@pytest.mark.parametrize("name", experiments.NAMES)
def test_every_case_survives_the_journey(name):
    module = experiments.load(name)
    cases = list(module.cases(module.Settings()))
    assert list(map(repr, pickle.loads(pickle.dumps(cases)))) == list(map(repr, cases))


def test_the_command_takes_a_real_helpers_measurements(monkeypatch, capsys):
    """The command itself is kept from working until the helper has measured four cases."""
    received, receive, work_on = [], cores.Helpers.receive, runner.Job._work_on

    def note(helpers, helper, answer):
        assert answer
        received.append(receive(helpers, helper, answer))

    with monkeypatch.context() as patch:
        patch.setattr(experiment, "WORTH", -1)
        patch.setattr(cores.Helpers, "receive", note)
        patch.setattr(runner.Job, "_work_on", lambda *given: len(received) > 3 and work_on(*given))
        arguments = "experiment gap-chart --runs 1 --seed 4321 --jobs 2 --format json"
        cli.main(CATALOGUE, arguments.split())
    monkeypatch.setattr(runner.CACHE, "get", lambda key: None)
    alone = mazegap.experiment("gap-chart", runs=1, seed=4321)
    assert json.loads(capsys.readouterr().out)["rows"] == alone.rows
