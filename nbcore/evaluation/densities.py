"""What a column looks like in each class, beside what the model makes of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, sample_rows
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.bernoulli import Bernoulli
from nbcore.likelihoods.binned import Steps
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.gaussian import Bells, Gaussian
from nbcore.likelihoods.words import WordScores
from nbcore.model.contributions import Part, parts
from nbcore.model.labelled import probability_table
from nbcore.model.model import Model
from nbcore.wording import number

CURVED = ("bell", "yeo-johnson", "kernel", "bins")
_BARS, _POINTS = 36, 240


@dataclass(frozen=True, eq=False)
class Histogram:
    """One number column's data. It does not depend on alpha."""

    edges: Floats
    density: Floats  # classes by bars
    bell: Gaussian  # the plain bell's statistics, whichever curve the model uses
    beyond: int  # rows in a far tail, which the axis leaves out
    grain: float  # the step that values are rounded to, or 0

    @property
    def points(self) -> Floats:
        return np.linspace(self.edges[0], self.edges[-1], _POINTS)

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


@dataclass(frozen=True, eq=False)
class Curves:
    """Densities in real units, classes by points."""

    x: Floats
    density: Floats


def histogram(problem: Problem, name: str) -> Histogram:
    n_classes, labelled = len(problem.classes), problem.labels >= 0
    x = problem.table.frame[name].to_numpy(np.float64, na_value=np.nan)[labelled]
    labels = problem.labels[labelled]
    bell = Gaussian().summarise(x[:, None], labels, n_classes)
    some = x[sample_rows(len(x), 20_000)]
    some = some[~np.isnan(some)] if not np.isnan(some).all() else np.zeros(1)
    grain = _grain(some)
    edges = _bar_edges(some, grain)
    bars = np.floor((x - edges[0]) / (edges[1] - edges[0]))
    inside = (bars >= 0) & (bars < len(edges) - 1)
    cells = labels[inside].astype(np.intp) * (len(edges) - 1) + bars[inside].astype(np.intp)
    counts = np.bincount(cells, minlength=n_classes * (len(edges) - 1)).reshape(n_classes, -1)
    density = counts / np.maximum(bell.count, 1) / np.diff(edges)
    return Histogram(edges, density, bell, int(bell.count.sum() - inside.sum()), grain)


def plain_bells(data: Histogram, smoothing: Smoothing) -> Curves:
    return Curves(data.points, data.bell.smooth(smoothing).density(data.points))


def model_curves(part: Part, data: Histogram) -> Curves:
    """Return the curves that the model scores with, for one of the CURVED likelihoods."""
    if isinstance(part.scorer, Bells):
        return Curves(data.points, part.scorer.density(data.points))
    assert isinstance(part.scorer, Steps)
    bins, half = part.scorer.source, data.grain / 2
    bounds = np.r_[
        min(bins.low - half, data.edges[0]), bins.edges, max(bins.high + half, data.edges[-1])
    ]
    chance = np.exp(part.scorer.log_p)
    if bins.kind == "bins":
        x = np.repeat(bounds.clip(data.edges[0], data.edges[-1]), 2)[1:-1]
        return Curves(x, np.repeat(chance / np.diff(bounds), 2, axis=1))
    # The kernel's bins are finer than the bars, so its chance is gathered bar by bar.
    below = np.array([np.interp(data.edges, bounds, np.r_[0, np.cumsum(row)]) for row in chance])
    return Curves((data.edges[1:] + data.edges[:-1]) / 2, np.diff(below) / np.diff(data.edges))


def flips(part: Part, data: Histogram, log_prior: Floats) -> list[tuple[float, int]]:
    """Return where the likeliest class changes along this column alone, and what it becomes.

    The first entry is the likeliest class at the low end.
    """
    low, high = max(data.edges[0], data.bell.low[0]), min(data.edges[-1], data.bell.high[0])
    x = np.linspace(low, high, 2000) if low <= high else data.edges[:1]
    scores = part.scorer.score(x[:, None]) + log_prior[:, None]
    winner = scores.argmax(axis=0)
    changes = np.flatnonzero(np.diff(winner))
    return [
        (float(x[0]), int(winner[0])),
        *((float(x[i] + x[i + 1]) / 2, int(winner[i + 1])) for i in changes),
    ]


