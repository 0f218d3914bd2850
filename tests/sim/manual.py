"""Reads the result tables of docs/, and measures them again."""

from itertools import product, takewhile
from pathlib import Path

import numpy as np

from sim.chance import run_seed
from sim.experiments import gap_chart
from sim.work import complete

DOCS = Path(__file__).parents[2] / "docs"


def table(page, corner):
    """The header and the rows of the table whose first cell is `corner`."""
    text = (DOCS / page).read_text("utf-8")
    lines = takewhile(bool, text[text.index(f"\n| {corner} |") + 1 :].splitlines())
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return header, rows


def percents(learner, sizes, runs, vary="both"):
    """For each size, the gap chart's means at seed 100."""
    rates = {n: [] for n in sizes}
    for run, n in product(range(runs), sizes):
        case = gap_chart.Case(learner, vary, "loopy", run_seed(100, run), n)
        rates[n].append(complete(gap_chart.measure(case)).rates)
    return {
        n: {name: 100 * np.mean([run[name] for run in each]) for name in each[0]}
        for n, each in rates.items()
    }
