"""The pictures that only the checks need."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbcore.arrays import Integers
from nbcore.charts.base import ACCENT, COLOURS, MUTED, Palette, axis, figure
from nbcore.charts.distributions import named_bars
from nbcore.checks.reliability import Reliability
from nbcore.model.recipe import VARIANTS


def reliability(by_variant: Mapping[str, Reliability], height: int = 420) -> go.Figure:
    ideal = {"x": [0, 1], "y": [0, 100], "line": {"color": MUTED, "dash": "dot", "width": 2}}
    traces: list[dict[str, Any]] = [
        ideal | {"type": "scatter", "mode": "lines", "name": "Honest", "hoverinfo": "skip"}
    ]
    for variant, tested in by_variant.items():
        colour, dash = (ACCENT, "solid") if variant == "auto" else (COLOURS[5], "dash")
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": VARIANTS[variant] + ("" if variant == "auto" else " (textbook)"),
                "x": tested.said,
                "y": 100 * tested.happened,
                "customdata": tested.rows,
                "line": {"color": colour, "dash": dash, "width": 3},
                "marker": {"size": 2 + 4 * np.log10(tested.rows)},
                "hovertemplate": "%{y:.0f} in 100, among %{customdata:,} rows",
            }
        )
    return figure(
        traces,
        height,
        xaxis=axis("What the model says", tickformat=".0%", range=[-0.03, 1.03]),
        yaxis=axis("Times it comes true, in 100", range=[-4, 104]),
    )


def copies(n_copies: int, n_rows: int) -> go.Figure:
    names, sizes = ["Copies across a split", "Other rows"], [n_copies, n_rows - n_copies]
    return named_bars(names, sizes, [f"{size:,}" for size in sizes], [COLOURS[0], MUTED])


def smallest_classes(class_count: Integers, palette: Palette) -> go.Figure:
    """Draw the few smallest classes, and the largest for scale."""
    order = np.argsort(class_count, kind="stable").tolist()
    shown = [*order[:-1][:7], order[-1]]
    names, sizes = [palette.classes[c] for c in shown], class_count[shown].tolist()
    return named_bars(
        names, sizes, [f"{n:,}" for n in sizes], [*map(palette.colour, shown)], "Rows"
    )
