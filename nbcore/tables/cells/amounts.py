"""Put a column's numbers on one scale: guess its unit and marks, and apply them."""

from dataclasses import replace

import numpy as np

from nbcore.tables.cells.conventions import TwoWays
from nbcore.tables.cells.numbers import WrittenNumbers
from nbcore.tables.cells.reading import Reading, Remark
from nbcore.tables.cells.units import LONG_TIME, SHORT_TIME, STORED_PERCENT, are_same_unit
from nbcore.whole_numbers import are_whole

_SAMPLE = 2_000


def guess_amounts(written: WrittenNumbers, number_format: str = "") -> Reading:
    """Guess all but the decimal mark, on which the other columns have a say."""
    reading, ways = guess_unit(written, Reading("number"), number_format), written.ways
    if not reading.unit:
        are_shares = not (np.abs(ways.values) > 1).any()
        reading = replace(reading, is_share=are_shares or bool(written.have(STORED_PERCENT).any()))
    sizes, thousands = _sure_sizes(ways), np.abs(_as_thousands(ways)[ways.doubtful])
    is_whole = (
        len(np.unique(sizes)) >= 3
        and np.quantile(sizes, 0.2) >= 100
        and _are_sure_cells_whole(ways)
        and (not len(thousands) or np.median(thousands) <= 100 * sizes.max())
    )
    return replace(reading, is_whole=bool(is_whole))


def guess_unit(written: WrittenNumbers, reading: Reading, number_format: str = "") -> Reading:
    """Give a reading the commonest unit of these cells."""
    if written.unit_places is None:
        return reading
    values, units = written.ways.values, np.array(written.units)
    counts = np.bincount(written.unit_places[~np.isnan(values)], minlength=len(units))
    counts *= ~np.isin(units, ["", STORED_PERCENT, "%" * reading.is_share])
    unit = str(units[counts.argmax()]) if counts.any() else ""
    if unit in (SHORT_TIME, LONG_TIME):
        short, long = values[written.have(SHORT_TIME)], values[written.have(LONG_TIME)]
        if 24 < short.max(initial=0) < 60 and not (long >= 10).any():  # 35:00 beside 1:09:39
            return replace(reading, unit="min", has_minutes_first=True)
        is_stopwatch = not len(short) and long.max() < 3 and not are_whole(np.round(long * 60, 6))
        is_stopwatch = "h" not in number_format.lower() if ":" in number_format else is_stopwatch
        return replace(reading, unit="h", has_minutes_first=bool(is_stopwatch))
    if unit == "%":
        percents, bare = np.abs(values[written.have("%")]), np.abs(values[written.have("")])
        largest = max(1.5 * percents.max() / 100, float(len(bare) >= len(percents)))
        is_clear = np.mean((percents > 0) & (percents <= largest)) < 0.1 and (bare <= largest).all()
        reading = replace(reading, largest_fraction=float(f"{largest * 1.01:.3g}") * bool(is_clear))
    return replace(reading, unit=unit)


def likely_point(ways: TwoWays, unit: str, separator: str | None) -> bool | None:
    """Judge a column whose every mark has exactly three digits after it. None: ask."""
    doubtful = ways.doubtful
    if unit in ("$", "£"):
        return True
    with_point, as_thousands = ways.under(True), _as_thousands(ways)[doubtful]
    mark_is_point = bool(with_point[doubtful][0] != as_thousands[0])
    is_euros = unit in ("€", "EUR")
    if separator == "," and not (is_euros and mark_is_point):
        return True
    # Decimals would show as 1.5 or as 950.000; only thousands give 950 beside 1.500.
    has_bare_hundreds = (np.abs(with_point[~doubtful]) >= 100).any()
    if has_bare_hundreds and ((as_thousands % 10 == 0).any() or len(as_thousands) >= 20):
        return not mark_is_point
    if separator == ";":  # the separator of places that write a decimal comma
        return None if mark_is_point else False
    # Prices have no third decimal, and measurements seldom all end in 0.
    are_round = len(as_thousands) >= 3 and (as_thousands % 10 == 0).mean() > 0.8
    return True if mark_is_point and not (is_euros or (are_round and separator == "\t")) else None


