"""The cross-validated score across smoothing strengths."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbcore.arrays import Floats, in_threads
from nbcore.evaluation.folds import Folded
from nbcore.evaluation.metrics import Metric, OutOfFold
from nbcore.likelihoods.base import Smoothing
from nbcore.model.terms import Counted
from nbcore.wording import number

ALPHAS = (0.0, *(float(f"{step}e{power}") for power in range(-3, 3) for step in (1, 2, 5)), 1000.0)
VARIANCE_SMOOTHINGS = (1e-9, 1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_ROWS_FOR_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class Sweep:
    metric: Metric
    values: tuple[float, ...]
    scores: Floats  # over all folds together, as the other pages show them
    fold_scores: Floats  # values by folds

    def best(self, current: float) -> float:
        """Return the best value; the current one, where no other is visibly better."""
        gains = np.nan_to_num(self.metric.gain(self.scores, self.score(current)))
        return self.values[gains.argmax()] if gains.max() >= 0.0005 else current

    def score(self, value: float) -> float:
        return float(self.scores[self.values.index(value)])

    def verdict(self, setting: str, current: float) -> str:
        best, now = self.best(current), self.metric.text(self.score(current))
        if best == current:
            return f"No {setting.lower()} does better than {number(current)} here."
        return (
            f"{setting} {number(best)} does best: {self.metric.plain.lower()} of "
            f"{self.metric.text(self.score(best))}, against {now} at {number(current)}."
        )

    def caution(self, current: float) -> str:
        """Say what the best value is really worth, as the best of many tries is partly luck."""
        gain = self.fair_gain(current)
        if gain < 0.0005:
            return "That lead may be luck: it comes from one part of the rows, and not the others."
        return f"Checked on rows that did not choose it, the gain is {self.metric.text(gain)}."

    def fair_gain(self, current: float) -> float:
        """Return what taking the best value gains, when each fold's is chosen by the others."""
        now = self.fold_scores[self.values.index(current)]
        gains = np.nan_to_num(self.metric.gain(self.fold_scores, now))
        chosen = (gains.sum(axis=1, keepdims=True) - gains).argmax(axis=0)
        return float(gains[chosen, np.arange(gains.shape[1])].mean())


def sweep(
    folded: Folded[Counted],
    smoothing: Smoothing,
    setting: str,
    values: Sequence[float],
    metric: Metric,
    positive: int,
) -> Sweep:
    """Score each value of "alpha" or "var_smoothing", with the other settings as they are."""

    def scores_at(value: float) -> list[float]:
        folds = folded.by_fold(replace(smoothing, **{setting: value}))  # type: ignore[arg-type]
        return [metric.measure(result, positive) for result in (OutOfFold.joined(folds), *folds)]

    each = in_threads if len(folded.tested) >= _ROWS_FOR_THREADS else map
    scores = np.array(list(each(scores_at, values)))
    return Sweep(metric, tuple(values), scores[:, 0], scores[:, 1:])
