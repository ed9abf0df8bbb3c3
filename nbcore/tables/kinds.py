"""Tell columns of numbers and of dates from columns of words."""

from collections import Counter
from dataclasses import replace
from enum import IntEnum, auto

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.dates import (
    dates_from_numbers,
    is_named_as_date,
    looks_like_date,
    read_dates,
    read_hours,
    with_swaps_undone,
)
from nbcore.tables.grid import Cells, as_mask, sample_of
from nbcore.tables.missing import MARKERS, without_markers
from nbcore.tables.numbers import are_codes, looks_like_number, read_numbers
from nbcore.tables.readings import Reading
from nbcore.tables.schema import Role
from nbcore.tables.schema.roles import is_named_as_code


class Kind(IntEnum):
    BLANK = auto()
    NUMBER = auto()
    DATE = auto()
    WORD = auto()


def kind_of(cell: str) -> Kind:
    if cell in MARKERS:
        return Kind.BLANK
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():
        return Kind.NUMBER
    if looks_like_date(cell):
        return Kind.DATE
    return Kind.NUMBER if looks_like_number(cell) else Kind.WORD


def read_as(role: Role, cells: Cells) -> Reading:
    """Read a column as dates or as numbers, however few of its cells fit."""
    if role is not Role.DATE:
        return read_hours(cells.text) or read_numbers(cells)
    dates = read_dates(cells.text)
    if cells.stored is not None:
        dates = with_swaps_undone(dates, cells.stored)
    if pd.isna(dates.values).sum() == cells.text.null_count:
        return dates
    numbered = dates_from_numbers(read_numbers(cells).values)
    usual, rival = (
        np.where(pd.isna(values), numbered, values) for values in map(dates.under, (True, False))
    )
    return replace(dates, values=usual, rival_values=None if dates.rival_values is None else rival)


def read_if_values(name: str, cells: Cells) -> Reading | None:
    """Read a column of numbers or dates; return None for one of words or codes."""
    sample = [cell.strip() for cell in sample_of(cells.text)]
    if MARKERS.issuperset(sample):
        sample = sample_of(without_markers(cells.text))
    kinds: Counter[Kind] = Counter()
    for cell, count in Counter(sample).items():
        kinds[kind_of(cell)] += count
    if 2 * (kinds[Kind.NUMBER] + kinds[Kind.DATE]) <= kinds[Kind.WORD]:
        hours = read_hours(cells.text)
        return hours if hours and _is_mostly_read(cells.text, hours.values, name) else None
    if 4 * kinds[Kind.DATE] > kinds[Kind.NUMBER]:  # the rest may be a spreadsheet's day numbers
        dates = read_as(Role.DATE, cells)
        if _is_mostly_read(cells.text, dates.values, name):
            return dates
    numbers = read_numbers(cells)
    values = numbers.values
    if not _is_mostly_read(cells.text, values, name):
        return None
    if is_named_as_date(name):
        days = dates_from_numbers(values)
        if (pd.isna(days) == pd.isna(values)).all():
            return Reading(days)
    has_marks = numbers.votes or numbers.rival_votes
    return None if not has_marks and are_codes(cells.text, values) else numbers


def _is_mostly_read(text: pa.ChunkedArray, values: np.ndarray, name: str) -> bool:
    """Whether the cells that did not parse are dirt, rather than labels in their own right."""
    is_missing = pd.isna(values)
    read = len(values) - int(np.count_nonzero(is_missing))
    if read == len(text) - text.null_count or not read:
        return read > 0
    unread = without_markers(text.filter(is_missing)).drop_null()
    if not len(unread):
        return True
    if is_named_as_code(name):
        return False
    levels = len(pd.unique(values[~is_missing]))
    spellings = len(pc.unique(pc.utf8_lower(unread)))
    has_digits = as_mask(pc.match_substring_regex(unread, "[0-9]")).all()
    if levels <= 12 and len(unread) >= 3 * spellings and (has_digits or len(unread) > read / 20):
        return False  # a scale such as 0, 1, 2, 3+
    # Where the values are too many for a category, the column is lost unless "<5" is dirt too.
    recur = levels > min(100, read / 2) and spellings <= min(6, len(unread) / 2)
    if levels > 12 and (recur or (spellings <= 3 and not has_digits)):
        return len(unread) <= read  # a word such as "refused" among amounts
    return len(unread) <= max(read / 9, min(3, levels / 3, read / 3))
