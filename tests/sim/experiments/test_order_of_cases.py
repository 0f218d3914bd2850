"""What is on screen is measured first."""

from types import SimpleNamespace

import pytest

from sim.experiments.runner import Cache, Job
from sim.settings import BaseSettings


@pytest.mark.parametrize(
    ("first", "order"), [("", "abcd"), ("c", "cabd"), ("db", "dbac"), ("zcc", "cabd")]
)
def test_the_cases_asked_for_come_first_and_the_result_keeps_its_order(first, order):
    measured = []

    def measure(case):
        yield 0.5
        measured.append(case)
        return case

    experiment = SimpleNamespace(
        __name__="letters",
        cases=lambda settings: "abcd",
        measure=measure,
        summarize=lambda settings, results: "".join(results.values()),
    )
    job = Job(experiment, BaseSettings(), Cache(limit=10_000))
    job.advance(first=first)
    assert "".join(measured) == order
    assert job.result() == "abcd"
