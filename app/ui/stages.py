"""Ask, then show. A figure is always drawn whole, and the page hides what its stage hasn't reached.

So moving on needs no Python, and print and pages without scripts show everything.
"""

from sim.pictures.markup import Content, Html, el
from sim.settings import Setting

STAGES = range(8)  # static/css/figure.css has a rule for each
STAGE = Setting(
    "whole", 0, "Stage", "How much has been revealed; 0 only asks.", 0, STAGES[-1], drawn=False
)


def hidden_outside(first: int, stop: int = len(STAGES)) -> str | None:
    """The `data-not-at` of something that shows from stage `first` up to, not including, `stop`.

    >>> hidden_outside(2), hidden_outside(0, 6)
    ('01', '67')
    """
    return "".join(str(stage) for stage in STAGES if not first <= stage < stop) or None


def between_stages(first: int, stop: int, *content: Content) -> Html:
    return el("div", content, class_="staged", data_not_at=hidden_outside(first, stop))


def from_stage(stage: int, *content: Content) -> Html:
    return between_stages(stage, len(STAGES), content)


def before_stage(stage: int, *content: Content) -> Html:
    return between_stages(0, stage, content)
