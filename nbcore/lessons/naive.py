"""What the assumption of independence saves, and what it costs when it is false."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.evaluation.metrics import log_odds, roc_auc
from nbcore.lessons import signals
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe

KINDS = list(product((True, False), repeat=len(signals.ORDERS.signals)))
FIRST_KIND = KINDS.index(tuple(signals.FIRST_ORDER.values()))
N_COLUMNS, ROWS, SURE = 10, 4000, 0.99
_SEPARATION, _BARS = 1.5, 20


def table_sizes(n_signals: int) -> tuple[int, int]:
    """Return how many chances two classes need: for every combination, and signal by signal.

    >>> table_sizes(3)
    (14, 6)
    """
    return 2 * (2**n_signals - 1), 2 * n_signals


def copied(copies: int, kind: int = FIRST_KIND) -> tuple[signals.OrderCounts, signals.Order]:
    """Return the counts and one kind of order, with the first signal there so many times."""
    counts, order = (
        dict(signals.ORDERS.signals),
        dict(zip(signals.FIRST_ORDER, KINDS[kind], strict=True)),
    )
    for name in (f"Copy {copy}" for copy in range(1, copies)):
        counts[name], order[name] = counts[signals.HIGH], order[signals.HIGH]
    return signals.OrderCounts(signals.ORDERS.totals, counts), order


def with_copies(copies: int) -> Floats:
    """Return the chance of fraud for each kind of order."""
    return np.array([signals.chance(*copied(copies, kind)) for kind in range(len(KINDS))])


def pairs_kept(before: Floats, after: Floats) -> tuple[int, int]:
    """Return how many pairs of cases are still in the same order, and out of how many."""
    first, second = np.triu_indices(len(before), 1)
    same = (before[first] > before[second]) == (after[first] > after[second])
    return int(same.sum()), len(same)


@dataclass(frozen=True, eq=False)
class Echo:
    """How a model of correlated columns does on rows that it has not seen."""

    counts: Integers  # classes by equal ranges of the chance given
    auc: float
    sure: float  # the share of rows on which it claims to be SURE
    right_when_sure: float


def correlated_orders(correlation: float) -> pd.DataFrame:
    """Return synthetic columns that together tell as much at any correlation, and “Fraud”."""
    rng, labels = np.random.default_rng(0), np.arange(2 * ROWS) % 2
    clue, noise = rng.normal(size=(len(labels), 1)), rng.normal(size=(len(labels), N_COLUMNS))
    clue += _SEPARATION * (labels == 0)[:, None]
    # The columns' mean is the clue. The less each strays from it, the more they are correlated.
    stray = np.sqrt(N_COLUMNS * (1 - correlation) / (1 + (N_COLUMNS - 1) * correlation))
    values = clue + stray * (noise - noise.mean(axis=1, keepdims=True))
    return pd.DataFrame(values).add_prefix("Column ").assign(Fraud=labels == 0)


def correlated(correlation: float) -> Echo:
    """Learn from the first half of the orders, and test on the second."""
    orders = correlated_orders(correlation)
    labels = np.where(orders.pop("Fraud"), 0, 1)
    encoder, values = Encoder(tuple(orders.columns)), orders.to_numpy()
    train, test, truth = (
        Encoded.of_numbers(values[:ROWS]),
        Encoded.of_numbers(values[ROWS:]),
        labels[ROWS:],
    )
    counted = variants.count(encoder, train, labels[:ROWS], 2, Recipe("gaussian"))
    log_proba = Model(counted, Smoothing()).log_proba(test)
    proba = np.exp(log_proba)
    sure, right = proba.max(axis=1) > SURE, proba.argmax(axis=1) == truth
    return Echo(
        np.array([np.histogram(proba[truth == c, 0], _BARS, (0, 1))[0] for c in (0, 1)]),
        roc_auc(log_odds(log_proba, 0), truth == 0),
        float(sure.mean()),
        float(right[sure].mean()) if sure.any() else np.nan,
    )
