"""The lessons' figures. Each leaves room for its controls on a projector."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbcore.arrays import Floats, Integers
from nbcore.charts import distributions
from nbcore.charts.base import ACCENT, MUTED, Palette, axis, faded, figure, named_axis, rule
from nbcore.charts.distributions import named_bars
from nbcore.decision.by_hand import Calculation
from nbcore.evaluation import densities
from nbcore.evaluation.study import Study
from nbcore.lessons import naive, signals
from nbcore.lessons.bells import Drawn
from nbcore.lessons.words import LongMessage
from nbcore.wording import number, percent

HEIGHT = 360
_CHANCE = axis("Chance of fraud", tickformat=".0%", range=[-0.04, 1.04])
_DOTS_HIGH, _MOST_CLASS_BARS = 25, 4


def in_order(names: Sequence[str]) -> Palette:
    return Palette(tuple(names), tuple(range(len(names))))


FRAUD = in_order(signals.CLASSES)


def dots(totals: signals.Pair, matching: signals.Pair) -> go.Figure:
    """Draw a dot per order. Those that match stand together, and the rest fade."""
    fraud = totals[0]
    groups = (
        (0, False, np.arange(fraud - matching[0])),
        (0, True, np.arange(fraud - matching[0], fraud)),
        (1, True, np.arange(fraud, fraud + matching[1])),
        (1, False, np.arange(fraud + matching[1], sum(totals))),
    )
    traces, paths = [], []
    for c, matches, places in groups:
        x, y = places // _DOTS_HIGH, -(places % _DOTS_HIGH)
        colour, size = faded(FRAUD.colour(c), 1 if matches else 0.25), (9, 8)[c] if matches else 6
        if c and len(places) > 1:
            # A browser draws one path far sooner than many markers. The page's style rounds each
            # empty stroke into a dot. The first dot stays a marker, for the legend.
            strokes = "".join(map("M{},{}Z".format, x[1:].tolist(), y[1:].tolist()))
            line = {"color": colour, "width": size}
            paths.append({"type": "path", "path": strokes, "line": line, "opacity": 1})
            x, y = x[:1], y[:1]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": x,
                "y": y,
                "marker": {"color": colour, "symbol": ("diamond", "circle")[c], "size": size},
                "name": f"{len(places):,} {FRAUD.classes[c].lower()}",
                "showlegend": matches,
                "hoverinfo": "skip",
            }
        )
    return figure(
        traces,
        HEIGHT,
        xaxis={"visible": False, "range": [-1, sum(totals) / _DOTS_HIGH]},
        yaxis={"visible": False, "range": [-_DOTS_HIGH, 1]},
        shapes=paths,
        showlegend=True,
    )


def one_among(
    chosen: Collection[str], sizes: Mapping[Any, float], spell: Callable[[float], str], title: str
) -> go.Figure:
    """Draw a bar per model, with the chosen ones in colour."""
    colours = [ACCENT if name in chosen else MUTED for name in sizes]
    labels = list(map(spell, sizes.values()))
    return _roomy(named_bars(list(sizes), list(sizes.values()), labels, colours, title))


def class_bars(palette: Palette, sizes: Floats, labels: Sequence[str] = ()) -> go.Figure:
    """Draw the largest classes' bars, in their usual order. The labels default to percentages."""
    shown = sorted(np.argsort(-sizes, kind="stable")[:_MOST_CLASS_BARS].tolist())
    names, colours = [palette.classes[c] for c in shown], [palette.colour(c) for c in shown]
    texts = [labels[c] if labels else percent(sizes[c], 1) for c in shown]
    return _roomy(named_bars(names, sizes[shown].tolist(), texts, colours))


def running_chance(working: Calculation) -> go.Figure:
    chances = working.running[:, 0].tolist()
    labels = [percent(chance, 1) for chance in chances]
    steps = [factor.name for factor in working.factors]
    return _roomy(named_bars(steps, chances, labels, FRAUD.colour(0), "Chance of fraud so far"))


def lines(
    x: Sequence[float], curves: Mapping[str, Sequence[float]], now: float, **layout: Any
) -> go.Figure:
    """Draw named curves, each with a dot at the x that a slider has chosen."""
    palette, traces = in_order(list(curves)), []
    for c, y in enumerate(curves.values()):
        marker = palette.marker(c) | {"size": [16 * (at == now) for at in x], "opacity": 1}
        look = {"line": palette.line(c), "marker": marker, "name": palette.label(c)}
        line = {"type": "scatter", "mode": "lines+markers", "x": list(x), "y": list(y)}
        traces.append(line | look | {"hoverinfo": "y+name"})
    return figure(traces, **{"height": HEIGHT, **layout})


def alpha_curve(alphas: Sequence[float], chances: Sequence[float], now: float) -> go.Figure:
    """Draw the steps evenly, as on the slider, and only as far as it has gone."""
    reached = alphas.index(now)
    ticks = {p: number(alpha) for p, alpha in enumerate(alphas) if alpha in (0, 0.01, 1, 100)}
    return lines(
        range(reached + 1),
        {"Fraud": chances[: reached + 1]},
        reached,
        height=280,
        xaxis=axis(
            "Alpha",
            tickvals=list(ticks),
            ticktext=list(ticks.values()),
            showgrid=False,
            range=[-1, len(alphas)],
        ),
        yaxis=_CHANCE,
    )


