"""One column, class by class: bells over histograms, probability bars and telling words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbcore.arrays import Floats, Integers
from nbcore.charts.base import MUTED, Palette, axis, faded, figure, named_axis, rule
from nbcore.evaluation.densities import Curves, Histogram
from nbcore.wording import number, percent

MOST_BARS = 12


def balance(class_count: Integers, palette: Palette) -> go.Figure:
    shown = np.argsort(-class_count, kind="stable")[:MOST_BARS].tolist()
    names, counts = [palette.classes[c] for c in shown], class_count[shown].tolist()
    colours = [palette.colour(c) for c in shown]
    if rest := len(class_count) - len(shown):
        names, colours = [*names, f"{rest} more"], [*colours, MUTED]
        counts.append(int(class_count.sum()) - sum(counts))
    labels = [f"{count:,} ({percent(count / class_count.sum())})" for count in counts]
    return named_bars(names, counts, labels, colours)


def named_bars(
    names: Sequence[object],
    sizes: Sequence[float],
    labels: Sequence[str],
    colour: str | list[str],
    title: str = "",
) -> go.Figure:
    """Return horizontal bars from the top down, each with its label at the tip."""
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(sizes),
        "y": list(range(len(names))),
        "text": list(labels),
        "textposition": "auto",  # inside a long bar, so that a narrow chart cuts off no label
        "insidetextfont": {"color": "black"},
        "textangle": 0,
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": colour},
        "hoverinfo": "skip",
    }
    reach = [0, 1.25 * max(sizes, default=1) or 1]
    return figure(
        [bars],
        height=32 * len(names) + (70 if title else 40),
        xaxis=axis(title, showticklabels=False, showgrid=False, range=reach),
        yaxis=named_axis(names, most=26, autorange="reversed"),
    )


def bells(
    name: str,
    data: Histogram,
    curves: Curves,
    palette: Palette,
    shown: Sequence[int],
    *,
    beside: Curves | None = None,
    priors: Floats | None = None,
    marks: Sequence[tuple[float, str]] = (),
    height: int = 400,
) -> go.Figure:
    """Draw each class's histogram under its curve, with thin curves `beside` for comparison."""
    scale = np.ones(len(data.density)) if priors is None else priors
    traces: list[dict[str, Any]] = []
    for c in shown:
        common = {"type": "scatter", "mode": "lines", "legendgroup": str(c), "hoverinfo": "skip"}
        quiet = common | {"showlegend": False}
        bars = {"x": np.repeat(data.edges, 2)[1:-1], "y": np.repeat(data.density[c] * scale[c], 2)}
        fill = {
            "fill": "tozeroy",
            "fillcolor": faded(palette.colour(c), 0.25),
            "line": {"width": 0},
        }
        traces.insert(0, quiet | bars | fill)
        if beside:
            thin = {"color": palette.colour(c), "width": 1.2}
            traces.append(quiet | {"x": beside.x, "y": beside.density[c] * scale[c], "line": thin})
        own = {"x": curves.x, "y": curves.density[c] * scale[c], "line": palette.line(c)}
        traces.append(common | own | {"name": palette.label(c)})
    # A class with no spread has a needle for a bell, which must not flatten the rest.
    tallest_bar, tallest_curve = (
        (d * scale[:, None])[list(shown)].max() for d in (data.density, curves.density)
    )
    top = 1.12 * max(tallest_bar, min(tallest_curve, 1.6 * tallest_bar)) or 1
    ends = [data.edges[0], data.edges[-1], *(x for x, _ in marks)]
    margin = 0.02 * np.ptp(ends)
    return figure(
        traces,
        height,
        xaxis=axis(name, range=[min(ends) - margin, max(ends) + margin], showgrid=False),
        yaxis=axis("How common", range=[0, top], showticklabels=False, showgrid=False),
        shapes=[rule(x, text) for x, text in marks],
        showlegend=True,
    )


def chances(
    name: str,
    smoothed: pd.DataFrame,
    raw: pd.DataFrame | None,
    palette: Palette,
    shown: Sequence[int],
    height: int = 400,
) -> go.Figure:
    """Draw each class's smoothed probabilities as bars, with the raw shares as marks on them."""
    most = min(MOST_BARS if raw is not None else 6, max(4, 24 // len(shown)))
    weight = np.nan_to_num((smoothed if raw is None else raw).to_numpy()[list(shown)]).max(axis=0)
    kept = np.sort(np.argsort(-weight, kind="stable")[:most])
    width, traces = 0.8 / len(shown), []
    for place, c in enumerate(shown):
        x = np.arange(len(kept)) - 0.4 + width * (place + 0.5)
        bar = {
            "type": "bar",
            "x": x,
            "width": width,
            "marker": palette.bar(c),
            "name": palette.label(c),
        }
        traces.append(bar | {"y": smoothed.to_numpy()[c, kept], "hoverinfo": "y+name"})
        if raw is not None:
            mark = {
                "symbol": "diamond",
                "size": 9,
                "color": "white",
                "line": {"color": "black", "width": 1.5},
            }
            dots = {
                "type": "scatter",
                "mode": "markers",
                "x": x,
                "marker": mark,
                "cliponaxis": False,
            }
            legend = {"name": "Raw share", "showlegend": place == 0, "legendrank": 2000}
            traces.append(dots | legend | {"y": raw.to_numpy()[c, kept], "hoverinfo": "y+name"})
    cut = f" (top {len(kept)})" if len(kept) < smoothed.shape[1] else ""
    return figure(
        traces,
        height,
        barmode="overlay",
        xaxis=named_axis(smoothed.columns[kept].tolist(), most=16, title=name + cut),
        yaxis=axis("Share of the class", tickformat=".2~%", hoverformat=".2%", rangemode="tozero"),
    )


def words(ratios: pd.Series, palette: Palette, label: int) -> go.Figure:
    """Draw how many times likelier each word is in one class than in the others."""
    times = [f"{number(ratio, 2)}×" for ratio in ratios]
    return named_bars(ratios.index.tolist(), np.log(ratios).tolist(), times, palette.colour(label))
