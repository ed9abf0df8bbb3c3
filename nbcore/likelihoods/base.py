"""What every likelihood can do. Callers ask these questions, and never ask for its type.

A likelihood works in two steps. It *counts* the training rows into statistics, one row of them
per class. It then *smooths* those into a scorer, which gives log P(values | class).
To add one, write a file like binned.py and give it a line in catalogue.py.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, Self, TypeAlias

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix
from nbcore.errors import InputError

NOTHING: Floats = np.zeros((0, 0))  # the statistics of a likelihood that has seen no rows
Weights: TypeAlias = Floats | None  # how many rows each one stands for; None for one each


class NegativeCount(InputError):  # noqa: N818
    """Raised with the column's position, for the caller to put a name to."""

    def __init__(self, position: int) -> None:
        super().__init__(position)
        self.position = position


@dataclass(frozen=True)
class Smoothing:
    """The settings that act after counting, so changing them never reads the data again."""

    alpha: float = 1.0
    var_smoothing: float = 1e-9
    priors: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        for name, value in ("alpha", self.alpha), ("var_smoothing", self.var_smoothing):
            if not (isinstance(value, int | float | np.number) and 0 <= value < np.inf):
                raise InputError(f"{name} must be a number, 0 or more, not {value!r}.")
        if self.priors is not None and not (
            min(self.priors, default=-1) >= 0 and np.isclose(sum(self.priors), 1)
        ):
            raise InputError("The priors must be 0 or more, and sum to 1.")


