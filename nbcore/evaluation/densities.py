"""What a column looks like in each class, beside what the model makes of it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.evaluation.histograms import Histogram
from nbcore.evaluation.study import Study
from nbcore.likelihoods.base import OutcomeTable, Smoothing
from nbcore.model.contributions import Contribution

_SMALL_TABLE = 12  # outcomes


@dataclass(frozen=True, eq=False)
class Curves:
    """Densities in real units, classes by points."""

    x: Floats
    density: Floats


def plain_bells(data: Histogram, smoothing: Smoothing) -> Curves:
    return Curves(data.points, data.bell.smooth(smoothing).density(data.points))


def model_curves(part: Contribution, data: Histogram) -> Curves:
    """Return the curves that the model scores with, where its likelihood `is_curve`."""
    return Curves(*part.scorer.curve(data))


def flips(part: Contribution, data: Histogram, log_prior: Floats) -> list[tuple[float, int]]:
    """Return where the likeliest class changes along this column alone, and what it becomes.

    The first entry is the likeliest class at the low end.
    """
    low, high = max(data.edges[0], data.bell.low[0]), min(data.edges[-1], data.bell.high[0])
    x = np.linspace(low, high, 2000) if low <= high else data.edges[:1]
    scores = part.scorer.score(x[:, None]) + log_prior[:, None]
    winner = scores.argmax(axis=0)
    changes = np.flatnonzero(np.diff(winner))
    return [
        (float(x[0]), int(winner[0])),
        *((float(x[i] + x[i + 1]) / 2, int(winner[i + 1])) for i in changes),
    ]


def chances(study: Study, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the smoothed probabilities and the raw shares, classes by outcomes.

    Count columns come together, as they share one table.
    """
    part = study.parts[name]
    shared = [p for p in study.parts.values() if p.whole is part.whole]
    tables = [_table(study, p) for p in (shared if part.likelihood.shares_one_table else [part])]
    labels = pd.Index(study.classes), pd.Index([name for t in tables for name in t.outcomes])
    with np.errstate(invalid="ignore"):  # a class with no value has no share
        raw = np.hstack([table.counts / table.totals for table in tables])
    smoothed = np.exp(np.hstack([table.log_p for table in tables]))
    return pd.DataFrame(smoothed, *labels), pd.DataFrame(raw, *labels)


def _table(study: Study, part: Contribution) -> OutcomeTable:
    table = part.table(study.fitted.counted.encoder)
    assert table is not None
    return table


def most_smoothed(study: Study, names: Iterable[str], alpha: bool) -> str:
    """Return the first of these columns that shows smoothing well: by preference, a small table."""

    def rank(name: str) -> tuple[bool, bool, bool, float]:
        part = study.parts[name]
        rarest = np.inf
        if part.term.source == "codes":
            counts = _table(study, part).counts
            rarest = counts.min() if 0 < counts.shape[1] <= _SMALL_TABLE else rarest
        is_idle, is_text = part.likelihood.uses_alpha != alpha, part.term.source == "words"
        return is_idle, is_text, part.likelihood.is_curve, rarest

    return min((name for name in names if name in study.parts), key=rank)


def telling_words(study: Study, name: str, label: int, most: int = 12) -> pd.Series:
    """Return the words that speak most for a class, with how many times likelier they are there."""
    table = _table(study, study.parts[name])
    chance = np.exp(table.log_p)
    others = np.average(np.delete(chance, label, 0), 0, np.delete(study.problem.class_count, label))
    ratio = chance[label] / np.maximum(others, chance[chance > 0].min(initial=1) / 2)
    # A word tells much if it is both lopsided and common.
    worth = np.sqrt(chance[label]) * np.log(np.maximum(ratio, 1))
    best = [i for i in np.argsort(-worth)[:most] if worth[i] > 0]
    return pd.Series(ratio[best], [table.outcomes[i] for i in best]).sort_values(ascending=False)
