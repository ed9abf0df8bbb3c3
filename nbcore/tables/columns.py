"""Give one column its final values and role, and record each cell that changed on the way."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from nbcore.errors import InputError
from nbcore.tables.changes import Change
from nbcore.tables.conventions import Conventions
from nbcore.tables.grid import Cells, as_mask, cells_at, sample_of
from nbcore.tables.kinds import read_as, read_if_values
from nbcore.tables.labels import commonest_spellings, label_key, label_text, natural_order
from nbcore.tables.limits import MAX_LISTED_CHANGES
from nbcore.tables.missing import (
    ALWAYS_MISSING,
    MARKERS,
    MAYBE_MISSING,
    is_tick,
    is_unticked,
    markers_that_are_labels,
    without_markers,
)
from nbcore.tables.numbers import as_percent
from nbcore.tables.readings import Reading, cast_or_none, distinct_cells
from nbcore.tables.roles import role_of
from nbcore.tables.schema import Column, Role

_MARKED_MISSING = "marked as having no value, read as missing"
DECLARED = "The file says so."
_LEAST_READ = 0.2  # the share of its values that a chosen type must keep
_TICKED = "It is ticked for yes and left blank for no."
_UNSETTLED = "Day and month cannot be told apart. It is left out until you choose."


@dataclass(frozen=True)
class Source:
    """A column as the file has it, with whatever is already decided about it."""

    name: str
    cells: Cells | pd.Series  # a Series where the format itself says: numbers, or dates
    row_numbers: np.ndarray
    role: Role | None = None
    reason: str = ""
    known: Column | None = None  # the same column in the training data
    unit: str = ""


@dataclass(frozen=True)
class Typed:
    values: pd.Series
    column: Column
    changes: tuple[Change, ...] = ()
    doubt: str = ""  # a cell that can be read two ways, and its row
    has_dates: bool = False


def scan(source: Source) -> Reading | None:
    """Read the column as numbers or dates, if that is what it holds or is meant to hold."""
    role, cells = source.role, source.cells
    had_two_labels = role is Role.FLAG and source.known and not source.known.decimal
    if role in (Role.CATEGORY, Role.TEXT, Role.IDENTIFIER) or had_two_labels:
        return None
    if isinstance(cells, pd.Series):
        if role in (None, Role.CONSTANT) or (role is Role.DATE) == (cells.dtype.kind == "M"):
            return Reading(cells.to_numpy())
        cells = Cells(_text_of(source))
    if role and (role.is_amount or role is Role.DATE):
        return read_as(role, cells)
    if role is Role.FLAG and source.known:
        reading = read_as(role, cells)
        return None if pd.isna(reading.values).all() and len(cells.text.drop_null()) else reading
    return read_if_values(source.name, cells)


def finish(source: Source, reading: Reading | None, conventions: Conventions) -> Typed:
    if reading is None:
        typed = _as_words(source)
    elif reading.is_dates:
        typed = _as_dates(source, reading, conventions.settle(reading, source.known))
    else:
        typed = _as_numbers(source, reading, conventions.settle(reading, source.known))
    if reading is not None and source.role and not source.known:
        _check_type_fits(source, typed.values, "a date" if reading.is_dates else "a number")
    unit = typed.column.unit or source.unit
    return replace(typed, column=replace(typed.column, unit=unit))


def _check_type_fits(source: Source, values: pd.Series, what: str) -> None:
    read = int(values.count())
    if source.reason == DECLARED or read >= _LEAST_READ * len(values):
        return
    filled = len(without_markers(_text_of(source)).drop_null())
    if read < _LEAST_READ * filled:
        raise InputError(
            f'"{source.name}" cannot have the type {source.role}: {filled - read:,} of its '
            f"{filled:,} values cannot be read as {what}. Choose another type."
        )


def _column(source: Source, values: pd.Series) -> Column:
    role, reason = (source.role, source.reason) if source.role else role_of(values)
    return Column(source.name, role, reason)


def _text_of(source: Source) -> pa.ChunkedArray:
    if isinstance(source.cells, Cells):
        return source.cells.text
    values = pa.chunked_array([pa.array(source.cells, from_pandas=True)])
    if source.cells.dtype.kind == "f" and _are_whole(source.cells.dropna().to_numpy()):
        values = values.cast(pa.int64())
    return values.cast(pa.string())


def _are_whole(values: np.ndarray) -> bool:
    return all(
        ((part == np.floor(part)) & (np.abs(part) < 2**53)).all() for part in (values[:50], values)
    )


def _as_numbers(source: Source, reading: Reading, has_point: bool | None) -> Typed:
    values, unit = _on_trained_scale(source, reading.under(has_point is not False), reading.unit)
    if values.dtype.kind == "f" and _are_whole(values):
        values = values.astype(np.int64)
    series = pd.Series(values, name=source.name, copy=False)
    column = _column(source, series)
    if column.role is Role.IDENTIFIER and values.dtype.kind == "i" and _are_bare_digits(source):
        return Typed(series, column)
    if column.role in (Role.IDENTIFIER, Role.CATEGORY):
        return _as_words(replace(source, role=column.role, reason=column.reason))
    is_chosen_flag = source.role is Role.FLAG and not source.known
    if is_chosen_flag and not series.dropna().isin([0, 1]).all():
        return _as_words(source)
    is_share = column.role is Role.NUMBER and not unit and _are_shares(values)
    decimal = "," if has_point is False else "."
    column = replace(column, unit=unit, decimal=decimal, is_share=is_share)
    doubt = _doubt(source, reading) if has_point is None else ""
    return Typed(series, column, _lost_cells(source, values, "a number"), doubt)


def _are_bare_digits(source: Source) -> bool:
    if isinstance(source.cells, pd.Series):
        return True
    return all(cell.strip().removesuffix(".0").isdigit() for cell in sample_of(source.cells.text))


def _are_shares(values: np.ndarray) -> bool:
    return not any((np.abs(part) > 1).any() for part in (values[:50], values))


def _on_trained_scale(source: Source, values: np.ndarray, unit: str) -> tuple[np.ndarray, str]:
    """A workbook's 0.12 is 12% once it is saved as text. Follow the training data."""
    known, cells = source.known, source.cells
    if known and known.is_share and unit == "%":
        return np.round(values / 100, 14), ""
    is_workbook = isinstance(cells, Cells) and cells.stored is not None
    if known and known.unit == "%" and not unit and is_workbook and _are_shares(values):
        return as_percent(values), "%"
    return values, unit


