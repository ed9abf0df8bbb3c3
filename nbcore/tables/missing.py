"""The ways in which people write "no value", and when such a word is a label after all."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.edges import first_bytes, is_ink, last_bytes, lengths
from nbcore.tables.labels import label_key, name_words, vocabulary

ALWAYS_MISSING = vocabulary(
    "? n/a N/A N/a n.a. N.A. nan NaN NAN NaT null NULL Null (null) (blank) <NA> \\N #N/A #NA "
    "#DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV #WERT! #BEZUG! #N/D "
    "#¡DIV/0! #¡VALOR! #¡REF! #VALEUR! #Н/Д #ДЕЛ/0! #ЗНАЧ!"
) | {""}
_NA = vocabulary("NA na")
_NONE = vocabulary("None none NONE")
_DASHES = vocabulary("- -- --- \u2013 \u2014 . ..")
MAYBE_MISSING = _NA | _NONE | _DASHES
MARKERS = ALWAYS_MISSING | MAYBE_MISSING
_HAS_EDGES_OF_MARKER = np.zeros(2**16, bool)
_HAS_EDGES_OF_MARKER[[m[0] << 8 | m[-1] for m in map(str.encode, MARKERS) if m]] = True

_ANSWERS = vocabulary("yes no y n true false male female")
_TICKS = vocabulary("x \u00d7 ✓ ✔ ☑ ✅ √ yes true")
_LONE_TICKS = vocabulary("1 ja sí si oui sim да ok done")
_PLACE_WORDS = vocabulary("region country continent market territory iso")


def without_markers(text: pa.ChunkedArray, kept: Collection[str] = ()) -> pa.ChunkedArray:
    """Trim each cell, and make null those that say "no value"."""
    if _is_plainly_clean(text):
        return text
    if pc.all(pc.string_is_ascii(text)).as_py():
        trimmed = pc.ascii_trim_whitespace(text)
    else:
        trimmed = pc.utf8_trim(text, " \t\r\n\u00a0\u200b\u202f\u3000\ufeff")
    is_marker = pc.is_in(trimmed, pa.array(MARKERS.difference(kept), pa.string()))
    return pc.if_else(is_marker, None, trimmed) if pc.any(is_marker).as_py() else trimmed


def _is_plainly_clean(text: pa.ChunkedArray) -> bool:
    """Whether the cells' edges rule out both spaces around them and markers."""
    first, last = first_bytes(text), last_bytes(text)
    edges = first.astype(np.uint16) << 8 | last
    is_clean = is_ink(first) & is_ink(last) & (lengths(text) > 0)
    if np.count_nonzero(is_clean) < len(text) - text.null_count:
        return False
    suspects = is_clean & _HAS_EDGES_OF_MARKER.take(edges)
    return not suspects.any() or MARKERS.isdisjoint(pc.unique(text.filter(suspects)).to_pylist())


def is_tick(label: str) -> bool:
    return label_key(label).rstrip("\ufe0f") in _TICKS  # an emoji may carry this suffix


def may_be_tick(label: str, column: str) -> bool:
    """Whether a label is a tick if it stands alone: 1, ja, or the column's own name."""
    return label_key(label) in {*_LONE_TICKS, label_key(column)}


def says_no(label: str) -> bool:
    return label_key(label) in ("no", "false", "0", "nein", "non", "нет")


def is_unticked(label: str) -> bool:
    return not label or label in _DASHES


def markers_that_are_labels(labels: Collection[str], name: str) -> tuple[str, ...]:
    """Return the markers that belong among these labels, like NA beside EU or None beside Mild."""
    others = [label for label in labels if label not in MARKERS]
    answers = {label.casefold() for label in others}
    if answers <= _ANSWERS:
        return tuple(sorted(_NONE.intersection(labels))) if answers == {"yes"} else ()
    kept = set(_NONE)
    codes = sum(2 <= len(label) <= 5 and label.isalpha() and label.isupper() for label in others)
    if 2 * codes >= len(others) or not _PLACE_WORDS.isdisjoint(name_words(name)):
        kept.add("NA")
    if all(len(label) == 2 and label.isalpha() and label.islower() for label in others):
        kept.add("na")
    if "+" in others:
        kept |= _DASHES
    return tuple(sorted(kept.intersection(labels)))
