"""The lessons' formulas in LaTeX, with the current numbers filled in."""

import re
import unicodedata

import numpy as np

from nbcore.decision.by_hand import Calculation, decimal, from_log
from nbcore.wording import percent

_MOST_TERMS = 3


def bayes(working: Calculation) -> str:
    """Bayes' theorem for fraud, from a calculation with one signal or none."""
    prior, *signal = (from_log(factor.logs[0], 4) for factor in working.factors)
    likelihood = signal[0] if signal else "1"
    return _equal(
        r"P(\text{fraud} \mid \text{signal})",
        _over(r"P(\text{fraud}) \, P(\text{signal} \mid \text{fraud})", r"P(\text{signal})"),
        _over(rf"{prior} \times {likelihood}", working.total),
        _percent(working.chances[0]),
    )


def share(working: Calculation, chosen: int) -> str:
    """Bayes' theorem at its last step: one class's score, over the sum of all."""
    scores = working.scores if len(working.scores) <= _MOST_TERMS else [working.total]
    return _equal(
        rf"P({_text(working.classes[chosen])} \mid \text{{case}})",
        _over(_typeset(working.scores[chosen]), " + ".join(map(_typeset, scores))),
        _percent(working.chances[chosen]),
    )


def laplace(event: str, given: str, count: float, total: float, alpha: float, k: int) -> str:
    r"""Laplace's rule for an event that has k possible outcomes.

    >>> laplace("cash", "fraud", 0, 20, 1, 2).split(" = ")[2:]
    ['\\dfrac{0 + 1}{20 + 2 \\times 1}', '0.0455']
    """
    count_, total_, alpha_ = (decimal(value, 9) for value in (count, total, alpha))
    return _equal(
        rf"P({_text(event)} \mid {_text(given)})",
        _over(r"\text{count} + \alpha", r"\text{total} + k \, \alpha"),
        _over(f"{count_} + {alpha_}", rf"{total_} + {k} \times {alpha_}"),
        decimal((count + alpha) / (total + k * alpha), 3),
    )


def bell(label: str, x: float, mean: float, variance: float, log_height: float) -> str:
    x_, mean_, variance_ = (_signed(value) for value in (x, mean, variance))

    def height(x: str, mean: str, variance: str, times: str) -> str:
        scale = _over("1", rf"\sqrt{{2 \pi {times} {variance}}}")
        exponent = _over(f"({x} - {mean})^2", f"2 {times} {variance}")
        return rf"{{{scale} \exp\!\left(-{exponent}\right)}}"

    return _equal(
        rf"p(x \mid {_text(label)})",
        height("x", r"\mu", r"\sigma^2", ""),
        height(x_, mean_, variance_, r"\times"),
        _typeset(from_log(log_height, 3)),
    )


def _equal(*sides: str) -> str:
    return " = ".join(sides)


def _over(above: str, below: str) -> str:
    return rf"\dfrac{{{above}}}{{{below}}}"


def _text(name: str) -> str:
    """Spell every sign by its number, so that a user's text cannot be read as LaTeX."""
    spelled = (c if c.isalnum() or c == " " else rf"{{\char{ord(c)}}}" for c in name[:24])
    return rf"\text{{{''.join(spelled)}}}"


def _percent(share: float) -> str:
    return rf"\text{{{percent(share, 1)}}}".replace("%", r"\%")


def _signed(value: float) -> str:
    """Keep every whole digit, as the difference of two large numbers rests on their last ones."""
    digits = 4 if abs(value) < 10 else int(np.log10(abs(value))) + 3
    return f"({decimal(value, digits)})" if value < 0 else decimal(value, digits)


def _typeset(number: str) -> str:
    plain = re.sub("× 10(.+)", r"\\times 10^{\1}", number)
    return unicodedata.normalize("NFKC", plain).replace("−", "-")
