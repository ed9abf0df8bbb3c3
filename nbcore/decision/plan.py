"""A rule tried on out-of-fold rows: whom it acts on, and what that saves.

The recommended threshold follows from the costs, and never from the outcomes, so the rows that
measure the saving have no say in it. All that they can do is veto a plan that clearly loses money.
A capacity leaves the threshold alone: it keeps the best of the rows that reach it.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats, Integers
from nbcore.decision.calibration import Calibration, own_odds
from nbcore.decision.costs import NOBODY, Costs, Policy
from nbcore.errors import InputError
from nbcore.evaluation import luck
from nbcore.evaluation.sampling import Cases
from nbcore.evaluation.study import FINAL, Study

OUTCOMES = ("Caught", "False alarms", "Missed", "Rightly ignored")
_POINTS = 200
_FEWEST_JUDGES = 50  # tested rows that a small capacity is judged on


class Estimate(NamedTuple):
    """Money a month, with its 95% range."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Plan:
    """Its arrays hold the scored rows, from the highest priority down."""

    study: Study
    costs: Costs
    calibrations: dict[int, Calibration]  # by fold
    rows: Integers  # positions in the table
    own: Floats  # the model's log-odds
    chance: Floats
    amounts: Floats
    real: Flags
    tested: Cases  # in the same order
    chosen: float | None = None  # a threshold set by hand

    @classmethod
    def of(cls, study: Study, calibrations: dict[int, Calibration], costs: Costs) -> "Plan":
        result, problem = study.result, study.problem
        own, real = own_odds(result.log_proba, study.positive), result.labels == study.positive
        if not real.any():
            raise InputError(
                study.words.say(
                    "None of the {rows} tested {outcome_of_one}, so no saving can be measured. "
                    "Choose another class of interest, or another test on the Data page."
                )
            )
        share = float(problem.shares[study.positive])
        rebased = {f: c.rebased(share, costs.base_rate) for f, c in calibrations.items()}
        chance = np.empty(len(own))
        for fold in range(len(problem.splits)):
            members = result.folds == fold
            chance[members] = rebased[fold].chance(own[members])
        amounts = costs.amounts(problem.table.frame)[problem.scored]
        order = np.argsort(-costs.priority(chance, amounts), kind="stable")
        ranked = (array[order] for array in (problem.scored, own, chance, amounts, real))
        return cls(study, costs, rebased, *ranked, problem.tested.take(order))  # type: ignore[arg-type,call-arg]

    @property
    def key(self) -> Hashable:
        return self.study.key, self.costs, self.chosen

    def at(self, threshold: float | None) -> "Plan":
        return replace(self, chosen=threshold)

    def policy(self, fold: int = FINAL) -> Policy:
        study = self.study
        return Policy(
            study.positive, self.costs, self.threshold, self.calibrations[fold], study.words
        )

    @cached_property
    def priority(self) -> Floats:
        return self.costs.priority(self.chance, self.amounts)

    @cached_property
    def base_rate(self) -> float:
        return self.costs.base_rate or float(np.average(self.real, weights=self.tested.stands_for))

    @cached_property
    def weights(self) -> Floats:
        """How many of a month's cases each row stands for."""
        own = np.ones(len(self.real)) if self.tested.stands_for is None else self.tested.stands_for
        sizes = np.bincount(self.real, own, 2)[self.real.astype(np.intp)]
        shares = np.where(self.real, self.base_rate, 1 - self.base_rate)
        return self.costs.monthly_volume * shares * own / sizes

    @cached_property
    def gains(self) -> Floats:
        """What acting on each row would have saved, less its cost."""
        return self.costs.gains(self.real, self.amounts)

    @cached_property
    def recommended(self) -> float:
        return NOBODY if self._loses else self.costs.break_even

    @cached_property
    def _loses(self) -> bool:
        """Whether acting where it should pay clearly loses, within the capacity and without it."""
        tried = self.at(self.costs.break_even)
        unlimited = replace(tried, costs=replace(self.costs, capacity=0))
        return tried.saving.high < 0 and unlimited.saving.high < 0

    @property
    def is_vetoed(self) -> bool:
        return self.chosen is None and self._loses

    @property
    def threshold(self) -> float:
        return self.recommended if self.chosen is None else self.chosen

    @cached_property
    def wanted(self) -> float:
        """How many of a month's cases reach the threshold."""
        return float(self.weights[self.priority >= self.threshold].sum())

    @property
    def is_at_capacity(self) -> bool:
        return 0 < self.costs.capacity < round(self.wanted)

    @cached_property
    def n_acted(self) -> int:
        """How many of the top rows stand for a month's actions."""
        n_reaching = int(np.count_nonzero(self.priority >= self.threshold))
        if not self.is_at_capacity:
            return n_reaching
        filling = int(np.searchsorted(np.cumsum(self.weights), self.costs.capacity - 1e-6)) + 1
        # Where a row stands for many cases, a row or two would fill the capacity, and say nothing.
        fewest = _FEWEST_JUDGES if self.weights.max() > 1 + 1e-6 else 0
        return min(max(filling, fewest), n_reaching)

    @cached_property
    def effort(self) -> Floats:
        """The share of each row's cases that is acted on. It fills a capacity exactly."""
        if not self.is_at_capacity:
            return self.acted.astype(float)
        return self.acted * (self.costs.capacity / self.weights[self.acted].sum())

    @cached_property
    def acted(self) -> Flags:
        return np.arange(len(self.rows)) < self.n_acted

    @cached_property
    def outcomes(self) -> Integers:
        """Each row's place in OUTCOMES."""
        return 2 * ~self.acted + ~self.real

    @cached_property
    def monthly(self) -> Floats:
        """A month's cases in each of the OUTCOMES."""
        shares = self.effort, 1 - self.effort
        return np.concatenate([np.bincount(~self.real, self.weights * s, 2) for s in shares])

    @property
    def actions(self) -> int:
        return round(self.monthly[:2].sum())

    @cached_property
    def saving(self) -> Estimate:
        """Against acting on nobody."""
        return self._estimate(self.effort * self.gains)

    @cached_property
    def added(self) -> Estimate:
        """Against the best that the same costs allow with no model."""
        return self._estimate((self.effort - self._blind) * self.gains)

    @cached_property
    def _blind(self) -> Floats:
        """How far each row is acted on if all have the base rate. Equal amounts share the room."""
        costs = self.costs
        pays = self.base_rate * self.amounts * costs.prevented > costs.action_cost
        if not costs.capacity:
            return pays.astype(float)
        group = np.unique(-self.amounts, return_inverse=True)[1]
        sizes = np.bincount(group, self.weights)
        return pays * ((costs.capacity - np.cumsum(sizes) + sizes) / sizes).clip(0, 1)[group]

    def _estimate(self, gains: Floats) -> Estimate:
        total = float(gains @ self.weights)
        margin = self.weights.sum() * luck.margin(gains, self.weights, self.tested.dependence)
        return Estimate(total, total - margin, total + margin)

    def curve(self) -> pd.DataFrame:
        """Return a month's actions, money saved and cases reached, going down the ranking."""
        n_rows = len(self.rows)
        near = np.linspace(0, min(n_rows, 4 * self.n_acted), _POINTS)
        stops = np.unique(np.r_[near, np.linspace(0, n_rows, _POINTS), self.n_acted].astype(int))
        each = {"actions": np.ones(n_rows), "saving": self.gains, "reached": 1.0 * self.real}
        curve = pd.DataFrame(
            {name: np.r_[0, np.cumsum(self.weights * v)][stops] for name, v in each.items()}
        )
        if self.is_at_capacity:  # the plan's own point may lie between two rows
            own = curve[stops == self.n_acted] * self.effort[0]
            lower = curve[curve["actions"] < self.costs.capacity]
            curve = pd.concat(
                [lower if self.effort[0] > 0.9 else lower[:1], own, curve[stops > self.n_acted]]
            )
        return curve

    def per_thousand(self) -> Integers:
        """Return the OUTCOMES of 1,000 cases, as whole numbers that keep the base rate."""
        shares = 1000 * self.monthly / self.monthly.sum()
        caught, real = round(shares[0]), round(shares[0] + shares[2])
        alarms = (
            min(round(shares[0] + shares[1]) - caught, 1000 - real) if shares[3] else 1000 - real
        )
        return np.array([caught, alarms, real - caught, 1000 - real - alarms])

    def what_if(self) -> dict[str, "Plan"]:
        """Return the recommended plan with each input halved and doubled."""
        costs, found = self.costs, {"As entered": self.at(None)}
        for word, factor in ("half", 0.5), ("double", 2.0):
            at_stake = "A sale is worth" if costs.is_sale else "The loss is"
            changes = {
                f"Acting costs {word}": replace(costs, action_cost=costs.action_cost * factor),
                # The loss only ever counts times the share prevented, and may be a column.
                f"{at_stake} {word}": replace(costs, prevented=costs.prevented * factor),
                f"The base rate is {word}": replace(
                    costs, base_rate=min(self.base_rate * factor, max(self.base_rate, 0.99))
                ),
            }
            found |= {
                name: Plan.of(self.study, self.calibrations, c) for name, c in changes.items()
            }
        return dict(sorted(found.items(), key=lambda item: (item[0] != "As entered", item[0][:8])))

    def thresholds(self) -> list[float]:
        """Return round thresholds to choose from, with the recommended and the present one."""
        if self.costs.loss_column:
            steps = np.outer(
                10.0 ** np.arange(-2, 15), [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8]
            ).ravel()
            top = self.priority[0]
            ladder = steps[(steps >= min(top / 2000, self.recommended / 4)) & (steps <= top)]
        else:
            ladder = np.r_[0.001, 0.002, 0.005, np.arange(1, 100) / 100]
        values = [*ladder.round(6).tolist(), 0.0, NOBODY, self.recommended, self.threshold]
        return sorted({self.costs.level(value): value for value in values}.values())
