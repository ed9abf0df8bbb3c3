"""The statistics behind a bell, and how they change as rows join or leave (Chan's formulas)."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbcore.arrays import Flags, Floats, Integers, Matrix
from nbcore.errors import InputError
from nbcore.likelihoods.base import NOTHING, Likelihood, sums_of_blocks


def per_row(amount: Floats, count: Floats) -> Floats:
    """Divide by a count of rows, which may be none."""
    return amount / np.where(count > 0, count, np.inf)


@dataclass(frozen=True, eq=False)
class Moments(Likelihood):
    count: Floats = field(default_factory=NOTHING.copy)
    mean: Floats = field(default_factory=NOTHING.copy)
    squares: Floats = field(default_factory=NOTHING.copy)  # summed squared distances from the mean
    low: Floats = field(default_factory=NOTHING.copy)  # per column, in real units
    high: Floats = field(default_factory=NOTHING.copy)

    @cached_property
    def overall(self) -> tuple[Floats, Floats, Floats]:
        """Each column's mean and variance over all rows, and its variance within classes."""
        total = self.count.sum(axis=0)
        mean = per_row((self.count * self.mean).sum(axis=0), total)
        within = per_row(self.squares.sum(axis=0), total)
        between = per_row((self.count * (self.mean - mean) ** 2).sum(axis=0), total)
        variance = np.where(self.varies, within + between, 1)
        if not ((variance > 1e-250) & (variance < np.inf)).all():
            raise InputError("A column's numbers are too large or too small to square. Rescale it.")
        return mean, variance, within

    @cached_property
    def varies(self) -> Flags:
        """Which columns can tell classes apart at all."""
        return self.high > self.low

    def merge(self, other: Self) -> Self:
        count = self.count + other.count
        gap, share = other.mean - self.mean, per_row(other.count, count)
        return replace(
            self,
            count=count,
            mean=self.mean + gap * share,
            squares=self.squares + other.squares + gap * gap * self.count * share,
            low=np.minimum(self.low, other.low),
            high=np.maximum(self.high, other.high),
        )

    def regrouped(self, blocks: Floats) -> Self:
        count = sums_of_blocks(self.count, blocks)
        mean = per_row(sums_of_blocks(self.count * self.mean, blocks), count)
        old = blocks.shape[1], len(count) // len(blocks), -1
        gaps = self.mean.reshape(old) - mean.reshape(len(blocks), 1, *old[1:])
        squares = self.squares.reshape(old) + self.count.reshape(old) * gaps**2
        squares = np.einsum("sb,sbcj->scj", blocks, squares).reshape(count.shape)
        # These rows may all hold one value, though the others do not.
        centre = per_row((count * mean).sum(axis=0), count.sum(axis=0))
        scatter = per_row((squares + count * (mean - centre) ** 2).sum(axis=0), count.sum(axis=0))
        high = np.where(scatter > 1e-24 * centre**2, self.high, self.low)
        return replace(self, count=count, mean=mean, squares=squares, high=high)

    def without(
        self, x: Floats, labels: Integers, own: Floats | float
    ) -> tuple[Floats, Floats, Floats]:
        """Return, for each value of one column, its class's count, mean and squares without it."""
        count, mean, squares = (a[:, 0].take(labels) for a in (self.count, self.mean, self.squares))
        rest = np.where(count - own > 1e-9, count - own, 0)
        step = per_row(own * (x - mean), rest)  # how far the row has pulled its class's mean
        return rest, mean - step, np.maximum(squares - (x - mean) * step * count, 0)

    def out_of_range(self, values: Matrix) -> Flags:
        return ((values < self.low) | (values > self.high))[:, 0]

    @property
    def n_values(self) -> float:
        return float(self.count.sum())

    @property
    def is_settled(self) -> bool:
        return bool(self.count.any(axis=0).all())  # an all-blank column may yet be anything
