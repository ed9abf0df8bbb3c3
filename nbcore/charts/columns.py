"""The one picture of a column that Overview, Explain, the story and the report share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbcore.charts import distributions
from nbcore.charts.base import Palette, axis, figure, named_axis
from nbcore.evaluation import densities
from nbcore.evaluation.histograms import Histogram
from nbcore.evaluation.study import Study
from nbcore.wording import percent

_MOST_LEVELS, _MOST_WORDS = 5, 7


def has_bells(study: Study, name: str) -> bool:
    return study.parts[name].likelihood.is_curve


def picture(
    study: Study,
    name: str,
    data: Histogram | None,
    shown: Sequence[int],
    marks: Sequence[tuple[float, str]] = (),
    height: int = 290,
) -> go.Figure:
    """Draw what the model has learned about a column. One that `has_bells` needs its `data`."""
    part, palette = study.parts[name], Palette.of(study)
    if part.term.source == "words":
        ratios = densities.telling_words(study, name, shown[0], _MOST_WORDS)
        title = study.words.say(
            "Times likelier in “{label}”", label=study.problem.classes[shown[0]]
        )
        return distributions.words(ratios, palette, shown[0], title)
    if data and data.ranges and not marks and max(map(len, data.ranges.shares.columns)) > 3:
        return _lying(
            f"{palette.column(name)}: share of the class",
            data.ranges.shares,
            palette,
            shown,
            height,
        )
    if data and data.ranges:
        return distributions.ranges(name, data, palette, shown, marks, height)
    if data:
        curves = densities.model_curves(part, data)
        return distributions.bells(name, data, curves, palette, shown, marks=marks, height=height)
    shares = densities.chances(study, name)[0]
    if part.likelihood.shares_one_table:
        title = study.words.say("{column}: share of the class's counts", column=name)
        sizes = shares[name].iloc[list(shown)].tolist()
        names, colours = [palette.classes[c] for c in shown], [palette.colour(c) for c in shown]
        return distributions.named_bars(names, sizes, list(map(percent, sizes)), colours, title)
    return _levels(name, shares, palette, shown, height)


def _levels(
    name: str, shares: pd.DataFrame, palette: Palette, shown: Sequence[int], height: int
) -> go.Figure:
    """Draw the values that differ most between the classes."""
    title, n_others = f"{palette.column(name)}: share of the class", shares.shape[1] - _MOST_LEVELS
    if n_others > 1:
        drawn = shares.to_numpy()[list(shown)]
        kept = np.argsort(-np.ptp(drawn, axis=0), kind="stable")[:_MOST_LEVELS]
        shares = shares.iloc[:, kept]
        if distributions.can_gather(drawn, kept):
            shares = pd.concat(
                [shares, (1 - shares.sum(axis=1)).rename(f"{n_others:,} others")], axis=1
            )
        else:
            title = f"{palette.column(name)} ({_MOST_LEVELS} of {drawn.shape[1]:,} values)"
    return _lying(title, shares, palette, shown, height)


def _lying(
    title: str, shares: pd.DataFrame, palette: Palette, shown: Sequence[int], height: int
) -> go.Figure:
    """Draw each class's shares as bars that lie down, so that long names fit."""
    traces = [
        bar | {"orientation": "h", "x": bar["y"], "y": bar["x"], "hoverinfo": "x+name"}
        for bar in distributions.side_by_side(
            shares.to_numpy(), palette.beside(shares.columns), shown
        )
    ]
    return figure(
        traces,
        height,
        barmode="overlay",
        xaxis=axis(title, tickformat=".2~%", hoverformat=".1%", nticks=6, tickangle=0),
        yaxis=named_axis(shares.columns.tolist(), most=30, wrap=18, autorange="reversed"),
        showlegend=True,
    )
