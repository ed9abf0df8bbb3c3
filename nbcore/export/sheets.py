"""A ranking as an Excel workbook or as CSV: each cell as it came in, and no text as a formula."""

import io
import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from pyarrow import csv

from nbcore.export.ranking import Ranking
from nbcore.progress import part, steps
from nbcore.tables.cells.amounts import face_values
from nbcore.tables.cells.numbers import find_numbers
from nbcore.tables.cells.reading import Reading
from nbcore.tables.cells.units import LONG_TIME, SHORT_TIME, is_percent_format
from nbcore.tables.grid import Cells, as_mask
from nbcore.wording import counted

MOST_EXCEL_CELLS = 4_000_000  # keeps a workbook within memory, and within one sheet's rows
_MOST_CHARACTERS = 32_767  # in one of Excel's cells
_FIRST_DAY = date(1900, 3, 1)  # Excel has no dates before 1900, and miscounts its first weeks
_FORMULA = r"^[\s\p{Z}\p{C}]*[-=+@＝＋－＠]|^[\t\r]"
_SIGNED_NUMBER = r"^ *[-+] ?\p{Sc}?[\d.,'\p{Zs}]*([eE][-+]?\d+)?\p{Zs}?[%\p{Sc}]? *$"
_PADDED = r"^\s*0[0-9]+\s*$"

Cell = tuple[Any, str]  # a value, and the number format that shows it as it was written


def to_csv(ranking: Ranking) -> bytes:
    """Write UTF-8 that Excel recognises, with the file's own semicolons and decimal commas."""
    frame, table = ranking.frame(), ranking.table
    has_semicolons = table.options.separator == ";"
    mark = table.options.decimal or ("," if has_semicolons else ".")
    formats, columns = dict(zip(ranking.headers, table.number_formats, strict=True)), []
    for name in steps(frame.columns):
        cells = frame[name]
        if cells.dtype.kind in "iuf":
            text = pa.array(cells.round(10) if name in ranking.figures else cells).cast(pa.string())
            columns.append(pc.replace_substring(text, ".", mark))
            continue
        if cells.dtype == object:
            shown = formats.get(name, "")
            cells = cells.map(lambda v, shown=shown: _spelled(v, shown, mark), na_action="ignore")
        columns.append(_defused(pa.array(cells.astype("str")).cast(pa.string())))
    names = _defused(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    file = io.BytesIO()
    file.write("\ufeff".encode())
    options = csv.WriteOptions(delimiter=";" if has_semicolons or mark == "," else ",")
    csv.write_csv(pa.table(columns, names=names), file, options)
    return file.getvalue()


def to_excel(ranking: Ranking, about: Sequence[str]) -> bytes:
    """Write the list, and then a sheet of notes."""
    file, rows, table, n_cut = io.BytesIO(), ranking.frame(), ranking.table, 0
    readings = {n: c.reading for n, c in zip(ranking.headers, table.schema.columns, strict=True)}
    formats = dict(zip(ranking.headers, table.number_formats, strict=True))
    formats |= {
        name: "0.0%" if is_share else "#,##0.00" for name, is_share in ranking.figures.items()
    }
    # In any other mode, XlsxWriter puts the user's rows in temporary files.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = _sheet(book, rows, ranking)
        style = cache(lambda code: book.add_format({"num_format": code}) if code else None)
        with part(0.3):  # closing the book takes the rest
            for column in steps(range(rows.shape[1])):
                name = rows.columns[column]
                cells = _cells(rows[name], readings.get(name), formats.get(name, ""))
                for row, (value, code) in enumerate(cells, 1):
                    if isinstance(value, str):
                        n_cut += _write_text(sheet, row, column, value)
                    elif value is not None:
                        sheet.write(row, column, value, style(code))
        cut = (
            f"Excel holds {_MOST_CHARACTERS:,} characters in a cell, so the text is cut short in "
            f"{counted(n_cut, 'cell')}. The CSV list has all of it."
        )
        notes = book.add_worksheet("About")
        notes.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
        for row, line in enumerate([*about, cut] if n_cut else about):
            _write_text(notes, row, 0, line)
    return file.getvalue()


def _sheet(book: Any, rows: pd.DataFrame, ranking: Ranking) -> Any:
    sheet, bold = book.add_worksheet("Ranked list"), {"bold": True, "bottom": 1}
    headers = book.add_format(bold | {"bg_color": "#DDEFE4"}), book.add_format(bold)
    for j, (name, cells) in enumerate(rows.head(200).items()):
        longest = 8 if name in ranking.figures else cells.astype("str").str.len().fillna(0).max()
        sheet.set_column(j, j, min(50, max(longest, len(str(name))) + 4))
        _write_text(sheet, 0, j, str(name), headers[name not in ranking.names.values()])
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), rows.shape[1] - 1)
    return sheet


