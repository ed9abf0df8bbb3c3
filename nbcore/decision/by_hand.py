"""Bayes' rule as on a blackboard: each class's prior times its likelihoods, every factor shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from nbcore.arrays import Floats
from nbcore.likelihoods.base import laplace
from nbcore.wording import percent

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_ZEROS = 8


@dataclass(frozen=True, eq=False)
class Factor:
    """What one piece of evidence multiplies each class's score by."""

    name: str
    logs: Floats  # as logarithms, so that a long product never rounds to 0
    origins: Sequence[str] = ()  # how each class's factor was made, such as "14/20"

    @classmethod
    def counted(cls, name: str, counts: Any, totals: Any, alpha: float = 0, k: int = 2) -> "Factor":
        """Apply Laplace's rule to each class's count, for a question with k possible answers.

        >>> Factor.counted("Cash", [0, 98], [20, 980], alpha=1).written()
        ['(0+1)/(20+2) = 0.0455', '(98+1)/(980+2) = 0.101']
        """
        counts, totals = np.asarray(counts, float), np.asarray(totals, float)
        origins = [_fraction(*pair, alpha, k) for pair in zip(counts, totals, strict=True)]
        return cls(name, laplace(counts, totals, alpha, k), origins)

    @classmethod
    def prior(cls, class_count: Any) -> "Factor":
        return cls.counted("Prior", class_count, np.full(len(class_count), sum(class_count)))

    def repeated(self, times: float) -> "Factor":
        """Return the factor of evidence that occurs so many times, such as a word."""
        if times == 1:
            return self
        power = _raised(int(times)) if times % 1 == 0 else f"^{decimal(times, 4)}"
        bases = self.origins or [from_log(log, 4) for log in self.logs]
        return Factor(self.name, self.logs * times, [f"({base}){power}" for base in bases])

    def written(self, digits: int = 3) -> list[str]:
        values = [from_log(log, digits) for log in self.logs]
        return [" = ".join(pair) for pair in zip(self.origins, values, strict=False)] or values


@dataclass(frozen=True, eq=False)
class Calculation:
    """One case's calculation. The first factor is the prior."""

    classes: Sequence[str]
    factors: Sequence[Factor]

    @cached_property
    def _sums(self) -> Floats:
        return np.cumsum([factor.logs for factor in self.factors], axis=0)

    @property
    def log_scores(self) -> Floats:
        return self._sums[-1]

    @property
    def is_vetoed(self) -> bool:
        """Whether a zero rules out every class, which leaves the prior."""
        return bool(np.isneginf(self.log_scores).all())

    @cached_property
    def running(self) -> Floats:
        """The probabilities after each factor, factors by classes."""
        vetoed = np.isneginf(self._sums).all(axis=1, keepdims=True)
        sums = np.where(vetoed, self._sums[0], self._sums)
        # Rounding settles a tie such as 43.75% as by hand. Only a zero may make anything certain.
        chances, possible = softmax(sums, axis=1).round(13), np.isfinite(sums)
        is_open = possible & (possible.sum(axis=1, keepdims=True) > 1)
        return np.where(is_open, chances.clip(1e-13, 1 - 1e-13), chances)

    @property
    def chances(self) -> Floats:
        return self.running[-1]

    @property
    def scores(self) -> list[str]:
        return [from_log(log) for log in self.log_scores]

    @property
    def total(self) -> str:
        return from_log(np.logaddexp.reduce(self.log_scores))

    def table(
        self, shown: Sequence[int] | None = None, digits: int = 3, divided: bool = False
    ) -> pd.DataFrame:
        """Write out the `shown` classes' products and, if `divided`, each one's share of all."""
        prior, *others = self.factors
        lines = [(prior.name, prior.written(digits))]
        lines += [(f"× {factor.name}", factor.written(digits)) for factor in others]
        lines.append(("= Score", self.scores))
        if divided and not self.is_vetoed:
            lines.append((f"÷ {self.total}, all scores", [percent(p, 1) for p in self.chances]))
        shown = range(len(self.classes)) if shown is None else shown
        names = [self.classes[c] for c in shown]
        heading = next(text for text in ("Factor", "Step", "") if text not in names)
        cells = [[name, *(texts[c] for c in shown)] for name, texts in lines]
        return pd.DataFrame(cells, columns=[heading, *names])


def decimal(value: float, digits: int = 5) -> str:
    """Write a number to so many digits, with no exponent.

    >>> decimal(0.0000735), decimal(1 / 22, 3), decimal(0)
    ('0.0000735', '0.0455', '0')
    """
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def from_log(log: float, digits: int = 5) -> str:
    """Write the number that has this logarithm, even one too small for the computer to hold.

    >>> from_log(math.log(0.0056)), from_log(-1000, 3), from_log(-math.inf)
    ('0.0056', '5.08 × 10⁻⁴³⁵', '0')
    """
    power = log / math.log(10)
    if abs(power) <= _MOST_ZEROS or not math.isfinite(power):
        return decimal(math.exp(log), digits)
    whole = math.floor(power)
    return f"{decimal(10 ** (power - whole), digits)} × 10{_raised(whole)}"


def _raised(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def _fraction(count: float, total: float, alpha: float, k: int) -> str:
    above, below = decimal(count, 9), decimal(total, 9)
    if alpha:
        return f"({above}+{decimal(alpha)})/({below}+{decimal(alpha * k, 9)})"
    return f"{above}/{below}" if total else f"1/{k}"
