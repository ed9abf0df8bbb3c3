"""Money, reach and outcomes of a plan, and one case's way from the prior to its probability."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import expit, logit

from nbcore.charts.base import (
    ACCENT,
    COLOURS,
    DOT_GRID,
    MUTED,
    axis,
    faded,
    figure,
    literal,
    literals,
    named_axis,
)
from nbcore.charts.distributions import named_bars
from nbcore.decision import advice
from nbcore.decision.calibration import odds_in_percent
from nbcore.decision.plan import OUTCOMES, Plan
from nbcore.decision.reasons import STRONGEST
from nbcore.evaluation.phrasing import Phrasing
from nbcore.wording import number

TOWARDS, AWAY = COLOURS[:2]
_DOTS_HIGH = 20
_TICKS = np.array([1e-5, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 1 - 1e-5])


def money(plan: Plan, height: int = 340) -> go.Figure:
    """Draw the saving against the number acted on, beside acting on none and at random."""
    curve, costs = plan.curve(), plan.costs
    everyone = curve["saving"].iloc[-1]
    # Where acting on all loses a fortune, the whole curve would flatten the part that matters.
    shown = curve[curve["saving"].cummin() >= -2 * curve["saving"].max()]
    shown = shown[shown["actions"] <= 6 * curve["actions"].iloc[curve["saving"].argmax()]]
    if len(shown) < 10 or shown["actions"].iloc[-1] < plan.actions:
        shown = curve
    traces = [
        _line([0, shown["actions"].iloc[-1]], [0, 0], "Doing nothing", MUTED, "dot"),
        _line([0, costs.monthly_volume], [0, everyone], "Picked at random", AWAY, "dash"),
        _line(shown["actions"], shown["saving"], "Picked by the model", ACCENT),
        _point(plan.actions, plan.saving.value, costs.estimate(plan.saving.value))
        | {"error_y": {"array": [plan.saving.high - plan.saving.value], "color": TOWARDS}},
    ]
    low = min(shown["saving"].min(), plan.saving.low)
    high = max(shown["saving"].max(), plan.saving.high)
    title = f"{advice.gain_title(costs)} ({costs.currency})"
    pad = 0.08 * (high - low) or 1
    return figure(
        traces,
        height,
        xaxis=_actions_axis(plan, range=[0, 1.02 * shown["actions"].iloc[-1]]),
        yaxis=axis(title, range=[low - pad, high + 2.5 * pad], tickformat=","),
    )


def gains(plan: Plan, height: int = 340) -> go.Figure:
    curve, caught = plan.curve(), plan.monthly[0]
    ends = curve.iloc[[0, -1]]
    traces = [
        _line(ends["actions"], ends["reached"], "Picked at random", AWAY, "dash"),
        _line(curve["actions"], curve["reached"], "Picked by the model", ACCENT),
        _point(plan.actions, caught, f"{caught:,.0f}") | {"textposition": "bottom right"},
    ]
    reached = axis(plan.study.words.say("Reached: {rows} that {outcome}"), tickformat=",")
    return figure(traces, height, xaxis=_actions_axis(plan), yaxis=reached)


def thousand(plan: Plan, height: int = 340, size: int = 9) -> go.Figure:
    """Draw a mark per case: filled if acted on, and a diamond if it is a real case."""
    counts = plan.per_thousand()
    groups = np.split(np.arange(1000), np.cumsum(counts)[:-1])
    symbols = "diamond", "circle", "diamond-open", "circle"
    looks = zip(
        symbols,
        (TOWARDS, AWAY, TOWARDS, faded(MUTED, 0.35)),
        (size + 1, size, size, size * 2 // 3),
        strict=True,
    )
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "meta": DOT_GRID,
            "x": places // _DOTS_HIGH,
            "y": -(places % _DOTS_HIGH),
            "marker": {"symbol": symbol, "color": colour, "size": width},
            "name": f"{name}: {len(places)}",
            "hoverinfo": "skip",
        }
        for name, places, (symbol, colour, width) in zip(OUTCOMES, groups, looks, strict=True)
    ]
    across = {"visible": False, "range": [-1, 1000 // _DOTS_HIGH]}
    return figure(traces, height, xaxis=across, yaxis={"visible": False, "range": [-_DOTS_HIGH, 1]})


def waterfall(odds: pd.Series, last: str, title: str, is_large: bool = False) -> go.Figure:
    """Draw steps in log-odds, on an axis that is marked in probabilities."""
    totals = odds.to_numpy()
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
    labels = {
        "type": "scatter",
        "mode": "markers+text",
        "x": np.r_[x[0], np.maximum(x[:-1], x[1:]), x[-1]],
        "y": np.arange(len(x) + 1),
        "text": [f" {label}" for label in _running(odds, 1)],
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
        xaxis=axis(title, range=[x.min() - span / 20, x.max() + span / 10], **marks),
        yaxis=named_axis(names, ticktext=_wrapped(names), range=[len(x) + 0.6, -0.6]),
        margin={"l": 0, "r": 60, "t": 8, "b": 8},  # room for the last label
        showlegend=False,
    )


def outline(odds: pd.Series, words: Phrasing) -> go.Figure:
    """Draw a case's main steps on a plain scale of chance, from the usual one to its own."""
    chances = expit(odds.to_numpy())
    ends, starts = np.r_[chances, chances[-1]], np.r_[0, chances[:-1], 0]
    colours = [MUTED, *(TOWARDS if move >= 0 else AWAY for move in np.diff(chances)), ACCENT]
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": np.minimum(starts, ends),
        "x": np.abs(ends - starts).clip(ends.max() / 1000),  # or a label would be dropped
        "y": np.arange(len(ends)),
        "text": _running(odds, None),
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": colours},
        "hoverinfo": "skip",
    }
    title = words.say("Chance that the {row} {outcome_of_one}")
    return figure(
        [bars],
        xaxis=axis(title, range=[0, 1.1 * ends.max()], showticklabels=False, showgrid=False),
        yaxis=named_axis(
            [*odds.index, words.say("This {row}")], most=100, wrap=52, autorange="reversed"
        ),
        margin={"l": 8, "r": 60, "t": 8, "b": 8},
    )


