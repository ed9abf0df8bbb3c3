"""Settings of Naive Bayes tried on the same splits. Within luck, the safe one is kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from nbcore.arrays import Floats
from nbcore.evaluation import luck
from nbcore.evaluation.folds import Folded
from nbcore.evaluation.metrics import Metric, OutOfFold
from nbcore.likelihoods.base import Smoothing
from nbcore.model.terms import Counted
from nbcore.progress import steps
from nbcore.splits import Dependence

Value = TypeVar("Value", float, str)

ALPHAS = (0.0, *(float(f"{step}e{power}") for power in range(-3, 3) for step in (1, 2, 5)), 1000.0)
VARIANCE_SMOOTHINGS = (1e-9, 1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_CONFIDENCE = 0.98  # the best of many tries is partly lucky


@dataclass(frozen=True, eq=False)
class Sweep(Generic[Value]):
    metric: Metric
    values: tuple[Value, ...]
    scores: Floats  # over all splits together, as the other pages show them
    earned: list[Floats]  # by value; see `luck.credit`
    rows: OutOfFold  # any one of the results, for its classes and weights
    dependence: Dependence
    safe: Value  # what to take when nothing clearly beats it

    def score(self, value: Value) -> float:
        return float(self.scores[self.values.index(value)])

    @cached_property
    def top(self) -> Value:
        """The best scorer, be it by luck. Never alpha 0, at which one unseen value is a veto."""
        gains = np.nan_to_num(self.metric.gain(self.scores, np.zeros(1)), nan=-np.inf)
        return max(filter(None, self.values), key=dict(zip(self.values, gains, strict=True)).get)  # type: ignore[arg-type]

    @cached_property
    def is_too_few(self) -> bool:
        return luck.too_few(self.rows, self.dependence)

    def best(self, current: Value) -> Value:
        """Return the current value or else the safe one, unless the top one clearly beats them."""
        return next(v for v in (current, self.safe, self.top) if v and v not in self._beaten)

    @cached_property
    def _beaten(self) -> set[Value]:
        metric, top = self.metric, self.values.index(self.top)

        def is_beaten(score: float, credit: Floats) -> bool:
            gaps = self.earned[top] - credit
            chance = luck.gap_margin(metric, gaps, self.rows, self.dependence, _CONFIDENCE)
            looks_different = metric.text(self.scores[top]) != metric.text(score)
            return looks_different and bool(metric.gain(self.scores[top], score) > chance)

        each = () if self.is_too_few else zip(self.values, self.scores, self.earned, strict=True)
        return {value for value, score, credit in each if is_beaten(score, credit)}


def sweep(
    folded: Folded[Counted],
    smoothing: Smoothing,
    setting: str,
    values: Sequence[float],
    metric: Metric,
    positive: int,
) -> Sweep[float]:
    """Score each value of "alpha" or "var_smoothing", with the other settings as they are."""
    scores, earned = [], []
    for value in steps(values):
        result = OutOfFold.joined(folded.by_fold(replace(smoothing, **{setting: value})))  # type: ignore[arg-type]
        scores.append(metric.measure(result, positive))
        earned.append(luck.credit(result, metric, positive))
    dependence = folded.cases.dependence.take(np.concatenate([f.split.test for f in folded.folds]))
    safe = getattr(Smoothing(), setting)
    return Sweep(metric, tuple(values), np.array(scores), earned, result, dependence, safe)


def among(
    results: Mapping[str, OutOfFold], dependence: Dependence, metric: Metric, positive: int
) -> Sweep[str]:
    """Set variants side by side. The first is the safe one."""
    scores = np.array([metric.measure(result, positive) for result in results.values()])
    earned = [luck.credit(result, metric, positive) for result in results.values()]
    safe = next(iter(results))
    return Sweep(metric, tuple(results), scores, earned, results[safe], dependence, safe)