def chances(study: Study, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the smoothed probabilities and the raw shares, classes by outcomes.

    Count columns come together, as they share one table.
    """

    def table(model: Model) -> pd.DataFrame:
        found = parts(model) if model is not study.model else study.parts
        part = found[name]
        shared = (
            [p for p in found.values() if p.whole is part.whole]
            if part.likelihood.kind == "counts"
            else [part]
        )
        return pd.concat([probability_table(model, p, study.classes) for p in shared], axis=1)

    raw = table(Model(study.fitted.counted, replace(study.smoothing, alpha=0)))
    if isinstance(likelihood := study.parts[name].likelihood, Categorical):
        raw[likelihood.counts[:, 1:].sum(axis=1) == 0] = (
            np.nan
        )  # a class with no value has no share
    elif isinstance(likelihood, Bernoulli):
        raw[likelihood.count[:, 0] == 0] = np.nan
    return table(study.model), raw


def most_smoothed(study: Study, names: Iterable[str], alpha: bool) -> str:
    """Return the first of these columns that shows smoothing well: by preference, a small table."""
    bells = ["bell", "yeo-johnson"]  # all that variance smoothing moves
    order = ["table", "cut", "bins", "counts", "kernel", "words"] if alpha else bells

    def rank(name: str) -> tuple[int, float]:
        likelihood = study.parts[name].likelihood
        is_table = isinstance(likelihood, Categorical) and 0 < likelihood.seen.sum() <= 12
        rarest = likelihood.counts[:, likelihood.seen].min() if is_table else np.inf  # type: ignore[attr-defined]
        return [*order, likelihood.kind].index(likelihood.kind), rarest

    return min((name for name in names if name in study.parts), key=rank)


def telling_words(study: Study, name: str, label: int, most: int = 12) -> pd.Series:
    """Return the words that speak most for a class, with how many times likelier they are there."""
    part = study.parts[name]
    assert isinstance(part.scorer, WordScores)
    table = probability_table(study.model, part, study.classes)
    assert table is not None
    chance = table.to_numpy()
    others = np.average(np.delete(chance, label, 0), 0, np.delete(study.problem.class_count, label))
    ratio = chance[label] / np.maximum(others, chance[chance > 0].min(initial=1) / 2)
    # A word tells much if it is both lopsided and common.
    worth = np.sqrt(chance[label]) * np.log(np.maximum(ratio, 1))
    best = [i for i in np.argsort(-worth)[:most] if worth[i] > 0]
    return pd.Series(ratio[best], table.columns[best]).sort_values(ascending=False)


def _grain(x: Floats) -> float:
    """Return the step that the values are rounded to, such as 1 or 0.1; 0 if there is none."""
    gaps = np.diff(np.unique(x))
    if not len(gaps) or gaps.min() < 1e-4 * np.median(gaps):
        return 0.0
    steps = gaps / gaps.min()
    return float(gaps.min()) if np.allclose(steps, steps.round(), rtol=0, atol=1e-3) else 0.0


def _bar_edges(x: Floats, grain: float) -> Floats:
    """Return even bars over all but a far tail, each as many grains wide as the next."""
    low, first, last, high = np.quantile(x, [0, 0.01, 0.99, 1], method="nearest")
    if last > first:
        reach = (last - first) / 4
        low, high = x[x >= first - reach].min(), x[x <= last + reach].max()
    bars = int(np.clip(2 * np.sqrt(len(x)), 8, _BARS))
    if grain:
        grains = round((high - low) / grain) + 1
        per_bar = np.ceil(grains / bars)
        return low + grain * (per_bar * np.arange(np.ceil(grains / per_bar) + 1) - 0.5)
    margin = (high - low) * 1e-9 or max(0.5, abs(low) * 1e-6)
    return np.linspace(low - margin, high + margin, bars + 1)
