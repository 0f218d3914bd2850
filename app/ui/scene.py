"""What a figure draws, and the regions of the page that are made from it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from app.ui.parts import legend
from sim.formats.table import Table
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, el, join
from sim.settings import Setting

type Picture = dict[str, Any]  # as `regions` makes it, with the `values` and `source` that it is of


@dataclass(frozen=True)
class Scene:
    status: str  # the result, in one sentence
    body: Sequence[Content]  # blocks from top to bottom; None keeps an absent block's place
    slide: Iterable[Drawing]  # for the image; a generator is only run if that is asked for
    legend: Sequence[tuple[str, str]] = ()  # (mark, meaning)
    options: Content = None  # further controls, under "How this works"
    asks: Sequence[str] = ()  # the sentence that stands in for `status` at stage 0, 1 and so on


def regions(scene: Scene, table: Table | None, declared: Mapping[str, Setting]) -> Picture:
    """HTML for each `data-region` of the frame, and the sentences, which are text."""
    blocks = (*scene.body, legend(scene.legend))
    nothing = "There is no result yet."
    return {
        "status": scene.status,
        "asks": list(scene.asks),
        "exports": table is not None,
        "body": join(el("div", block, class_="block") for block in blocks),
        "options": join(scene.options),
        "table": table._repr_html_() if table else el("p", nothing),
        "csv": join(table.to_csv() if table else nothing),
        "python": join(_python(table, declared) if table else nothing),
    }


def _python(table: Table, declared: Mapping[str, Setting]) -> str:
    arguments = "".join(
        f", {key}={json.dumps(value) if isinstance(value, str) else value}"
        for key, value in table.settings.items()
        if key == "seed" or value != declared[key].default
    )
    call = f'mazegap.experiment("{table.experiment}"{arguments})'
    return f"import mazegap\n\ntable = {call}\nprint(table)"
