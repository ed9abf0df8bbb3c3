"""A plan in words, the same on every page, in the slides, in the report and from the script."""

from typing import Any

import pandas as pd

from nbcore.decision.calibration import CALIBRATED, OWN
from nbcore.decision.costs import Costs, Policy
from nbcore.decision.plan import OUTCOMES, Estimate, Plan
from nbcore.wording import counted, listing, percent

PLACEHOLDERS = "The money rests on made-up placeholders."
_FEW_CASES = 30
# Pairs of wordings, here and below, are for a loss prevented and for a sale won.
_INPUTS = {
    "action_cost": ("what acting costs",) * 2,
    "loss": ("what a missed case loses", "what a sale is worth"),
    "prevented": ("how much acting prevents", "how often acting wins the sale"),
    "monthly_volume": ("the number of {rows} a month",) * 2,
}
_AT_STAKE = {  # by whether the amount is a column
    False: (
        "Each {row} that {outcome_of_one} loses us {loss}, and acting prevents {share} of that.",
        "Each {row} that {outcome_of_one} is worth {loss}, and acting wins {share} of that.",
    ),
    True: (
        "Each {row} that {outcome_of_one} loses its “{column}”, and acting prevents {share} of it.",
        "Each {row} that {outcome_of_one} is worth its “{column}”, and acting wins {share} of it.",
    ),
}


def placeholders(policy: Policy) -> str:
    """Own up to the inputs that were made up, or say nothing."""
    costs = policy.costs
    names = [_INPUTS[name][costs.is_sale].format(rows=policy.words.rows) for name in costs.assumed]
    return f"{PLACEHOLDERS} Not yet entered: {listing(names)}." if names else ""


def verdict(plan: Plan) -> str:
    costs, words = plan.costs, plan.study.words
    said = _verdict(plan)
    if costs.are_placeholders:
        said = f"This is only an example. {said}"
    return words.say(
        said,
        n=plan.actions,
        volume=costs.monthly_volume,
        blind=costs.estimate(plan.saving.value - plan.added.value),
        **_money(costs, plan.saving),
    )


def _verdict(plan: Plan) -> str:
    if not plan.n_acted and plan.chosen is not None:
        return "At this threshold no {rows} are acted on, so nothing is spent or gained."
    if plan.is_vetoed:
        return "Act on none of the {rows}: on those tested, acting lost money."
    if not plan.n_acted:
        return "Act on none of the {rows}: at these costs, no action is expected to pay."
    if plan.saving.high < 0:
        return (
            "This loses money: acting on {n:,} of {volume:,} {rows} a month comes to {amount} "
            "(likely {low} to {high})."
        )
    if plan.saving.low <= 0:
        return (
            "No gain is proven: acting on {n:,} of {volume:,} {rows} a month comes to {amount} "
            "(likely {low} to {high})."
        )
    if plan.added.low <= 0:
        return (
            "The model adds no proven gain: acting on {n:,} of {volume:,} {rows} a month comes to "
            "{amount}, and the best plan without it to {blind}."
        )
    if plan.costs.are_placeholders:
        return (
            "Acting on {n:,} of {volume:,} {rows} a month would save about {amount}.",
            "Acting on {n:,} of {volume:,} {rows} a month would earn about {amount}.",
        )[plan.costs.is_sale]
    whom = "Act on {n:,} of {volume:,} {rows} a month."
    if plan.study.words.action:
        whom = "Pick {n:,} of {volume:,} {rows} a month for {action}."
    worth = (
        "That saves about {amount} a month (likely {low} to {high}).",
        "That earns about {amount} a month (likely {low} to {high}).",
    )[plan.costs.is_sale]
    return f"{whom} {worth}"


def gain_title(costs: Costs) -> str:
    if costs.are_placeholders:
        return ("Example saving a month", "Example profit a month")[costs.is_sale]
    return ("Saving a month", "Profit a month")[costs.is_sale]


def headlines(plan: Plan) -> list[tuple[str, str, str]]:
    """Return the main figures as (label, value, a line below it)."""
    costs, say, (caught, _, missed, _) = plan.costs, plan.study.words.say, plan.monthly
    saving, added = _money(costs, plan.saving), _money(costs, plan.added)
    share = percent(caught / (caught + missed))
    found = [
        (
            say("{actions} a month"),
            f"{plan.actions:,}",
            say("They reach {share} of the {rows} that {outcome}.", share=share),
        ),
        (
            gain_title(costs),
            saving["amount"],
            say("Against acting on nobody; likely {low} to {high}.", **saving),
        ),
    ]
    if plan.added != plan.saving:
        label = "Added by the model, in this example" if costs.assumed else "Added by the model"
        below = say("Against the best plan with no model; likely {low} to {high}.", **added)
        found.append((label, added["amount"], below))
    return found


def reach(plan: Plan) -> str:
    say = plan.study.words.say
    if not plan.n_acted:
        return say("With no action, none of the {rows} that {outcome} is reached.")
    return say(
        "The top {n:,} include {caught:,.0f} {rows} that {outcome}, against {luck:,.0f} at random.",
        n=plan.actions,
        caught=plan.monthly[0],
        luck=plan.actions * plan.base_rate,
    )


