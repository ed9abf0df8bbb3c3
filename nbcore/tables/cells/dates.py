"""Read dates as people write them: 2024-01-31, 31/01/24 14:05, 3 de gener de 2024."""

import re
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.cells.conventions import TwoWays
from nbcore.tables.cells.missing import without_markers
from nbcore.tables.cells.numbers import find_numbers
from nbcore.tables.cells.reading import Reading, Remark
from nbcore.tables.cells.units import TIME, seconds_of
from nbcore.tables.grid import Cells, at_places, cast_or_none, distinct_cells, sample_of
from nbcore.tables.labels import name_words, vocabulary
from nbcore.tables.languages import WORD, language_of_dates, month_of

_ZONE = r" ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[-+][0-9]{1,2}:?(?:[0-9]{2})?)?"
_DAY_AND_TIME = rf"^(?P<day>[^:]*?)(?:(?:t|,? (?:- )?){TIME}{_ZONE}(?P<year> [0-9]{{4}})?)?$"
_ONLY_NUMBERS = re.compile(r"\d+(\. ?|[-/ ])\d+(?:\1\d+\.?)?")
_CODE = re.compile(r"[a-z]+[-/]?\d{4}")  # PRO-2001 and PRO-2002 are not Czech Decembers
_DATE_WORDS = vocabulary("date datetime fecha datum дата dob birthday birthdate geburtsdatum")
_MONTH_WORDS = vocabulary("month monthly mes mese mois monat maand месяц")
_NO_DATE = np.array("NaT", "datetime64[us]")
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
_NO_FIELDS = (np.nan,) * 5


@dataclass(frozen=True)
class WrittenDates:
    ways: TwoWays  # day first, and month first
    language: str = ""
    has_short_year: np.ndarray | None = None  # these stand in 1950 to 2049 for now
    swapped: np.ndarray | None = None  # the dates whose day and month were put right


def looks_like_date(cell: str) -> bool:
    parts = len(cell) < 70 and re.match(_DAY_AND_TIME, " ".join(cell.lower().split()))
    return bool(parts and _fields(parts["day"] + (parts["year"] or ""), "") is not _NO_FIELDS)


def is_named_as_date(name: str) -> bool:
    words = name_words(name)
    is_plain = 0 < len(words) <= 3 and "to" not in words  # not "sales to date"
    return is_plain and not _DATE_WORDS.isdisjoint({words[0], words[-1]})


def find_dates(cells: Cells, language: str | None = None) -> WrittenDates:
    """Read a column day first and month first. Times stay as on the clock, in any time zone."""
    standard = cast_or_none(cells.text, pa.timestamp("us"))
    if standard is not None:
        return WrittenDates(TwoWays(standard))
    dates = _written(cells.text, language)
    if cells.stored is not None:
        dates = _with_swaps_undone(dates, cells.stored)
    ways = dates.ways
    if (is_unread := pd.isna(ways.values)).sum() == cells.text.null_count:
        return dates
    usual, rival = ways.under(True).copy(), ways.under(False).copy()
    numbers = find_numbers(cells[is_unread]).ways.values
    usual[is_unread] = rival[is_unread] = dates_from_numbers(numbers)
    ways = replace(ways, values=usual, rival_values=None if ways.rival_values is None else rival)
    return replace(dates, ways=ways)


def guess_dates(written: WrittenDates) -> Reading:
    """Guess all but the order of day and month, on which the other columns have a say."""
    years = pd.DatetimeIndex(written.ways.values).year.to_numpy(float)
    is_short = np.zeros(len(years), bool) | (
        written.has_short_year is not None and written.has_short_year
    )
    short, full = years[is_short], years[~is_short & (years > 1900) & (years < 2100)]
    # Beside both 55 and 85, as among dates of birth, 37 is 1937. So it is beside 1941.
    is_old = (short < 1970).any() and ((short >= 1970) & (short < 2000)).any()
    first_year = 1930 if is_old else 1950
    if len(full) and full.min() < 1960:
        first_year = int(min(first_year, max(full.min() - 15, full.max() - 95)))
    return Reading("date", first_year=first_year, language=written.language)


def monthly_order(ways: TwoWays, name: str) -> bool | None:
    """Return the order that makes each date the 1st of a month, if they cannot well be days.

    Read the other way they are the first days of January, which is credible only for one year.
    """
    if ways.rival_values is None:
        return None
    for day_first in (True, False):
        days = pd.DatetimeIndex(ways.under(day_first)).dropna().normalize().unique()
        is_monthly = days.year.nunique() > 1 or not _MONTH_WORDS.isdisjoint(name_words(name))
        if is_monthly and len(days) > 2 and (days.day == 1).all():
            return day_first
    return None


def read_dates(written: WrittenDates, reading: Reading) -> tuple[np.ndarray, list[Remark]]:
    """Return the dates. With no order of day and month, those that need one are missing."""
    values = written.ways.under(reading.day_first)
    if written.has_short_year is not None:
        months = values.astype("M8[M]")
        is_late = written.has_short_year & (months >= np.datetime64(str(reading.first_year + 100)))
        values = np.where(is_late, (months - np.timedelta64(1200, "M")) + (values - months), values)
    if reading.day_first is None and written.ways.rival_values is not None:
        values = np.where(written.ways.doubtful, _NO_DATE, values)
    why = "stored by the spreadsheet with day and month swapped, put right"
    return values, [] if written.swapped is None else [Remark(written.swapped, why)]


