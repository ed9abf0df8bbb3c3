"""The score against the strength of smoothing, and by variant."""

import numpy as np
import plotly.graph_objects as go

from nbcore.charts.base import ACCENT, COLOURS, MUTED, axis, figure
from nbcore.charts.distributions import named_bars
from nbcore.evaluation.metrics import Metric
from nbcore.evaluation.tuning import Sweep
from nbcore.evaluation.yardstick import Yardstick
from nbcore.model.recipe import VARIANTS
from nbcore.wording import number


def score_curve(sweep: Sweep[float], setting: str, current: float) -> go.Figure:
    """Draw the steps evenly, as on the slider: a log scale, with a place of its own for 0."""
    places, metric = list(range(len(sweep.values))), sweep.metric
    labels = [number(value) for value in sweep.values]
    line = {"type": "scatter", "mode": "lines", "x": places, "y": sweep.scores, "showlegend": False}
    traces = [line | {"line": {"color": MUTED, "width": 3}, "text": labels, "hoverinfo": "y+text"}]
    for name, value, marker in (
        ("Advised", sweep.best(current), {"symbol": "star", "size": 22, "color": ACCENT}),
        (
            "Now",
            current,
            {"symbol": "circle-open", "size": 26, "color": COLOURS[0], "line": {"width": 3}},
        ),
    ):
        point = {"x": [sweep.values.index(value)], "y": [sweep.score(value)], "marker": marker}
        legend = {"name": f"{name}: {number(value)}", "hoverinfo": "y+name", "cliponaxis": False}
        traces.append({"type": "scatter", "mode": "markers"} | point | legend)
    ticks = [p for p, value in enumerate(sweep.values) if value == 0 or np.log10(value) % 1 == 0]
    ticks = [p for p in ticks if p != 1 or sweep.values[0]]
    low, high = np.nanmin(sweep.scores), np.nanmax(sweep.scores)
    margin = max(0.12 * (high - low), 0.005)  # a flat curve must look flat
    return figure(
        traces,
        height=380,
        xaxis=axis(setting, tickvals=ticks, ticktext=[labels[p] for p in ticks], showgrid=False),
        yaxis=axis(
            _title(metric),
            range=[low - margin, high + margin],
            tickformat=Yardstick(metric).tick_format,
        ),
    )


def variants(sweep: Sweep[str], current: str) -> go.Figure:
    metric = sweep.metric
    ranked = sorted(sweep.values, key=sweep.score, reverse=not metric.lower_is_better)
    names = [f"{VARIANTS[v]} (yours)" if v == current else VARIANTS[v] for v in ranked]
    scores = list(map(sweep.score, ranked))
    colours = [ACCENT if variant == current else MUTED for variant in ranked]
    return named_bars(names, scores, list(map(metric.text, scores)), colours, _title(metric))


def _title(metric: Metric) -> str:
    return f"{metric.name} ({'lower' if metric.lower_is_better else 'higher'} is better)"
