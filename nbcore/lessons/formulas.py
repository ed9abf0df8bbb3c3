"""The lessons' formulas in LaTeX, with the current numbers filled in."""

import re
import unicodedata

import numpy as np

from nbcore.decision.by_hand import Working, decimal, from_log
from nbcore.lessons.signals import Pair
from nbcore.wording import percent


def bayes(totals: Pair, matching: Pair) -> str:
    """Bayes' theorem for fraud, where so many of each class's orders show the signal."""
    prior, likelihood = totals[0] / sum(totals), matching[0] / totals[0]
    evidence = sum(matching) / sum(totals)
    return _equal(
        r"P(\text{fraud} \mid \text{signal})",
        _over(r"P(\text{fraud}) \, P(\text{signal} \mid \text{fraud})", r"P(\text{signal})"),
        _over(rf"{decimal(prior, 4)} \times {decimal(likelihood, 4)}", decimal(evidence, 4)),
        _percent(prior * likelihood / evidence),
    )


def share(working: Working, chosen: int, event: str = "class") -> str:
    """Bayes' theorem at its last step: one class's score, over the sum of all."""
    return _equal(
        rf"P(\text{{{event}}} \mid \text{{evidence}})",
        _over(r"\text{its score}", r"\text{sum of the scores}"),
        _over(_typeset(working.scores[chosen]), _typeset(working.total)),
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


def bell(x: float, mean: float, variance: float, log_height: float) -> str:
    x_, mean_, variance_ = (_signed(value) for value in (x, mean, variance))

    def height(x: str, mean: str, variance: str, times: str) -> str:
        scale = _over("1", rf"\sqrt{{2 \pi {times} {variance}}}")
        exponent = _over(f"({x} - {mean})^2", f"2 {times} {variance}")
        return rf"{{{scale} \exp\!\left(-{exponent}\right)}}"

    return _equal(
        r"p(x \mid \text{class})",
        height("x", r"\mu", r"\sigma^2", ""),
        height(x_, mean_, variance_, r"\times"),
        _typeset(from_log(log_height, 3)),
    )


def _equal(*sides: str) -> str:
    return " = ".join(sides)


def _over(above: str, below: str) -> str:
    return rf"\dfrac{{{above}}}{{{below}}}"


def _text(name: str) -> str:
    """Keep a name's letters and digits only, so that it cannot be read as LaTeX."""
    return rf"\text{{{''.join(filter(str.isalnum, name[:20]))}}}"


def _percent(share: float) -> str:
    return rf"\text{{{percent(share, 1)}}}".replace("%", r"\%")


def _signed(value: float) -> str:
    """Keep every whole digit, as the difference of two large numbers rests on their last ones."""
    digits = 4 if abs(value) < 10 else int(np.log10(abs(value))) + 3
    return f"({decimal(value, digits)})" if value < 0 else decimal(value, digits)


def _typeset(number: str) -> str:
    plain = re.sub("× 10(.+)", r"\\times 10^{\1}", number)
    return unicodedata.normalize("NFKC", plain).replace("−", "-")
