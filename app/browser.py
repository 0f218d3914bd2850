"""Runs the Viewers in the browser's worker, by some of Panel's private names."""

import json
import pickle
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

import panel as pn
from panel.io import pyodide as bridge

from app import assets, cores
from app.ui.figure import Figure
from sim.experiments import runner


class Session:
    """A Panel document whose other half is in the page. runtime/worker.js carries the patches."""

    def __init__(self, viewers: Mapping[str, Figure[Any, Any]]) -> None:
        bridge.init_doc()
        assert pn.state.curdoc is not None
        self._document = pn.state.curdoc
        for id, viewer in viewers.items():
            model = viewer.in_page(id).get_root(self._document)
            # These would be fetched from a CDN, and the page has the figure's styles.
            model.update(stylesheets=[])
            self._document.add_root(model)
        self._document._session_context = None

    def describe(self) -> str:
        """The document and its render items, as JSON for `Bokeh.embed.embed_items`."""
        document, items, _ = bridge._doc_json(self._document)
        return f"[{document},{items}]"

    def link(self, send: Callable[..., None]) -> None:
        bridge._link_docs_worker(self._document, send, setter="js")

    def receive(self, patch: str) -> None:
        self._document.apply_json_patch(json.loads(patch), setter="js")  # type: ignore[arg-type]


def share_work(count: int, send: Callable[[int, bytes], object]) -> cores.Helpers:
    """Lets every long job use that many more workers. Each takes a few seconds to start."""
    helpers = cores.Helpers(count, send, worth=5)
    runner.Job.share = helpers.share
    return helpers


def start(package: str, figures: Sequence[Sequence[str]]) -> Session:
    """Each figure is its name, its id in the page and its language."""
    for file in (assets.STATIC.parent / "built").glob("*.pickle"):  # the builder's own results
        runner.CACHE.built |= pickle.loads(file.read_bytes())
    catalogue = import_module(package).CATALOGUE
    return Session({id: catalogue.viewer(name)(language=code) for name, id, code in figures})
