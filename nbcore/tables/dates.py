"""Read dates as people write them: 2024-01-31, 31/01/24 14:05, Jan 31st, 2024."""

import re
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.distinct import distinct_cells
from nbcore.tables.grid import as_mask, sample_of
from nbcore.tables.labels import name_words, vocabulary
from nbcore.tables.missing import without_markers
from nbcore.tables.readings import Reading, cast_or_none

# English, Spanish, German, French and Russian. The first three letters are an abbreviation too.
_MONTH_NAMES = (
    "january enero januar janvier janv января январь",
    "february febrero februar février févr февраля февраль",
    "march marzo märz mrz mars марта март",
    "april abril avril апреля апрель",
    "may mayo mai мая май",
    "june junio juni juin июня июнь",
    "july julio juli juillet juil июля июль",
    "august agosto août августа август",
    "september sept septiembre septembre сентября сентябрь",
    "october octubre oktober octobre октября октябрь",
    "november noviembre novembre ноября ноябрь",
    "december diciembre dezember décembre декабря декабрь",
)
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "jui"
}
_FIELD = r"[0-9]{1,4}|[a-zéûäа-я]{3,10}"
_WRITTEN = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>{_FIELD})(?:st|nd|rd|th)?(?P<mark> de |\.? |[-/.年])(?P<b>{_FIELD})(?:st|nd|rd|th)?"
    r"(?:(?: de |[.,]? |[-/.,月])(?P<c>[0-9]{1,4})日?)?"
    r"(?:(?:t|,? +| at )(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2}(?:\.[0-9]+)?))? ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[-+][0-9]{1,2}:?(?:[0-9]{2})?)?)?$"
)
_WRITTEN_CELL = re.compile(_WRITTEN)
_HOURS = (
    r"^(?P<hour>[0-9]{1,5}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?$"
)
_DATE_WORDS = vocabulary("date datetime fecha datum дата dob birthday birthdate")
_NO_DATE = np.array("NaT", "datetime64[us]")
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")


def looks_like_date(cell: str) -> bool:
    parts = _WRITTEN_CELL.match(" ".join(cell[:60].lower().split()))
    if not parts:
        return False
    fields = parts["a"], parts["b"]
    has_year = bool(parts["c"]) or any(field.isdigit() and len(field) == 4 for field in fields)
    has_thousands = parts["b"].isdigit() and len(parts["b"]) == 3  # as in 1.410,50
    if has_thousands or (not parts["c"] and parts["mark"] == "."):
        return False
    return has_year and all(field.isdigit() or field in _MONTHS for field in fields)


def read_dates(text: pa.ChunkedArray) -> Reading:
    """Read a column day first and month first. Times stay as on the clock, in any time zone."""
    standard = cast_or_none(text, sample_of(text), pa.timestamp("us"))
    if standard is not None:
        return Reading(standard)
    parts, places = _parts(text, _WRITTEN)
    day_first, month_first = _calendar_days(parts)
    seconds = _seconds(parts)
    clock = np.round(np.where(seconds < 25 * 3600, seconds, np.nan) * 1e6).astype("m8[us]")
    return Reading.of(
        np.append(day_first + clock, _NO_DATE)[places],
        np.append(month_first + clock, _NO_DATE)[places],
    )


def read_hours(text: pa.ChunkedArray) -> Reading | None:
    """Read a column of clock times or durations as hours, so that 14:30 is 14.5."""
    sample = [cell.strip().lower() for cell in sample_of(text)]
    if 2 * sum(":" in cell and bool(re.match(_HOURS, cell)) for cell in sample) <= len(sample):
        return None
    parts, places = _parts(text, _HOURS)
    hours = np.where(as_mask(parts.is_valid()), _seconds(parts) / 3600, np.nan)
    is_short, unit = as_mask(pc.equal(pc.struct_field(parts, "second"), "")), "h"
    if 24 < hours[is_short].max(initial=0) < 60 and not (hours[~is_short] >= 10).any():
        hours, unit = np.where(is_short, hours, hours * 60), "min"  # 35:00 and 1:09:39 in a race
    return Reading(np.append(hours, np.nan)[places], unit=unit)


def _parts(text: pa.ChunkedArray, pattern: str) -> tuple[pa.Array, np.ndarray]:
    """Return the pattern's groups in each different cell, and every row's place among them."""
    distinct, places = distinct_cells(without_markers(text))
    plain = pc.utf8_lower(pc.replace_substring_regex(distinct, "[ \u00a0\u202f]+", " "))
    return pc.extract_regex(plain, pattern), places