def _write_text(sheet: Any, row: int, column: int, whole: str, *style: Any) -> bool:
    """Write text, which `write` would make a formula or a link of. Return whether it was cut."""
    text = whole
    if 2 * len(whole) > _MOST_CHARACTERS:  # Excel counts an emoji as two
        text = whole.encode("utf-16-le")[: 2 * _MOST_CHARACTERS].decode("utf-16-le", "ignore")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this on as XML
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text, *style)
    return text != whole


def _cells(column: pd.Series, reading: Reading | None, shown: str) -> list[Cell]:
    """Return a column's cells, with text that was read as a number as that number."""
    if column.dtype.kind == "M":
        column = pd.to_datetime(column).dt.tz_localize(None)
    values = column.astype(object).where(column.notna(), None).tolist()
    cells = [(v, "") if v is None or type(v) is str else _stored(v, shown) for v in values]
    places = [place for place, value in enumerate(values) if type(value) is str]
    if reading is None or not places:
        return cells
    text = pa.chunked_array([[values[place] for place in places]], pa.string())
    is_padded = as_mask(pc.match_substring_regex(text, _PADDED))
    if reading.kind == "number":
        is_wanted = ~is_padded
    else:  # ids and codes are numbers too, unless some would lose their zeros
        is_wanted = as_mask(pc.match_substring_regex(text, "^-?[0-9]+$"))
        is_wanted = is_wanted & (column.dtype != object and not is_padded.any())
    written = find_numbers(Cells(text.filter(is_wanted)))
    numbers = face_values(written, reading).tolist()
    units = [0] * len(numbers) if written.unit_places is None else written.unit_places.tolist()
    for place, number, unit in zip(np.compress(is_wanted, places), numbers, units, strict=True):
        if abs(number) < 1e15:
            cells[place] = _amount(number, written.units[unit], reading)
    return cells


def _amount(number: float, unit: str, reading: Reading) -> Cell:
    if not unit:
        return number, ""
    if unit == "%":
        decimals = len(f"{number:.6f}".rstrip("0").partition(".")[2])
        return round(number / 100, 14), f"0.{'0' * decimals}".rstrip(".") + "%"
    if unit == SHORT_TIME and reading.has_minutes_first:
        return number / (24 * 60), "[mm]:ss"
    if unit in (SHORT_TIME, LONG_TIME):
        return number / 24, unit.replace("h", "hh" if number < 24 else "[h]")
    name = unit.replace('"', "")
    return number, f'"{name}"General' if name.endswith(("$", "£")) else f'General" {name}"'


def _stored(value: Any, shown: str) -> Cell:
    """Return a typed value as Excel can hold it, or else as text."""
    if isinstance(value, int | float):  # Excel has no infinity, and would round a long id
        fits = abs(value) < (np.inf if isinstance(value, float) else 10**15)
        return (value, shown) if fits else (str(value), "")
    if isinstance(value, date):
        moment = pd.Timestamp(value).tz_localize(None).to_pydatetime(warn=False)
        has_time = moment.time() != time()
        if moment.date() < _FIRST_DAY:
            return str(moment if has_time else moment.date()), ""
        return moment, "yyyy-mm-dd" + " hh:mm:ss" * has_time
    if isinstance(value, time) or (isinstance(value, timedelta) and value >= timedelta()):
        usual = "hh:mm:ss" if isinstance(value, time) else "[h]:mm:ss"
        return value, shown if ":" in shown else usual
    return str(value), ""


def _spelled(value: object, shown: str, mark: str) -> str:
    """Write a workbook's cell as the workbook shows it: 7 and not 7.0, 22.5% and not 0.225."""
    if isinstance(value, timedelta) and value >= timedelta():
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, time) and not value.second and "s" not in shown:
        return f"{value:%H:%M}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    text = f"{round(value * 100, 12)}%" if is_percent_format(shown) else str(value)
    return re.sub(r"\.0(?=%?$)", "", text).replace(".", mark)


def _defused(text: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run. A signed number is safe."""
    risky = pc.match_substring_regex(text, _FORMULA)
    if not pc.any(risky).as_py():
        return text
    risky = pc.and_not(risky, pc.match_substring_regex(text, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
