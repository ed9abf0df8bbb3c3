"""Models side by side. Each keeps one colour and one dash on every chart."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbcore.arrays import Floats, Integers
from nbcore.charts.base import ACCENT, COLOURS, MUTED, axis, faded, figure, literal, named_axis
from nbcore.charts.distributions import named_bars
from nbcore.comparison.contest import Card, Comparison, Side
from nbcore.comparison.details import folded_confusion
from nbcore.comparison.rivals import KNN, LOGISTIC, TREE
from nbcore.evaluation.yardstick import Yardstick

_STYLES: dict[object, tuple[str, str]] = {
    Side.OURS: (ACCENT, "solid"),
    Side.OTHER_BAYES: (COLOURS[0], "dot"),
    Side.PINNED: (COLOURS[1], "longdashdot"),
    LOGISTIC: (COLOURS[5], "dash"),
    TREE: (COLOURS[4], "dashdot"),
    KNN: (COLOURS[3], "longdash"),
    Side.GUESS: (MUTED, "dot"),
}
_WRONG, _EMPTY, _RIGHT = "#F0A35E", "#F4F5F3", "#5DBE8F"  # all light enough for black figures


def colour(card: Card) -> str:
    return _style(card)[0]


def scores(found: Comparison) -> go.Figure:
    """Draw each model's score as a dot, on its 95% range."""
    traces: list[dict[str, Any]] = []
    common = {"type": "scatter", "hoverinfo": "skip", "cliponaxis": False}
    for place, card in enumerate(found.cards):
        ends = [card.score] * 2 if card.side is Side.GUESS else found.interval(card)
        band = {"color": faded(colour(card), 0.4), "width": 8}
        dot = {"mode": "markers", "marker": {"color": colour(card), "size": 14}}
        text = [f"   {literal(found.yardstick.text(card.score))}"]
        label = {"mode": "text", "text": text, "textposition": "middle right"}
        traces += [
            common | {"mode": "lines", "x": list(ends), "y": [place] * 2, "line": band},
            common | dot | {"x": [card.score], "y": [place]},
            common | label | {"x": [ends[1]], "y": [place]},
        ]
    names = [card.name for card in found.cards]
    return figure(
        traces,
        80 + 32 * len(names),
        xaxis=_score_axis(found.yardstick),
        yaxis=named_axis(names, 44, range=[len(names) - 0.6, -0.5]),
        showlegend=False,
        margin={"l": 8, "r": 80, "t": 8, "b": 8},
    )


def shares(lines: Mapping[Card, tuple[Floats, Floats]], across: str, up: str) -> go.Figure:
    """Draw one share against another, as the ROC and precision-recall curves do."""
    whole = {"tickformat": ".0%", "range": [-0.01, 1.01]}
    traces = [_line(card, x, y) for card, (x, y) in lines.items()]
    return figure(traces, 460, xaxis=axis(across, **whole), yaxis=axis(up, **whole))


def learning(
    sizes: Sequence[int], lines: Mapping[Card, list[float]], stick: Yardstick
) -> go.Figure:
    traces = [_line(card, sizes, y) | {"mode": "lines+markers"} for card, y in lines.items()]
    across = axis("Rows to learn from", type="log", tickvals=list(sizes), tickformat=",")
    return figure(traces, 400, xaxis=across, yaxis=_score_axis(stick))


def costs(amounts: Mapping[Card, float], labels: Sequence[str]) -> go.Figure:
    names, colours = [card.name for card in amounts], list(map(colour, amounts))
    return named_bars(names, list(amounts.values()), labels, colours)


def confusion(counts: Integers, classes: Sequence[str], shown: Sequence[int]) -> go.Figure:
    """Draw true classes by predicted ones, by share of the true class: green if right."""
    shown = list(shown) if len(classes) - len(shown) != 1 else [*shown, *_rest(classes, shown)]
    real = said = [classes[c] for c in shown]
    if len(shown) < len(classes):
        real, said = [*real, "Any other"], [*said, "Other, rightly", "Other, wrongly"]
    counts = folded_confusion(counts, shown)
    signs = 2 * np.eye(*counts.shape) - 1
    cells = {
        "type": "heatmap",
        "z": signs * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "text": [[f"{count:,}" for count in row] for row in counts.tolist()],
        "texttemplate": "%{text}",
        "textfont": {"color": "black", "size": 14},
        "colorscale": [[0, _WRONG], [0.5, _EMPTY], [1, _RIGHT]],
        "zmin": -1,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
        "hoverinfo": "skip",
    }
    return figure(
        [cells],
        130 + 42 * len(real),
        xaxis=named_axis(said, 16, title="The model says"),
        yaxis=named_axis(real, 16, title="Really", autorange="reversed"),
    )


def _rest(classes: Sequence[str], shown: Sequence[int]) -> list[int]:
    return [c for c in range(len(classes)) if c not in shown]


def _style(card: Card) -> tuple[str, str]:
    return _STYLES[card.entry.rival.name if card.entry else card.side]


def _line(card: Card, x: Any, y: Any) -> dict[str, Any]:
    line, name = {"color": colour(card), "dash": _style(card)[1], "width": 3}, literal(card.name)
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line}


def _score_axis(stick: Yardstick) -> dict[str, Any]:
    return axis(stick.title, tickformat=stick.tick_format)
