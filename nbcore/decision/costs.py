"""What acting costs and saves, and the rule that follows from it."""

import math
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats
from nbcore.decision.calibration import Calibration
from nbcore.errors import InputError
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.problem import Problem
from nbcore.wording import number, percent

ACT, NO_ACTION = "Act", "No action"
NOBODY = 1e18  # a threshold that no case reaches; JSON has no infinity
INPUTS = ("action_cost", "loss", "prevented", "monthly_volume")  # all that money rests on
CURRENCIES = ("€", "$", "£", "¥", "₹", "₽", "R$", "CHF", "kr", "zł", "MXN", "CAD", "AUD")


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
    assumed: tuple[str, ...] = ()  # the INPUTS that are made up, and not the user's
    is_sale: bool = False  # the same sums, worded as a sale won and not as a loss prevented

    @classmethod
    def placeholders(cls, share: float, volume: int) -> "Costs":
        """Make up costs under which it pays to act at about twice the usual odds."""
        loss = math.ceil(20 / (2 * share / (1 + share)))
        return cls(10.0, float(loss), 0.5, volume, assumed=INPUTS)

    @property
    def are_placeholders(self) -> bool:
        return bool(self.assumed)

    def given(self, **entered: Any) -> "Costs":
        """Return these costs with the user's own in place. None stands for not entered."""
        own = {name: value for name, value in entered.items() if value is not None}
        return replace(self, **own, assumed=tuple(n for n in self.assumed if n not in own))

    @property
    def break_even(self) -> float:
        """The priority at which acting saves just what it costs."""
        at_stake = self.prevented * (1 if self.loss_column else self.loss)
        pays = at_stake > (0 if self.loss_column else self.action_cost)
        return self.action_cost / at_stake if pays else NOBODY

    @property
    def stake(self) -> str:
        """What a row's probability times its amount is called."""
        return "Expected sale" if self.is_sale else "Expected loss"

    def amounts(self, frame: pd.DataFrame) -> Floats:
        """Return what each row would lose. A negative amount has nothing to lose."""
        if self.loss_column is None or self.loss_column not in frame:
            return np.full(len(frame), self.loss)
        return frame[self.loss_column].to_numpy(np.float64, na_value=self.loss).clip(min=0)

    def gains(self, real: Flags | Floats, amounts: Floats) -> Floats:
        """Return what acting on each row saves, less its cost; given chances, what it should."""
        return real * amounts * self.prevented - self.action_cost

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
    words: Phrasing = field(default_factory=Phrasing)

    def acts(self, priority: Floats) -> Flags:
        """Mark the best rows that reach the threshold. One list is one month's work."""
        acts = priority >= self.threshold
        if 0 < self.costs.capacity < acts.sum():
            acts[np.argsort(-priority, kind="stable")[self.costs.capacity :]] = False
        return acts

    def under(self, costs: Costs) -> "Policy":
        """Return the policy for other costs, which bring their own threshold."""
        is_same = replace(costs, assumed=()) == replace(self.costs, assumed=())
        return replace(self, costs=costs, threshold=self.threshold if is_same else costs.break_even)

    @property
    def rule(self) -> str:
        costs, say = self.costs, self.words.say
        if self.threshold >= NOBODY:
            return say("Act on no {row}.")
        rule = "Act when the {chance} is {level} or more."
        if costs.loss_column:
            rule = "Act when the {chance} times “{column}” is {level} or more."
        if costs.capacity:
            rule += " Take the best first, up to {capacity:,} a month."
        slots = {"chance": self.calibration.name.lower(), "level": costs.level(self.threshold)}
        return say(rule, column=costs.loss_column or "", capacity=costs.capacity, **slots)

    def to_dict(self) -> dict[str, Any]:
        saved = asdict(self)
        saved["costs"]["are_placeholders"] = self.costs.are_placeholders
        return saved

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Policy":
        try:
            line = saved["calibration"]
            calibration = Calibration(tuple(line["scores"]), tuple(line["odds"]), line["shift"])
            inputs, words = dict(saved["costs"]), dict(saved.get("words", {}))
            assumed = INPUTS if inputs.pop("are_placeholders") else ()
            costs = Costs(assumed=tuple(inputs.pop("assumed", assumed)), **inputs)
            for names in "columns", "classes":
                words[names] = tuple(map(tuple, words.get(names, ())))
            threshold = float(saved["threshold"])
            return cls(int(saved["positive"]), costs, threshold, calibration, Phrasing(**words))
        except (LookupError, TypeError, ValueError) as error:
            raise InputError("The model's decision settings are damaged. Save it again.") from error


def file_currency(problem: Problem, loss_column: str | None = None) -> str | None:
    """Return the currency of the loss column, or else that of most of the file's money."""
    schema = problem.table.schema
    own = (column.currency for column in schema.columns if column.name == loss_column)
    return next(own, "") or schema.currency or None


def loss_columns(problem: Problem) -> dict[str, float]:
    """Return the columns that could hold a loss, each with its median positive-or-zero amount."""
    frame, found = problem.table.frame, {}
    for name, role in problem.table.schema.roles.items():
        if role.is_amount and name != problem.framing.target:
            amounts = frame[name].iloc[problem.scored].clip(lower=0)
            if amounts.max() > 0:
                found[name] = float(amounts.median())
    return found


def starting_costs(problem: Problem, positive: int) -> Costs:
    """Return placeholders, but for the file's own currency and, from its dates, volume."""
    costs = Costs.placeholders(problem.shares[positive], problem.n_labelled)
    return costs.given(monthly_volume=problem.monthly_volume, currency=file_currency(problem))
