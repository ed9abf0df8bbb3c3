"""Fraud from yes-or-no signals, with counts that a student can change."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nbcore.decision.by_hand import Calculation, Factor, decimal
from nbcore.errors import InputError
from nbcore.wording import percent

CLASSES = ("Fraud", "Legitimate")
Pair = tuple[int, int]  # a count for each class
Order = Mapping[str, bool]  # whether it has each signal; one left out is not known


@dataclass(frozen=True, eq=False)
class OrderCounts:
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

    def with_fraud(self, fraud: int) -> "OrderCounts":
        """Return as many orders with another prior. Each signal keeps its share of each class."""
        totals = fraud, sum(self.totals) - fraud
        scale = np.divide(totals, self.totals)
        scaled = {name: np.rint(scale * counts) for name, counts in self.signals.items()}
        return OrderCounts(totals, {name: (int(n[0]), int(n[1])) for name, n in scaled.items()})

    def counts(self, name: str, present: bool) -> Pair:
        fraud, legitimate = self.signals[name]
        without = self.totals[0] - fraud, self.totals[1] - legitimate
        return (fraud, legitimate) if present else without


HIGH, NEW, NIGHT, CASH = "High amount", "New address", "Small hours", "Cash on delivery"
ORDERS = OrderCounts((20, 980), {HIGH: (14, 98), NEW: (16, 147), NIGHT: (10, 49)})
WITH_CASH = OrderCounts(ORDERS.totals, {**ORDERS.signals, CASH: (0, 98)})
FIRST_ORDER = {HIGH: True, NEW: True, NIGHT: False}
_ABSENT = {HIGH: "Ordinary amount", NEW: "Known address", NIGHT: "Daytime", CASH: "Paid by card"}


def work_out(tally: OrderCounts, order: Order, alpha: float = 0) -> Calculation:
    factors = [Factor.prior(tally.totals)]
    for name, present in order.items():
        label, counts = (
            name if present else _ABSENT.get(name, f"No {name}"),
            tally.counts(name, present),
        )
        # The imagined orders are added in, since the lesson typesets Laplace's rule beside them.
        factors.append(
            Factor.counted(label, np.add(counts, alpha), np.add(tally.totals, 2 * alpha))
        )
    return Calculation(CLASSES, factors)


def chance(tally: OrderCounts, order: Order, alpha: float = 0) -> float:
    return float(work_out(tally, order, alpha).chances[0])


def verdict(working: Calculation) -> str:
    share = percent(working.chances[0], 1)
    if working.is_vetoed:
        return f"A zero rules out both classes, so only the prior is left: {share} fraud."
    fraud, legitimate = working.scores
    return f"{fraud} against {legitimate}, so the chance of fraud is {share}."


def drowning(tally: OrderCounts, order: Order, alpha: float) -> str:
    """Say whose real orders the imagined ones outnumber, and what that does. Empty if nobody's."""
    imagined, (fraud, legitimate) = 2 * alpha, tally.totals
    if imagined <= fraud:
        return ""
    if imagined <= legitimate:
        return (
            f"{decimal(imagined)} imagined orders drown the {fraud} real frauds, so fraud's "
            f"factors drift to 1/2. The {legitimate} legitimate orders still hold out."
        )
    now, prior = percent(chance(tally, order, alpha), 1), percent(chance(tally, {}), 1)
    return (
        f"{decimal(imagined)} imagined orders drown both classes. Every factor drifts to 1/2, "
        f"so the answer, now {now}, is on its way to the prior of {prior}."
    )