def thousand(plan: Plan) -> str:
    words, (caught, alarms, missed, _) = plan.study.words, plan.per_thousand()
    if not caught + alarms:
        picked = "Fewer than one in 1,000 is acted on." if plan.n_acted else "None is acted on."
    elif words.action:
        picked = "The model picks {picked} for {action}, and finds {caught} of those {real}."
    else:
        picked = "The model picks {picked}, and finds {caught} of those {real}."
    among = "Out of 1,000 {rows}, {real} {outcome}."
    if caught + missed == 1:
        among = "Out of 1,000 {rows}, one {outcome_of_one}."
    return words.say(
        f"{among} {picked}", picked=caught + alarms, caught=caught, real=caught + missed
    )


def assumptions(policy: Policy) -> str:
    costs, say = policy.costs, policy.words.say
    spent = "{action} costs {cost}." if policy.words.action else "Acting costs {cost}."
    loss = costs.money(costs.loss)
    at_stake = _AT_STAKE[bool(costs.loss_column)][costs.is_sale]
    lines = [
        say(spent, cost=costs.money(costs.action_cost)),
        say(at_stake, loss=loss, column=costs.loss_column or "", share=percent(costs.prevented)),
    ]
    if costs.base_rate:
        lines.append(say("In truth, {rate} of {rows} {outcome}.", rate=percent(costs.base_rate, 1)))
    return " ".join(lines)


def two_numbers(policy: Policy) -> str:
    """Say how the two probabilities differ, or nothing where there is only one."""
    if not policy.calibration.alters:
        return ""
    return policy.words.say(
        "“{own}” is what the model says. “{calibrated}” is how often {rows} with such a score "
        "really {outcome}. Decisions use the second.",
        own=OWN,
        calibrated=CALIBRATED,
    )


def moved_rate(plan: Plan) -> str:
    """Say if the later rows, which the plan follows, have another share than the whole file."""
    now, ever = plan.base_rate, float(plan.study.problem.shares[plan.study.positive])
    is_alike = abs(now - ever) < 0.1 * min(ever, 1 - ever) or percent(now) == percent(ever)
    if plan.costs.base_rate or is_alike:
        return ""
    return plan.study.words.say(
        "The plan follows the later {rows}, of which {now} {outcome}, against {ever} of all.",
        now=percent(now),
        ever=percent(ever),
    )


def caveats(plan: Plan) -> list[str]:
    """Return what a reader must know about this plan in particular."""
    costs, found = plan.costs, [*filter(None, [moved_rate(plan)])]
    if plan.chosen is not None:
        found.append(
            f"The threshold was set by hand, in place of {costs.level(plan.recommended)}. "
            "One that is picked for looking good on these rows will do less well on new ones."
        )
    if plan.is_at_capacity:
        found.append(
            plan.study.words.say(
                "About {paying:,.0f} {rows} a month reach the threshold. The capacity keeps the "
                "best {capacity:,}.",
                paying=plan.wanted,
                capacity=costs.capacity,
            )
        )
    if plan.is_at_capacity and plan.weights[plan.acted].sum() > 1.1 * costs.capacity:
        found.append(f"The gain from so few is estimated on the top {plan.n_acted:,} rows tested.")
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
            found.append(f"{counted(negatives, 'negative amount')} counted as 0.")
    return found


def beside_list(plan: Plan, n_rows: int, n_marked: int) -> str:
    """Say why a list marks another number than the plan for a month, or nothing if it does not."""
    costs = plan.costs
    if n_marked == plan.actions:
        return ""
    if n_rows != costs.monthly_volume:
        why = "This list has {n_rows:,}, and marks {n_marked:,}."
    elif costs.base_rate:
        why = "That is at the true base rate. At its own rate, this list marks {n_marked:,}."
    elif plan.study.problem.design.weight:
        why = "That follows the weights. By whole rows, this list marks {n_marked:,}."
    else:
        why = "That is an estimate from the rows tested. Row by row, this list marks {n_marked:,}."
    return plan.study.words.say(
        f"The Decide page acts on {{n:,}} in a month of {{volume:,}} {{rows}}. {why}",
        n=plan.actions,
        volume=costs.monthly_volume,
        n_rows=n_rows,
        n_marked=n_marked,
    )


def outcomes(plan: Plan) -> pd.DataFrame:
    meanings = (
        "Acted on, and {outcome_of_one}",
        "Acted on needlessly",
        "Left alone, but {outcome_of_one}",
        "Left alone, and rightly so",
    )
    return pd.DataFrame(
        {
            "Outcome": OUTCOMES,
            "Meaning": list(map(plan.study.words.say, meanings)),
            "Rows tested": [f"{(plan.outcomes == place).sum():,}" for place in range(4)],
            "Out of 1,000": plan.per_thousand(),
        }
    )


def what_if(plan: Plan) -> pd.DataFrame:
    lines = [
        (name, f"{other.actions:,}", money["amount"], "{low} to {high}".format(**money))
        for name, other in plan.what_if().items()
        for money in [_money(plan.costs, other.saving)]
    ]
    actions = plan.study.words.say("{actions} a month")
    return pd.DataFrame(lines, columns=["What if", actions, gain_title(plan.costs), "Likely range"])


def _money(costs: Costs, estimate: Estimate) -> dict[str, Any]:
    return dict(zip(("amount", "low", "high"), map(costs.estimate, estimate), strict=True))
