"""A class's share across two columns, as tiles that deepen with it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbcore.arrays import Floats
from nbcore.charts.base import Palette, faded, figure, named_axis
from nbcore.evaluation.pair_grids import FEWEST_ROWS, PairGrid
from nbcore.wording import percent

_TILE_HEIGHT, _AXES_HEIGHT = 66, 90


def tiles(
    grid: PairGrid, shares: Floats, palette: Palette, beside: Floats | None = None
) -> go.Figure:
    """Draw one of a grid's tables, on the scale that all share. The worst cell gets a frame.

    Where a share clearly differs from the one `beside` it, an arrow says which way.
    """
    filled, colour = grid.rows >= FEWEST_ROWS, palette.colour(grid.label)
    every = np.array([grid.happened, grid.naive, grid.mended])[:, filled]
    words = np.array([[percent(share) for share in line] for line in shares], dtype=object)
    if beside is not None:
        middle = (shares + beside) / 2
        is_clear = np.abs(shares - beside) * grid.rows**0.5 > 2 * np.sqrt(middle * (1 - middle))
        words[is_clear] = (
            "<b>" + words[is_clear] + np.where(shares > beside, " ▲", " ▼")[is_clear] + "</b>"
        )
    n_down, n_across = shares.shape
    trace = {
        "type": "heatmap",
        "z": np.where(filled, shares, np.nan),
        "zmin": 0,
        "zmax": every.max(initial=0) or 1,
        "colorscale": [[0, faded(colour, 0.05)], [1, faded(colour, 0.65)]],
        "showscale": False,
        "xgap": 4,
        "ygap": 4,
        "customdata": grid.rows.round(),
        "hovertemplate": "%{z:.1%} of %{customdata:,} rows<extra></extra>",
        "hoverongaps": False,
    }
    down, across = np.nonzero(filled)
    labels = {"type": "scatter", "mode": "text", "x": across, "y": down, "hoverinfo": "skip"}
    labels |= {"text": words[filled].tolist(), "textfont": {"size": 21 if n_across < 5 else 16}}
    titles = [palette.column(name) for name in grid.columns]
    is_rising = n_down > 1 and grid.is_number[0]
    return figure(
        [trace, labels],
        _AXES_HEIGHT + _TILE_HEIGHT * max(n_down, 3),
        xaxis=named_axis(
            grid.bands[1], 30, 12, title=titles[1], range=[-0.53, n_across - 0.47], tickangle=0
        ),
        yaxis=named_axis(
            grid.bands[0],
            30,
            14,
            title=titles[0],
            range=[n_down - 0.47, -0.53][:: -1 if is_rising else 1],
        ),
        shapes=[_frame(*grid.worst, colour)],
        showlegend=False,
    )


def _frame(down: int, across: int, colour: str) -> dict[str, Any]:
    corners = {"x0": across - 0.49, "x1": across + 0.49, "y0": down - 0.48, "y1": down + 0.48}
    return {"type": "rect", "line": {"color": colour, "width": 4}, **corners}
