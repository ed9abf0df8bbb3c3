"""Tell cells and columns of numbers and of dates from those of words."""

from collections import Counter
from enum import IntEnum, auto
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.cells.amounts import guess_unit, read_amounts
from nbcore.tables.cells.conventions import TwoWays
from nbcore.tables.cells.dates import (
    WrittenDates,
    dates_from_numbers,
    find_dates,
    is_named_as_date,
    looks_like_date,
)
from nbcore.tables.cells.missing import MARKERS, without_markers
from nbcore.tables.cells.numbers import WrittenNumbers, are_codes, find_numbers, looks_like_number
from nbcore.tables.cells.reading import Reading
from nbcore.tables.grid import Cells, as_mask, sample_of


class CellType(IntEnum):
    BLANK = auto()
    NUMBER = auto()
    DATE = auto()
    WORD = auto()


def type_of(cell: str) -> CellType:
    if cell in MARKERS:
        return CellType.BLANK
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():
        return CellType.NUMBER
    if not any(map(str.isdecimal, cell[:70])):
        return CellType.WORD
    if looks_like_date(cell):
        return CellType.DATE
    return CellType.NUMBER if looks_like_number(cell) else CellType.WORD


def find_values(
    cells: Cells, name: str, is_named_as_code: bool
) -> WrittenNumbers | WrittenDates | None:
    """Read a column of numbers or dates; return None for one of words or codes."""
    text = cells.text
    sample = [cell.strip() for cell in sample_of(text)]
    if MARKERS.issuperset(sample):
        sample = sample_of(without_markers(text))
    found = Counter(map(lru_cache(type_of), sample))
    if 2 * (found[CellType.NUMBER] + found[CellType.DATE]) <= found[CellType.WORD]:
        return None
    if 4 * found[CellType.DATE] > found[CellType.NUMBER]:  # the rest may be a sheet's day numbers
        dates = find_dates(cells)
        if _is_mostly_read(text, dates.ways.values, is_named_as_code):
            return dates
    numbers = find_numbers(cells)
    values = read_amounts(numbers, guess_unit(numbers, Reading()))[0]
    if not _is_mostly_read(text, values, is_named_as_code):
        return None
    if is_named_as_date(name):
        days = dates_from_numbers(values)
        if (pd.isna(days) == pd.isna(values)).all():
            return WrittenDates(TwoWays(days))
    return None if not numbers.ways.against(None) and are_codes(text, values) else numbers


def _is_mostly_read(text: pa.ChunkedArray, values: np.ndarray, is_named_as_code: bool) -> bool:
    """Whether the cells that did not parse are dirt, rather than labels in their own right."""
    is_missing = pd.isna(values)
    read = len(values) - int(np.count_nonzero(is_missing))
    if read == len(text) - text.null_count or not read:
        return read > 0
    unread = without_markers(text.filter(is_missing)).drop_null()
    if not len(unread) or is_named_as_code:
        return not len(unread)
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
