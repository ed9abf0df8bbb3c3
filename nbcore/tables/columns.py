"""Give one column its final values and role: as numbers, as dates, or else as words."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nbcore.errors import InputError
from nbcore.tables.changes import Change
from nbcore.tables.conventions import Conventions
from nbcore.tables.grid import Cells, as_mask, sample_of
from nbcore.tables.kinds import read_as, read_if_values
from nbcore.tables.missing import (
    without_markers,
)
from nbcore.tables.numbers import as_percent
from nbcore.tables.readings import Reading
from nbcore.tables.schema import Role
from nbcore.tables.sources import (
    DECLARED,
    MARKED_MISSING,
    Source,
    Typed,
    are_whole,
    change_of_cells,
    column_of,
    text_of,
)
from nbcore.tables.word_columns import as_words, has_many_blanks

_LEAST_READ = 0.2  # the share of its values that a chosen type must keep
_UNSETTLED = "Day and month cannot be told apart. It is left out until you choose."


def scan(source: Source) -> Reading | Typed:
    """Finish a column of words. Numbers and dates wait for what the other columns show."""
    return _read_values(source) or _with_unit(source, as_words(source))


def _read_values(source: Source) -> Reading | None:
    """Read the column as numbers or dates, if that is what it holds or is meant to hold."""
    role, cells = source.role, source.cells
    had_two_labels = role is Role.FLAG and source.known and not source.known.decimal
    if role in (Role.CATEGORY, Role.TEXT, Role.IDENTIFIER) or had_two_labels:
        return None
    if isinstance(cells, pd.Series):
        if role in (None, Role.CONSTANT) or (role is Role.DATE) == (cells.dtype.kind == "M"):
            return Reading(cells.to_numpy())
        cells = Cells(text_of(source))
    if role and (role.is_amount or role is Role.DATE):
        return read_as(role, cells)
    if role is Role.FLAG and source.known:
        reading = read_as(role, cells)
        return None if pd.isna(reading.values).all() and len(cells.text.drop_null()) else reading
    return read_if_values(source.name, cells)


def finish(source: Source, reading: Reading, conventions: Conventions) -> Typed:
    if reading.is_dates:
        typed = _as_dates(source, reading, conventions.settle(reading, source.known))
    else:
        typed = _as_numbers(source, reading, conventions.settle(reading, source.known))
    if source.role and not source.known:
        _check_type_fits(source, typed.values, "a date" if reading.is_dates else "a number")
    return _with_unit(source, typed)


def _with_unit(source: Source, typed: Typed) -> Typed:
    if typed.column.unit or not source.unit:
        return typed
    return replace(typed, column=replace(typed.column, unit=source.unit))


def _check_type_fits(source: Source, values: pd.Series, what: str) -> None:
    read = int(values.count())
    if source.reason == DECLARED or read >= _LEAST_READ * len(values):
        return
    filled = len(without_markers(text_of(source)).drop_null())
    if read < _LEAST_READ * filled:
        raise InputError(
            f'"{source.name}" cannot have the type {source.role}: {filled - read:,} of its '
            f"{filled:,} values cannot be read as {what}. Choose another type."
        )


def _as_numbers(source: Source, reading: Reading, has_point: bool | None) -> Typed:
    values, unit = _on_trained_scale(source, reading.under(has_point is not False), reading.unit)
    if values.dtype.kind == "f" and are_whole(values):
        values = values.astype(np.int64)
    series = pd.Series(values, name=source.name, copy=False)
    column = column_of(source, series)
    if column.role is Role.IDENTIFIER and values.dtype.kind == "i" and _are_bare_digits(source):
        return Typed(series, column)
    if column.role in (Role.IDENTIFIER, Role.CATEGORY):
        return as_words(replace(source, role=column.role, reason=column.reason))
    if column.role is Role.CONSTANT and series.max() == 1 and has_many_blanks(text_of(source)):
        return as_words(source)  # ticked with a 1
    is_chosen_flag = source.role is Role.FLAG and not source.known
    if is_chosen_flag and not series.dropna().isin([0, 1]).all():
        return as_words(source)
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
        words = as_words(replace(source, role=Role.IDENTIFIER, reason=_UNSETTLED))
        return replace(words, doubt=doubt, has_dates=True)
    values = reading.under(day_first is not False)
    changes = _lost_cells(source, values, "a date")
    series = pd.Series(values, name=source.name, copy=bool(doubt))
    if reading.swapped is not None:
        why = "stored by the spreadsheet with day and month swapped, put right"
        changes += (change_of_cells(source, reading.swapped, why, series.astype("str")),)
    if doubt:
        series.iloc[reading.doubtful] = pd.NaT
    has_order = reading.votes or reading.rival_votes or reading.rival_values is not None
    column = replace(column_of(source, series), day_first=day_first if has_order else None)
    return Typed(series, column, changes, doubt, has_dates=True)


def _doubt(source: Source, reading: Reading) -> str:
    if not len(doubtful := reading.doubtful):
        return ""
    return (
        f"{text_of(source)[doubtful[0]].as_py().strip()} in row {source.row_numbers[doubtful[0]]}"
    )


def _lost_cells(source: Source, values: np.ndarray, what: str) -> tuple[Change, ...]:
    """Account for the cells that held something and are now missing."""
    if isinstance(source.cells, pd.Series) or values.dtype.kind == "i":
        return ()
    text, is_missing = source.cells.text, pd.isna(values)
    if np.count_nonzero(is_missing) == text.null_count:
        return ()
    is_lost = is_missing & as_mask(text.is_valid())
    is_dirty = is_lost.copy()
    is_dirty[is_lost] = as_mask(without_markers(text.filter(is_lost)).is_valid())
    return (
        change_of_cells(source, is_dirty, f"not readable as {what}, read as missing"),
        change_of_cells(source, is_lost & ~is_dirty, MARKED_MISSING),
    )