def dates_from_numbers(values: np.ndarray) -> np.ndarray:
    """Read 20240131, and a spreadsheet's day numbers from 1927 to 2064, as dates."""
    values = values.astype(float)
    is_serial = (values >= 10_000) & (values <= 60_000)
    seconds = np.round(np.where(is_serial, values, np.nan) * 86_400).astype("m8[s]")
    compact = _days(values // 10_000, values // 100 % 100, values % 100)
    return np.where(is_serial, _SPREADSHEET_EPOCH + seconds, compact)


def _written(text: pa.ChunkedArray, language: str | None) -> WrittenDates:
    distinct, places = distinct_cells(without_markers(text))
    plain = pc.utf8_lower(pc.replace_substring_regex(distinct, "[ \u00a0\u202f]+", " "))
    parts = pc.extract_regex(plain, _DAY_AND_TIME)
    days = pc.binary_join_element_wise(*(pc.struct_field(parts, n) for n in ("day", "year")), "")
    days, day_places = distinct_cells(pa.chunked_array([days]))
    if language is None:
        sample = [day for day in sample_of(pa.chunked_array([days]), 400) if looks_like_date(day)]
        language = language_of_dates(words := set(WORD.findall(" ".join(sample))))
        if language and len(words) == 1 and all(map(_CODE.fullmatch, sample)):
            days = pa.array([""] * len(days), pa.string())
    fields = np.array([*(_fields(day, language) for day in days.to_pylist()), _NO_FIELDS])
    year, month, day, rival_month, rival_day = fields.T
    is_short = year < 100
    year = np.where(is_short, year + np.where(year < 50, 2000, 1900), year)
    seconds = seconds_of(parts)
    clock = np.round(np.where(seconds < 25 * 3600, seconds, np.nan) * 1e6).astype("m8[us]")
    usual, rival = (
        at_places(found[day_places] + clock, places, _NO_DATE)
        for found in (_days(year, month, day), _days(year, rival_month, rival_day))
    )
    is_short = at_places(is_short[day_places], places, False)
    return WrittenDates(TwoWays.of(usual, rival), language, is_short if is_short.any() else None)


def _fields(text: str, language: str) -> tuple[float, ...]:
    """Return a day's year, its month and day, and its month and day if the month comes first."""
    digits, words = re.findall(r"\d+", text), WORD.findall(text)
    sizes = "".join("?ssxL"[min(len(part), 5) % 5] for part in digits)  # short, or long as a year
    is_year_alone = sizes == "L" and len(words) == 1 and len(text) < 20
    if not (is_year_alone or re.fullmatch("Lss?|s?sL|s?ss", sizes)) or len(words) > 5:
        return _NO_FIELDS
    if sizes[-1] == "s" and sizes[0] != "L" and len(digits[-1]) == 1:
        return _NO_FIELDS
    numbers = list(map(int, digits))
    year = numbers.pop(0 if sizes[0] == "L" else -1)
    if (year < 1600 and "L" in sizes) or (is_year_alone and year > 2060):
        return _NO_FIELDS
    if len(numbers) < 2 and words and all(word.isascii() and len(word) < 2 for word in words):
        return _NO_FIELDS  # a code such as C2024, which is not worth a look-up
    months = [month_of(word, language) for word in words]
    if None in months:
        return _NO_FIELDS
    if len(numbers) < 2 and (named := [month for month in months if month]):
        return year, *(named[-1], (*numbers, 1)[0]) * 2
    return _numbered(text, digits, year, numbers) if numbers else _NO_FIELDS


def _numbered(text: str, digits: list[str], year: int, numbers: list[int]) -> tuple[float, ...]:
    marks = _ONLY_NUMBERS.search(text)
    is_bare, has_dots = not WORD.search(text), bool(marks and marks[1].startswith("."))
    if is_bare and not _ONLY_NUMBERS.fullmatch(text):
        return _NO_FIELDS
    if len(numbers) == 1:
        is_month = year > 99 and not has_dots and (is_bare or not text.isascii())
        return (year, *(numbers[0], 1) * 2) if is_month else _NO_FIELDS
    first, second = numbers
    if len(digits[0]) == 4:
        return year, first, second, first, second
    if has_dots and year < 100 and len(digits[0] + digits[1]) < 4:  # 1.2.10 is a version
        return _NO_FIELDS
    is_day_first = has_dots and second <= 12  # as wherever dates are written with dots
    return year, second, first, np.nan if is_day_first else first, second


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    is_year = ((year >= 1600) & (year <= 2300)) | (year == 9999)
    fits = is_year & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(fits, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("M8[M]")
    days = months.astype("M8[D]") + np.where(fits, day - 1, 0).astype("m8[D]")
    return np.where(fits & (days.astype("M8[M]") == months), days, _NO_DATE)


def _with_swaps_undone(dates: WrittenDates, stored: np.ndarray) -> WrittenDates:
    """Mend a column that a spreadsheet half converted, taking its days for months or the reverse.

    It then stores as dates just the cells that fit either order, and leaves the others as text.
    """
    ways, is_stored = dates.ways, np.array([isinstance(v, date) for v in stored], dtype=bool)
    written = pd.DatetimeIndex(ways.values[~is_stored]).dropna()
    taken = pd.DatetimeIndex(ways.values[is_stored])
    if min(len(written), len(taken)) < 5 or not taken.day.max() <= 12 < written.day.min():
        return dates
    are_months = taken.day.nunique() >= 5 or taken.day.isin(written.month).all()
    if not are_months or taken.day.max() == 1 or ways.verdict is None:
        return dates
    values = ways.values.copy()
    days = _days(*(np.asarray(field) for field in (taken.year, taken.day, taken.month)))
    values[is_stored] = days + (taken - taken.normalize()).to_numpy()
    swapped = is_stored & (values != ways.values)
    return replace(dates, ways=replace(ways, values=values), swapped=swapped)
