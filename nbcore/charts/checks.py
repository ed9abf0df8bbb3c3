"""The pictures that only the checks need."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbcore.arrays import Integers
from nbcore.charts.base import ACCENT, COLOURS, MUTED, Palette, axis, faded, figure, named_axis
from nbcore.charts.distributions import named_bars
from nbcore.checks.contrasts import Contrast
from nbcore.checks.reliability import Reliability
from nbcore.evaluation.periods import Timeline
from nbcore.model.recipe import VARIANTS

_CONTRASTED = {
    "dominant": ["With the column", "Without it"],
    "row-order": ["Rows picked at random", "Later rows"],
    "shuffled": ["Shuffled rows", "This test"],
}
_MOST_TICKS = 9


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
    names, sizes = ["Copies", "Other rows"], [n_copies, n_rows - n_copies]
    return named_bars(names, sizes, [f"{size:,}" for size in sizes], [COLOURS[0], MUTED])


def smallest_classes(class_count: Integers, palette: Palette) -> go.Figure:
    """Draw the few smallest classes, and the largest for scale."""
    order = np.argsort(class_count, kind="stable").tolist()
    shown = [*order[:-1][:7], order[-1]]
    names, sizes = [palette.classes[c] for c in shown], class_count[shown].tolist()
    return named_bars(
        names, sizes, [f"{n:,}" for n in sizes], [*map(palette.colour, shown)], "Rows"
    )


def contrast(scores: Contrast, kind: str) -> go.Figure:
    metric, both = scores.metric, [scores.easy, scores.hard]
    texts = [metric.text(score) for score in both]
    return named_bars(_CONTRASTED[kind], both, texts, [MUTED, ACCENT], metric.plain)


def timeline(line: Timeline, palette: Palette, positive: int) -> go.Figure:
    """Draw the score above the class's share, over the same periods."""
    places, metric = np.arange(len(line.names)), line.metric
    score = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": places,
        "y": line.scores,
        "line": {"color": ACCENT, "width": 3},
        "name": f"{metric.plain} ({metric.name})",
    }
    share = {
        "type": "bar",
        "x": places,
        "y": line.shares,
        "yaxis": "y2",
        "marker": {"color": palette.colour(positive)},
        "name": f"Share of “{palette.label(positive)}”",
    }
    learned_from = {
        "type": "rect",
        "x0": -0.5,
        "x1": line.first_tested - 0.5,
        "y0": 0.45,
        "y1": 1,
        "yref": "paper",
        "fillcolor": faded(MUTED, 0.15),
        "line": {"width": 0},
        "label": {"text": "Only learned from"},
    }
    ticks = named_axis(line.names, anchor="y2", range=[-0.5, len(places) - 0.5])
    step = -(-len(places) // _MOST_TICKS)
    ticks |= {name: ticks[name][::step] for name in ("tickvals", "ticktext")}
    least = 0 if metric.is_share else min(0.5, np.nanmin([*line.scores, 1])) - 0.03
    digits = {"tickformat": ".0%" if metric.is_share else ".1f", "hoverformat": ".3f"}
    return figure(
        [score, share],
        340,
        xaxis=ticks,
        yaxis=axis(domain=[0.45, 1], range=[least, 1.03], **digits),
        yaxis2=axis(domain=[0, 0.35], tickformat=".2~%", rangemode="tozero", nticks=4),
        shapes=[learned_from] if line.first_tested else [],
    )
