"""What acting costs and saves, and the rule that follows from it."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats
from nbcore.decision.calibration import Calibration
from nbcore.errors import InputError
from nbcore.evaluation.problem import Problem
from nbcore.wording import number, percent

ACT, NO_ACTION = "Act", "No action"
NOBODY = 1e18  # a threshold that no case reaches; JSON has no infinity


@dataclass(frozen=True)
class Costs:
    action_cost: float
    loss: float  # of a missed case; with a loss column, what a blank amount counts as
    prevented: float
    monthly_volume: int
    loss_column: str | None = None
    currency: str = "€"
    capacity: int = 0  # actions a month; 0 for no limit
    base_rate: float | None = None  # where the data's own share is not the true one
    are_placeholders: bool = False

    @classmethod
    def placeholders(cls, share: float, n_rows: int) -> "Costs":
        """Make up costs under which it pays to act at about twice the usual odds."""
        loss = math.ceil(20 / (2 * share / (1 + share)))
        return cls(10.0, float(loss), 0.5, n_rows, are_placeholders=True)

    @property
    def break_even(self) -> float:
        """The priority at which acting saves just what it costs."""
        at_stake = self.prevented * (1 if self.loss_column else self.loss)
        pays = at_stake > (0 if self.loss_column else self.action_cost)
        return self.action_cost / at_stake if pays else NOBODY

    def amounts(self, frame: pd.DataFrame) -> Floats:
        """Return what each row would lose. A negative amount has nothing to lose."""
        if self.loss_column is None or self.loss_column not in frame:
            return np.full(len(frame), self.loss)
        return frame[self.loss_column].to_numpy(np.float64, na_value=self.loss).clip(min=0)

    def priority(self, chance: Floats, amounts: Floats) -> Floats:
        """Return what rows are ranked by: the expected loss where amounts vary."""
        return chance * amounts if self.loss_column else chance

    def money(self, value: float) -> str:
        """Write an amount.

        >>> costs = Costs(8, 200, 0.9, 1000)
        >>> costs.money(12345.6), costs.money(-8.889), costs.money(20)
        ('€12,346', '−€8.89', '€20')
        """
        size = f"{abs(value):,.{0 if abs(value) >= 100 else 2}f}".removesuffix(".00")
        sign = "−" if value < 0 and size != "0" else ""
        return f"{sign}{self.currency}{' ' * self.currency[-1:].isalpha()}{size}"

    def estimate(self, value: float) -> str:
        """Write an amount that is only known roughly."""
        return self.money(float(f"{value:.3g}") if abs(value) >= 100 else round(value))

    def level(self, priority: float) -> str:
        if priority >= NOBODY:
            return "Nobody"
        if self.loss_column:
            return self.money(priority)
        return percent(priority, 1) if priority >= 0.001 else f"{number(100 * priority, 2)}%"


@dataclass(frozen=True)
class Policy:
    """All that it takes to go from one model's log-odds to a decision. It is saved with it."""

    positive: int
    costs: Costs
    threshold: float
    calibration: Calibration

    def acts(self, priority: Floats, most: int | None = None) -> Flags:
        """Mark the rows that reach the threshold, keeping the best `most` of them.

        Left out, `most` is the capacity: a month's, or more for over a month's rows.
        """
        acts = priority >= self.threshold
        if most is None and self.costs.capacity:
            most = int(self.costs.capacity * max(1, len(priority) / self.costs.monthly_volume))
        if most is not None and acts.sum() > most:
            acts[np.argsort(-priority, kind="stable")[most:]] = False
        return acts

    @property
    def rule(self) -> str:
        costs, name = self.costs, self.calibration.name.lower()
        if self.threshold >= NOBODY:
            return "Act on no case."
        measure = f"expected loss ({name} × {costs.loss_column})" if costs.loss_column else name
        limit = f", on at most {costs.capacity:,} a month" if costs.capacity else ""
        return f"Act when the {measure} is {costs.level(self.threshold)} or more{limit}."

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Policy":
        try:
            line = saved["calibration"]
            calibration = Calibration(tuple(line["scores"]), tuple(line["odds"]), line["shift"])
            costs = Costs(**saved["costs"])
            return cls(int(saved["positive"]), costs, float(saved["threshold"]), calibration)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError("The model's decision settings are damaged. Save it again.") from error


def loss_columns(problem: Problem) -> dict[str, float]:
    """Return the columns that could hold a loss, each with its median positive-or-zero amount."""
    frame, found = problem.table.frame, {}
    for name, role in problem.table.schema.roles.items():
        if role.is_amount and name != problem.framing.target:
            amounts = frame[name].iloc[problem.scored].clip(lower=0)
            if amounts.max() > 0:
                found[name] = float(amounts.median())
    return found