def _as_dates(source: Source, reading: Reading, day_first: bool | None) -> Typed:
    doubt = _doubt(source, reading) if day_first is None else ""
    if doubt and not source.known:
        words = _as_words(replace(source, role=Role.IDENTIFIER, reason=_UNSETTLED))
        return replace(words, doubt=doubt, has_dates=True)
    values = reading.under(day_first is not False)
    changes = _lost_cells(source, values, "a date")
    series = pd.Series(values, name=source.name)
    if doubt:
        series.iloc[reading.doubtful] = pd.NaT
    has_order = reading.votes or reading.rival_votes or reading.rival_values is not None
    column = replace(_column(source, series), day_first=day_first if has_order else None)
    return Typed(series, column, changes, doubt, has_dates=True)


def _doubt(source: Source, reading: Reading) -> str:
    if not len(doubtful := reading.doubtful):
        return ""
    return (
        f"{_text_of(source)[doubtful[0]].as_py().strip()} in row {source.row_numbers[doubtful[0]]}"
    )


def _lost_cells(source: Source, values: np.ndarray, what: str) -> tuple[Change, ...]:
    """Account for the cells that held something and are now missing."""
    if isinstance(source.cells, pd.Series) or values.dtype.kind == "i":
        return ()
    text, is_missing = source.cells.text, pd.isna(values)
    if is_missing.sum() == text.null_count:
        return ()
    is_lost = is_missing & as_mask(text.is_valid())
    is_dirty = is_lost.copy()
    is_dirty[is_lost] = as_mask(without_markers(text.filter(is_lost)).is_valid())
    return (
        _change(source, is_dirty, f"not readable as {what}, read as missing"),
        _change(source, is_lost & ~is_dirty, _MARKED_MISSING),
    )


def _change(source: Source, changed: np.ndarray, why: str, now: pd.Series | None = None) -> Change:
    listed = np.flatnonzero(changed)[:MAX_LISTED_CHANGES]
    was = [cell or "" for cell in cells_at(_text_of(source), listed)]
    became = [""] * len(listed) if now is None else now.iloc[listed].tolist()
    rows = source.row_numbers[listed].tolist()
    return Change(why, int(changed.sum()), rows, was, became, source.name)


def _as_words(source: Source) -> Typed:
    text = _text_of(source)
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
        changes = (_change(source, is_lost, _MARKED_MISSING),)
    series = pd.Series(cleaned, dtype="str", name=source.name)
    column = replace(_column(source, series), kept_markers=kept)
    if column.role is Role.IDENTIFIER and not cleaned.null_count:
        whole = cast_or_none(cleaned, sample_of(cleaned), pa.int64())
        if whole is not None and pa.chunked_array([whole]).cast(pa.string()).equals(cleaned):
            series = pd.Series(whole, name=source.name)
    return Typed(series, column, changes)


def _holds_ticks(source: Source, labels: list[str], has_blanks: bool) -> bool:
    if source.known:
        return source.known.is_ticked
    if source.role not in (None, Role.FLAG) or source.reason == DECLARED:
        return False
    marks = [label for label in labels if label not in ALWAYS_MISSING and not is_unticked(label)]
    has_gaps = has_blanks or any(map(is_unticked, labels))
    return has_gaps and bool(marks) and all(map(is_tick, marks))


def _as_ticks(source: Source, labels: list[str], places: np.ndarray) -> Typed:
    """Read ticks as yes and blanks as no. A later file may also spell out its noes."""
    is_yes = np.array([*map(is_tick, labels), False])
    is_no = np.array([*(is_unticked(x) or label_key(x) in ("no", "false") for x in labels), True])
    codes = np.select([is_yes, is_no], [1, 0], -1).astype(np.int8)[places]
    values = pd.Categorical.from_codes(codes, pd.Index(["no", "yes"], dtype="str"))
    series = pd.Series(values, name=source.name)
    column = Column(source.name, Role.FLAG, source.reason or _TICKED, is_ticked=True)
    changes = (
        _change(source, codes == 0, "left blank among ticks, read as no", series),
        _change(source, codes < 0, "neither ticked nor blank, read as missing"),
    )
    return Typed(series, column, changes)


def _as_labels(source: Source, text: pa.ChunkedArray) -> Typed:
    distinct, places = distinct_cells(text)
    written = distinct.to_pylist()
    labels = [label_text(cell) for cell in written]
    if _holds_ticks(source, labels, has_blanks=text.null_count > 0):
        return _as_ticks(source, labels, places)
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
        changes.append(_change(source, is_marker[places], _MARKED_MISSING))
    if is_respelled.any():
        why = "given the usual spelling of the same label"
        changes.append(_change(source, is_respelled[places], why, series))
    column = _column(source, series)
    if column.role is Role.CATEGORY and len(levels) == 2 and source.reason == DECLARED:
        column = replace(column, role=Role.FLAG)
    return Typed(series, replace(column, kept_markers=kept), tuple(changes))
