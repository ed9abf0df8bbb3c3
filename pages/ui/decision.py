"""The one decision that Explain, Decide and Export share: its settings and their controls."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from nbcore.decision import calibration
from nbcore.decision.costs import Costs, loss_columns
from nbcore.decision.plan import Plan
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from nbcore.export import ranking
from nbcore.project.settings import MOST_CASES, MOST_MONEY
from pages.ui import controls, memory, show, sources, state
from pages.ui.cache import cached

CURRENCIES = ("€", "$", "£", "¥", "₹", "₽", "R$", "CHF", "kr", "zł", "MXN", "CAD", "AUD")
_LIMITS: dict[str, tuple[Any, Any]] = {
    "action_cost": (0.0, MOST_MONEY),
    "loss": (0.0, MOST_MONEY),
    "prevented": (0.0, 100.0),  # percentages, as the controls show them
    "base_rate": (0.0, 99.99),
    "monthly_volume": (1, MOST_CASES),
    "capacity": (0, MOST_CASES),
}


def current_plan() -> Plan:
    study = state.current_study()
    project, usual = state.project(), _usual(study)
    given = usual | {
        name: entered for name in _LIMITS if (entered := project.get(name)) is not None
    }
    columns = _loss_columns(study.problem)
    column = memory.recall("loss_column", usual["loss_column"], lambda v: v in ("", *columns))

    costs = Costs(
        given["action_cost"],
        columns[column] if column else given["loss"],
        given["prevented"] / 100,
        given["monthly_volume"],
        column or None,
        memory.recall("currency", usual["currency"], lambda sign: sign in CURRENCIES),
        given["capacity"],
        given["base_rate"] / 100 or None,
        usual["are_placeholders"] and not column and project.loss is None,
    )
    # A threshold is a probability or an amount, so it only holds under the rule it was set for.
    return _plan(study, costs, project.get(_threshold_name(costs)))


def cost_controls(plan: Plan) -> None:
    usual, sign = _usual(plan.study), plan.costs.currency
    afresh = {_threshold_name(plan.costs): None}

    def number(label: str, name: str, **more: Any) -> None:
        if isinstance(_LIMITS[name][0], float):
            more |= {"format": "%g", "step": 1.0}
        low, high = _LIMITS[name]
        controls.number(label, name, low, high, type(low)(usual[name]), also=afresh, **more)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        number(f"Acting costs ({sign})", "action_cost", width=150)
        columns = ["", *_loss_columns(plan.study.problem)]
        controls.select(
            "A missed case loses",
            "loss_column",
            columns,
            usual["loss_column"],
            format_func=lambda name: f"Its {name}" if name else "A fixed amount",
            also=afresh,
            width=190,
        )
        if not plan.costs.loss_column:
            number(f"Amount ({sign})", "loss", width=140)
        number("Acting prevents (%)", "prevented", width=160)
        with st.popover("More"):
            number(f"{plan.study.story.rows.capitalize()} a month", "monthly_volume")
            number("Most actions a month (0 for no limit)", "capacity")
            number(
                "True base rate (%; 0 for the data's own)",
                "base_rate",
                help="Give it if the data was resampled, as when half of a file is fraud.",
            )
            controls.select("Currency", "currency", CURRENCIES, usual["currency"])


def threshold_control(plan: Plan) -> None:
    name, costs = _threshold_name(plan.costs), plan.costs
    measure = "expected loss" if costs.loss_column else plan.policy().calibration.name.lower()
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.steps(
            f"Threshold: act from this {measure} up",
            name,
            plan.thresholds(),
            plan.recommended,
            format_func=costs.level,
        )
        if plan.chosen is not None:
            controls.button(f"Back to {costs.level(plan.recommended)}", {name: None})


def show_rows(plan: Plan, places: np.ndarray, alt: str) -> None:
    """Show a few of the plan's rows as they stand in the exported list."""
    show_ranking(ranking.rank_places(plan, places), alt)


def show_ranking(ranked: ranking.Ranking, alt: str, most: int = 100) -> None:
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


def _usual(study: Study) -> dict[str, Any]:
    """Return each setting's default: the built-in set's own, or else a placeholder."""
    problem, sample = study.problem, sources.current().sample
    costs = Costs.placeholders(problem.shares[study.positive], problem.n_labelled)
    asked = problem.framing.target, study.classes[study.positive]
    if sample and sample.costs and asked == (sample.target, sample.positive):
        costs = replace(costs, **sample.costs, are_placeholders=False)
    column = costs.loss_column if costs.loss_column in _loss_columns(problem) else ""
    return vars(costs) | {
        "prevented": 100 * costs.prevented,
        "base_rate": 0.0,
        "loss_column": column,
    }


@cached("Looking for amounts")
def _loss_columns(problem: Problem) -> dict[str, float]:
    return loss_columns(problem)


@cached("Calibrating")
def _calibrations(study: Study) -> dict[int, calibration.Calibration]:
    return calibration.calibrations(study)


@cached("Weighing the costs", entries=2)
def _plan(study: Study, costs: Costs, chosen: float | None) -> Plan:
    return Plan.of(study, _calibrations(study), costs).at(chosen)
