"""Models side by side. Each keeps one colour and one dash on every chart."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbcore.arrays import Floats, Integers
from nbcore.charts.base import ACCENT, COLOURS, MUTED, axis, faded, figure, named_axis
from nbcore.charts.distributions import named_bars
from nbcore.comparison.contest import MODELS, Card
from nbcore.evaluation.metrics import Metric

_COLOUR = dict(zip(MODELS, (ACCENT, COLOURS[5], COLOURS[4], COLOURS[3], MUTED), strict=True))
_DASH = dict(zip(MODELS, ("solid", "dash", "dashdot", "longdash", "dot"), strict=True))


def scores(cards: Mapping[str, Card], metric: Metric) -> go.Figure:
    """Draw each model's score as a dot, on a band from its worst fold to its best."""
    traces: list[dict[str, Any]] = []
    for name, card in cards.items():
        place, score, folds = MODELS.index(name), card.scores[metric], card.fold_scores[metric]
        common = {"type": "scatter", "hoverinfo": "skip", "cliponaxis": False}
        ends = [np.fmin.reduce(folds), np.fmax.reduce(folds)]
        band = {"color": faded(_COLOUR[name], 0.4), "width": 8}
        dot = {"mode": "markers", "marker": {"color": _COLOUR[name], "size": 14}}
        label = {
            "mode": "text",
            "text": [f"  {metric.text(score)}"],
            "textposition": "middle right",
        }
        traces += [
            common | {"mode": "lines", "x": ends, "y": [place] * 2, "line": band},
            common | dot | {"x": [score], "y": [place]},
            common | label | {"x": [np.fmax(ends[1], score)], "y": [place]},
        ]
    return figure(
        traces,
        250,
        xaxis=_score_axis(metric),
        yaxis=named_axis(MODELS, range=[len(MODELS) - 0.6, -0.5]),
        showlegend=False,
        margin={"l": 8, "r": 70, "t": 8, "b": 8},
    )


def shares(lines: Mapping[str, tuple[Floats, Floats]], across: str, up: str) -> go.Figure:
    """Draw one share against another, as the ROC and precision-recall curves do."""
    whole = {"tickformat": ".0%", "range": [-0.01, 1.01]}
    traces = [_line(name, x, y) for name, (x, y) in lines.items()]
    return figure(traces, 420, xaxis=axis(across, **whole), yaxis=axis(up, **whole))


def learning(sizes: Sequence[int], lines: Mapping[str, list[float]], metric: Metric) -> go.Figure:
    traces = [_line(name, sizes, y) | {"mode": "lines+markers"} for name, y in lines.items()]
    across = axis("Rows to learn from", type="log", tickvals=list(sizes), tickformat=",")
    return figure(traces, 400, xaxis=across, yaxis=_score_axis(metric))


def costs(amounts: Mapping[str, float], labels: Sequence[str]) -> go.Figure:
    colours = [_COLOUR[name] for name in amounts]
    return named_bars(list(amounts), list(amounts.values()), labels, colours)


def confusion(counts: Integers, classes: Sequence[str], shown: Sequence[int]) -> go.Figure:
    """Draw true classes by predicted ones, shaded by the share of the true class."""
    names, groups = [classes[c] for c in shown], np.eye(len(classes), dtype=int)[list(shown)]
    if len(shown) < len(classes):
        names, groups = [*names, "Any other"], np.vstack([groups, 1 - groups.sum(axis=0)])
    counts = groups @ counts @ groups.T
    cells = {
        "type": "heatmap",
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "text": [[f"{count:,}" for count in row] for row in counts.tolist()],
        "texttemplate": "%{text}",
        "textfont": {"color": "black", "size": 14},
        "colorscale": [[0, "#F1F6F3"], [1, "#5DBE8F"]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
        "hoverinfo": "skip",
    }
    return figure(
        [cells],
        130 + 42 * len(names),
        xaxis=named_axis(names, 16, title="The model says"),
        yaxis=named_axis(names, 16, title="Really", autorange="reversed"),
    )


def _line(name: str, x: Any, y: Any) -> dict[str, Any]:
    line = {"color": _COLOUR[name], "dash": _DASH[name], "width": 3}
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line}


def _score_axis(metric: Metric) -> dict[str, Any]:
    return axis(f"{metric.plain} ({metric.name})", tickformat=".0%" if metric.is_share else ".2f")