def with_swaps_undone(dates: Reading, stored: np.ndarray) -> Reading:
    """Mend a column that a spreadsheet half converted, taking its days for months or the reverse.

    It then stores as dates just the cells that fit either order, and leaves the others as text.
    """
    is_stored = np.array([isinstance(value, date) for value in stored], dtype=bool)
    written = pd.DatetimeIndex(dates.values[~is_stored]).dropna()
    taken = pd.DatetimeIndex(dates.values[is_stored])
    if min(len(written), len(taken)) < 5 or not taken.day.max() <= 12 < written.day.min():
        return dates
    are_months = taken.day.nunique() >= 5 or taken.day.isin(written.month).all()
    if not are_months or taken.day.max() == 1 or dates.verdict is None:
        return dates
    values = dates.values.copy()
    days = _days(*(np.asarray(field) for field in (taken.year, taken.day, taken.month)))
    values[is_stored] = days + (taken - taken.normalize()).to_numpy()
    return replace(dates, values=values, swapped=is_stored & (values != dates.values))


def is_named_as_date(name: str) -> bool:
    words = name_words(name)
    is_plain = 0 < len(words) <= 3 and "to" not in words  # not "sales to date"
    return is_plain and not _DATE_WORDS.isdisjoint({words[0], words[-1]})


def dates_from_numbers(values: np.ndarray) -> np.ndarray:
    """Read 20240131, and a spreadsheet's day numbers from 1927 to 2064, as dates."""
    values = values.astype(float)
    is_serial = (values >= 10_000) & (values <= 60_000)
    seconds = np.round(np.where(is_serial, values, np.nan) * 86_400).astype("m8[s]")
    compact = _days(values // 10_000, values // 100 % 100, values % 100)
    return np.where(is_serial, _SPREADSHEET_EPOCH + seconds, compact)


def _number(field: pa.Array) -> np.ndarray:
    is_number = pc.ascii_is_decimal(pc.utf8_slice_codeunits(field, 0, 1))
    return np.asarray(pc.if_else(is_number, field, None).cast(pa.float64()))


def _calendar_days(parts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    fields = [pc.struct_field(parts, name) for name in "abc"]
    a, b, c = map(_number, fields)
    a_size, b_size, c_size = (np.asarray(pc.utf8_length(field).fill_null(0)) for field in fields)
    months = np.array([*_MONTHS.values(), np.nan])
    a_month, b_month = (
        months[np.asarray(pc.index_in(field, pa.array(list(_MONTHS))).fill_null(-1))]
        for field in fields[:2]
    )
    has_dots = as_mask(pc.equal(pc.struct_field(parts, "mark"), "."))
    # Beside both 55 and 85, as among dates of birth, 37 is 1937.
    late = c[(c_size == 2) & (c >= 50)]
    latest = 29 if (late < 70).any() and (late >= 70).any() else 49
    year = np.select([c_size == 4, c_size == 2], [c, c + np.where(c > latest, 1900, 2000)], np.nan)
    year[has_dots & (c_size == 2) & (a_size + b_size < 4)] = np.nan  # 1.2.10 is a version
    month = np.fmax(b, b_month)
    forms = [
        (has_dots & (c_size == 0), _NO_DATE),
        (a > 999, _days(a, month, np.where(c_size == 0, 1, c))),
        ((b > 999) & (c_size == 0), _days(b, np.fmax(a, a_month), np.ones_like(b))),
        (a_month > 0, _days(year, a_month, b)),
        (b_month > 0, _days(year, b_month, a)),
    ]
    conditions, dates = [form[0] for form in forms], [form[1] for form in forms]
    day_first = np.select(conditions, dates, _days(year, b, a))
    month_first = np.select(conditions, dates, _days(year, a, b))
    # Where dates are written with dots, the day comes first.
    return day_first, np.where(
        has_dots & (c_size > 0) & (b <= 12) & (a < 32), _NO_DATE, month_first
    )


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    fits = (
        (((year >= 1600) & (year <= 2300)) | (year == 9999))
        & (month >= 1)
        & (month <= 12)
        & (day >= 1)
    )
    months = np.where(fits, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("M8[M]")
    days = months.astype("M8[D]") + np.where(fits, day - 1, 0).astype("m8[D]")
    return np.where(fits & (days.astype("M8[M]") == months), days, _NO_DATE)


def _seconds(parts: pa.Array) -> np.ndarray:
    hour, minute, second = (
        np.nan_to_num(_number(pc.struct_field(parts, name)))
        for name in ("hour", "minute", "second")
    )
    half = pc.struct_field(parts, "half")
    is_morning, is_evening = as_mask(pc.equal(half, "a")), as_mask(pc.equal(half, "p"))
    hour = np.where(is_morning | is_evening, hour % 12 + 12 * is_evening, hour)
    return np.where((minute < 60) & (second < 61), hour * 3600 + minute * 60 + second, np.nan)
