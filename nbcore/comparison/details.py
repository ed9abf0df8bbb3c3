"""What lies behind a verdict: every score, the curves, the mistakes, and speed and size."""

import pickle
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.comparison import rivals
from nbcore.comparison.contest import Card
from nbcore.comparison.rivals import Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import training
from nbcore.evaluation.folds import train_on_splits
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import Cases
from nbcore.likelihoods.base import Smoothing
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.progress import steps

_CURVE_POINTS, _TIMINGS = 120, 3


class Cost(NamedTuple):
    fit_seconds: float
    predict_seconds: float
    size: int  # in bytes, pickled


def score_table(cards: Sequence[Card]) -> pd.DataFrame:
    def cell(card: Card, metric: Metric) -> str:
        spread = pd.Series(metric.by_fold(card.result, card.study.positive)).std()
        digits = f"{100 * spread:.1f}" if metric.is_share else f"{spread:.3f}"
        score = metric.text(metric.measure(card.result, card.study.positive))
        return score if np.isnan(spread) else f"{score} ± {digits}"

    cells = {m.name: [cell(card, m) for card in cards] for m in METRICS.values()}
    return pd.DataFrame({"Model": [card.name for card in cards]} | cells)


def class_report(result: OutOfFold, classes: Sequence[str]) -> pd.DataFrame:
    scores = dict(zip(("Precision", "Recall", "F1"), result.per_class(), strict=True))
    return pd.DataFrame({"Class": classes, "Rows": result.confusion.sum(axis=1)} | scores)


def folded_confusion(counts: Integers, shown: Sequence[int]) -> Integers:
    """Keep some classes, and give the rest one row and two columns: named rightly, and wrongly.

    >>> folded_confusion(np.array([[5, 1, 0], [2, 6, 3], [0, 4, 7]]), [0]).tolist()
    [[5, 0, 1], [2, 13, 7]]
    """
    shown, rest = list(shown), np.setdiff1d(np.arange(len(counts)), shown)
    if not len(rest):
        return counts[np.ix_(shown, shown)]
    rows = np.vstack([counts[shown], counts[rest].sum(axis=0)])
    right = np.r_[np.zeros(len(shown), int), counts[rest, rest].sum()]
    return np.column_stack([rows[:, shown], right, rows[:, rest].sum(axis=1) - right])


def curves(result: OutOfFold, positive: int) -> tuple[Floats, Floats, Floats]:
    """Return false alarm rate, recall and precision at a bounded number of thresholds."""
    hits, misses = result.ranked_counts(positive)
    recall, alarms = hits / (hits[-1] or 1), misses / (misses[-1] or 1)
    precision = hits[1:] / (hits + misses)[1:]
    kept = np.unique(np.searchsorted(recall + alarms, np.linspace(0, 2, _CURVE_POINTS)))
    kept = kept.clip(max=len(recall) - 1)
    return alarms[kept], recall[kept], np.r_[precision[0], precision][kept]


def cost(problem: Problem, model: Recipe | Rival) -> Cost:
    """Take each cost's best of a few tries, as other work on the computer only ever adds time."""
    k = len(problem.classes)
    learn: Callable[[Encoded, Cases], Any]
    if isinstance(model, Rival):
        rows, learn = rivals.encode(problem)[1], partial(Trained, model, n_classes=k)
    else:
        encoder, rows = training.encode_cases(problem, model)

        def learn(some: Encoded, cases: Cases) -> Model:
            return Model(training.count(encoder, k, model, some, cases), Smoothing())

    tries = [_timed(problem, rows, learn) for _ in steps(range(_TIMINGS))]
    return Cost(*map(min, zip(*tries, strict=True)))


def _timed(problem: Problem, rows: Encoded, learn: Callable[[Encoded, Cases], Any]) -> Cost:
    start = perf_counter()
    (only,) = train_on_splits(problem.cases, rows, problem.splits[-1:], learn).folds
    trained, model = perf_counter(), only.learned
    model.log_proba(only.rows)
    answered = perf_counter()
    # The vocabulary and the levels' names are common to all models, so none is charged for them.
    kept = model.counted.terms if isinstance(model, Model) else (model.preparation, model.model)
    return Cost(trained - start, answered - trained, len(pickle.dumps(kept)))
