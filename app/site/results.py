"""The default seed's results, computed in advance by the very code that computes them live.

They are kept on disk under a hash of that code, so a change to it can never meet an old result.
"""

import gzip
import io
import json
import logging
import math
import pickle
import re
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from app import languages, processes
from app.catalogue import Catalogue
from app.site import archives, ours, progress
from app.ui.figure import Figure
from app.ui.messages import Picture
from sim.errors import MazegapError
from sim.experiments import runner
from sim.settings import Value

# Bytes. A larger measurement holds whole attempts, which are quicker to play again than to fetch.
# It is left out if only the default path needs it, since the path's pictures are sent anyway.
LARGE = 50_000

_ONE_AT_A_TIME = threading.Lock()


class Built(NamedTuple):
    measurements: dict[str, bytes]  # as the runner's cache holds them
    pictures: list[tuple[list[str], bytes]]  # for each file of pictures, their keys and its JSON


class Wanted(NamedTuple):
    name: str
    start: tuple[tuple[str, str], ...] = ()  # a lesson's settings
    language: str = languages.ENGLISH

    @property
    def label(self) -> str:
        return self.name if self.language == languages.ENGLISH else f"{self.language}/{self.name}"


def for_site(
    catalogue: Catalogue, wanted: Iterable[Wanted] | None = None, draft: bool = False
) -> dict[Wanted, Built]:
    """By default every figure's. Those not on disk are computed on all cores, or in a draft, left
    empty."""
    unique = dict.fromkeys(map(Wanted, catalogue.names) if wanted is None else wanted)
    missing = [each for each in unique if not is_kept(catalogue, each)]
    if missing and not draft:
        missing.sort(key=lambda each: each.name not in catalogue.labs)  # slowest first
        with processes.pool(processes.usable_cores()) as workers:
            load = partial(_load, catalogue, workers=workers)
            progress.run_all([(each.label, partial(load, each)) for each in missing])
    return {
        each: Built({}, []) if draft and each in missing else _load(catalogue, each)
        for each in unique
    }


def is_kept(catalogue: Catalogue, wanted: Wanted) -> bool:
    return bool(archives.kept(*_address(_code_for(catalogue, wanted), str(wanted))))


@cache
def share_on_server(catalogue: Catalogue, wanted: Wanted) -> None:
    """Fills the server's cache in the background. Until then, visitors' figures compute live."""

    def fill() -> None:
        try:
            with _ONE_AT_A_TIME:
                _load(catalogue, wanted)
        except (OSError, MazegapError) as error:
            logging.getLogger(__name__).warning("No results in advance: %s", error)

    threading.Thread(target=fill, daemon=True).start()


def _load(catalogue: Catalogue, wanted: Wanted, workers: Executor | None = None) -> Built:
    """Puts a figure's measurements into the cache, too."""
    code = _code_for(catalogue, wanted)
    built = Built(*_kept(code, str(wanted), lambda: _in_a_process(catalogue, wanted, workers)))
    runner.CACHE.built |= built.measurements
    return built


def _code_for(catalogue: Catalogue, wanted: Wanted) -> archives.Tree:
    name, language = wanted.name, wanted.language
    code = code_of(catalogue.module(name), _experiment(name), package=catalogue.package)
    if language != languages.ENGLISH:
        code["messages.mo"] = languages.compiled(language)
    return code


def code_of(*modules: str, package: str = "sim") -> archives.Tree:
    """All the source that what these modules compute can depend on."""
    reached = ours.reached(ours.sources("sim", "app/ui", package), modules)
    return reached | {"results.py": Path(__file__).read_bytes()}


def _experiment(name: str) -> str:
    return f"sim.experiments.{name.replace('-', '_')}"


def _kept(code: archives.Tree, name: str, make: Callable[[], bytes]) -> Any:
    return pickle.loads(gzip.decompress(archives.cached(*_address(code, name), make)))


def _address(code: archives.Tree, name: str) -> tuple[bytes, str]:
    return archives.as_zip(code), f"{name} {np.__version__}"