def laplace(counts: Floats, totals: Floats, alpha: float | Floats, k: float | Floats) -> Floats:
    """Return log((count + alpha) / (total + alpha * k)), where k is the number of outcomes.

    >>> round(float(np.exp(laplace(np.array(0), np.array(20), alpha=1, k=2))) * 22, 9)
    1.0
    """
    if not np.all(alpha):  # with no rows at all, every alpha gives 1 / k, and so does its limit
        alpha = np.where(totals > 0, 0.0, 1.0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(np.maximum(counts, 0) + alpha) - np.log(np.maximum(totals, 0) + alpha * k)


@dataclass(frozen=True, eq=False)
class OutcomeTable:
    """One column's outcomes. Each chance is a count over its total, smoothed."""

    outcomes: Sequence[Any]
    log_p: Floats  # classes by outcomes
    counts: Floats  # classes by outcomes
    totals: Floats  # classes by 1, or by outcomes


class DrawnRange(Protocol):
    """Where a number column is drawn."""

    @property
    def edges(self) -> Floats:
        """The edges of its histogram's bars."""

    @property
    def points(self) -> Floats:
        """Enough values to draw a smooth line through."""

    @property
    def grain(self) -> float:
        """The step that its values are rounded to, or 0."""


class Likelihood(ABC):
    """Settings and statistics for some columns. Subclasses are frozen dataclasses."""

    kind: ClassVar[str]  # its id in settings, in saved files and in the catalogue
    sums: ClassVar[tuple[str, ...]] = ("counts",)  # the statistics that simply add up
    uses_alpha: ClassVar[bool] = True  # if not, variance smoothing acts in its place
    is_curve: ClassVar[bool] = False  # its scorer has a density to draw
    is_plain_bell: ClassVar[bool] = False  # a long tail or two humps would mislead it
    is_stepped: ClassVar[bool] = False  # the number of bins acts on it
    has_columns: ClassVar[bool] = True  # if not, its columns are one text's words
    shares_one_table: ClassVar[bool] = False  # its columns are counts, so never negative

    @abstractmethod
    def summarise(
        self, values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
    ) -> Self:
        """Return the same settings with the statistics of these rows."""

    @abstractmethod
    def smooth(self, smoothing: Smoothing) -> "Scorer":
        """Turn the statistics into probabilities."""

    def merge(self, other: Self) -> Self:
        """Return the statistics of both sets of rows."""
        return self._with({name: getattr(self, name) + getattr(other, name) for name in self.sums})

    def regrouped(self, blocks: Floats) -> Self:
        """Merge blocks of rows that were counted apart, as in `sums_of_blocks`."""
        return self._with({name: sums_of_blocks(getattr(self, name), blocks) for name in self.sums})

    def held_out(
        self, values: Matrix, labels: Integers, smoothing: Smoothing, own: Floats | float = 1.0
    ) -> Floats:
        """Score training rows, each as if its `own` weight had not been counted (leave-one-out).

        This recounts row by row. A likelihood that Auto tries has a formula instead.
        """
        scores, own = self.smooth(smoothing).score(values), np.broadcast_to(own, len(labels))
        for row in range(len(labels)):
            one = values[[row]]
            rest = self.merge(self.summarise(one, labels[[row]], len(scores), -own[[row]]))
            scores[:, row] = rest.smooth(smoothing).score(one)[:, 0]
        return scores

    def known(self, values: Matrix) -> Flags:
        """Return whether each row has a value that gives evidence."""
        if sparse.issparse(values):
            return np.ones(values.shape[0], dtype=bool)
        return ~np.isnan(values).all(axis=1)

    def out_of_range(self, values: Matrix) -> Flags:
        """Return whether each value of one column lies beyond those in training."""
        return np.zeros(values.shape[0], dtype=bool)

    def standing(self, x: Floats, n_rows: float) -> Floats:
        """Estimate the share of the training rows below each value of one number column."""
        return np.full(len(x), np.nan)

    @property
    def n_values(self) -> float | None:
        """How many training rows had a value in one column, where that was counted."""
        return None

    def widened(self, sizes: Integers) -> Self:
        """Return the same statistics, with room for this many levels in each category column."""
        return self

    def guarded(self) -> Self:
        """Return the settings that Auto uses: safe for far values and for tiny classes."""
        return self

    @property
    def details(self) -> dict[str, Any]:
        """What a sentence about why Auto chose it may quote."""
        return {}

    @property
    def cut(self) -> float | None:
        """Where one column is split into yes and no, if it is."""
        return None

    @property
    def reads_sparse(self) -> bool:
        """Whether it can score a sparse matrix as it is."""
        return False

    @property
    def is_settled(self) -> bool:
        """Whether no later rows could change its settings, so that batches only add to it."""
        return False

    def _with(self, statistics: dict[str, Any]) -> Self:
        return replace(self, **statistics)  # type: ignore[type-var]


class Scorer(ABC):
    """A likelihood after smoothing."""

    source: Likelihood

    @abstractmethod
    def score(self, values: Matrix) -> Floats:
        """Return log P(row's values | class), classes by rows. A blank adds nothing."""

    def column(self, position: int) -> Self:
        """Return the scorer of one of its columns. The columns' scores add up to the whole's."""
        return self

    def table(self, names: Sequence[Any]) -> OutcomeTable | None:
        """Return one column's chances, if it has a table. `names` are its levels or words."""
        return None

    def curve(self, axis: DrawnRange) -> tuple[Floats, Floats]:
        """Return points along one column and each class's density there, where `is_curve`."""
        raise NotImplementedError

    def bell(self) -> tuple[Floats, Floats] | None:
        """Return each class's mean and variance in one column, if it has a bell."""
        return None

    def words(self, values: Matrix) -> tuple[Integers, Integers, Floats]:
        """Return each known word's row, its place in the vocabulary, and its score by class."""
        raise NotImplementedError


def sums_of_blocks(statistic: Floats, blocks: Floats) -> Floats:
    """Add up the blocks that each row of `blocks` marks. Each block has a row for every class.

    >>> sums_of_blocks(np.array([[1], [2], [10], [20], [100], [200]]), np.array([[1, 0, 1]]))
    array([[101],
           [202]])
    """
    n_blocks, n_classes = blocks.shape[1], len(statistic) // blocks.shape[1]
    sums = blocks @ statistic.reshape(n_blocks, n_classes * statistic.shape[1])
    return sums.reshape(len(blocks) * n_classes, statistic.shape[1])


def middle_ranks(counts: Floats) -> Floats:
    """Return the share of all rows below the middle of each bin.

    >>> middle_ranks(np.array([2.0, 6, 2]))
    array([0.1, 0.5, 0.9])
    """
    return (np.cumsum(counts) - counts / 2) / (counts.sum() or 1)
