"""A plan in words, the same on the Decide page, in the report and from the script."""

import pandas as pd

from nbcore.decision.calibration import CALIBRATED, OWN
from nbcore.decision.costs import Costs, Policy
from nbcore.decision.plan import OUTCOMES, Estimate, Plan
from nbcore.wording import counted, percent

PLACEHOLDERS = "The costs are placeholders, so the threshold and the money are only an example."
_FEW_CASES = 30


def placeholders(costs: Costs, n_trained: float) -> str:
    """Own up to what was assumed for a file of this many rows, or say nothing."""
    volume = " The training file is taken as one month's volume."
    return (
        PLACEHOLDERS + volume * bool(costs.monthly_volume == n_trained)
    ) * costs.are_placeholders


def known_outcomes(target: str, n_known: int, n_rows: int) -> str:
    """Warn that a list of settled cases is no list of whom to act on."""
    if not n_known:
        return ""
    which = "these rows" if n_known == n_rows else f"{n_known:,} of these rows"
    return (
        f"The outcome of {which} is already known: see “{target}”. They show how the model would "
        "have done, and are not a list to act on. For that, score open cases with “Another file” "
        f"on the Export page, or add them to the data with “{target}” left empty."
    )


def verdict(plan: Plan) -> str:
    costs, rows = plan.costs, plan.study.story.rows
    blind = plan.saving.value - plan.added.value
    if not plan.n_acted:
        if plan.chosen is not None:
            return f"At this threshold no {rows} are acted on, so nothing is spent or saved."
        return f"Act on none of the {rows}: at these costs, no action is expected to pay."
    acting = f"{plan.actions:,} of {costs.monthly_volume:,} {rows} a month"
    amount, span = costs.estimate(plan.saving.value), _span(costs, plan.saving)
    if plan.saving.high < 0:
        return f"This loses money: acting on {acting} comes to {amount} ({span})."
    if plan.saving.low <= 0:
        return f"No saving is proven: acting on {acting} comes to {amount} ({span})."
    if plan.added.low <= 0:
        return (
            f"The model adds no proven saving: acting on {acting} gains {amount}, and the best "
            f"plan without it gains {costs.estimate(blind)}."
        )
    return f"Act on {acting}. That saves about {amount} a month ({span})."


def headlines(plan: Plan) -> list[tuple[str, str, str]]:
    """Return the main figures as (label, value, a line below it)."""
    costs, (caught, _, missed, _) = plan.costs, plan.monthly
    return [
        (
            "Actions a month",
            f"{plan.actions:,}",
            f"They reach {percent(caught / (caught + missed))} of {plan.study.story.cases}.",
        ),
        (
            "Saving a month",
            costs.estimate(plan.saving.value),
            f"Against acting on nobody; {_span(costs, plan.saving)}.",
        ),
        (
            "Added by the model",
            costs.estimate(plan.added.value),
            f"Against the best plan with no model; {_span(costs, plan.added)}.",
        )
        if plan.added != plan.saving
        else (
            "Acting on all",
            costs.estimate(float(plan.gains @ plan.weights)),
            "What a month of acting on every case would come to.",
        ),
    ]


def reach(plan: Plan) -> str:
    story, caught = plan.study.story, plan.monthly[0]
    if not plan.n_acted:
        return f"With no action, none of the {story.cases} is reached."
    return (
        f"The top {plan.actions:,} reach {caught:,.0f} {story.cases}, "
        f"against {plan.actions * plan.base_rate:,.0f} at random."
    )


def thousand(plan: Plan) -> str:
    caught, alarms, missed, _ = plan.per_thousand()
    return (
        f"Out of 1,000 {plan.study.story.rows}, you act on {caught + alarms}, and are right about "
        f"{caught}. You miss {missed}."
    )


def assumptions(costs: Costs) -> str:
    loss = f"its {costs.loss_column}" if costs.loss_column else costs.money(costs.loss)
    rate = f" The true base rate is {percent(costs.base_rate, 1)}." if costs.base_rate else ""
    return (
        f"Acting costs {costs.money(costs.action_cost)}, a missed case loses {loss}, and acting "
        f"prevents {percent(costs.prevented)} of that loss.{rate}"
    )


def two_numbers(policy: Policy) -> str:
    """Say how the two probabilities differ, or nothing where there is only one."""
    if not policy.calibration.alters:
        return ""
    rate = ", at the true base rate" if policy.costs.base_rate else ""
    return (
        f"“{OWN}” is what the model says. “{CALIBRATED}” is how often rows with such a score "
        f"turn out to be real cases{rate}. Decisions use the second."
    )


def caveats(plan: Plan) -> list[str]:
    """Return what a reader must know about this plan in particular."""
    costs, found = plan.costs, []
    if plan.chosen is not None:
        found.append(
            f"The threshold was set by hand, in place of {costs.level(plan.recommended)}. "
            "One that is picked for looking good on these rows will save less on new ones."
        )
    if plan.is_at_capacity:
        found.append(f"The capacity of {costs.capacity:,} a month limits the actions.")
    if (n_real := int(plan.real.sum())) < _FEW_CASES:
        found.append(
            f"All this rests on {counted(n_real, 'real case')}, so even the range is rough."
        )
    if costs.loss_column:
        amounts = plan.study.problem.table.frame[costs.loss_column]
        if blanks := int(amounts.isna().sum()):
            median = costs.money(costs.loss)
            found.append(f"{counted(blanks, 'blank amount')} counted as the median, {median}.")
        if negatives := int((amounts < 0).sum()):
            found.append(f"{counted(negatives, 'negative amount')} counted as nothing to lose.")
    return found


def outcomes(plan: Plan) -> pd.DataFrame:
    meanings = [
        f"{done}, and {truth}"
        for done in ("Acted on", "Left alone")
        for truth in ("a real case", "not a real case")
    ]
    return pd.DataFrame(
        {
            "Outcome": OUTCOMES,
            "Meaning": meanings,
            "Rows tested": [f"{(plan.outcomes == place).sum():,}" for place in range(4)],
            "Out of 1,000": plan.per_thousand(),
        }
    )


def what_if(plan: Plan) -> pd.DataFrame:
    money = plan.costs.estimate
    lines = [
        (name, f"{other.actions:,}", money(other.saving.value), _span(plan.costs, other.saving))
        for name, other in plan.what_if().items()
    ]
    return pd.DataFrame(lines, columns=["What if", "Actions a month", "Saving a month", "Range"])


def _span(costs: Costs, estimate: Estimate) -> str:
    return f"likely {costs.estimate(estimate.low)} to {costs.estimate(estimate.high)}"
