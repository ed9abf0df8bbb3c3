"""Read the sheet that holds the table from an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import timedelta
from functools import partial
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from nbcore.errors import InputError
from nbcore.progress import checkpoint, steps
from nbcore.tables import limits
from nbcore.tables.changes import Change, Effect
from nbcore.tables.formats.archives import PROTECTED, Look, survey
from nbcore.tables.grid import Cells, Grid, as_mask
from nbcore.tables.labels import label_key, name_words, vocabulary
from nbcore.tables.options import ReadOptions
from nbcore.wording import listing

_DAMAGED = "The workbook is cut off or damaged. Download or save it again."
_ABOUT_WORDS = vocabulary(
    "about codebook cover description dictionary glossary info instructions legend lookup "
    "metadata notes pivot readme summary variables"
)
_ODS_DURATION = re.compile(r"^PT(\d{1,7})H(\d\d)M(\d\d)S$")
_LOOKUP_NAMES = vocabulary("lists lookups ref")


def read_workbook(data: bytes, wanted: str | None, known_names: Collection[str]) -> Grid:
    is_ods, looks = False, {}
    try:
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            looks = survey(archive)
            is_ods = "content.xml" in archive.namelist()
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(PROTECTED)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        load = partial(book.get_sheet_by_name, load_merged_cells=not is_ods)
        sheet, names = _choose_sheet(book, load, wanted, known_names)
        limits.check_shape(0, sheet.width)
        rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
    except PasswordError:
        raise InputError(PROTECTED) from None
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        ParseError,
        KeyError,
    ) as error:
        raise InputError(_DAMAGED) from error
    if not rows or sheet.start is None:
        raise InputError(f'The sheet "{sheet.name}" is empty. Choose a sheet that holds a table.')

    stored, look = np.array(rows, dtype=object), looks.get(sheet.name, Look())
    top, left = (start + 1 for start in sheet.start)
    merges = np.array([] if is_ods else sheet.merged_cell_ranges, int).reshape(-1, 2, 2)
    merged = _fill_merged(stored, merges - sheet.start)
    others = [name for name in names if name != sheet.name]
    grid = Grid(
        [
            _as_cells(values, look.number_format(n))
            for n, values in enumerate(steps(stored.T), left)
        ],
        np.arange(top, top + len(rows)),
        f'the sheet "{sheet.name}"' + (f" (not {listing(others)})" if others else ""),
        ReadOptions(sheet=sheet.name),
        sheets=names,
    )
    why = "given the value of a merged cell that starts above"
    return replace(
        grid, changes=(grid.change(merged, why, Effect.NOTABLE), *_hidden(grid, look, left))
    )


def _hidden(grid: Grid, look: Look, left: int) -> list[Change]:
    """Account for the rows and columns that the sheet's user does not see."""
    why, top = "hidden in the workbook, and read like the others", grid.row_numbers[0]
    is_filled = np.array([as_mask(cells.text.is_valid()) for cells in grid.columns])
    is_hidden = np.zeros(len(grid), bool)
    for rows in look.hidden_rows:
        is_hidden[max(rows.start - top, 0) : max(rows.stop - top, 0)] = True
    changes = [grid.change(np.flatnonzero(is_hidden & is_filled.any(axis=0)), why, Effect.NOTABLE)]
    for place, cells in enumerate(grid.columns):
        filled = np.flatnonzero(is_filled[place])
        if len(filled) > 1 and any(place + left in columns for columns in look.hidden_columns):
            name, value = cells.text.take(filled[[0, -1]]).to_pylist()
            last = [int(grid.row_numbers[filled[-1]])]
            why = "in a hidden column, read like the others"
            changes.append(
                Change(why, Effect.NOTABLE, len(filled) - 1, last, [value], [value], name)
            )
    return changes


