"""One number column's rows, class by class, on an axis that suits its values."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers, sample_rows
from nbcore.evaluation.problem import Problem
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.wording import counted, number, numbers, percent

SQUEEZED = "The axis is squeezed towards its far end, to fit a long tail."
_BARS, _POINTS, _RANGES = 24, 240, 5
_FEW_VALUES = 12
_CROWDED = 0.3  # one value that holds this share of the rows would dwarf every other bar
_JAGGED = 0.8  # steps between bars that add up to this share of the rows make spikes
_REPEATS = 20  # rows to a value
_LONG_TAIL = 7  # an axis this many times as long as the rows' middle half would squeeze them
_HEAPED = 0.09  # half of the rows within this share of the axis would make a spike at its start
_SAMPLED_ROWS = 20_000


@dataclass(frozen=True)
class Stretch:
    """An axis that is even near its centre and logarithmic beyond `scale`. At 0, it is even."""

    centre: float = 0.0
    scale: float = 0.0

    def place(self, x: Floats | float) -> Floats:
        return np.asarray(np.arcsinh((x - self.centre) / self.scale) if self.scale else x)

    def value(self, place: Floats | float) -> Floats:
        return np.asarray(self.centre + self.scale * np.sinh(place) if self.scale else place)

    def evenly(self, low: float, high: float, count: int) -> Floats:
        """Return values that stand evenly along the axis."""
        return self.value(np.linspace(float(self.place(low)), float(self.place(high)), count))

    def pace(self, x: Floats) -> Floats:
        """Return the real units in one unit of the axis, which keep a density's area whole."""
        return np.hypot(self.scale, x - self.centre) if self.scale else np.ones(len(x))


@dataclass(frozen=True, eq=False)
class Ranges:
    """Named ranges of values, for a column that a histogram would show as spikes."""

    shares: pd.DataFrame  # classes by ranges
    lows: Floats

    def place(self, x: float) -> int:
        return max(int(np.searchsorted(self.lows, x, "right")) - 1, 0)


@dataclass(frozen=True, eq=False)
class Histogram:
    """One number column's data, in real units. It does not depend on alpha."""

    edges: Floats  # evenly spaced on the stretched axis
    density: Floats  # classes by bars
    bell: Gaussian  # the plain bell's statistics, whichever curve the model uses
    hidden: Floats  # each class's rows that are off the axis
    grain: float  # the step that values are rounded to, or 0
    stretch: Stretch
    ranges: Ranges | None

    @property
    def points(self) -> Floats:
        return self.stretch.evenly(self.edges[0], self.edges[-1], _POINTS)

    @property
    def has_curves(self) -> bool:
        """Whether a curve can be drawn over the bars, as it can where each value has its own."""
        is_stepped = self.grain and len(self.edges) <= _FEW_VALUES + 1 and not self.stretch.scale
        return self.ranges is None or bool(is_stepped)

    def remark(self) -> str:
        """Say what a reader must know about the axis, or nothing."""
        if not self.has_curves:
            return "A few values hold most of the rows, so bars show each class's share."
        lines = [SQUEEZED] * bool(self.stretch.scale)
        if self.hidden.any():
            worst = percent((self.hidden / np.maximum(self.bell.count[:, 0], 1)).max(initial=0.001))
            rows = counted(max(1, round(self.hidden.sum())), "row")
            lines.append(f"The axis leaves out {rows}: at most {worst} of any class.")
        return " ".join(lines)

    def statistics(self, classes: tuple[str, ...]) -> pd.DataFrame:
        """Return each class's rows, mean and standard deviation, written out."""
        count, mean, squares = (
            a[:, 0] for a in (self.bell.count, self.bell.mean, self.bell.squares)
        )
        deviation = np.sqrt(squares / np.maximum(count, 1))
        deviation[deviation < 1e-13 * np.abs(mean)] = 0  # only the mean's own rounding
        table = pd.DataFrame({"Class": classes, "Rows": [f"{n:,.0f}" for n in count]})
        for heading, values in ("Mean", mean), ("Standard deviation", deviation):
            table[heading] = [number(v, 4) if n else "" for v, n in zip(values, count, strict=True)]
        return table


