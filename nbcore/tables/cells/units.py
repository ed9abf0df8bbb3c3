"""The units and currencies that stand beside numbers, and times such as 14:30."""

import re
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.grid import as_mask
from nbcore.tables.languages import currency_of, meanings_of

# Stand-ins for a unit, where the cell's form says how it is meant.
SHORT_TIME, LONG_TIME, STORED_PERCENT = "h:mm", "h:mm:ss", "0%"
TIME = (
    r"(?P<hour>[0-9]{1,5}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-6][0-9](?:[.,][0-9]+)?))?"
    r" ?(?:(?P<half>[apAP])\.? ?[mM]\.?|h|[uU]hr)?"
)
_MEASURE = re.compile(
    r"%|°[CF]?|[kmµμ]?g|[kcm]?m|m[23²³]|h|mL|kWh?|[KMGT]B|mmHg|/(?:h|hr|mo|yr)|"
    r"(?i:kgs?|lbs?|oz|[kc]m|mi|ft|sq\.? ?ft|ml|km/h|mph|kcal|bpm|ms|secs?|mins?|hrs?|yrs?|pcs|"
    r"(?:year|month|week|day|hour|minute|second|euro|mile)s?)"
)
_SCALES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "bn": 1e9}  # only with a currency


def is_unit(text: str) -> bool:
    if _MEASURE.fullmatch(text):
        return True
    is_word = len(text) > 1 or not text.isascii()
    is_plain = len(text) < 16 and not re.search(r"[\d:]", text)
    return is_plain and (is_word or text == "$") and bool(currency_of(text) or meanings_of(text))


@lru_cache(maxsize=1024)
def unit_and_scale(before: str, after: str) -> tuple[str, float]:
    """Return what the text around a number means: $1.2k is 1,200 in $. NaN if it is no unit."""
    name = after.strip()
    if before:
        if before != "%" and ((before.istitle() and len(before) > 3) or not currency_of(before)):
            return "", np.nan
        if not name or name in _SCALES or are_same_unit(before, name):
            return before, _SCALES.get(name, 1)
        return (before + name, 1) if _MEASURE.fullmatch(name) else ("", np.nan)
    if name[:1] in _SCALES and name[1:].strip() in ("€", "$", "£"):
        return name[-1], _SCALES[name[0]]
    # Letters right after digits make a code, such as 4K or 12ab, unless they are a well-known unit.
    is_code = name == after and name.isascii() and name.isalnum() and not _MEASURE.fullmatch(name)
    is_code &= name not in ("EUR", "USD", "kr")
    return (name, 1) if not name or (not is_code and is_unit(name)) else ("", np.nan)


def are_same_unit(one: str, other: str) -> bool:
    if one.lower().removesuffix("s") == other.lower().removesuffix("s"):
        return True
    return not meanings_of(one).isdisjoint(meanings_of(other))


def is_percent_format(number_format: str) -> bool:
    """Whether a workbook shows its 0.12 as 12%."""
    return "%" in re.sub(r'".*?"|\\.', "", number_format)


def seconds_of(parts: pa.Array) -> np.ndarray:
    """Return the time in each match of TIME, which is 0 where it has none."""
    hour, minute, second = (
        np.asarray(pc.utf8_lpad(field, 1, "0").cast(pa.float64()).fill_null(0))
        for name in ("hour", "minute", "second")
        for field in [pc.replace_substring(pc.struct_field(parts, name), ",", ".")]
    )
    half = pc.ascii_lower(pc.struct_field(parts, "half"))
    is_morning, is_evening = as_mask(pc.equal(half, "a")), as_mask(pc.equal(half, "p"))
    hour = np.where(is_morning | is_evening, hour % 12 + 12 * is_evening, hour)
    return hour * 3600 + minute * 60 + second