def face_values(written: WrittenNumbers, reading: Reading) -> np.ndarray:
    """Return the numbers as written, each in its own unit."""
    ways = written.ways
    if reading.is_whole and ways.rival_values is not None and _are_sure_cells_whole(ways):
        return _as_thousands(ways)
    return ways.under(reading.decimal != ",")


def read_amounts(written: WrittenNumbers, reading: Reading) -> tuple[np.ndarray, list[Remark]]:
    """Return the values in the reading's unit. A cell in any other unit is missing."""
    values, remarks = face_values(written, reading), []
    if written.ways.rival_values is not None:
        is_moved = written.ways.doubtful & (values != written.ways.under(reading.decimal != ","))
        remarks.append(Remark(is_moved, "read as thousands, like the whole numbers around"))
        why = "read as written, though a thousand times off the numbers around"
        remarks.append(Remark(_are_out_of_scale(written.ways, values), why))
    if written.unit_places is not None:
        factors = np.array([_factor(unit, reading) for unit in written.units])
        values = _times(values, factors[written.unit_places])
    if reading.unit == "%" and reading.largest_fraction:
        is_bare = written.have("") & (values != 0)
        if (np.abs(values[is_bare]) <= reading.largest_fraction).all():
            remarks.append(Remark(is_bare, "with no % among percentages, read as a fraction"))
            return _times(values, np.where(is_bare, 100, 1)), remarks
    if reading.unit == "%":
        is_small = written.have("") & (values != 0) & (np.abs(values) < 1)
        remarks.append(Remark(is_small, "with no % among percentages, read as written"))
    return values, remarks


def _factor(unit: str, reading: Reading) -> float:
    if unit in (SHORT_TIME, LONG_TIME):
        per_hour = {"h": 1.0, "min": 60.0}.get(reading.unit, np.nan)
        return per_hour / 60 if unit == SHORT_TIME and reading.has_minutes_first else per_hour
    if unit in ("%", STORED_PERCENT) and (reading.is_share or reading.unit in ("", "%")):
        return (0.01 if unit == "%" else 1) * (1 if reading.is_share else 100)
    return 1 if not unit or are_same_unit(unit, reading.unit) else np.nan


def _times(values: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """Multiply, leaving no stray last digit: 0.07 times 100 is 7."""
    with np.errstate(over="ignore"):
        return np.where(factors == 1, values, np.round(values * factors, 12))


def _as_thousands(ways: TwoWays) -> np.ndarray:
    if ways.rival_values is None:
        return ways.values
    return np.where(np.abs(ways.values) < np.abs(ways.rival_values), ways.rival_values, ways.values)


def _sure_sizes(ways: TwoWays) -> np.ndarray:
    """Return the sizes of some cells that can be read in only one way, and are not 0."""
    sure = ways.values if ways.rival_values is None else ways.values[~ways.doubtful]
    sizes = np.abs(sure[:: len(sure) // _SAMPLE + 1])
    return sizes[sizes > 0]


def _are_sure_cells_whole(ways: TwoWays) -> bool:
    return are_whole(ways.values[~ways.doubtful & ~np.isnan(ways.values)])


def _are_out_of_scale(ways: TwoWays, values: np.ndarray) -> np.ndarray:
    """Mark the rare doubtful cells that would fit the others far better if read the other way."""
    doubtful, sizes = ways.doubtful, _sure_sizes(ways)
    if len(sizes) < 5 or doubtful.mean() > 0.2:
        return np.zeros(len(values), bool)
    low, high = np.quantile(sizes, [0.05, 0.95])
    read, other = np.abs(values), np.abs(ways.under(True) + ways.under(False) - values)
    return (
        doubtful & ((read < low / 20) | (read > high * 20)) & (other > low / 2) & (other < high * 2)
    )