def _packed(value: object) -> bytes:
    return gzip.compress(pickle.dumps(value), 1, mtime=0)


def _in_a_process(catalogue: Catalogue, wanted: Wanted, workers: Executor | None) -> bytes:
    if str(ours.ROOT) not in sys.path:  # `panel serve` has it there only while its script runs
        sys.path.append(str(ours.ROOT))
    with nullcontext(workers) if workers else processes.pool(1) as worker:
        try:
            return worker.submit(_made, catalogue, wanted).result()
        except Exception as error:
            cause = error.__cause__ or error  # the worker's own traceback
            raise MazegapError(f"{wanted.name} could not be computed: {cause}") from None


def _made(catalogue: Catalogue, wanted: Wanted) -> bytes:
    """What that process does. After a change to a figure's look alone, it only has to draw."""
    name, start, language = wanted
    built = cache(lambda: compute(catalogue, name, start=dict(start), language=language))
    experiment = code_of(_experiment(name))
    runner.CACHE.built |= _kept(
        experiment, f"{name} {start}", lambda: _packed(built().measurements)
    )
    return _packed(tuple(built()))


def compute(
    catalogue: Catalogue, name: str, start: Mapping[str, Value] = {}, language: str = "en"
) -> Built:
    """Each step as it is first met, each move from the first step that offers it, and the
    figure's default path."""
    measurements = {}

    def finished(figure: Figure[Any, Any], most: float = math.inf) -> Figure[Any, Any]:
        figure.run()
        for case, key in figure.job.cases.items():
            if key not in measurements and len(kept := _portable(figure.job.measured[case])) < most:
                measurements[key] = kept
        return figure

    viewer = catalogue.viewer(name)
    steps = {each.step: finished(each) for each in viewer.at_each_step(start, language)}
    first, made = next(iter(steps.values())), []
    for figure in steps.values():
        for move in figure.controls().moves:
            if "seed" not in move and move not in made:  # new mazes are always computed live
                finished(figure.clone(**{**figure.values, **move}))
                made.append(move)
    files, defaults = [], viewer().values
    for index, group in enumerate(first.default_path() or [[]]):
        figures = [] if index else list(steps.values())
        for change in group:
            figure = steps[str(change.get("step", first.step))]
            figures.append(finished(figure.clone(**{**figure.values, **change}), LARGE))
        pictures = {_key(each.drawn_values, defaults): each.picture() for each in figures}
        files.append((list(pictures), _as_json(pictures)))
    return Built(measurements, files)


def _key(values: dict[str, str], defaults: dict[str, str]) -> str:
    """As `keyOf` in static/js/figure/state.js has it."""
    changed = sorted(item for item in values.items() if item[1] != defaults[item[0]])
    return "&".join(f"{name}={value}" for name, value in changed)


def _as_json(pictures: dict[str, Picture]) -> bytes:
    """Pictures have much in common, so a region is a list of pieces that are each written once."""
    pieces: dict[str, int] = {}

    def cut(markup: str) -> list[int]:
        parts = re.split(r"(?=<svg|<div)|(?<=</svg>)", markup)
        return [pieces.setdefault(piece, len(pieces)) for piece in parts]

    packed = {}
    for key, picture in pictures.items():
        regions = {name: cut(markup) for name, markup in picture["regions"].items()}
        packed[key] = {**picture, "regions": regions, "built": True}
    return json.dumps({"pieces": list(pieces), "pictures": packed}, separators=(",", ":")).encode()


class _PortablePickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Indexes have 64 bits here and must have 32 in WebAssembly: "n" is either, as it loads."""
        if isinstance(value, np.ndarray) and value.dtype == np.int64:
            narrow = value.astype(np.int32)
            if np.array_equal(value, narrow):
                return np.asarray, (narrow, "n")
        return NotImplemented


def _portable(measurement: object) -> bytes:
    pickled = io.BytesIO()
    _PortablePickler(pickled, protocol=5).dump(measurement)
    return pickled.getvalue()
