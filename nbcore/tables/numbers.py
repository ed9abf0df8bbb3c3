"""Read numbers as people write them: 1.234,50 €, (300), 12%, 5 kg."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.distinct import distinct_cells
from nbcore.tables.grid import Cells, as_mask, sample_of
from nbcore.tables.missing import without_markers
from nbcore.tables.readings import Reading, cast_or_none

_CURRENCY = (
    r"(?:US|R|A|C|S|NZ|HK|MX|NT)?\$|[€£¥₹₽₩₺₪₦₱₫₴฿]|EUR|USD|GBP|CHF|JPY|CAD|AUD|INR|RUB|MXN|BRL|"
    r"PLN|SEK|NOK|DKK|CZK|HUF|RON|CNY|RMB|HKD|SGD|NZD|ZAR|AED|SAR|TRY|ARS|CLP|COP|NGN|KES|"
    r"kr\.?|zł|Kč|Rs\.?|руб\.?"
)
UNIT = (
    rf"{_CURRENCY}|%|°[CF]?|[kmµμ]?g|[kcm]?m|m[23²³]|h|mL|kWh?|[KMGT]B|mmHg|/(?:h|hr|mo|yr)|"
    r"(?i:kgs?|lbs?|oz|[kc]m|mi|ft|sq\.? ?ft|ml|km/h|mph|kcal|bpm|ms|secs?|mins?|hrs?|yrs?|pcs|"
    r"(?:year|month|week|day|hour|minute|second|euro|mile)s?)"
)
_SCALES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "bn": 1e9}  # only after a currency
_SAME_UNIT = {"EUR": "€", "euro": "€", "euros": "€", "USD": "$", "US$": "$", "GBP": "£"}
_WRITTEN = (
    rf"^(?P<lead>[-+(]?) ?(?P<before>{_CURRENCY}|%|) ?(?P<sign>[-+(]?)"
    r"(?P<digits>[0-9][0-9.,' ]*?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+|)"
    rf"(?P<close>\)?) ?(?P<after>{UNIT}|{'|'.join(_SCALES)}|) ?(?P<trail>[-)]?)$"
)
_ACCOUNTING_ZERO = rf"^(?:(?:{_CURRENCY}) *-|- *(?:{_CURRENCY}))$"
_GROUPED = r"[1-9][0-9]{0,2}(?:[MARK' ][0-9]{3})+"
_INDIAN = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_WITH_POINT = rf"^(?:[0-9]*|{_GROUPED.replace('MARK', ',')}|{_INDIAN})(?:\.[0-9]*)?$"
_WITH_COMMA = rf"^(?:[0-9]*|{_GROUPED.replace('MARK', '.')})(?:,[0-9]+)?$"
_PLAIN_SIGNS = {"[\u2212\u2013]": "-", "\u2019": "'"}

_WRITTEN_CELL = re.compile(_WRITTEN)
_COULD_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_PHONE = re.compile(r"\+[0-9][0-9 ]{8,}")
_TO_PLAIN = str.maketrans("\u2212\u2013\u2019", "--'")


def looks_like_number(cell: str) -> bool:
    parts = len(cell) < 60 and _WRITTEN_CELL.match(" ".join(cell.translate(_TO_PLAIN).split()))
    return bool(parts and (parts["before"] or parts["after"] not in _SCALES.keys() - {"m"}))


def read_numbers(cells: Cells) -> Reading:
    """Read a column with a decimal point and with a decimal comma. Other cells become NaN."""
    if cells.stored is None:
        return _read_text(cells.text)
    # What a workbook stores as a number is beyond doubt, whatever its text cells look like.
    is_stored = np.array([type(value) in (int, float) for value in cells.stored], dtype=bool)
    stored = np.where(is_stored, cells.stored, np.nan).astype(float)
    typed = _read_text(pc.if_else(is_stored, None, cells.text))
    if typed.unit == "%" and _are_fractions(stored[is_stored], typed.values):
        stored = as_percent(stored)
    rival = None if typed.rival_values is None else np.where(is_stored, stored, typed.rival_values)
    return replace(typed, values=np.where(is_stored, stored, typed.values), rival_values=rival)


def _are_fractions(stored: np.ndarray, percents: np.ndarray) -> bool:
    """Whether stored numbers are nearer to a hundredth of the typed percentages than to them."""
    if (np.abs(stored) <= 1).all() or np.isnan(percents).all():
        return True
    return bool(10 * np.median(np.abs(stored)) < np.nanmedian(np.abs(percents)))


def _are_unformatted(bare: np.ndarray, percents: np.ndarray) -> bool:
    """Whether 0.58 among 57% and 65% is a cell that lost its format."""
    bare, percents = np.abs(bare[~np.isnan(bare)]), np.abs(percents[~np.isnan(percents)])
    are_small = len(bare) and len(percents) and bare.max() < 1
    return bool(are_small and np.quantile(percents, 0.1) > 2)


def as_percent(shares: np.ndarray) -> np.ndarray:
    """A workbook stores the 12% that it shows as 0.12."""
    return np.round(shares * 100, 12)


def are_codes(text: pa.ChunkedArray, values: np.ndarray) -> bool:
    """Whether reading these whole numbers as amounts would lose leading zeros or last digits."""
    if all(_PHONE.fullmatch(cell) for cell in sample_of(text, 12)):
        return True
    highest = np.nanmax(values)
    if highest >= 1e15:
        return bool(pc.any(pc.match_substring_regex(text, r"^\s*[0-9]{16,}\s*$")).as_py())
    if values.dtype.kind == "i" and values.min() >= 0:
        longer = sum(np.count_nonzero(values >= 10**size) for size in range(1, len(str(highest))))
        if pc.sum(pc.binary_length(text)).as_py() == len(values) + longer:
            return False  # every character is a significant digit
    text = pc.ascii_ltrim_whitespace(text)
    lengths = pc.binary_length(text)
    suspects = pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, pa.scalar(1, pa.int32())))
    if not pc.any(suspects).as_py():
        return False
    padded = pc.unique(text.filter(suspects))
    if pc.any(pc.match_substring_regex(padded, r"^0[0-9x][0-9]+\s*$")).as_py():
        return True
    # A lone 05 among ages is a slip of the hand; 01 to 12 are codes.
    are_pairs = pc.all(pc.match_substring_regex(padded, r"^0[0-9]\s*$")).as_py()
    return bool(are_pairs and pc.mean(suspects).as_py() >= 0.05)


def _read_text(text: pa.ChunkedArray) -> Reading:
    if reading := _read_plain(text):
        return reading
    text = without_markers(text)
    return _read_plain(text) or _read_written(text)


def _read_plain(text: pa.ChunkedArray) -> Reading | None:
    """The fast way, for whole numbers and for decimals whose point cannot mark thousands."""
    sample = sample_of(text)
    has_points = any("." in cell for cell in sample)
    if not has_points and (whole := cast_or_none(text, sample, pa.int64())) is not None:
        return Reading(whole)
    if all("." not in cell or _COULD_BE_THOUSANDS.fullmatch(cell) for cell in sample):
        return None
    values = cast_or_none(text, sample, pa.float64())
    if values is None or np.isinf(values).any():
        return None
    return Reading(values, votes=len(values))


def _read_written(text: pa.ChunkedArray) -> Reading:
    distinct, places = distinct_cells(text)
    if pc.any(pc.match_substring(distinct, "  ")).as_py():  # accounting formats pad the sign
        distinct = pc.replace_substring_regex(distinct, " +", " ")
    if not pc.all(pc.string_is_ascii(distinct)).as_py():
        distinct = pc.utf8_normalize(distinct, "NFKC")
        for fancy, plain in _PLAIN_SIGNS.items():
            distinct = pc.replace_substring_regex(distinct, fancy, plain)
    distinct = pc.replace_substring_regex(distinct, _ACCOUNTING_ZERO, "0")
    parts = pc.extract_regex(distinct, _WRITTEN)

    def joined(*names: str) -> pa.Array:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    signs = joined("lead", "sign", "close", "trail")
    factors = np.select(
        [as_mask(pc.is_in(signs, pa.array(marks))) for marks in (["", "+"], ["-", "()"])],
        [1.0, -1.0],
        np.nan,
    )
    units, scales = _units(pc.struct_field(parts, "before"), pc.struct_field(parts, "after"))
    factors *= scales
    unit, is_other_unit = _commonest_unit(units, places)
    factors[is_other_unit] = np.nan

    digits, number = pc.struct_field(parts, "digits"), joined("digits", "exponent")
    is_bare, attempts = as_mask(pc.equal(units, "")), []
    for pattern, decimal, thousands in ((_WITH_POINT, ".", ","), (_WITH_COMMA, ",", ".")):
        fitting = pc.if_else(pc.match_substring_regex(digits, pattern), number, None)
        for mark in (thousands, "'", " "):
            fitting = pc.replace_substring(fitting, mark, "")
        values = np.asarray(pc.replace_substring(fitting, decimal, ".").cast(pa.float64()))
        values = np.where(np.isinf(values), np.nan, values) * factors
        if unit == "%" and _are_unformatted(values[is_bare], values[~is_bare]):
            values = np.where(is_bare, as_percent(values), values)
        attempts.append(np.append(values, np.nan)[places])
    return Reading.of(attempts[0], attempts[1], unit)


def _units(before: pa.Array, after: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Return each cell's unit and multiplier: $1.2k is 1,200 in $, but 4K is no number."""
    place = np.asarray(pc.index_in(after, pa.array(list(_SCALES))).fill_null(-1))
    is_money = as_mask(pc.not_equal(before, ""))
    is_scaled = (place >= 0) & (is_money | as_mask(pc.not_equal(after, "m")))
    scales = np.where(is_money, np.array(list(_SCALES.values()))[place], np.nan)
    units = pc.binary_join_element_wise(before, pc.if_else(is_scaled, "", after), "")
    return units, np.where(is_scaled, scales, 1.0)


def _commonest_unit(units: pa.Array, places: np.ndarray) -> tuple[str, np.ndarray]:
    """Return the column's unit, and which cells have another: 5 kg and 300 g do not compare."""
    spellings, which = distinct_cells(pa.chunked_array([units.fill_null("")]))
    written = spellings.to_pylist()
    names = np.array([_SAME_UNIT.get(u, u).lower().removesuffix("s") for u in written], dtype=str)
    counts = np.bincount(which[places[places >= 0]], minlength=len(names)) * (names != "")
    if not counts.any():
        return "", np.zeros(len(units), bool)
    best = int(counts.argmax())
    return written[best], ((names != "") & (names != names[best]))[which]
