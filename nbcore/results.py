"""`evaluate`: what the app runs on a table, as one call."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from nbcore.checks import findings, leaks
from nbcore.checks.finding import Finding
from nbcore.decision import advice
from nbcore.decision.calibration import calibrations
from nbcore.decision.costs import Costs, loss_columns
from nbcore.decision.plan import Plan
from nbcore.errors import InputError
from nbcore.estimator import NaiveBayes
from nbcore.evaluation import summary, training
from nbcore.evaluation.design import wording
from nbcore.evaluation.design.choice import AUTO
from nbcore.evaluation.metrics import METRICS
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.problem import Framing, Problem, pose, usual_cuts
from nbcore.evaluation.study import Study
from nbcore.inputs import as_columns
from nbcore.model.columns import as_roles
from nbcore.own_words import OwnWords
from nbcore.tables.options import ReadOptions
from nbcore.tables.reader import table_from_frame


@dataclass(frozen=True, eq=False)
class Decision:
    """A month of acting on the model's advice. Printing it gives the Decide page's figures."""

    _plan: Plan

    @property
    def threshold(self) -> float:
        return self._plan.threshold

    @property
    def actions(self) -> int:
        return self._plan.actions

    @property
    def saving(self) -> tuple[float, float, float]:
        """The estimate, and the ends of its 95% interval."""
        return self._plan.saving

    def __repr__(self) -> str:
        plan = self._plan
        lines = [advice.verdict(plan), plan.policy().rule, *_lines(advice.headlines(plan))]
        return "\n".join([*lines, advice.outcomes(plan).to_string(index=False)])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How a model does on rows that it has not seen. Printing it gives Overview's figures."""

    _study: Study
    _index: pd.Index
    _classes: list[Any]  # as the frame spells them

    @property
    def group(self) -> str | None:
        return self._study.problem.design.group

    @property
    def time(self) -> str | None:
        return self._study.problem.design.time

    @property
    def weight(self) -> str | None:
        return self._study.problem.design.weight

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """The tested rows by the frame's index, with a column per class."""
        cases = pd.DataFrame(np.exp(self._study.result.log_proba), columns=pd.Index(self._classes))
        rows = cases.groupby(self._study.problem.scored).mean()  # a row may count several cases
        return rows.set_axis(self._index[rows.index])

    @cached_property
    def scores(self) -> dict[str, float]:
        study = self._study
        return {name: m.measure(study.result, study.positive) for name, m in METRICS.items()}

    @cached_property
    def findings(self) -> list[Finding]:
        return findings.findings(self._study)

    def decide(
        self,
        action_cost: float,
        loss: float | str,
        prevented: float = 1.0,
        *,
        monthly_volume: int | None = None,
        capacity: int = 0,
        base_rate: float | None = None,
        threshold: float | None = None,
        **wording: Any,
    ) -> Decision:
        """Weigh the costs. `loss` is an amount or a column, and `wording` is such as `currency`."""
        study, problem = self._study, self._study.problem
        column = loss if isinstance(loss, str) else None
        amount = loss_columns(problem).get(loss) if isinstance(loss, str) else loss
        if amount is None:
            raise InputError(f"“{loss}” is no column of amounts, so it cannot be the loss.")
        _check_between(0, np.inf, action_cost=action_cost, loss=None if column else amount)
        _check_between(0, np.inf, capacity=capacity, threshold=threshold)
        _check_between(1, np.inf, monthly_volume=monthly_volume)
        _check_between(0, 1, prevented=prevented, base_rate=base_rate)
        volume = monthly_volume or problem.monthly_volume or problem.n_labelled
        costs = Costs(action_cost, amount, prevented, volume, column, **wording)
        costs = replace(costs, capacity=capacity, base_rate=base_rate)
        return Decision(Plan.of(study, calibrations(study), costs).at(threshold))

    def __repr__(self) -> str:
        study, words = self._study, self._study.words
        lines = [
            words.question,
            summary.verdict(study),
            leaks.leak_warning(study.problem, words.column),
            *wording.snags(study.problem, words),
            wording.how_tested(study.problem, words),
            *_lines(summary.headlines(study)),
        ]
        return "\n".join(filter(None, lines))


def evaluate(
    frame: Any,
    target: str,
    model: NaiveBayes | None = None,
    group: str | None = AUTO,
    time: str | None = AUTO,
    weight: str | None = AUTO,
    *,
    class_of_interest: Any = None,
    leave_out: Iterable[str] = (),
    target_cuts: Sequence[float] | None = None,
    smallest_class: int = 1,
    all_rows: bool = False,
    words: Mapping[str, Any] | None = None,
) -> Evaluation:
    """Test a model as the app does: on new groups and later dates, where the table has them."""
    model, data = NaiveBayes() if model is None else model, as_columns(frame)[0].data
    if not (isinstance(model, NaiveBayes) and isinstance(data, pd.DataFrame)):
        raise InputError("evaluate takes a table with named columns, and a NaiveBayes or None.")
    if not isinstance(target, Hashable):
        raise InputError("target must be the name of one of the table's columns.")
    types = tuple(as_roles(model.roles).items())
    table = table_from_frame(data.reset_index(drop=True), "the table", ReadOptions(types=types))
    # The reader tidies names, and the caller knows them as they were.
    tidy: dict[Any, Any] = dict(zip(data.columns, map(str, table.frame.columns), strict=True))
    target = tidy.get(target, target)
    group, time, weight = (tidy.get(name, name) for name in (group, time, weight))
    cuts = usual_cuts(table, target) if target_cuts is None else tuple(target_cuts)
    unwanted = [leave_out] if isinstance(leave_out, str) else leave_out
    left_out = frozenset(tidy.get(name, name) for name in unwanted)
    if unknown := left_out.difference(table.frame):  # a misspelled leak would stay in
        raise InputError(f"There is no column “{min(map(str, unknown))}” to leave out.")
    framing = Framing(target, cuts, left_out, smallest_class, all_rows, group, time, weight)
    problem = pose(table, framing)
    classes = _as_spelled(problem, data.iloc[:, list(tidy.values()).index(target)])
    positive = _positive(problem, classes, class_of_interest)
    phrasing = Phrasing.of(problem, positive, own=OwnWords(**(words or {})))
    numbers = {name for name, role in problem.roles.items() if role.is_amount}
    recipe, smoothing = model.settings(classes)
    study = Study.of(problem, training.narrowed(recipe, numbers), smoothing, positive, phrasing)
    return Evaluation(study, data.index, classes)


def _as_spelled(problem: Problem, target: pd.Series) -> list[Any]:
    """Return each class as the commonest of its values in the caller's own column."""
    if problem.framing.target_cuts:
        return list(problem.classes)
    by_class = target.take(problem.labelled.rows).groupby(problem.labelled.labels)
    return [values.value_counts().index.tolist()[0] for _, values in by_class]


def _positive(problem: Problem, classes: list[Any], wanted: Any) -> int:
    if wanted is None:
        return problem.usual_positive
    for names in classes, problem.classes:
        if wanted in names:
            return names.index(wanted)
    raise InputError(f"class_of_interest must be among the classes: {classes}.")


def _check_between(least: float, most: float, **numbers: float | None) -> None:
    for name, value in numbers.items():
        if value is not None and not (isinstance(value, Real) and least <= value <= most):
            allowed = f"{least} or more" if most == np.inf else f"from {least} to {most}"
            raise InputError(f"{name} must be a number, {allowed}, not {value!r}.")


def _lines(figures: list[tuple[str, str, str]]) -> list[str]:
    return [f"{label}: {value}  ({remark})" for label, value, remark in figures]
