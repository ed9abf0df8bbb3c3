"""Numbers and lists as people read them."""

import math
from collections.abc import Sequence


def number(value: float, digits: int = 3) -> str:
    """Round to about that many significant digits, keeping whole numbers whole.

    >>> number(12345.6), number(0.012345), number(2.0), number(2007)
    ('12,346', '0.0123', '2', '2007')
    """
    if value == 0 or not math.isfinite(value):
        return "0" if value == 0 else str(value).replace("inf", "∞")
    if not 1e-4 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:{',' if abs(value) >= 10_000 else ''}.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def numbers(values: Sequence[float], most: int = 17) -> list[str]:
    """Write numbers that stand side by side, with as many digits as tell them apart.

    >>> numbers([93.201, 93.2, 5])
    ['93.201', '93.2', '5']
    """
    tries = ([number(value, digits) for value in values] for digits in range(3, most + 1))
    apart = (texts for texts in tries if len(set(texts)) >= len(set(values)))
    return next(apart, list(map(number, values)))


def percent(share: float, decimals: int | None = None) -> str:
    """Write a share as a percentage that never rounds to a false 0% or 100%.

    >>> percent(0.286), percent(0.021), percent(0.99999), percent(1.0), percent(0.286, 1)
    ('29%', '2.1%', 'over 99.9%', '100%', '28.6%')
    """
    if math.isnan(share):
        return "n/a"
    if share in (0, 1):
        return f"{share:.0%}"
    if min(share, 1 - share) < 0.0005 and 0 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    usual = 1 if min(share, 1 - share) < 0.095 else 0
    return f"{share:.{usual if decimals is None else max(decimals, usual)}%}"


def listing(items: Sequence[str], most: int = 4) -> str:
    """Join items for a sentence.

    >>> listing(["a", "b", "c"]), listing(list("abcdef"), most=2)
    ('a, b and c', 'a, b and 4 more')
    """
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """Put a count before a regular noun.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
