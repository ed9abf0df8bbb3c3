"""The one decision that Explain, Decide and Export share: its settings and their controls."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from nbcore.decision import calibration
from nbcore.decision.costs import (
    CURRENCIES,
    Costs,
    Policy,
    file_currency,
    loss_columns,
    starting_costs,
)
from nbcore.decision.plan import Plan
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.study import Study
from nbcore.export import ranking
from nbcore.export.ranked_list import Ranking
from nbcore.live import faces
from nbcore.project.settings import MOST_CASES, MOST_MONEY
from nbcore.wording import number
from pages.ui import controls, memory, show, sources, state
from pages.ui.cache import cached
from pages.ui.live import dials

_LIMITS: dict[str, tuple[Any, Any]] = {
    "action_cost": (0.0, MOST_MONEY),
    "loss": (0.0, MOST_MONEY),
    "prevented": (0.0, 100.0),  # a percentage, as its control shows it
    "monthly_volume": (1, MOST_CASES),
    "capacity": (0, MOST_CASES),
}
_loss_columns = cached("Looking for amounts")(loss_columns)


def current_plan() -> Plan:
    study, project = state.current_study(), state.project()
    usual, medians = _usual(study), _loss_columns(study.problem)
    costs = _with_entries(usual, {name: project.get(name) for name in _LIMITS})
    column = memory.recall("loss_column", usual.loss_column, lambda v: v in ("", *medians))
    column = column if column in medians else None
    costs = replace(costs, loss_column=column, is_sale=project.is_sale).given(
        loss=medians[column] if column else None,
        base_rate=project.base_rate / 100 if project.base_rate else None,
        currency=project.currency or (file_currency(study.problem, column) if column else None),
    )
    # A threshold is a probability or an amount, so it only holds under the rule it was set for.
    return _plan(study, costs, project.get(_threshold_name(costs)))


def cost_controls(plan: Plan) -> None:
    study, costs = plan.study, plan.costs
    afresh = {_threshold_name(costs): None}
    words = study.words if state.project().action_word else replace(study.words, action="")
    box = partial(_box, costs, words, lambda name, new: state.change(**{name: new}, **afresh))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        box("action_cost")
        amounts = {name: f"Its {words.column(name)}" for name in _loss_columns(study.problem)}
        controls.select(
            "A sale is worth" if costs.is_sale else "A missed case loses",
            "loss_column",
            {"": "A fixed amount"} | amounts,
            costs.loss_column or "",
            also=afresh,
            width=180,
        )
        if not costs.loss_column:
            box("loss")
        box("prevented")
        box("monthly_volume")
        with st.popover("More"):
            box("capacity", width="stretch")
            wordings = {False: "A loss prevented", True: "A sale won"}
            controls.segments("The money is", "is_sale", wordings)
            signs = list(dict.fromkeys([*CURRENCIES, costs.currency]))
            controls.bound(
                st.selectbox,
                "Currency",
                "currency",
                costs.currency,
                lambda sign: state.change(currency=sign.strip()[:8]),
                options=signs,
                accept_new_options=True,
            )
            about = "Give it if the data was resampled, as when half of a file is fraud."
            label = "True base rate (%; 0 for the data's own)"
            controls.number(
                label, "base_rate", 0.0, 99.99, 0.0, format="%g", step=1.0, help=about, also=afresh
            )


def saved_cost_controls(policy: Policy, model: str) -> Policy:
    """Let a saved model's costs be changed, and return its policy under them."""
    kept = {name: state.project().saved_costs.get(f"{model} {name}") for name in _LIMITS}
    costs = _with_entries(policy.costs, kept)

    def keep(name: str, new: float | None) -> None:
        entries = {f"{model} {n}": v for n, v in (kept | {name: new}).items() if v is not None}
        state.change(saved_costs=entries)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in _LIMITS:
            if name != "loss" or not costs.loss_column:
                _box(costs, policy.words, keep, name, of=model)
    return policy.under(costs)


def _with_entries(costs: Costs, entries: dict[str, Any]) -> Costs:
    """Put in what was typed, in the controls' units, as far as it is within their limits."""
    fit = {
        name: type(low)(value)
        for name, (low, high) in _LIMITS.items()
        if (value := entries[name]) is not None and low <= value <= high
    }
    return costs.given(
        **fit | ({"prevented": fit["prevented"] / 100} if "prevented" in fit else {})
    )


def _box(
    costs: Costs,
    words: Phrasing,
    keep: Callable[[str, Any], None],
    name: str,
    width: int | str = 160,
    of: str = "",
) -> None:
    """Draw one input. A placeholder leaves its box empty, so that any typed value is the user's."""
    label = {
        "action_cost": "{action} costs ({sign})" if words.action else "Acting costs ({sign})",
        "loss": "Amount ({sign})",
        "prevented": "Acting wins (%)" if costs.is_sale else "Acting prevents (%)",
        "monthly_volume": "{rows} a month",
        "capacity": "Most actions a month (0 for no limit)",
    }[name]
    low, high = _LIMITS[name]
    value = round(100 * costs.prevented, 10) if name == "prevented" else getattr(costs, name)
    spelling = {"format": "%.12g", "step": 1.0} if isinstance(low, float) else {}
    controls.bound(
        st.number_input,
        words.say(label, sign=costs.currency),
        f"{name}{of}",
        None if name in costs.assumed else type(low)(value),
        partial(keep, name),
        value=None,
        min_value=low,
        max_value=high,
        placeholder=f"e.g. {number(value)}",
        width=width,
        **spelling,
    )


def threshold_dial(plan: Plan, picture: str) -> None:
    name, costs = _threshold_name(plan.costs), plan.costs
    measure = costs.stake.lower() if costs.loss_column else plan.policy().calibration.name.lower()
    face = faces.threshold(plan, f"Threshold: act from this {measure} up", picture)
    dials.setting(name, face, plan.recommended)


def back_to_recommended(plan: Plan) -> None:
    if plan.chosen is not None:
        label = f"Back to {plan.costs.level(plan.recommended)}"
        controls.button(label, {_threshold_name(plan.costs): None})


def show_rows(plan: Plan, places: np.ndarray, alt: str) -> None:
    """Show a few of the plan's rows as they stand in the exported list."""
    show_ranking(ranking.rank_places(plan, places), alt)


def show_ranking(ranked: Ranking, alt: str, most: int = 100) -> None:
    frame = ranked.frame(slice(most)).iloc[:, :60]
    formats = {
        name: st.column_config.NumberColumn(format="percent" if is_probability else "%.2f")
        for name, is_probability in ranked.figures.items()
    }
    mixed = {name: "str" for name, cells in frame.items() if cells.dtype == object}
    show.table(
        frame.astype(mixed), alt, column_config=formats, height=min(318, 38 + 35 * len(frame))
    )


def _threshold_name(costs: Costs) -> str:
    return "least_loss" if costs.loss_column else "threshold"


def _usual(study: Study) -> Costs:
    """Return a built-in set's own costs for its own question, and placeholders otherwise."""
    problem, sample = study.problem, sources.current().sample
    costs = starting_costs(problem, study.positive)
    asked = problem.framing.target, problem.classes[study.positive]
    is_own = sample and asked == (sample.target, sample.positive)
    return costs.given(**sample.costs) if sample and is_own else costs


@cached("Calibrating")
def _calibrations(study: Study) -> dict[int, calibration.Calibration]:
    return calibration.calibrations(study)


@cached("Weighing the costs", entries=2)
def _plan(study: Study, costs: Costs, chosen: float | None) -> Plan:
    return Plan.of(study, _calibrations(study), costs).at(chosen)
