"""The monthly saving from Decide, as the score that decides between models."""

from dataclasses import dataclass, replace

import numpy as np

from nbcore.arrays import Floats
from nbcore.decision.advice import gain_title
from nbcore.decision.calibration import Calibration, calibrations
from nbcore.decision.costs import Costs
from nbcore.decision.plan import Plan
from nbcore.evaluation import luck
from nbcore.evaluation.metrics import METRICS, OutOfFold
from nbcore.evaluation.study import Study
from nbcore.evaluation.yardstick import Mark, Yardstick


@dataclass(frozen=True)
class Saving(Yardstick):
    """Rivals are tuned for true probabilities, and then act on them under the same rule."""

    costs: Costs
    threshold: float | None  # if set by hand

    @classmethod
    def of(cls, plan: Plan) -> "Saving":
        return cls(METRICS["log_loss"], plan.costs, plan.chosen)

    @property
    def title(self) -> str:
        return f"{gain_title(self.costs)} ({self.costs.currency})"

    @property
    def tick_format(self) -> str:
        return ",~f"

    def mark(self, study: Study, result: OutOfFold) -> Mark:
        as_they_are = dict.fromkeys(range(len(study.problem.splits)), Calibration())
        lines = calibrations(study) if result is study.result else as_they_are
        plan = Plan.of(replace(study, result=result), lines, self.costs).at(self.threshold)
        saved = (plan.effort * plan.gains * plan.weights)[plan.rows.argsort(kind="stable")]
        weights = np.ones(len(saved)) if result.weights is None else result.weights
        return Mark(plan.saving.value, saved * weights.sum() / weights)

    def margin(self, study: Study, credit: Floats, confidence: float) -> float:
        tested = study.problem.tested
        return luck.margin(credit, tested.stands_for, tested.dependence, confidence=confidence)

    def gain(self, new: float, old: float) -> float:
        return new - old

    def bounded(self, score: float) -> float:
        return score

    def text(self, score: float) -> str:
        return self.costs.estimate(score)

    def spoken(self, score: float) -> str:
        template = "a profit of {amount}" if self.costs.is_sale else "a saving of {amount}"
        if self.costs.are_placeholders:
            template = "{amount} on made-up costs"
        return template.format(amount=self.gap_text(score))

    def gap_text(self, gap: float) -> str:
        return f"{self.text(gap)} a month"

    def spoken_gap(self, gap: float) -> str:
        return self.gap_text(gap)
