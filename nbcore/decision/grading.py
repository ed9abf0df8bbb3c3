"""A later file that has outcomes: what the model's test promised, against what it achieved."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from nbcore.arrays import Flags, Floats, Integers
from nbcore.decision.costs import Policy
from nbcore.decision.plan import Plan
from nbcore.errors import InputError
from nbcore.evaluation import luck
from nbcore.evaluation.design.wording import how_tested
from nbcore.evaluation.metrics import METRICS, OutOfFold, roc_auc
from nbcore.evaluation.phrasing import is_frequency_table
from nbcore.splits import Dependence
from nbcore.tables.labels import label_key
from nbcore.tables.targets import cut_into_classes

OPEN = -1
_FEWEST_OF_EACH = 5  # real cases and others, below which there is nothing to tell
_TOLERANCE = {"ranking": 0.02, "cases": 0.1, "saving": 0.1}  # the last two are shares


@dataclass(frozen=True)
class Promise:
    """What the test showed. It is saved with a model; one saved from Python promises nothing."""

    auc: float | None = None
    saving_per_row: float | None = None
    stakes: tuple[float, ...] = ()  # the costs and the threshold that the saving holds for
    target_cuts: tuple[float, ...] = ()
    tested: str = ""
    leak: str = ""
    weight: str = ""  # the column that says what each row counts for
    counts_cases: bool = False  # as in a frequency table

    @classmethod
    def of(cls, plan: Plan, leak: str) -> "Promise":
        study, auc = plan.study, roc_auc(plan.own, plan.real, plan.weights)
        return cls(
            None if np.isnan(auc) else auc,
            plan.saving.value / plan.costs.monthly_volume,
            _stakes(plan.policy()),
            study.problem.framing.target_cuts,
            how_tested(study.problem, study.words),
            leak,
            study.problem.design.weight or "",
            is_frequency_table(study.problem),
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Promise":
        try:
            return TypeAdapter(cls).validate_python(saved)
        except ValidationError:
            raise InputError("The model's test results are damaged. Save it again.") from None


class Delivery(NamedTuple):
    promised: float | None
    achieved: float
    is_off: bool  # by more than luck explains, and enough to matter


@dataclass(frozen=True)
class Grade:
    n_rows: int
    n_real: int
    ranking: Delivery  # ROC AUC
    cases: Delivery  # how many the probabilities add up to, and how many there were
    saving: Delivery

    @property
    def is_too_small(self) -> bool:
        return min(self.n_real, self.n_rows - self.n_real) < _FEWEST_OF_EACH

    def verdict(self, policy: Policy) -> str:
        say = policy.words.say
        if self.is_too_small:
            return say("Too few of these {rows} have each outcome to judge the model by them.")
        marks = {"ranking": self.ranking, "probabilities": self.cases, "saving": self.saving}
        off = [name for name, mark in marks.items() if mark.is_off]
        template = (
            "On the {n:,} {rows} with a known outcome, the model missed its promise: {off}."
            if off
            else "On the {n:,} {rows} with a known outcome, the model did as well as it promised."
        )
        return say(template, n=self.n_rows, off=", ".join(off))

    def table(self, policy: Policy) -> pd.DataFrame:
        costs, say = policy.costs, policy.words.say
        saving = "Saving, on placeholder costs" if costs.are_placeholders else "Saving"
        lines = (
            ("Ranking quality (ROC AUC)", self.ranking, "{:.3f}".format),
            (say("{rows} that {outcome}, by the probabilities"), self.cases, "{:,.0f}".format),
            (saving, self.saving, costs.estimate),
        )
        return pd.DataFrame(
            (
                (what, *("Not known" if v is None or np.isnan(v) else text(v) for v in mark[:2]))
                for what, mark, text in lines
            ),
            columns=["What", "Promised", "Achieved"],
        )

    def lines(self, policy: Policy) -> list[str]:
        rows = self.table(policy).itertuples(index=False)
        return [
            self.verdict(policy),
            *("{}: promised {}, achieved {}.".format(*row) for row in rows),
        ]


def outcomes(column: pd.Series, classes: Sequence[object], cuts: Sequence[float]) -> Integers:
    """Return each row's class, or OPEN. A word such as "pending" is no outcome."""
    if cuts and column.dtype.kind in "iuf":
        column = cut_into_classes(column, cuts)
    codes, found = pd.factorize(column)
    places = {label_key(label): place for place, label in enumerate(classes)}
    places |= {str(label): place for place, label in enumerate(classes)}
    known = [places.get(str(value), places.get(label_key(value), OPEN)) for value in found]
    return np.array([*known, OPEN])[codes]


def grade(
    promise: Promise,
    policy: Policy,
    real: Flags,
    chance: Floats,
    acts: Flags,
    amounts: Floats,
    weights: Floats,
) -> Grade:
    """Grade the rows whose outcome is known."""
    n, costs, alone = len(real), policy.costs, Dependence()
    weights = weights / weights.mean()
    gains = acts * costs.gains(real, amounts)
    # Under other costs than those tested, the probabilities themselves make the promise.
    saving = float((weights * acts) @ costs.gains(chance, amounts))
    if promise.saving_per_row is not None and promise.stakes == _stakes(policy):
        saving = n * promise.saving_per_row
    expected, found, gained = (float(weights @ values) for values in (chance, real, gains))
    luck_of_saving, luck_of_cases = (
        n * luck.margin(v, weights, alone) for v in (gains, real - chance)
    )
    is_surprise = abs(expected - found) > max(luck_of_cases, _TOLERANCE["cases"] * expected)
    is_short = saving - gained > max(luck_of_saving, _TOLERANCE["saving"] * abs(saving))
    return Grade(
        n,
        int(real.sum()),
        _ranking(promise.auc, real, chance, weights),
        Delivery(expected, found, is_surprise),
        Delivery(saving, gained, is_short),
    )


def _ranking(promised: float | None, real: Flags, chance: Floats, weights: Floats) -> Delivery:
    achieved = roc_auc(chance, real, weights)
    if promised is None or np.isnan(achieved):
        return Delivery(promised, achieved, False)
    auc, labels = METRICS["auc"], real.astype(np.intp)
    # Only the order of the scores counts.
    result = OutOfFold(labels, np.c_[0 * chance, chance], 0 * labels, weights)
    margin = luck.score_margin(auc, luck.credit(result, auc), result, Dependence())
    return Delivery(promised, achieved, promised - achieved > max(margin, _TOLERANCE["ranking"]))


def _stakes(policy: Policy) -> tuple[float, ...]:
    costs = policy.costs
    return costs.action_cost, costs.loss, costs.prevented, costs.capacity, policy.threshold
