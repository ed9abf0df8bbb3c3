"""The dials of the explorer and the lessons: a value on a bell chart, smoothing, a threshold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import plotly.graph_objects as go
from scipy.special import softmax

from nbcore.arrays import Floats
from nbcore.charts import decisions, tuning
from nbcore.charts.base import Palette
from nbcore.decision import advice
from nbcore.decision.plan import Plan
from nbcore.evaluation.histograms import Histogram
from nbcore.evaluation.study import Study
from nbcore.evaluation.tuning import Sweep
from nbcore.likelihoods.base import Scorer
from nbcore.live.canvas import round_step
from nbcore.live.dial import SLIDER, Chart, Face, beside, figures, note, say, stack
from nbcore.live.picture import Node, meter, node
from nbcore.wording import number, percent

_STOPS, _MOST_METERS = 200, 3


def stops_along(data: Histogram) -> list[float]:
    """Return round values across a column's chart, no finer than the data's own."""
    if data.ranges and not data.has_curves:
        return [float(low) for low in data.ranges.lows]
    spots = data.stretch.evenly(data.edges[0], data.edges[-1], _STOPS)
    gaps = np.maximum(np.gradient(spots), data.grain)
    steps = np.array([round_step(float(f"{gap:.3g}")) for gap in gaps])
    stops = sorted({float(f"{x:.14g}") + 0.0 for x in np.round(spots / steps) * steps})
    return [x for x in stops if data.edges[0] <= x <= data.edges[-1]] or [float(spots[0])]


def value_on_bells(
    label: str,
    figure: go.Figure,
    data: Histogram,
    palette: Palette,
    chances: Callable[[float], Floats],
    headline: Callable[[str, str, str], Node],
    *,
    stops: Sequence[float] = (),
    unit: str = "",
) -> Face:
    """`headline` words the value, the likeliest class and its chance."""
    stops = stops or stops_along(data)
    digits = next((d for d in range(4, 13) if len({number(x, d) for x in stops}) == len(stops)), 13)

    def place(value: float) -> float:
        is_bars = data.ranges and not data.has_curves
        return data.ranges.place(value) if is_bars else float(data.stretch.place(value))  # type: ignore[union-attr]

    def spell(value: float) -> str:
        return f"{number(value, digits)} {unit}".strip()

    def view(value: float) -> Node:
        shares = chances(value)
        likeliest = np.argsort(-shares, kind="stable")[:_MOST_METERS].tolist()
        meters = (
            meter(palette.classes[c], palette.colour(c), shares[c], percent(shares[c], 1))
            for c in sorted(likeliest)
        )
        winner = palette.classes[likeliest[0]]
        return stack(
            headline(spell(value), winner, percent(shares.max(), 1)),
            Chart(figure, "Each class's histogram and curve", places, (place(value), spell(value))),
            beside(SLIDER, node("div", "meters", *meters)),
        )

    places = list(map(place, stops))
    return Face(label, stops, view, spell)


def value_in_column(
    study: Study, name: str, figure: go.Figure, data: Histogram, scorer: Scorer, with_priors: bool
) -> Face:
    """What the curves of this `scorer` make of a value, with no other column."""
    log_prior = study.model.log_prior if with_priors else np.zeros(len(study.classes))
    basis = "with the priors" if with_priors else "before the priors"

    def chances(value: float) -> Floats:
        scores = scorer.score(np.array([[value]]))[:, 0] + log_prior
        return np.asarray(softmax(scores if np.isfinite(scores).any() else log_prior))

    def headline(value: str, label: str, chance: str) -> Node:
        return say(f"Drag a value. Alone and {basis}, {value} points to “{label}”: {chance}.")

    palette = Palette.of(study)
    return value_on_bells(palette.column(name), figure, data, palette, chances, headline)


def smoothing(
    study: Study,
    sweep: Sweep,
    setting: str,
    label: str,
    column: Callable[[Study], go.Figure],
    about: str,
) -> Face:
    """The score at each strength, beside what the smoothing does to one `column`."""

    @cache
    def view(value: float) -> Node:
        smoothed = replace(study, smoothing=replace(study.smoothing, **{setting: value}))  # type: ignore[arg-type]
        curve = tuning.score_curve(sweep, label, value)
        score = f"{sweep.metric.plain} at {number(value)}: {sweep.metric.text(sweep.score(value))}."
        left = Chart(curve, "The score at each strength", range(len(sweep.values)))
        right = Chart(column(smoothed), "One column after smoothing")
        return stack(SLIDER, beside(stack(left, note(score)), stack(right, note(about))))

    return Face(label, sweep.values, view)


def threshold(plan: Plan, label: str, picture: str) -> Face:
    """The headline figures beside the "money", "reach" or "thousand" picture, or alone."""
    stops = plan.thresholds()
    reaching = np.searchsorted(-plan.priority, -np.array(stops), "right")
    actions = np.r_[0, np.cumsum(plan.weights)][reaching].clip(max=plan.costs.capacity or None)

    def view(value: float) -> Node:
        at = plan if value == plan.threshold else plan.at(value)
        parts: list[Chart | Node] = []
        if picture == "money":
            parts = [Chart(decisions.money(at), "The saving by the number acted on", actions)]
        elif picture == "reach":
            chart = Chart(
                decisions.gains(at), "Real cases reached, by the number acted on", actions
            )
            parts = [chart, say(advice.reach(at))]
        elif picture == "thousand":
            parts = [
                Chart(decisions.thousand(at), "The outcomes of 1,000 cases"),
                say(advice.thousand(at)),
            ]
        headlines = figures(advice.headlines(at))
        return beside(stack(SLIDER, *parts), headlines, 0.72) if parts else stack(SLIDER, headlines)

    return Face(label, stops, view, plan.costs.level)
