"""Fraud from yes-or-no signals: a Bernoulli model made from counts that a student can change."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.encoding.encoder import Encoder
from nbcore.errors import InputError
from nbcore.lessons.material import number_rows
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.bernoulli import Bernoulli
from nbcore.model.contributions import parts
from nbcore.model.model import Model
from nbcore.model.terms import Counted, Term
from nbcore.wording import percent

CLASSES = ("Fraud", "Legitimate")
Pair = tuple[int, int]  # a count for each class
Order = Mapping[str, bool]  # whether it has each signal; one left out is not known


@dataclass(frozen=True, eq=False)
class Tally:
    """How many orders each class has, and how many of those show each signal."""

    totals: Pair
    signals: Mapping[str, Pair]

    def __post_init__(self) -> None:
        for c, (label, total) in enumerate(zip(CLASSES, self.totals, strict=True)):
            if total < 1:
                raise InputError(f"There is no {label.lower()} order to learn from. Add one.")
            for name, counts in self.signals.items():
                if not 0 <= counts[c] <= total:
                    raise InputError(
                        f"“{name}” is counted in {counts[c]:,} {label.lower()} orders, out of "
                        f"only {total:,}. Lower that count, or raise the total."
                    )

    def model(self, alpha: float = 0) -> Model:
        yes, totals = np.array(list(self.signals.values()), float).T, np.array(self.totals, float)
        counted = Bernoulli(np.zeros(len(self.signals)), yes, totals[:, None] + 0 * yes)
        term = Term("numbers", tuple(range(len(self.signals))), counted)
        return Model(Counted(Encoder(tuple(self.signals)), (term,), totals), Smoothing(alpha))

    def with_fraud(self, fraud: int) -> "Tally":
        """Return as many orders with another prior. Each signal keeps its share of each class."""
        totals = fraud, sum(self.totals) - fraud
        scale = np.divide(totals, self.totals)
        scaled = {name: np.rint(scale * counts) for name, counts in self.signals.items()}
        return Tally(totals, {name: (int(n[0]), int(n[1])) for name, n in scaled.items()})

    def counts(self, name: str, present: bool) -> Pair:
        fraud, legitimate = self.signals[name]
        without = self.totals[0] - fraud, self.totals[1] - legitimate
        return (fraud, legitimate) if present else without


HIGH, NEW, NIGHT, CASH = "High amount", "New address", "Small hours", "Cash on delivery"
ORDERS = Tally((20, 980), {HIGH: (14, 98), NEW: (16, 147), NIGHT: (10, 49)})
WITH_CASH = Tally(ORDERS.totals, {**ORDERS.signals, CASH: (0, 98)})
FIRST_ORDER = {HIGH: True, NEW: True, NIGHT: False}
_ABSENT = {HIGH: "Ordinary amount", NEW: "Known address", NIGHT: "Daytime", CASH: "Paid by card"}


@dataclass(frozen=True, eq=False)
class Working:
    """One order's calculation. Arrays end in an axis of classes."""

    steps: list[str]  # "Prior", then each signal as this order has it
    fractions: list[list[str]]
    factors: Floats
    scores: Floats
    running: Floats  # the probabilities after each step

    @property
    def chance(self) -> float:
        return float(self.running[-1, 0])

    def written_out(self) -> pd.DataFrame:
        lines = [
            [f"{'× ' * (i > 0)}{step}"]
            + [f"{fraction} = {decimal(x, 3)}" for fraction, x in zip(texts, row, strict=True)]
            for i, (step, texts, row) in enumerate(
                zip(self.steps, self.fractions, self.factors, strict=True)
            )
        ]
        lines.append(["= Score", *map(decimal, self.scores)])
        return pd.DataFrame(lines, columns=["Factor", *CLASSES])

    def verdict(self) -> str:
        chance = percent(self.chance, 1)
        if not self.scores.any():
            return f"A zero rules out both classes, so only the prior is left: {chance} fraud."
        fraud, legitimate = map(decimal, self.scores)
        return f"{fraud} against {legitimate}, so the chance of fraud is {chance}."


def work_out(tally: Tally, order: Order, alpha: float = 0) -> Working:
    model = tally.model(alpha)
    # Row i knows only the first i signals, and a blank gives no evidence.
    known_from = [list(order).index(n) if n in order else len(order) for n in tally.signals]
    answers = [order.get(name, np.nan) for name in tally.signals]
    rows = number_rows(np.where(np.arange(len(order) + 1)[:, None] > known_from, answers, np.nan))
    by_signal = parts(model)
    evidence = [by_signal[name].evidence(rows)[:, -1] for name in order]
    fractions = [[_fraction(total, sum(tally.totals), 0) for total in tally.totals]]
    for name, present in order.items():
        pairs = zip(tally.counts(name, present), tally.totals, strict=True)
        fractions.append([_fraction(count, total, alpha) for count, total in pairs])
    return Working(
        ["Prior", *(name if present else _ABSENT[name] for name, present in order.items())],
        fractions,
        np.exp([model.log_prior, *evidence]),
        np.exp(model.scores(rows)[:, -1]),
        model.proba(rows),
    )


def chance(tally: Tally, order: Order, alpha: float = 0) -> float:
    row = number_rows([[order.get(name, np.nan) for name in tally.signals]])
    return float(tally.model(alpha).proba(row)[0, 0])


def decimal(value: float, digits: int = 5) -> str:
    """Write a small number as on a blackboard, with no exponent.

    >>> decimal(0.0000735), decimal(1 / 22, 3), decimal(0)
    ('0.0000735', '0.0455', '0')
    """
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def _fraction(count: int, total: int, alpha: float) -> str:
    return f"{decimal(count + alpha, 9)}/{decimal(total + 2 * alpha, 9)}"
