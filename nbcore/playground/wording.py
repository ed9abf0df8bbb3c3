"""The Playground's numbers and sentences."""

import math

from nbcore.wording import number

_LEAST_PLAIN, _MOST_PLAIN = math.log(1e-4), math.log(1e6)


def factor(log: float) -> str:
    """Write a number from its logarithm, since a product of heights can be too small to hold.

    >>> factor(math.log(0.02345)), factor(-1000), factor(-math.inf), factor(-1e9)
    ('0.0234', '5.1e-435', '0', '≈ 0')
    """
    if log == -math.inf or _LEAST_PLAIN <= log < _MOST_PLAIN:
        return number(math.exp(log))
    if abs(log) > 2e4:
        return "≈ 0" if log < 0 else "≈ ∞"
    power, rest = divmod(log / math.log(10), 1)
    digits, carry = f"{10**rest:.1e}".split("e")
    return f"{digits}e{int(power) + int(carry)}"


def about_pulled(loss: float) -> str:
    """Say what the pulled bells lose, in log-likelihood, against the fitted ones."""
    if abs(loss) < 0.005:
        return "Your bells fit the points as well as the fitted ones."
    if loss < 0:
        return "Your bells fit the points better, because smoothing has widened the fitted ones."
    times = factor(loss) if loss < _MOST_PLAIN else f"about 10{_raised(loss / math.log(10))}"
    return f"The points are {times} times less likely under your bells than under the fitted ones."


def _raised(power: float) -> str:
    return f"{power:.0f}".translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
