"""Money, reach and outcomes of a plan, and one case's way from the prior to its probability."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import logit

from nbcore.charts.base import ACCENT, COLOURS, MUTED, axis, faded, figure, literal, named_axis
from nbcore.charts.distributions import named_bars
from nbcore.decision.calibration import odds_in_percent
from nbcore.decision.plan import OUTCOMES, Plan
from nbcore.decision.reasons import STRONGEST
from nbcore.wording import number

TOWARDS, AWAY = COLOURS[:2]
_DOTS_HIGH = 20
_TICKS = np.array([1e-5, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 1 - 1e-5])


def money(plan: Plan, height: int = 340) -> go.Figure:
    """Draw the saving against the number acted on, beside acting on none and on all."""
    curve, costs = plan.curve(), plan.costs
    everyone = curve["saving"].iloc[-1]
    # Where acting on all loses a fortune, the whole curve would flatten the part that matters.
    shown = curve[curve["saving"].cummin() >= -2 * curve["saving"].max()]
    if len(shown) < 10 or shown["actions"].iloc[-1] < plan.actions:
        shown = curve
    label = f"At random, up to all {costs.monthly_volume:,}: {costs.estimate(everyone)}"
    traces = [
        _line([0, shown["actions"].iloc[-1]], [0, 0], f"None: {costs.money(0)}", MUTED, "dot"),
        _line([0, costs.monthly_volume], [0, everyone], label, AWAY, "dash"),
        _line(shown["actions"], shown["saving"], "By the model's ranking", ACCENT),
        _point(plan.actions, plan.saving.value, costs.estimate(plan.saving.value))
        | {"error_y": {"array": [plan.saving.high - plan.saving.value], "color": TOWARDS}},
    ]
    low = min(shown["saving"].min(), plan.saving.low)
    high = max(shown["saving"].max(), plan.saving.high)
    pad = 0.08 * (high - low) or 1
    return figure(
        traces,
        height,
        xaxis=_actions_axis(plan, range=[0, 1.02 * shown["actions"].iloc[-1]]),
        yaxis=axis(f"Saving a month ({costs.currency})", range=[low - pad, high + 2.5 * pad]),
    )


def gains(plan: Plan, height: int = 340) -> go.Figure:
    curve, caught = plan.curve(), plan.monthly[0]
    ends = curve.iloc[[0, -1]]
    traces = [
        _line(ends["actions"], ends["reached"], "At random", AWAY, "dash"),
        _line(curve["actions"], curve["reached"], "By the model's ranking", ACCENT),
        _point(plan.actions, caught, f"{caught:,.0f}") | {"textposition": "bottom right"},
    ]
    return figure(traces, height, xaxis=_actions_axis(plan), yaxis=axis("Real cases reached"))


def thousand(plan: Plan, height: int = 340) -> go.Figure:
    """Draw a mark per case: filled if acted on, and a diamond if it is a real case."""
    counts = plan.per_thousand()
    groups = np.split(np.arange(1000), np.cumsum(counts)[:-1])
    symbols = "diamond", "circle", "diamond-open", "circle"
    looks = zip(symbols, (TOWARDS, AWAY, TOWARDS, faded(MUTED, 0.35)), (10, 9, 9, 6), strict=True)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": places // _DOTS_HIGH,
            "y": -(places % _DOTS_HIGH),
            "marker": {"symbol": symbol, "color": colour, "size": size},
            "name": f"{name}: {len(places)}",
            "hoverinfo": "skip",
        }
        for name, places, (symbol, colour, size) in zip(OUTCOMES, groups, looks, strict=True)
    ]
    return figure(traces, height, xaxis={"visible": False}, yaxis={"visible": False})


def waterfall(odds: pd.Series, last: str, event: str, is_large: bool = False) -> go.Figure:
    """Draw steps in log-odds, on an axis that is marked in probabilities."""
    totals, chances = odds.to_numpy(), [odds_in_percent(total) for total in odds]
    finite = np.abs(totals[np.isfinite(totals)]).max(initial=0)
    edge = max(STRONGEST, 1.2 * finite)
    x = totals.clip(-edge, edge)
    moves, span = np.diff(x), max(np.ptp(x), 2)
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": x[:-1],
        "x": moves,
        "y": np.arange(1, len(x)),
        "marker": {"color": [TOWARDS if move > 0 else AWAY for move in moves]},
        "hoverinfo": "skip",
    }
    joints = np.arange(len(x))[:, None] + [0, 1, np.nan]  # the gap keeps each joint apart
    path = _line(np.repeat(x, 3), joints.ravel(), "", MUTED)
    path |= {"line": {"color": MUTED, "width": 1}, "hoverinfo": "skip"}
    arrows = ["▲ " if move > 0 else "▼ " if move < 0 else "" for move in moves]
    labels = {
        "type": "scatter",
        "mode": "markers+text",
        "x": np.r_[x[0], np.maximum(x[:-1], x[1:]), x[-1]],
        "y": np.arange(len(x) + 1),
        "text": [
            f" {chances[0]}",
            *(f" {arrow}{chance}" for arrow, chance in zip(arrows, chances[1:], strict=True)),
            f" <b>{chances[-1]}</b>",
        ],
        "textposition": "middle right",
        "marker": {"size": [12, *[0] * len(moves), 16], "color": MUTED, "opacity": 1},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    ticks = _TICKS[:: 1 if span < 6 else 2 if span < 25 else 4] if span < 60 else _TICKS[[4]]
    marks = {"tickvals": logit(ticks), "ticktext": [f"{100 * tick:.5g}%" for tick in ticks]}
    names = [*odds.index, last]
    return figure(
        [path, bars, labels],
        (56 if is_large else 40) * len(names) + 70,
        xaxis=axis(f"Chance of {event}", range=[x.min() - span / 20, x.max() + span / 10], **marks),
        yaxis=named_axis(names, ticktext=list(map(_wrapped, names)), range=[len(x) + 0.6, -0.6]),
        margin={"l": 0, "r": 80 if is_large else 60, "t": 8, "b": 8},  # room for the last label
        showlegend=False,
    )


def importance(sizes: pd.Series, most: int = 12) -> go.Figure:
    shown = sizes.head(most)
    labels = [f"{number(factor)}×" for factor in np.exp(shown)]
    title = "Typical change in the odds"
    return named_bars(shown.index.tolist(), shown.tolist(), labels, ACCENT, title)


def _wrapped(name: str) -> str:
    """Put a long step on two short lines, which leaves room for its bar on a phone."""
    column, equals, value = name.partition(" = ")
    if not equals:
        return literal(name, 22)
    gap = " " if len(name) <= 19 else "<br>"
    return f"{literal(column, 22)}{gap}= <b>{literal(value, 20)}</b>"


def _actions_axis(plan: Plan, **settings: Any) -> dict[str, Any]:
    return axis(f"{plan.study.story.rows.capitalize()} acted on a month", **settings)


def _line(x: Any, y: Any, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.asarray(x),
        "y": np.asarray(y),
        "name": literal(name, 60),
        "line": {"color": colour, "dash": dash, "width": 3 if dash == "solid" else 1.5},
        "hovertemplate": "%{x:,.0f} actions: %{y:,.0f}<extra></extra>",
    }


def _point(x: float, y: float, text: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [x],
        "y": [y],
        "text": [f" <b>{literal(text)}</b>"],
        "textposition": "top right",
        "marker": {"size": 14, "color": TOWARDS},
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }
