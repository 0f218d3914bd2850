"""Reduces OpenAI's logs of PPO on Procgen to the few figures that we ship.

git clone https://github.com/openai/train-procgen && git -C train-procgen checkout 1a2ae21
python -m app.site.procgen train-procgen > sim/experiments/procgen_returns.py
"""

import csv
import sys
from itertools import product
from pathlib import Path
from statistics import fmean

UPDATES = 3051  # in every log
POINTS = 20
WINDOW = UPDATES // 50  # 2% of a run
# As in their graph.py: the first ten updates have finished only the short episodes.
FIRST_WINDOW = (10, 20)
LEVELS = {"easy": 200, "hard": 500}
# A log counts one worker's steps: 64 environments for 256 steps an update. Hard had four workers.
STEPS_AN_UPDATE = {"easy": 64 * 256, "hard": 4 * 64 * 256}
LOGS = {
    "seen": "{difficulty}-{levels}-run{run}/progress-{game}-train.csv",
    "unseen": "{difficulty}-{levels}-run{run}/progress-{game}-test.csv",
    "unlimited": "{difficulty}-all-run{run}/progress-{game}.csv",
}
_ENDS = [UPDATES * point // POINTS for point in range(1, POINTS + 1)]
WINDOWS = [FIRST_WINDOW, *((end - WINDOW, end) for end in _ENDS)]

_MODULE = '''\
"""Returns from OpenAI's logs of PPO on Procgen (Cobbe et al. 2020). We did not compute them.

app/site/procgen.py wrote this from github.com/openai/train-procgen, at commit 1a2ae21.
"""
# ruff: noqa: E501
# fmt: off

LICENCE = """\\
{licence}
"""

LEVELS = {levels}
STEPS = {steps}

# A line is a game, a difficulty and a curve. Then come its three runs, divided by commas, each
# with a return in hundredths for each of STEPS.
RETURNS = """\\
{returns}
"""
'''


def reduced(log: Path) -> list[int]:
    """The mean return over each window, in hundredths."""
    with log.open(encoding="utf-8", newline="") as file:
        returns = [float(row["eprewmean"]) for row in csv.DictReader(file)]
    if len(returns) != UPDATES:
        raise ValueError(f"{log} has {len(returns)} updates, not {UPDATES}.")
    return [round(100 * fmean(returns[start:end])) for start, end in WINDOWS]


def module(repository: Path) -> str:
    results = repository / "train_procgen" / "results"
    games = sorted(log.stem.split("-")[1] for log in (results / "easy-all-run0").glob("*.csv"))
    lines = []
    for game, (difficulty, levels), (curve, name) in product(games, LEVELS.items(), LOGS.items()):
        logs = (
            name.format(difficulty=difficulty, levels=levels, run=n, game=game) for n in range(3)
        )
        runs = (" ".join(map(str, reduced(results / log))) for log in logs)
        lines.append(f"{game} {difficulty} {curve}: {','.join(runs)}")
    return _MODULE.format(
        licence=(repository / "LICENSE").read_text("utf-8").strip(),
        levels=LEVELS,
        steps={name: [end * each for _, end in WINDOWS] for name, each in STEPS_AN_UPDATE.items()},
        returns="\n".join(lines),
    )


if __name__ == "__main__":
    print(module(Path(sys.argv[1])), end="")
