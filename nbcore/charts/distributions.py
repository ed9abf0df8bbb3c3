"""One column, class by class: bells over histograms, probability bars and telling words."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbcore.arrays import Floats, Integers
from nbcore.charts.base import MUTED, Palette, axis, figure, literal, named_axis, pale, rule
from nbcore.evaluation.densities import Curves
from nbcore.evaluation.histograms import Histogram
from nbcore.wording import number, numbers, percent

MOST_BARS = 12
_MOST_TICKS = 6


def balance(
    class_count: Integers, palette: Palette, positive: int | None = None, most: int = MOST_BARS
) -> go.Figure:
    """Draw the largest classes, and the class of interest however small it is."""
    by_size = np.argsort(-class_count, kind="stable").tolist()
    kept = sorted(by_size, key=lambda c: c != positive)[: most + (len(by_size) == most + 1)]
    shown = [c for c in by_size if c in kept]
    names, counts = [palette.classes[c] for c in shown], class_count[shown].tolist()
    colours = [palette.colour(c) for c in shown]
    if rest := len(class_count) - len(shown):
        names, colours = [*names, f"{rest} other classes"], [*colours, MUTED]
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
    reach = max(sizes, default=1) or 1
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": np.maximum(sizes, reach / 1000).tolist(),  # a bar of no length would lose its label
        "y": list(range(len(names))),
        "text": [literal(label) for label in labels],
        "textposition": "outside",  # in the page's own colour, which no bar's is sure to suit
        "textangle": 0,
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": colour},
        "width": 0.7,
        "hoverinfo": "skip",
    }
    return figure(
        [bars],
        height=32 * len(names) + (70 if title else 40),
        xaxis=axis(title, showticklabels=False, showgrid=False, range=[0, reach]),
        yaxis=named_axis(names, most=30, autorange="reversed"),
        margin={"l": 8, "r": 16 + 9 * max(map(len, labels), default=0), "t": 8, "b": 8},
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
    if data.ranges and not data.has_curves:
        return ranges(name, data, palette, shown, marks, height)
    scale, stretch = np.ones(len(data.density)) if priors is None else priors, data.stretch
    edges = stretch.place(data.edges)
    bars = data.density * np.diff(data.edges) / np.diff(edges) * scale[:, None]
    width = 0.9 * np.diff(edges) / len(shown)  # side by side, since overlapping colours turn brown

    def drawn(some: Curves, c: int) -> dict[str, Any]:
        heights = some.density[c] * stretch.pace(some.x) * scale[c]
        return {"type": "scatter", "mode": "lines", "x": stretch.place(some.x), "y": heights}

    traces: list[dict[str, Any]] = []
    for place, c in enumerate(shown):
        common = {"legendgroup": str(c), "hoverinfo": "skip"}
        quiet = common | {"showlegend": False}
        x = (edges[1:] + edges[:-1]) / 2 + width * (place + 0.5 - len(shown) / 2)
        look = {"color": pale(palette.colour(c)), "line": {"width": 0}}
        traces.insert(
            0, quiet | {"type": "bar", "x": x, "y": bars[c], "width": width, "marker": look}
        )
        if beside:
            thin = {"color": palette.colour(c), "width": 1.2}
            traces.append(quiet | drawn(beside, c) | {"line": thin})
        own = {"line": palette.line(c), "name": palette.label(c)}
        traces.append(common | drawn(curves, c) | own)
    # A class with no spread has a needle for a bell, which must not flatten the rest.
    tallest_bar = bars[list(shown)].max()
    tallest_curve = max(drawn(curves, c)["y"].max() for c in shown)
    top = 1.12 * max(tallest_bar, min(tallest_curve, 1.6 * tallest_bar)) or 1
    ends = stretch.place(np.array([data.edges[0], data.edges[-1], *(x for x, _ in marks)]))
    margin = 0.02 * np.ptp(ends)
    across = {"range": [ends.min() - margin, ends.max() + margin], "showgrid": False}
    return figure(
        traces,
        height,
        barmode="overlay",
        xaxis=axis(palette.column(name), **across, **_stretched_ticks(data)),
        yaxis=axis("How common", range=[0, top], showticklabels=False, showgrid=False),
        shapes=[_mark(float(stretch.place(x)), text, ends) for x, text in marks],
        showlegend=True,
    )


def ranges(
    name: str,
    data: Histogram,
    palette: Palette,
    shown: Sequence[int],
    marks: Sequence[tuple[float, str]] = (),
    height: int = 400,
) -> go.Figure:
    """Draw each class's share of rows at each of a few values, or ranges of values."""
    assert data.ranges
    shares = data.ranges.shares
    traces = side_by_side(shares.to_numpy(), palette.beside(shares.columns), shown)
    shapes = [rule(data.ranges.place(x), text) for x, text in marks]
    return _shares(traces, palette.column(name), shares.columns, height, shapes=shapes)