def histogram(problem: Problem, name: str, even_axis: bool = False) -> Histogram:
    n_classes = len(problem.classes)
    x = problem.table.frame[name].to_numpy(np.float64, na_value=np.nan)
    known = (problem.labels >= 0) & ~np.isnan(x)
    x, labels = x[known], problem.labels[known]
    weights = None if problem.weights is None else problem.weights[known]
    bell = Gaussian().summarise(x[:, None], labels, n_classes, weights)

    def tally(places: Integers, n_places: int) -> Floats:
        cells = labels.astype(np.intp) * n_places + places
        sizes = np.bincount(cells, weights, n_classes * n_places)
        return sizes.reshape(n_classes, -1).astype(np.float64)

    some = x[sample_rows(len(x), _SAMPLED_ROWS)] if len(x) else np.zeros(1)
    grain = _grain(some)
    # Each class gets its say in the axis, or a rare one's usual values would count as far ones.
    bulk = pd.Series(x).groupby(labels).quantile(np.array([0.01, 0.99]), "nearest")
    first, last = (bulk.min(), bulk.max()) if len(x) else (0.0, 0.0)
    reach = (last - first) / 4 or np.inf
    near = np.r_[first, x[(x >= first - reach) & (x <= last + reach)]]
    stretch = Stretch() if even_axis else _stretch(some, np.ptp(near), grain)
    edges = _bar_edges(near.min(), near.max(), len(some), grain, stretch)
    counts = tally(np.searchsorted(edges, x, "right"), len(edges) + 1)
    density = counts[:, 1:-1] / np.maximum(bell.count, 1) / np.diff(edges)
    is_jagged = np.abs(np.diff(counts.sum(axis=0))).sum() > _JAGGED * counts.sum()
    hidden, ranges = counts[:, 0] + counts[:, -1], _ranges(x, some, tally, is_jagged)
    return Histogram(edges, density, bell, hidden, grain, stretch, ranges)


def _grain(x: Floats) -> float:
    """Return the step that the values are rounded to, such as 1 or 0.1; 0 if there is none."""
    gaps = np.diff(np.unique(x))
    if not len(gaps) or gaps.min() < 1e-4 * np.median(gaps):
        return 0.0
    steps = gaps / gaps.min()
    return float(gaps.min()) if np.allclose(steps, steps.round(), rtol=0, atol=1e-3) else 0.0


def _stretch(x: Floats, length: float, grain: float) -> Stretch:
    low, middle, high = np.quantile(x, [0.25, 0.5, 0.75])
    is_heaped = middle - np.quantile(x, 0.01) < _HEAPED * length
    if high == low or length <= max(_LONG_TAIL * (high - low) * (not is_heaped), _BARS * grain):
        return Stretch()
    if abs(middle) < 3 * (high - low):
        return Stretch(0.0, float(max((high - low) / 4, 4 * grain)))
    return Stretch(float(middle), float(max(high - low, 4 * grain)))


def _bar_edges(low: float, high: float, n_rows: int, grain: float, stretch: Stretch) -> Floats:
    """Return bars that look even, and are each a whole number of grains wide."""
    bars = int(np.clip(2 * np.sqrt(n_rows), 8, _BARS))
    if grain and not stretch.scale:
        grains = round((high - low) / grain) + 1
        per_bar = np.ceil(grains / (bars if grains > _FEW_VALUES else grains))
        return low + grain * (per_bar * np.arange(np.ceil(grains / per_bar) + 1) - 0.5)
    margin = grain / 2 or (high - low) * 1e-9 or max(0.5, abs(low) * 1e-6)
    edges = stretch.evenly(low - margin, high + margin, bars + 1)
    return np.unique(edges[0] + grain * ((edges - edges[0]) / grain).round()) if grain else edges


def _ranges(
    x: Floats, some: Floats, tally: Callable[[Integers, int], Floats], is_jagged: bool
) -> Ranges | None:
    """Give each of a few values its own range, or else a crowded one and quantiles of the rest."""
    values, sizes = np.unique(some, return_counts=True)
    is_jagged &= bool(sizes.mean() >= _REPEATS)  # or the bumps are classes apart, or chance
    crowded = values[sizes >= max(_CROWDED * len(some), 10)]
    if not len(x) or not (is_jagged or len(crowded) or len(values) <= min(_FEW_VALUES, len(x) / 3)):
        return None
    if len(values) > _FEW_VALUES:
        rest = some[~np.isin(some, crowded)]
        cuts = np.quantile(rest, np.arange(_RANGES) / _RANGES, method="nearest")
        values = np.unique(np.r_[cuts, crowded, np.nextafter(crowded, np.inf)])
    places = (np.searchsorted(values, x, "right") - 1).clip(0)
    spans = pd.Series(x).groupby(places).agg(["min", "max"])
    counts = tally(places, len(values))[:, spans.index]
    ends = np.unique(spans).tolist()
    text = dict(zip(ends, numbers(ends), strict=True))
    names = [text[a] if a == b else f"{text[a]} to {text[b]}" for a, b in spans.to_numpy()]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return Ranges(pd.DataFrame(shares, columns=names), spans["min"].to_numpy())
