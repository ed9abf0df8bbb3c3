"""Each cell's length and its first or last byte.

They cost far less than Arrow's string kernels, and for most columns show that none is needed.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.grid import as_mask

_NO_TEXT = np.zeros(1, np.uint8)  # `take` needs something to take from


def lengths(text: pa.ChunkedArray) -> np.ndarray:
    """Return each cell's size in bytes, which is 0 for a null."""
    sizes = pc.binary_length(text)
    return np.asarray(sizes.fill_null(0) if text.null_count else sizes)


def first_bytes(text: pa.ChunkedArray) -> np.ndarray:
    """Return each cell's first byte. For a cell of length 0 it means nothing."""
    return _bytes_at(text, 0)


def last_bytes(text: pa.ChunkedArray) -> np.ndarray:
    return _bytes_at(text, -1)


def is_ink(values: np.ndarray) -> np.ndarray:
    """Whether each byte is a visible ASCII character, and so no part of any kind of space."""
    return values.view(np.int8) > ord(" ")


def is_blank(text: pa.ChunkedArray) -> np.ndarray:
    """Whether each cell is null or holds only spaces."""
    is_null = as_mask(text.is_null())
    if (is_null | is_ink(first_bytes(text))).all():
        return is_null
    return is_null | as_mask(pc.utf8_is_space(text))


def _bytes_at(text: pa.ChunkedArray, place: int) -> np.ndarray:
    found, start = np.empty(len(text), np.uint8), 0
    for chunk in filter(len, text.chunks):
        _, offsets, data = chunk.buffers()
        bounds = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
        values = np.frombuffer(data, np.uint8) if data else _NO_TEXT
        places = bounds[1:] - 1 if place else bounds[:-1]
        values.take(places, mode="clip", out=found[start : (start := start + len(chunk))])
    return found
