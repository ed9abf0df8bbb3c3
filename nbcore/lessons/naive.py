"""What the assumption of independence saves, and what it costs when it is false."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoder
from nbcore.evaluation.metrics import log_odds, roc_auc
from nbcore.lessons import signals
from nbcore.lessons.material import number_rows
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe

KINDS = list(product((True, False), repeat=len(signals.ORDERS.signals)))
FIRST_KIND = KINDS.index(tuple(signals.FIRST_ORDER.values()))
N_COLUMNS, SURE = 10, 0.99
_ROWS, _SEPARATION, _BARS = 4000, 1.5, 20


def table_sizes(n_signals: int) -> tuple[int, int]:
    """Return how many chances two classes need: for every combination, and signal by signal.

    >>> table_sizes(3)
    (14, 6)
    """
    return 2 * (2**n_signals - 1), 2 * n_signals


def with_copies(copies: int) -> Floats:
    """Return the chance of fraud for each kind of order, with the first signal counted so often."""
    (_, repeated), *others = signals.ORDERS.signals.items()
    counts = {f"Copy {copy}": repeated for copy in range(copies)} | dict(others)
    rows = number_rows([[first] * copies + rest for first, *rest in KINDS])
    return signals.Tally(signals.ORDERS.totals, counts).model().proba(rows)[:, 0]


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


def correlated(correlation: float) -> Echo:
    """Test a model on synthetic columns that together tell as much at any correlation."""
    rng, labels = np.random.default_rng(0), np.arange(2 * _ROWS) % 2
    clue, noise = rng.normal(size=(len(labels), 1)), rng.normal(size=(len(labels), N_COLUMNS))
    clue += _SEPARATION * (labels == 0)[:, None]
    # The columns' mean is the clue. The less each strays from it, the more they are correlated.
    stray = np.sqrt(N_COLUMNS * (1 - correlation) / (1 + (N_COLUMNS - 1) * correlation))
    values = clue + stray * (noise - noise.mean(axis=1, keepdims=True))
    encoder = Encoder(tuple(map(str, range(N_COLUMNS))))
    train, test, truth = number_rows(values[:_ROWS]), number_rows(values[_ROWS:]), labels[_ROWS:]
    counted = variants.count(encoder, train, labels[:_ROWS], 2, Recipe("gaussian"))
    log_proba = Model(counted, Smoothing()).log_proba(test)
    proba = np.exp(log_proba)
    sure, right = proba.max(axis=1) > SURE, proba.argmax(axis=1) == truth
    return Echo(
        np.array([np.histogram(proba[truth == c, 0], _BARS, (0, 1))[0] for c in (0, 1)]),
        roc_auc(log_odds(log_proba, 0), truth == 0),
        float(sure.mean()),
        float(right[sure].mean()) if sure.any() else np.nan,
    )
