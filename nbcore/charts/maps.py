"""Rows as dots on a plane of two columns, over the class that a model picks at each point."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbcore.arrays import Floats
from nbcore.charts.base import MUTED, Palette, axis, faded, figure, named_axis
from nbcore.evaluation.maps import MapAxis, Plane


def plane(
    data: Plane,
    palette: Palette,
    shown: Sequence[int],
    log_proba: Floats | None = None,
    height: int = 440,
) -> go.Figure:
    traces = [] if log_proba is None else [_regions(data, palette, shown, log_proba)]
    groups = [(palette.label(c), palette.marker(c), data.labels == c) for c in shown]
    if len(shown) < len(palette.classes):
        groups.append(("Other classes", {"color": MUTED}, ~np.isin(data.labels, shown)))
    for rank, (name, marker, members) in reversed(list(enumerate(groups))):
        x, y = data.x.dots[members], data.y.dots[members]
        edged = marker | {"size": 7, "line": {"color": "white", "width": 0.6}}
        dots = {"type": "scatter", "mode": "markers", "marker": edged, "hoverinfo": "name"}
        traces.append(dots | {"x": x, "y": y, "name": name, "legendrank": rank + 1})
    return figure(traces, height, xaxis=_axis(data.x), yaxis=_axis(data.y), showlegend=True)


def _regions(
    data: Plane, palette: Palette, shown: Sequence[int], log_proba: Floats
) -> dict[str, Any]:
    """Give each class a band of the colour scale, which deepens as the model grows surer."""
    colours, k = [*map(palette.colour, shown), MUTED], log_proba.shape[1]
    band = np.full(k, len(shown))
    band[list(shown)] = np.arange(len(shown))
    sureness = (np.exp(log_proba.max(axis=1)) - 1 / k) / (1 - 1 / k)
    z = band[log_proba.argmax(axis=1)] + 0.02 + 0.96 * sureness
    return {
        "type": "heatmap",
        "x": data.x.places,
        "y": data.y.places,
        "z": z.astype(np.float32).reshape(len(data.y.values), len(data.x.values)),
        "zmin": 0,
        "zmax": len(colours),
        "colorscale": [
            [(place + end) / len(colours), faded(colour, opacity)]
            for place, colour in enumerate(colours)
            for end, opacity in ((0, 0.12), (1, 0.5))
        ],
        "showscale": False,
        "hoverinfo": "skip",
    }


def _axis(side: MapAxis) -> dict[str, Any]:
    if side.has_levels:
        names = [f"{v:g}" if isinstance(v, float) else v for v in side.values]
        return named_axis(names, 16, title=side.name, range=[-0.5, len(names) - 0.5])
    half = (side.places[1] - side.places[0]) / 2
    return axis(side.name, range=[side.places[0] - half, side.places[-1] + half], showgrid=False)
