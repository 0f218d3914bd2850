"""NumPy's .npy files, read without np.load so that nothing in one is evaluated or unpickled."""

import math
import re
from functools import partial

import numpy as np

from sim.errors import MazegapError
from sim.formats.reading.dialects import best_dialect
from sim.formats.reading.grid import Grid, Row
from sim.mazes.maze import check_size

MAGIC = b"\x93NUMPY"
ELEMENT = re.compile(r"'descr': *'([<>|=](?:b1|[iu][1248]|f[248]|[SU][1-9][0-9]{0,2}))'")
SHAPE = re.compile(r"'shape': *\(((?:[0-9]{1,12}L?,? *){0,32}+)\)")
ORDER = re.compile(r"'fortran_order': *(True|False)")


def parse(data: bytes) -> Grid:
    # After the magic: two bytes of version, the header's length, the header, the elements.
    header_at = 10 if data[6:7] == b"\x01" else 12
    body_at = header_at + int.from_bytes(data[8:header_at], "little")
    header = data[header_at:body_at].decode("latin-1")
    element, sides, order = ELEMENT.search(header), SHAPE.search(header), ORDER.search(header)
    if not (sides and order):
        raise MazegapError("The .npy file's header is damaged.")
    if not element:
        raise MazegapError(
            "The .npy file must hold plain numbers or letters, not objects or records."
        )
    dtype = np.dtype(element[1])
    shape = [int(side) for side in re.findall("[0-9]+", sides[1])]
    one_string_a_row = len(shape) == 1 and dtype.kind in "SU"
    if len(shape) != 2 and not one_string_a_row:
        raise MazegapError(f"The .npy array must have 2 dimensions, not {len(shape)}.")
    check_size(shape[0], 2 if one_string_a_row else shape[1])
    body, size = data[body_at:], math.prod(shape) * dtype.itemsize
    if len(body) != size:
        raise MazegapError(f"The .npy file has {len(body)} bytes of data where {size} belong.")

    cells = _cells(body, dtype)
    if one_string_a_row:
        table = [list(cell) for cell in cells]
    elif order[1] == "True":
        table = [cells[row :: shape[0]] for row in range(shape[0])]
    else:
        table = [cells[at : at + shape[1]] for at in range(0, len(cells), shape[1])]
    rows = [Row(n + 1, row, locate=partial(_index, n)) for n, row in enumerate(table)]
    return Grid("a NumPy array", rows, best_dialect(row.symbols for row in rows)[1])


def _cells(body: bytes, dtype: np.dtype[np.generic]) -> list[str]:
    if dtype.kind not in "SU":
        return [str(number) for number in np.frombuffer(body, dtype).tolist()]
    wide = "utf-32-be" if dtype.str[0] == ">" else "utf-32-le"
    encoding, step = wide if dtype.kind == "U" else "latin-1", dtype.itemsize
    return [
        body[at : at + step].decode(encoding, errors="replace").rstrip("\0")
        for at in range(0, len(body), step)
    ]


def _index(row: int, col: int) -> str:
    return f"index [{row}, {col}]"