def table_growth(most: int, now: int) -> go.Figure:
    x = range(1, most + 1)
    joint, apart = zip(*map(naive.table_sizes, x), strict=True)
    return lines(
        x,
        {"Every combination": joint, "Naive: one signal at a time": apart},
        now,
        xaxis=axis("Yes-or-no signals", showgrid=False),
        yaxis=axis("Chances to learn", type="log", dtick=3, exponentformat="B"),
    )


def copies(chances: Floats) -> go.Figure:
    """Draw each kind of order's chance (columns) as copies are added (rows)."""
    x, traces = np.arange(len(chances)) + 1, []
    for kind, y in enumerate(chances.T):
        ours = kind == naive.FIRST_KIND
        line = {"color": FRAUD.colour(0) if ours else MUTED, "width": 4 if ours else 1.5}
        name = "High amount, new address, daytime" if ours else "The other kinds of order"
        legend = {"name": name, "showlegend": ours or kind == 0, "hoverinfo": "y"}
        look = {"mode": "lines+markers", "line": line, "marker": {"size": 12 if ours else 7}}
        traces.append({"type": "scatter", "x": x, "y": y} | look | legend)
    across = axis("Times that “high amount” is counted", dtick=1, showgrid=False)
    return figure(traces, HEIGHT, xaxis=across, yaxis=_CHANCE)


def confidence(counts: Integers) -> go.Figure:
    x = (np.arange(counts.shape[1]) + 0.5) / counts.shape[1]
    traces = [
        {"type": "bar", "x": x, "y": row, "marker": FRAUD.bar(c), "name": FRAUD.label(c)}
        for c, row in enumerate(counts)
    ]
    return figure(
        traces,
        HEIGHT,
        barmode="stack",
        xaxis=axis("Chance of fraud given", tickformat=".0%", range=[0, 1]),
        yaxis=axis("Orders", range=[0, counts.sum() / 2]),
    )


def bells(drawn: Drawn, unit: str = "") -> go.Figure:
    palette = Palette.of(drawn.problem)
    return distributions.bells(
        f"{drawn.name} ({unit})" if unit else drawn.name,
        drawn.data,
        drawn.curves,
        palette,
        sorted(palette.shown(drawn.problem.usual_positive)),
        height=HEIGHT,
    )


def as_seen(study: Study, name: str) -> go.Figure:
    """Draw what a variant keeps of a column: bells, a yes or no, or a share of the whole row."""
    if study.recipe.variant == "gaussian":
        return bells(Drawn.of(study.problem, study.model, name))
    palette, table = Palette.of(study.problem), densities.chances(study, name)[0]
    title = "Share of the row's total" if study.recipe.variant == "multinomial" else name
    return distributions.chances(title, table, None, palette, range(len(table)), HEIGHT)


def word_pushes(pushes: pd.Series, classes: Sequence[str]) -> go.Figure:
    """Draw each push towards its class, labelled with how much it multiplies that class's odds."""
    unwelcome_first = (1, 0) if classes[0] == "Positive" else (0, 1)
    palette, reach = Palette(tuple(classes), unwelcome_first), 1.6 * max(pushes.abs().max(), 0.5)
    traces = []
    for c, own in enumerate((pushes.to_numpy() >= 0, pushes.to_numpy() < 0)):
        sizes = pushes.to_numpy()[own]
        place = {"type": "bar", "orientation": "h", "x": sizes, "y": np.flatnonzero(own)}
        labels = {"text": list(map(_times, sizes)), "textposition": "outside", "cliponaxis": False}
        look = {"marker": palette.bar(c), "name": f"For {classes[c].lower()}", "width": 0.7}
        traces.append(place | labels | look | {"hoverinfo": "skip", "constraintext": "none"})
    return figure(
        traces,
        36 * len(pushes) + 50,
        barmode="overlay",
        showlegend=True,
        xaxis={"visible": False, "range": [-reach, reach]},
        yaxis=named_axis(pushes.index.tolist(), most=18, range=[len(pushes) - 0.5, -0.5]),
    )


def underflow(message: LongMessage, now: int) -> go.Figure:
    product, lowest = message.multiplied[0], message.added[0, -1]
    return lines(
        range(1, len(product) + 1),
        {
            "Multiplying": np.log10(np.where(product > 0, product, np.nan)).tolist(),
            "Adding logarithms": message.added[0].tolist(),
        },
        now,
        xaxis=axis("Words in the message", showgrid=False),
        yaxis=axis("Spam score, as a power of 10", range=[1.05 * lowest, -0.12 * lowest]),
        shapes=[rule(message.underflow, "Underflow")],
    )


def _roomy(bars: go.Figure) -> go.Figure:
    """Make room for large type beside and between the bars."""
    sizes = bars.data[0].x
    bars.layout.height += 8 * len(sizes)
    bars.layout.xaxis.range = [0, 1.15 * max(sizes) or 1]
    return bars


def _times(push: float) -> str:
    return f"×{number(np.exp(abs(push)))}" if abs(push) < np.log(1e6) else "over ×1,000,000"
