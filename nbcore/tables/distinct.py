"""Find a column's different cells, so that each is cleaned or parsed only once."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.edges import first_bytes, lengths

_FIRST_ROWS = 2_000
_FEW_LABELS = 100


def distinct_cells(text: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """Return each different cell once, and every row's place among them (-1 for a blank)."""
    if len(text) > 10 * _FIRST_ROWS and not text.null_count:
        labels = pc.unique(text[:_FIRST_ROWS])
        if (guessed := _places_among(labels, text)) is not None:
            return labels, guessed
    chunks = pc.dictionary_encode(text).chunks  # they share one dictionary
    places = [
        chunk.indices.fill_null(-1) if chunk.null_count else chunk.indices for chunk in chunks
    ]
    if not chunks:
        return pa.array([], pa.string()), np.empty(0, np.intp)
    return chunks[-1].dictionary, np.concatenate(places)


def _places_among(labels: pa.Array, text: pa.ChunkedArray) -> np.ndarray | None:
    """Guess each cell from its length and first byte, then check: twice as fast as hashing."""
    if len(labels) > _FEW_LABELS:
        return None
    known = _looks(pa.chunked_array([labels]))
    if len(np.unique(known)) < len(labels):
        return None
    place_of = np.full(2**16, -1, np.int8)
    place_of[known] = np.arange(len(labels))
    places = place_of.take(_looks(text))
    is_right = places.min() >= 0 and text.equals(pa.chunked_array([labels.take(places)]))
    return places if is_right else None


def _looks(text: pa.ChunkedArray) -> np.ndarray:
    return lengths(text).astype(np.uint16) << 8 | first_bytes(text)