def chances(
    name: str,
    smoothed: pd.DataFrame,
    raw: pd.DataFrame | None,
    palette: Palette,
    shown: Sequence[int],
    height: int = 400,
) -> go.Figure:
    """Draw each class's smoothed probabilities as bars, with the raw shares as marks on them."""
    most = min(MOST_BARS, max(4, 30 // len(shown)))
    weight = np.nan_to_num((smoothed if raw is None else raw).to_numpy()[list(shown)]).max(axis=0)
    kept = np.sort(np.argsort(-weight, kind="stable")[: most + (len(weight) == most + 1)])
    names = smoothed.columns[kept].tolist()
    title, n_others = palette.column(name), len(weight) - len(kept)
    if n_others and can_gather(smoothed.to_numpy()[list(shown)], kept):
        names.append(f"{n_others:,} others")
    elif n_others:
        title = f"{title} (top {len(kept)} of {len(weight):,})"

    def gathered(table: pd.DataFrame) -> Floats:
        values = table.to_numpy()
        rest = np.delete(values, kept, axis=1).sum(axis=1, keepdims=True)
        return np.hstack([values[:, kept], rest])[:, : len(names)]

    traces = side_by_side(gathered(smoothed), palette.beside(names), shown)
    if raw is not None:
        edge = {"color": "black", "width": 1.5}
        mark = {"symbol": "diamond", "size": 9, "color": "white", "line": edge}
        dots = {"type": "scatter", "mode": "markers", "marker": mark, "cliponaxis": False}
        dots |= {"name": "Raw share", "hoverinfo": "y+name", "legendrank": 2000}
        traces += [
            dots | {"x": bar["x"], "y": gathered(raw)[c], "showlegend": c == shown[0]}
            for c, bar in zip(shown, list(traces), strict=True)
        ]
    return _shares(traces, title, names, height)


def words(ratios: pd.Series, palette: Palette, label: int, title: str = "") -> go.Figure:
    """Draw how many times likelier each word is in one class than in the others."""
    times = [f"{number(ratio, 2)}×" for ratio in ratios]
    return named_bars(ratios.index.tolist(), ratios.tolist(), times, palette.colour(label), title)


def can_gather(shares: Floats, kept: Integers) -> bool:
    """Whether one bar for all the other values would leave the kept ones tall enough to read."""
    return bool(np.delete(shares, kept, axis=1).sum(axis=1).max() <= 3 * shares[:, kept].max())


def side_by_side(shares: Floats, palette: Palette, shown: Sequence[int]) -> list[dict[str, Any]]:
    width = 0.8 / len(shown)
    return [
        {
            "type": "bar",
            "x": np.arange(shares.shape[1]) - 0.4 + width * (place + 0.5),
            "y": shares[c],
            "width": width,
            "marker": palette.bar(c),
            "name": palette.label(c),
            "hoverinfo": "y+name",
        }
        for place, c in enumerate(shown)
    ]


def _mark(x: float, text: str, ends: Floats) -> dict[str, Any]:
    """Turn a label at either end of the axis inwards, since the plot's edge would cut it."""
    along = (x - ends.min()) / (np.ptp(ends) or 1)
    return rule(x, text, anchor="left" if along < 0.15 else "right" if along > 0.85 else "center")


def _shares(
    traces: list[dict[str, Any]], title: str, names: Any, height: int, **layout: Any
) -> go.Figure:
    return figure(
        traces,
        height,
        barmode="overlay",
        xaxis=named_axis(list(names), most=28, wrap=14 if len(names) <= 6 else 0, title=title),
        yaxis=axis("Share of the class", tickformat=".2~%", hoverformat=".2%", rangemode="tozero"),
        showlegend=True,
        **layout,
    )


def _stretched_ticks(data: Histogram) -> dict[str, Any]:
    """Return round values to mark on a stretched axis, far enough apart to be read."""
    stretch = data.stretch
    if not stretch.scale:
        return {}
    spots = stretch.evenly(data.edges[0], data.edges[-1], _MOST_TICKS + 1)
    values = []
    for low, high in pairwise(spots):
        middle = float(stretch.value((stretch.place(low) + stretch.place(high)) / 2))
        near = stretch.evenly(low, high, 5)[[1, 3]]
        steps = np.outer(10.0 ** (np.ceil(np.log10(high - low)) - np.arange(4)), [1, 0.5, 0.2])
        rounded = (np.round(middle / steps.ravel()) * steps.ravel() + 0.0).tolist()
        values.append(next((x for x in rounded if near[0] <= x <= near[1]), middle))
    return {"tickvals": stretch.place(np.array(values)), "ticktext": numbers(values)}
