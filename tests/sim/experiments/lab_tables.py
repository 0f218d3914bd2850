"""Parts of a lab, measured once for all tests, and the tables of its docs."""

from functools import cache
from pathlib import Path

from sim.work import complete


@cache
def _measured(experiment, case):
    return complete(experiment.measure(case))


def part_of(experiment, settings, cases):
    return experiment.summarize(settings, {case: _measured(experiment, case) for case in cases})


def table_under(heading, page):
    """The rows of cells of the first table under a heading of a page in docs/labs/."""
    text = (Path(__file__).parents[3] / "docs" / "labs" / page).read_text(encoding="utf-8")
    lines = text.split(f"# {heading}\n")[1].split("\n\n|", 1)[1].split("\n\n")[0].splitlines()
    return [
        [cell.strip(" `") for cell in line.strip("|").split("|")]
        for line in lines
        if "---" not in line
    ]
