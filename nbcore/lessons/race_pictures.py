"""The figures that set Naive Bayes beside other models."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from nbcore.charts.base import MUTED, Palette, axis, faded, figure
from nbcore.lessons import borders
from nbcore.lessons.pictures import HEIGHT, lines, one_among
from nbcore.lessons.race import AUTO, BAYES


def models(values: pd.Series, spelling: str, title: str) -> go.Figure:
    return one_among((AUTO, BAYES), values.to_dict(), spelling.format, title)


def learning_curves(scores: pd.DataFrame, now: int) -> go.Figure:
    sizes = scores.index.tolist()
    return lines(
        sizes,
        {str(name): curve.tolist() for name, curve in scores.items()},
        now,
        xaxis=axis("Rows to learn from", type="log", tickvals=sizes, showgrid=False),
        yaxis=axis("Ranking (ROC AUC)"),
    )


def border(plane: borders.Petals, generative: bool) -> go.Figure:
    palette, traces = Palette(plane.problem.classes, (1, 0)), []  # as in the lesson on bells

    def contour(z: Any, first: float, last: float, line: dict[str, Any]) -> dict[str, Any]:
        levels = {"start": first, "end": last, "size": (last - first) / 2 or 1, "coloring": "none"}
        grid = {"type": "contour", "x": plane.x, "y": plane.y, "z": z, "hoverinfo": "skip"}
        return grid | {"contours": levels, "line": line, "showscale": False, "showlegend": False}

    for c, density in enumerate(plane.scores):
        flowers = plane.problem.table.frame[plane.problem.labels == c]
        x, y = flowers[borders.ACROSS], flowers[borders.UP]
        marker = palette.marker(c) | {"color": faded(palette.colour(c), 0.6), "size": 9}
        dots = {"type": "scatter", "mode": "markers", "x": x, "y": y, "hoverinfo": "skip"}
        traces.append(dots | {"marker": marker, "name": palette.label(c)})
        if generative:
            ring = {"color": palette.colour(c), "width": 1.5}
            traces.append(contour(density, 0.2 * density.max(), 0.8 * density.max(), ring))
    edge = contour(plane.chances[generative], 0.5, 0.5, {"color": MUTED, "width": 4})
    traces.append(edge | {"name": "Border", "showlegend": True})
    return figure(
        traces,
        HEIGHT,
        xaxis=axis(borders.ACROSS, range=plane.x[[0, -1]].tolist(), showgrid=False),
        yaxis=axis(borders.UP, range=plane.y[[0, -1]].tolist(), showgrid=False),
    )
