"""The score that decides between models, and whether a gap in it is more than luck."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbcore.arrays import Floats
from nbcore.evaluation import luck
from nbcore.evaluation.metrics import Metric, OutOfFold
from nbcore.evaluation.study import Study


class Mark(NamedTuple):
    score: float
    credit: Floats  # each tested row's part in it


@dataclass(frozen=True)
class Yardstick:
    """A metric as the deciding score. `decision.savings.Saving` measures in money."""

    metric: Metric

    @property
    def title(self) -> str:
        return f"{self.metric.plain} ({self.metric.name})"

    @property
    def tick_format(self) -> str:
        return ".3~%" if self.metric.is_share else ".4~f"

    def mark(self, study: Study, result: OutOfFold) -> Mark:
        """Score the study's own result, or another model's on the same rows."""
        score = self.metric.measure(result, study.positive)
        return Mark(score, luck.credit(result, self.metric, study.positive))

    def margin(self, study: Study, credit: Floats, confidence: float) -> float:
        """Return half the interval of a score, or of a gap, from each row's credit."""
        dependence = study.problem.tested.dependence
        return luck.gap_margin(self.metric, credit, study.result, dependence, confidence)

    def gain(self, new: float, old: float) -> float:
        return float(np.nan_to_num(self.metric.gain(new, old)))

    def bounded(self, score: float) -> float:
        """Keep the end of an interval to the scores that can be."""
        return float(np.clip(score, 0, np.inf if self.metric.lower_is_better else 1))

    def text(self, score: float) -> str:
        return self.metric.text(score)

    def spoken(self, score: float) -> str:
        text, words = self.text(score), self.metric.plain.lower()
        return f"{text} {words}" if self.metric.is_share else f"a {words} of {text}"

    def gap_text(self, gap: float) -> str:
        return f"{100 * gap:.1f} points" if self.metric.is_share else self.text(gap)

    def spoken_gap(self, gap: float) -> str:
        return f"{self.gap_text(gap)} in {self.metric.plain.lower()}"