def importance(sizes: pd.Series, words: Phrasing, most: int = 12) -> go.Figure:
    shown = sizes.head(most)
    labels = [f"{number(factor)}×" for factor in np.exp(shown)]
    title = "Typical change in the odds"
    return named_bars(
        [words.column(name) for name in shown.index], shown.tolist(), labels, ACCENT, title
    )


def _running(odds: pd.Series, decimals: int | None) -> list[str]:
    """Label the start, each step and the end. A step that would repeat one gets an arrow."""
    totals, chances = odds.tolist(), [odds_in_percent(total, decimals) for total in odds]
    steps = [
        "▲" * (totals[n] > totals[n - 1])
        + "▼" * (totals[n] < totals[n - 1])
        + f" {chances[n]}" * (chances[n] != chances[n - 1] and len(set(chances[n:])) > 1)
        for n in range(1, len(totals))
    ]
    return [chances[0], *steps, f"<b>{chances[-1]}</b>"]


def _wrapped(names: list[str]) -> list[str]:
    """Put a long step on two short lines, which leaves room for its bar on a phone."""
    columns, equals, values = zip(*(name.partition(" = ") for name in names), strict=True)
    steps = zip(names, literals(columns, 26), equals, values, strict=True)

    def lines(name: str, column: str, equals: str, value: str) -> str:
        if " = " in value:  # a pair of columns
            return literals([name], 100, wrap=34)[0]
        gap = " " if len(name) <= 19 else "<br>"
        return f"{column}{gap}= <b>{literal(value, 24)}</b>" if equals else column

    return [lines(*step) for step in steps]


def _actions_axis(plan: Plan, **settings: Any) -> dict[str, Any]:
    words = plan.study.words
    title = words.say("{actions} a month" if words.action else "{rows} acted on a month")
    return axis(title, tickformat=",", **settings)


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
