"""Out-of-fold predictions and their scores.

The formulas are written out because a slider needs dozens of scores at once, and scikit-learn's
spend most of their time on validation. The tests compare the two.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Flags, Floats, Integers, largest_column, take_rows
from nbcore.wording import percent

_LEAST_LOG_P = np.log(1e-15)


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """Each row's log-probabilities, from a model that did not train on it."""

    labels: Integers
    log_proba: Floats  # rows by classes
    folds: Integers
    weights: Floats | None = None  # what each row counts for; None where all count alike

    @classmethod
    def joined(cls, folds: list["OutOfFold"]) -> "OutOfFold":
        weights = [fold.weights for fold in folds if fold.weights is not None]
        return cls(
            np.hstack([fold.labels for fold in folds]),
            np.hstack([fold.log_proba.T for fold in folds]).T,
            np.hstack([fold.folds for fold in folds]),
            np.hstack(weights) if weights else None,
        )

    def take(self, rows: Integers) -> "OutOfFold":
        log_proba, weights = take_rows(self.log_proba, rows), self.weights
        weights = None if weights is None else weights[rows]
        return OutOfFold(self.labels[rows], log_proba, self.folds[rows], weights)

    def mean(self, values: Floats | Flags) -> float:
        """Average a value per row."""
        return float(np.average(values, weights=self.weights))

    @cached_property
    def predicted(self) -> Integers:
        return largest_column(self.log_proba)

    @cached_property
    def confusion(self) -> Integers:
        """Counts of true classes (rows) by predicted classes (columns)."""
        return self._confusion.round().astype(np.intp)

    @cached_property
    def _confusion(self) -> Floats:
        k = self.log_proba.shape[1]
        cells = np.bincount(self.labels * np.intp(k) + self.predicted, self.weights, k * k)
        return cells.reshape(k, k).astype(np.float64)

    @cached_property
    def by_fold(self) -> list["OutOfFold"]:
        folds = np.flatnonzero(np.bincount(self.folds))
        return [self.take(np.flatnonzero(self.folds == fold)) for fold in folds]

    def ranked_counts(self, positive: int) -> tuple[Floats, Floats]:
        """Return the real cases and the other rows at or above each score, from none to all."""
        return ranked_counts(
            log_odds(self.log_proba, positive), self.labels == positive, self.weights
        )

    def losses(self) -> Floats:
        own = self.log_proba[np.arange(len(self.labels)), self.labels]
        return -np.maximum(own, _LEAST_LOG_P)

    def per_class(self) -> tuple[Floats, Floats, Floats]:
        """Return precision, recall and F1. All three are NaN for a class with no rows."""
        hits, called = self._confusion.diagonal(), self._confusion.sum(axis=0)
        real = np.where(self._confusion.any(axis=1), self._confusion.sum(axis=1), np.nan)
        precision = hits / np.where(called > 0, called, 1) + 0 * real
        return precision, hits / real, 2 * hits / (real + called)


def log_odds(log_proba: Floats, positive: int) -> Floats:
    """Return one class against the rest. It still ranks rows whose probability rounds to 1."""
    own = log_proba[:, positive]
    if log_proba.shape[1] == 2:
        return own - log_proba[:, 1 - positive]
    likely = own > -0.5  # here, 1 - p has lost digits that the other classes still hold
    rest = np.log1p(-np.exp(np.minimum(own, -0.5)))
    rest[likely] = np.logaddexp.reduce(np.delete(log_proba[likely], positive, axis=1), axis=1)
    return own - rest


def ranked_counts(
    scores: Floats, is_positive: Flags, weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return the positives and the negatives at or above each distinct score, from none to all."""
    order = np.argsort(-scores)
    ranked = scores[order]
    ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    sizes = np.ones(len(order)) if weights is None else weights[order]
    hits, rows = np.cumsum(sizes * is_positive[order])[ends], np.cumsum(sizes)[ends]
    return np.append(0.0, hits), np.append(0.0, rows - hits)


def roc_auc(scores: Floats, is_positive: Flags, weights: Floats | None = None) -> float:
    hits, misses = ranked_counts(scores, is_positive, weights)
    pairs = hits[-1] * misses[-1]
    return float(np.trapezoid(hits, misses) / pairs) if pairs else np.nan


def _auc(result: OutOfFold, positive: int) -> float:
    def of_class(c: int) -> float:
        return roc_auc(log_odds(result.log_proba, c), result.labels == c, result.weights)

    if result.log_proba.shape[1] == 2:
        return of_class(positive)
    return float(np.mean([of_class(c) for c in np.unique(result.labels)]))


def _of_class(which: int) -> Callable[[OutOfFold, int], float]:
    def measure(result: OutOfFold, positive: int) -> float:
        values = result.per_class()[which]
        return float(values[positive] if len(values) == 2 else np.nanmean(values))

    return measure


@dataclass(frozen=True)
class Metric:
    """With two classes, a score of the class of interest; with more, the mean over classes."""

    name: str
    plain: str  # the same in business words
    meaning: str
    measure: Callable[[OutOfFold, int], float]
    lower_is_better: bool = False
    is_share: bool = True

    def text(self, value: float) -> str:
        return percent(value, decimals=1) if self.is_share else f"{value:.3f}"

    def by_fold(self, result: OutOfFold, positive: int) -> Floats:
        return np.array([self.measure(fold, positive) for fold in result.by_fold])

    def gain(self, new: float | Floats, old: float | Floats) -> float | Floats:
        """Return how much better the new score is; negative where it is worse."""
        return old - new if self.lower_is_better else new - old


METRICS = {
    "accuracy": Metric(
        "Accuracy",
        "Right answers",
        "The share of all rows that get the right class.",
        lambda result, _: result.mean(result.predicted == result.labels),
    ),
    "balanced": Metric(
        "Balanced accuracy",
        "Right answers per class",
        "The share of right answers within each class, averaged, so a rare class counts in full.",
        lambda result, _: float(np.nanmean(result.per_class()[1])),
    ),
    "precision": Metric(
        "Precision",
        "Flags that are right",
        "Of the rows it flags, the share that are real.",
        _of_class(0),
    ),
    "recall": Metric(
        "Recall", "Cases found", "Of the real cases, the share that it flags.", _of_class(1)
    ),
    "f1": Metric("F1", "Found and right", "Precision and recall in one figure.", _of_class(2)),
    "auc": Metric(
        "ROC AUC",
        "Ranking quality",
        "How often a real case ranks above another row. Chance gives 0.5, and perfect is 1.",
        _auc,
        is_share=False,
    ),
    "log_loss": Metric(
        "Log loss",
        "Probability error",
        "How wrong the probabilities are. Lower is better, and confident mistakes cost most.",
        lambda result, _: result.mean(result.losses()),
        lower_is_better=True,
        is_share=False,
    ),
}