def _choose_sheet(
    book: CalamineWorkbook,
    load: Callable[[str], CalamineSheet],
    wanted: str | None,
    known_names: Collection[str],
) -> tuple[CalamineSheet, tuple[str, ...]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if wanted is not None:
        for name in sorted(names, key=lambda name: name != wanted):
            if label_key(name) == label_key(wanted):
                return load(name), names
        raise InputError(f'There is no sheet "{wanted}". Choose one of: {", ".join(names)}.')
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if not shown:
        raise InputError("The workbook has no sheet with cells. Choose one that holds a table.")
    keys, loaded = {label_key(name) for name in known_names}, []
    for name in shown:
        checkpoint()
        loaded.append(load(name))
    return max(loaded, key=lambda sheet: _promise(sheet, loaded, keys)), names


def _first_rows(sheet: CalamineSheet) -> list[list[object]]:
    rows = ([cell for cell in row if cell != ""] for row in sheet.to_python(nrows=50))
    return [[*row] for row in rows if len(row) > 1]


def _promise(
    sheet: CalamineSheet, sheets: list[CalamineSheet], known_keys: set[str]
) -> tuple[bool, bool, float]:
    """Rank a sheet: a table with the expected columns; and then wide, more than long."""
    rows = _first_rows(sheet)
    matches = max((len(known_keys & set(map(label_key, row))) for row in rows), default=0)
    # A description is sentences; data is numbers and short labels.
    width = sum(1 if len(str(cell)) < 25 else 0.2 for row in rows for cell in row) / max(
        len(rows), 1
    )
    words = name_words(sheet.name)
    is_aside = not _ABOUT_WORDS.isdisjoint(words) or " ".join(words) in _LOOKUP_NAMES
    is_aside = is_aside or any(_is_lookup(sheet, other) for other in sheets[:20])
    size = (width**1.5 + 0.01) * min(sheet.height, 200) * np.log1p(sheet.height)
    return 2 * matches > len(known_keys), len(rows) > 1, size * (0.03 if is_aside else 1)


def _is_lookup(sheet: CalamineSheet, data: CalamineSheet) -> bool:
    """Whether a narrow sheet lists, once each, the values of a wider sheet's column."""
    if not 0 < sheet.width <= min(5, data.width - 1) or data.height < 12:
        return False
    listed = [row[0] for row in sheet.to_python(nrows=50_000)]
    keys, rows = set(listed) - {""}, data.to_python(nrows=50)
    is_used = (
        sum(cell in keys for cell in cells) > 0.8 * len(cells) for cells in zip(*rows, strict=True)
    )
    is_named = listed[0] in keys and any(listed[0] in row for row in rows[:5])
    return len(keys) > 0.95 * len(listed) and (is_named or any(is_used))


def _fill_merged(stored: np.ndarray, merges: np.ndarray) -> np.ndarray:
    """Copy each merged cell's value down the rows that it covers, and return those rows."""
    is_filled = np.zeros(len(stored), bool)
    for (top, column), (bottom, _) in merges:
        if 0 <= top < len(stored) and 0 <= column < stored.shape[1]:
            stored[top + 1 : bottom + 1, column] = stored[top, column]
            is_filled[top + 1 : bottom + 1] = True
    return np.flatnonzero(is_filled)


def _as_cells(values: np.ndarray, number_format: str) -> Cells:
    stored = np.array([_plain(value) for value in values], dtype=object)
    if digits := re.fullmatch(r"(0{3,20})(;.*)?", number_format):  # a code, such as ZIP 02134
        stored[:] = [f"{v:0{len(digits[1])}}" if type(v) is int else v for v in stored]
    text = pa.chunked_array([pa.array(map(_as_text, stored), pa.string())])
    return Cells(text, stored, "" if number_format == "General" else number_format)


def _as_text(value: object) -> str | None:
    if isinstance(value, timedelta) and value >= timedelta():
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return (
        None if value is None else str(value).upper() if type(value) is bool else str(value) or None
    )


def _plain(value: object) -> object:
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) < 1e18 else value
    if type(value) is str and (span := _ODS_DURATION.match(value)):  # a day or more, in ods
        return timedelta(hours=int(span[1]), minutes=int(span[2]), seconds=int(span[3]))
    return value.value if isinstance(value, CellError) else value
