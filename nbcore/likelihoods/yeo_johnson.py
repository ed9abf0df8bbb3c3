"""A bell after the Yeo-Johnson transform, which pulls in a long tail so that a bell can fit.

    x becomes ((x + 1) ** exponent - 1) / exponent, mirrored below 0

An exponent of 1 changes nothing, and 0 is the logarithm:

>>> YeoJohnson(exponent=0).transform(np.array([0, 9, 99, 999.0])).round(1)
array([0. , 2.3, 4.6, 6.9])
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nbcore.arrays import Floats, Integers, sample_units
from nbcore.likelihoods import fast
from nbcore.likelihoods.base import Weights
from nbcore.likelihoods.gaussian import Gaussian

_EXPONENTS = np.array([-1, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3])
_ROWS_TO_LEARN_FROM = 600


def _yeo_johnson(x: Floats, exponent: float | Floats) -> Floats:
    side = np.where(x < 0, 2 - exponent, exponent) if (x < 0).any() else exponent
    side = np.where(side == 0, 1e-12, side)  # the limit at 0 is the logarithm
    return np.copysign(np.expm1(side * np.log1p(np.abs(x))) / side, x)


@dataclass(frozen=True, eq=False)
class YeoJohnson(Gaussian):
    exponent: float = 1.0
    unit: float = 1.0  # taken from the data, so that euros and cents give the same answer

    kind = "yeo-johnson"
    is_plain_bell = False

    @classmethod
    def learn(cls, x: Floats, labels: Integers, n_classes: int, weights: Weights = None) -> Self:
        """Pick the exponent under which one bell per class fits the values best."""
        rows = sample_units(len(x), weights, _ROWS_TO_LEARN_FROM)
        x, labels = x[rows], labels[rows]
        x, labels = x[np.isfinite(x)], labels[np.isfinite(x)]
        if not len(x) or x.min() == x.max():
            return cls()
        sizes = np.sort(np.abs(x[x != 0]))
        unit = float(sizes[len(sizes) // 2]) / 4
        count = np.maximum(np.bincount(labels, minlength=n_classes), 1)[:, None]
        with np.errstate(all="ignore"):
            tried = _yeo_johnson(x / unit, _EXPONENTS[:, None]).T
            mean = fast.class_sums(tried, labels, n_classes) / count
            spread = fast.squared_distances(tried, mean, labels).mean(axis=0)
            stretch = np.copysign(np.log1p(np.abs(x) / unit), x).mean()
            fit = (_EXPONENTS - 1) * stretch - 0.5 * np.log(spread)
        # With two values, or no spread inside a class, there is no shape to improve.
        if not spread[_EXPONENTS == 1][0] > 1e-12:
            return cls(unit=unit)
        best = np.where(np.isfinite(fit), fit, -np.inf).argmax()
        return cls(exponent=float(_EXPONENTS[best]), unit=unit)

    def transform(self, x: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return _yeo_johnson(x / self.unit, self.exponent)

    def log_slope(self, x: Floats) -> Floats:
        stretch = np.copysign(np.log1p(np.abs(x) / self.unit), x)
        return (self.exponent - 1) * stretch - np.log(self.unit)

    @property
    def is_settled(self) -> bool:
        return False
