"""Read a column of words as labels, ticks, free text or identifiers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.cells.missing import (
    ALWAYS_MISSING,
    DASHES,
    MARKERS,
    markers_that_are_labels,
    without_markers,
)
from nbcore.tables.cells.reading import MOST_CODE_DIGITS, Reading, Remark
from nbcore.tables.grid import at_places, cast_or_none, distinct_cells, sample_of
from nbcore.tables.labels import (
    NO,
    YES,
    commonest_spellings,
    label_key,
    label_text,
    natural_order,
    vocabulary,
)

_TICKS = vocabulary("x \u00d7 ✓ ✔ ☑ ✅ √ yes true")
_CODE = re.compile(r"0*([0-9]+)(?:\.0+)?")


@dataclass(frozen=True)
class WrittenLabels:
    labels: Sequence[str]  # each different cell, with its spaces tidied
    places: np.ndarray  # each row's place among them; -1 for a blank

    @classmethod
    def of(cls, text: pa.ChunkedArray) -> "WrittenLabels":
        distinct, places = distinct_cells(text)
        return cls([label_text(cell) for cell in distinct.to_pylist()], places)

    def rows(self, flags: Sequence[bool], blank: bool = False) -> np.ndarray:
        """Spread a flag for each label over the rows."""
        return np.array([*flags, blank])[self.places]


def has_many_blanks(text: pa.ChunkedArray) -> bool:
    """Whether a column of one value has too many blanks, and values, for either to be a slip."""
    return bool(max(5, len(text) / 5) <= text.null_count <= len(text) - 5)


def are_ticks(written: WrittenLabels, text: pa.ChunkedArray, name: str) -> bool:
    marks = set(written.labels) - ALWAYS_MISSING - DASHES
    if marks and all(map(_is_tick, marks)):
        return bool(text.null_count or {"", *DASHES}.intersection(written.labels))
    return bool(marks) and has_many_blanks(text) and all(_may_tick(mark, name) for mark in marks)


def read_ticks(written: WrittenLabels, name: str) -> tuple[pd.Categorical, list[Remark]]:
    """Read ticks as yes and blanks as no. A later file may also spell out its noes."""
    is_yes = written.rows([_is_tick(label) or _may_tick(label, name) for label in written.labels])
    noes = {"", "0", *DASHES, *NO}
    is_no = written.rows([label_key(label) in noes for label in written.labels], blank=True)
    codes = np.select([is_yes, is_no], [1, 0], -1)
    values = pd.Categorical.from_codes(codes, pd.Index(["no", "yes"], dtype="str"))
    return values, [Remark(codes == 0, "left blank among ticks, read as no")]


def _is_tick(label: str) -> bool:
    return label_key(label).rstrip("\ufe0f") in _TICKS  # an emoji may carry this suffix


def _may_tick(label: str, column: str) -> bool:
    """Whether a label is a tick if it stands alone: 1, ja, or the column's own name."""
    return label_key(label) in {*YES, "1", "ok", "done", label_key(column)}


def guess_labels(written: WrittenLabels, kept_markers: tuple[str, ...]) -> Reading:
    counts = np.bincount(written.places + 1, minlength=len(written.labels) + 1)[1:]
    blanks = MARKERS.difference(kept_markers)
    present = [place for place, label in enumerate(written.labels) if label not in blanks]
    labels = [written.labels[place] for place in present]
    usual = commonest_spellings(labels, counts[present].tolist())
    spellings = {label: read for label, read in zip(labels, usual, strict=True) if label != read}
    codes = list(filter(_CODE.fullmatch, labels))
    digits = min((len(code) for code in codes if code[0] == "0"), default=int(bool(codes)))
    is_even = digits <= MOST_CODE_DIGITS and all(_as_code(code, digits) == code for code in codes)
    return Reading(
        "labels",
        kept_markers=kept_markers,
        spellings=tuple(spellings.items()),
        code_digits=digits * is_even,
    )


def read_labels(written: WrittenLabels, reading: Reading) -> tuple[pd.Categorical, list[Remark]]:
    spellings, blanks = dict(reading.spellings), MARKERS.difference(reading.kept_markers)
    read = [
        spellings.get(label) or _as_code(label, reading.code_digits) for label in written.labels
    ]
    levels = pd.Index(sorted(set(read) - blanks, key=natural_order), dtype="str")
    codes = at_places(
        levels.get_indexer(pd.Index(read, dtype="str")).astype(np.int32), written.places, -1
    )
    values = pd.Categorical.from_codes(codes, levels, validate=False)
    is_respelled = written.rows([a != b for a, b in zip(written.labels, read, strict=True)])
    return values, [Remark(is_respelled, "given the usual spelling of the same label")]


def _as_code(label: str, digits: int) -> str:
    """Put back the leading zeros that a spreadsheet drops, or drop those that it shows."""
    code = _CODE.fullmatch(label) if digits else None
    return code[1].zfill(digits) if code else label


def guess_text(text: pa.ChunkedArray, name: str) -> Reading:
    # NA among country codes is Namibia, even where each code occurs once.
    kept = markers_that_are_labels([*sample_of(text), "NA"], name)
    return Reading("text", kept_markers=("NA",) * ("NA" in kept))


def read_text(text: pa.ChunkedArray, reading: Reading) -> pd.Series:
    """Return trimmed text; or, for a serial, whole numbers if that loses nothing."""
    cleaned = without_markers(text, reading.kept_markers)
    if reading.kind == "serial" and not cleaned.null_count:
        has_points = cleaned[0].as_py().endswith(".0")
        digits = pc.replace_substring_regex(cleaned, r"\.0$", "") if has_points else cleaned
        whole = cast_or_none(digits, pa.int64())
        if whole is not None and pa.chunked_array([whole]).cast(pa.string()).equals(digits):
            return pd.Series(whole)
    return pd.Series(cleaned.combine_chunks(), dtype="str")  # or each sample would copy it all
