"""Read a column of words as labels, ticks, free text or identifiers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from nbcore.tables.changes import Change
from nbcore.tables.distinct import distinct_cells
from nbcore.tables.grid import as_mask, sample_of
from nbcore.tables.labels import commonest_spellings, label_key, label_text, natural_order
from nbcore.tables.missing import (
    ALWAYS_MISSING,
    MARKERS,
    MAYBE_MISSING,
    is_tick,
    is_unticked,
    markers_that_are_labels,
    may_be_tick,
    says_no,
    without_markers,
)
from nbcore.tables.readings import cast_or_none
from nbcore.tables.schema import Column, Role
from nbcore.tables.sources import (
    DECLARED,
    MARKED_MISSING,
    Source,
    Typed,
    change_of_cells,
    column_of,
    text_of,
)

_TICKED = "It is ticked for yes and left blank for no."


def as_words(source: Source) -> Typed:
    text = text_of(source)
    sample = sample_of(text)
    # Labels are cleaned one by one, which would be slow for text and identifiers.
    is_wordy = len(set(sample)) > 0.9 * len(sample) or len("".join(sample)) > 25 * len(sample)
    if source.role in (Role.TEXT, Role.IDENTIFIER) or is_wordy:
        typed = _as_strings(source, text)
        if typed.column.role in (Role.TEXT, Role.IDENTIFIER):
            return typed
    typed = _as_labels(source, text)
    if typed.column.role in (Role.TEXT, Role.IDENTIFIER):
        return _as_strings(
            replace(source, role=typed.column.role, reason=typed.column.reason), text
        )
    return typed


def _kept_markers(source: Source, labels: list[str]) -> tuple[str, ...]:
    if source.known:
        return source.known.kept_markers
    if source.reason == DECLARED:
        return tuple(sorted(MAYBE_MISSING.intersection(labels)))
    return markers_that_are_labels(labels, source.name)


def _as_strings(source: Source, text: pa.ChunkedArray) -> Typed:
    cleaned = without_markers(text)
    kept: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    if cleaned.null_count > text.null_count:
        # NA among country codes is Namibia, even where each code occurs once.
        kept = tuple({"NA"}.intersection(_kept_markers(source, [*sample_of(cleaned), "NA"])))
        cleaned = without_markers(text, kept) if kept else cleaned
        is_lost = as_mask(cleaned.is_null()) & as_mask(text.is_valid())
        changes = (change_of_cells(source, is_lost, MARKED_MISSING),)
    series = pd.Series(cleaned, dtype="str", name=source.name)
    column = replace(column_of(source, series), kept_markers=kept)
    if column.role is Role.IDENTIFIER and not cleaned.null_count:
        whole = cast_or_none(cleaned, sample_of(cleaned), pa.int64())
        if whole is not None and pa.chunked_array([whole]).cast(pa.string()).equals(cleaned):
            series = pd.Series(whole, name=source.name)
    return Typed(series, column, changes)


def has_many_blanks(text: pa.ChunkedArray) -> bool:
    """Whether a column of one value has too many blanks, and values, for either to be a slip."""
    return bool(max(5, len(text) / 5) <= text.null_count <= len(text) - 5)


def _ticks(source: Source, labels: list[str], text: pa.ChunkedArray) -> set[str] | None:
    """Return the labels that tick a row, or None if this is no column of ticks and blanks."""
    if source.known and not source.known.is_ticked:
        return None
    if source.known:
        return {label for label in labels if is_tick(label) or may_be_tick(label, source.name)}
    if source.role not in (None, Role.FLAG) or source.reason == DECLARED:
        return None
    marks = {label for label in labels if label not in ALWAYS_MISSING and not is_unticked(label)}
    if marks and all(map(is_tick, marks)):
        return marks if text.null_count or any(map(is_unticked, labels)) else None
    are_ticks = has_many_blanks(text) and all(may_be_tick(mark, source.name) for mark in marks)
    return marks if marks and are_ticks else None


def _as_ticks(source: Source, labels: list[str], ticks: set[str], places: np.ndarray) -> Typed:
    """Read ticks as yes and blanks as no. A later file may also spell out its noes."""
    is_yes = np.array([*(label in ticks for label in labels), False])
    is_no = np.array([*(is_unticked(label) or says_no(label) for label in labels), True])
    codes = np.select([is_yes, is_no], [1, 0], -1).astype(np.int8)[places]
    values = pd.Categorical.from_codes(codes, pd.Index(["no", "yes"], dtype="str"))
    series = pd.Series(values, name=source.name)
    column = Column(source.name, Role.FLAG, source.reason or _TICKED, is_ticked=True)
    changes = (
        change_of_cells(source, codes == 0, "left blank among ticks, read as no", series),
        change_of_cells(source, codes < 0, "neither ticked nor blank, read as missing"),
    )
    return Typed(series, column, changes)


def _as_labels(source: Source, text: pa.ChunkedArray) -> Typed:
    distinct, places = distinct_cells(text)
    written = distinct.to_pylist()
    labels = [label_text(cell) for cell in written]
    if (ticks := _ticks(source, labels, text)) is not None:
        return _as_ticks(source, labels, ticks, places)
    kept = _kept_markers(source, labels)
    blanks = MARKERS.difference(kept)
    present = [place for place, label in enumerate(labels) if label not in blanks]
    spellings = [labels[place] for place in present]
    if len(set(map(label_key, spellings))) < len(spellings):
        counts = np.bincount(places + 1, minlength=len(labels) + 1)[1:]
        spellings = commonest_spellings(spellings, counts[present].tolist())

    levels = {label: code for code, label in enumerate(sorted(set(spellings), key=natural_order))}
    codes: np.ndarray = np.full(len(labels) + 1, -1, np.int8 if len(levels) < 127 else np.int32)
    codes[present] = [levels[spelling] for spelling in spellings]
    categories = pd.Index(list(levels), dtype="str")
    values = pd.Categorical.from_codes(codes.take(places), categories, validate=False)
    series = pd.Series(values, name=source.name, copy=False)

    is_marker, is_respelled = np.append(codes[:-1] < 0, False), np.zeros(len(codes), bool)
    is_respelled[present] = [written[p] != s for p, s in zip(present, spellings, strict=True)]
    changes = []
    if is_marker.any():
        changes.append(change_of_cells(source, is_marker[places], MARKED_MISSING))
    if is_respelled.any():
        why = "given the usual spelling of the same label"
        changes.append(change_of_cells(source, is_respelled[places], why, series))
    column = column_of(source, series)
    if column.role is Role.CATEGORY and len(levels) == 2 and source.reason == DECLARED:
        column = replace(column, role=Role.FLAG)
    return Typed(series, replace(column, kept_markers=kept), tuple(changes))
