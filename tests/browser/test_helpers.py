"""Long live work gets more workers, which change no number and end when idle."""

import pytest

import mazegap
from tests.browser.driving import PHONE, Figure, state

CHART = "embed/gap-chart.html?seed=7&learner=reinforce&runs="

# Notes how many helpers the main worker is offered, and what they answer.
WATCH = """
Object.defineProperty(navigator, "hardwareConcurrency", { value: %d });
Object.defineProperty(navigator, "deviceMemory", { value: 8 });
window.answers = [];
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (data, ...rest) {
  if (data.type === "start") window.spareCores = data.spareCores;
  if (data.type === "answer") answers.push(data.answer);
  post.call(this, data, ...rest);
};
"""


def test_a_helper_measures_and_ends_when_idle(host, visit):
    page = state(visit(f"{host.url}{CHART}50", WATCH % 2))
    page.wait_for_function("answers.length", timeout=120_000)
    _, helper = page.workers
    with helper.expect_event("close", timeout=120_000):
        Figure(page, "gap-chart").button("Stop").click()
    assert all(page.evaluate("answers")) and len(page.workers) == 1


@pytest.mark.parametrize(("cores", "device", "spare"), [(1, {}, 0), (8, PHONE, 0), (8, {}, 3)])
def test_who_gets_helpers(host, visit, cores, device, spare):
    host.faults[".wasm"] = "hold"  # Python itself is not needed
    page = visit(f"{host.url}{CHART}1", WATCH % cores, **device)
    page.wait_for_function("'spareCores' in window")
    assert page.evaluate("spareCores") == spare


@pytest.mark.smoke
def test_shared_work_gives_the_same_numbers(host, visit):
    page = state(visit(f"{host.url}{CHART}20", WATCH % 2))
    chart = Figure(page, "gap-chart")
    page.wait_for_function("answers.length > 3", timeout=300_000)
    chart.settled()
    alone = mazegap.GapChart(seed=7, learner="reinforce", runs=20).table()
    assert chart.text("CSV") == alone.to_csv()
