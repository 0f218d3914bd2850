"""Mazes that are rows already: .npy files, arrays and lists. Nothing is unpickled."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.lib import format as npy

from sim.errors import quoted, refusal
from sim.formats.reading.dialects import Legend, best_dialect
from sim.formats.reading.grid import Grid, Row
from sim.mazes.maze import check_size
from sim.words import N_, gettext

MAGIC = npy.MAGIC_PREFIX
type Array = np.ndarray[Any, Any]
type Rows = Sequence[Any] | Array  # each row is a string, or a sequence of tiles


def load(data: bytes) -> Array:
    """The array in a .npy file. NumPy allocates what the header claims, so that is checked."""
    file = io.BytesIO(data)
    with _damage():
        version = npy.read_magic(file)
        header = npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = header(file)
    _check_array(shape, dtype)
    found, size = len(data) - file.tell(), math.prod(shape) * dtype.itemsize
    if found != size:
        raise refusal(
            "The .npy file has {found} bytes of data where {size} belong, so save it again with "
            "np.save.",
            found=found,
            size=size,
        )
    with _damage():
        array: Array = np.load(io.BytesIO(data), allow_pickle=False)
    return array


def parse(table: Rows, legend: Legend) -> Grid:
    form = N_("a list of rows")
    if isinstance(table, np.ndarray):
        form = N_("a NumPy array")
        if table.dtype.kind != "O":
            _check_array(table.shape, table.dtype)
        with _damage():
            table = np.atleast_1d(table).tolist()
    check_size(len(table), 2)
    rows = [
        Row(number + 1, _cells(row, len(table)), locate=partial(_index, number))
        for number, row in enumerate(table)
    ]
    return Grid(form, rows, best_dialect((row.symbols for row in rows), legend)[1])


@contextmanager
def _damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about files that Python 2 wrote
            yield
    except Exception:  # NumPy passes on whatever its parsers raise
        raise refusal(
            "The NumPy array or its header is damaged, so save it again with np.save."
        ) from None


def _check_array(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "biufSUT":
        raise refusal(
            "The array must hold plain numbers or letters, not objects or records, so convert it "
            "with astype(int)."
        )
    one_string_a_row = len(shape) == 1 and dtype.kind in "SUT"
    if len(shape) != 2 and not one_string_a_row:
        raise refusal(
            "The array must have 2 dimensions, not {count}, so give one maze, as rows of tiles.",
            count=len(shape),
        )
    check_size(shape[0], 2 if one_string_a_row else shape[1])


def _cells(row: object, height: int) -> list[str]:
    if isinstance(row, np.ndarray):
        row = row.tolist()
    if isinstance(row, str | bytes):
        row = _text(row).rstrip("\r\n")
    if not isinstance(row, Sequence):
        raise refusal(
            "Each row must be a string or a list of tiles, not {given}.", given=quoted(row)
        )
    check_size(height, max(len(row), 2))
    for cell in row:
        if not isinstance(cell, str | bytes | int | float | np.generic):
            raise refusal(
                "Each tile must be a number or a letter, not {given}.", given=quoted(cell)
            )
    return [_text(cell) for cell in row]


def _text(cell: object) -> str:
    return cell.decode("latin-1") if isinstance(cell, bytes) else str(cell)


def _index(row: int, col: int) -> str:
    return gettext("index [{row}, {col}]", row=row, col=col)
