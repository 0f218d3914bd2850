"""Episode 4: the gap between seen and unseen, beside the published one for CoinRun."""

from app.ui import parts
from app.ui.controls import Controls
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from sim.experiments.gap_chart import Result, Settings
from sim.formats.rounding import percent
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import Drawing, LineChart, Series, control_lines

RUNS = (1, 2, 3, 5, 10, 20, 50)
SLOW_LEARNER_RUNS = 3
LEARNERS = {
    "votes": "It copies a solver.",
    "reinforce": "It learns from reward alone.",
    "network": "It sees the whole maze.",
    "wide": "It sees 7×7 tiles.",
}

# Cobbe et al. 2019, Nature-CNN agent: training levels to percent solved in (training, test).
# docs/model.md says where the figures come from.
COINRUN = {
    100: (99.45, 66.79),
    500: (97.85, 70.54),
    1000: (95.70, 72.51),
    2000: (92.65, 75.60),
    4000: (90.18, 78.35),
    8000: (88.94, 84.02),
    12000: (89.11, 86.41),
    16000: (89.24, 87.58),
}


class GapChart(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        ours, published = _our_chart(result), _coinrun_chart()
        runs = parts.count(settings.runs, "run")
        slow = {"runs": SLOW_LEARNER_RUNS}
        also = {"votes": {"runs": Settings.runs}, "reinforce": slow, "network": slow, "wide": slow}
        return Scene(
            status=_status(result),
            body=[
                parts.row(
                    controls.button("Run with new mazes", "seed", next_="seed", primary=True),
                    controls.choice("learner", also),
                ),
                parts.columns(
                    (
                        parts.chart_panel(ours),
                        parts.aside(
                            f"{LEARNERS[settings.learner]} Seen: mazes it trained on. "
                            f"Unseen: {HELD_OUT} it never saw. {runs}; bands are 95% intervals."
                        ),
                    ),
                    (
                        parts.chart_panel(published, fixed=True),
                        parts.aside("From Cobbe et al. 2019, not computed here."),
                    ),
                    widths="wide-first",
                ),
                parts.player(len(result.points), autoplay=False, rate=2),
            ],
            slide=[ours, published],
            options=controls.slider("runs", RUNS),
        )


def _gap(result: Result, index: int) -> int:
    """In percentage points, from the rounded scores, so that it matches them."""
    rates = result.points[index].rates
    return round(100 * rates["seen"].value) - round(100 * rates["unseen"].value)


def _status(result: Result) -> str:
    if not result.points:
        return "No agent is trained yet."
    first, last = result.points[0].rates, result.points[-1].rates
    return (
        f"With 1 training maze it scores {percent(first['seen'].value)} seen and "
        f"{percent(first['unseen'].value)} unseen; with {result.points[-1].n}, "
        f"{percent(last['seen'].value)} and {percent(last['unseen'].value)}."
    )


def _our_chart(result: Result) -> Drawing:
    seen, unseen, untrained, compass = (
        [point.rates[name] for point in result.points]
        for name in ("seen", "unseen", "untrained", "compass")
    )
    return LineChart(
        "Our mazes: share solved",
        "Training mazes",
        result.sizes,
        [
            Series("Seen", seen, "seen"),
            Series("Unseen", unseen, "unseen", "dashed"),
            *control_lines(untrained, compass),
        ],
        ticks=result.sizes if len(result.sizes) <= 6 else (1, 4, 16, 64, 256, 1024),
        gap=f"the gap:\n{_gap(result, 0)} points" if result.points else "",
        frames=range(1, len(result.sizes) + 1),
    ).draw()


def _coinrun_chart() -> Drawing:
    seen, unseen = (
        [score / 100 for score in scores] for scores in zip(*COINRUN.values(), strict=True)
    )
    return LineChart(
        "CoinRun, as published",
        "Training levels",
        list(COINRUN),
        [Series("Seen", seen, "seen"), Series("Unseen", unseen, "unseen", "dashed")],
        x_text="{:,.0f}".format,
        ticks=(100, 1000, 16000),
        gap="",
    ).draw()


serve_alone(CATALOGUE, __name__, __file__)
