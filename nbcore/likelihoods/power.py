"""The Yeo-Johnson transform, which pulls in a long tail so that a bell can fit."""

from dataclasses import dataclass

import numpy as np

from nbcore.arrays import Floats, Integers, sample_rows
from nbcore.likelihoods.base import class_indicator

_EXPONENTS = np.array([-1, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3])
_ROWS_TO_LEARN_FROM = 600


def _yeo_johnson(x: Floats, exponent: float | Floats) -> Floats:
    side = np.where(x < 0, 2 - exponent, exponent) if (x < 0).any() else exponent
    side = np.where(side == 0, 1e-12, side)  # the limit at 0 is the logarithm
    return np.copysign(np.expm1(side * np.log1p(np.abs(x))) / side, x)


@dataclass(frozen=True)
class Power:
    exponent: float
    unit: float  # values are measured in a unit taken from the data, so euros or cents are alike

    @classmethod
    def learn(cls, x: Floats, labels: Integers, n_classes: int) -> "Power":
        """Pick the exponent under which one bell per class fits the values best."""
        rows = sample_rows(len(x), _ROWS_TO_LEARN_FROM)
        x, labels = x[rows], labels[rows]
        x, labels = x[np.isfinite(x)], labels[np.isfinite(x)]
        if not len(x) or x.min() == x.max():
            return cls(1.0, 1.0)
        sizes = np.sort(np.abs(x[x != 0]))
        unit = float(sizes[len(sizes) // 2]) / 4
        member = class_indicator(labels, n_classes).T
        with np.errstate(all="ignore"):
            tried = _yeo_johnson(x / unit, _EXPONENTS[:, None])
            tried -= (tried @ member / np.maximum(member.sum(axis=0), 1)) @ member.T
            spread = np.square(tried, out=tried).mean(axis=1)
            stretch = cls(2.0, unit).log_slope(x).mean() + np.log(unit)
            fit = (_EXPONENTS - 1) * stretch - 0.5 * np.log(spread)
        # With two values, or no spread inside a class, there is no shape to improve.
        if not spread[_EXPONENTS == 1][0] > 1e-12:
            return cls(1.0, unit)
        return cls(float(_EXPONENTS[np.where(np.isfinite(fit), fit, -np.inf).argmax()]), unit)

    def transform(self, x: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return _yeo_johnson(x / self.unit, self.exponent)

    def log_slope(self, x: Floats) -> Floats:
        """Return the log of the derivative, which turns a density back into real units."""
        stretch = np.copysign(np.log1p(np.abs(x) / self.unit), x)
        return (self.exponent - 1) * stretch - np.log(self.unit)
