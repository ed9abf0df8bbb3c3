"""Where the data strains Naive Bayes' assumptions. Nothing here depends on the model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from nbcore.arrays import Floats, Integers
from nbcore.checks.leaks import Leak, leaks
from nbcore.checks.odd_values import OddValues, odd_values
from nbcore.evaluation.problem import Problem
from nbcore.tables.schema import Role

SKEW, HUMPS, SPIKE = "skew", "humps", "spike"
MOST_COLUMNS = 60  # the most telling ones are searched for dependence and for poor bells
_FEWEST_ROWS, _MOST_LEVELS = 30, 12
_STRONG_LINK = 0.6


@dataclass(frozen=True)
class Link:
    stronger: str  # the more telling of the two
    weaker: str
    strength: float  # a correlation within the classes, from 0 to 1


@dataclass(frozen=True)
class PoorBell:
    column: str
    label: int
    shape: str
    distance: float  # the largest gap between the bell's and the data's cumulative shares


@dataclass(frozen=True, eq=False)
class Survey:
    telling: pd.Series  # the share of the uncertainty that each column removes, largest first
    leaks: list[Leak]
    odd_values: list[OddValues]
    links: list[Link]
    misfits: list[PoorBell]


def survey(problem: Problem, telling: pd.Series) -> Survey:
    frame, labels = problem.glimpse[0], problem.glimpse[1].labels
    plain = {n: role for n, role in problem.roles.items() if role is not Role.TEXT}
    names = [name for name in telling.index if name in plain][:MOST_COLUMNS]
    numbers = [name for name in names if plain[name].is_amount]
    found = (misfit(frame[name], labels) for name in numbers)
    return Survey(
        telling,
        leaks(problem),
        odd_values(problem),
        links(frame[names], set(numbers), labels),
        [each for each in found if each],
    )


def links(frame: pd.DataFrame, numbers: set[str], labels: Integers) -> list[Link]:
    """Return each column's strongest tie to a more telling one, strongest first.

    The measure is the root of the share of one column's variation within classes that the other
    explains. Numbers enter as ranks, so for two of them it is Spearman's correlation.
    """
    bases = {name: _basis(frame[name], name in numbers, labels) for name in frame.columns}
    names = [name for name, (_, shares) in bases.items() if shares.size]
    freedom, found = len(labels) - len(np.unique(labels)), []
    for place, weaker in enumerate(names):
        ties = []
        for stronger in names[:place]:
            (one, one_shares), (other, other_shares) = bases[stronger], bases[weaker]
            overlap = np.square(one.T @ other)
            explained = max((one_shares @ overlap).sum(), (overlap @ other_shares).sum())
            strength = min(float(np.sqrt(explained)), 1.0)
            luck = special.chdtri(overlap.size, 0.01 / len(names) ** 2) / max(freedom, 1)
            if strength >= _STRONG_LINK and strength**2 > luck:
                ties.append(Link(stronger, weaker, strength))
        found += sorted(ties, key=lambda link: -link.strength)[:1]
    return sorted(found, key=lambda link: -link.strength)


def _basis(column: pd.Series, is_number: bool, labels: Integers) -> tuple[Floats, Floats]:
    """Return the directions in which a column varies within classes, and each one's share."""
    if is_number:
        values = column.astype(float).groupby(labels).rank(pct=True).to_frame()
    else:
        codes = pd.factorize(column)[0]
        sizes = np.bincount(codes[codes >= 0])
        common = np.argsort(-sizes)[:_MOST_LEVELS]
        common = common[sizes[common] >= max(5, 0.02 * len(codes))]
        if not len(common):
            return np.empty((len(codes), 0)), np.empty(0)
        values = pd.DataFrame(np.where(codes[:, None] < 0, np.nan, codes[:, None] == common))
    centred = (values - values.groupby(labels).transform("mean")).fillna(0).to_numpy()
    directions, lengths, _ = np.linalg.svd(centred, full_matrices=False)
    variances = np.square(lengths[lengths > 1e-6])
    return directions[:, : len(variances)], variances / variances.sum()


def misfit(column: pd.Series, labels: Integers) -> PoorBell | None:
    """Return how the bell fails in the class where it fails most, if it does in any."""
    values, found = column.to_numpy(np.float64, na_value=np.nan), []
    for label in np.flatnonzero(np.bincount(labels) >= _FEWEST_ROWS).tolist():
        x = np.sort(values[(labels == label) & ~np.isnan(values)])
        if len(x) < _FEWEST_ROWS or x[0] == x[-1]:
            continue
        bell = special.ndtr((x - x.mean()) / x.std())
        distance = float(np.abs(bell - (np.arange(len(x)) + 0.5) / len(x)).max())
        if distance > max(0.06, 1.3 / np.sqrt(len(x))) and (shape := _shape(x)):
            found.append(PoorBell(str(column.name), label, shape, distance))
    return max(found, key=lambda each: each.distance, default=None)


def _shape(x: Floats) -> str:
    from scipy import ndimage, signal  # slow to import

    distinct, counts = np.unique(x, return_counts=True)
    if len(distinct) <= 5:  # a rating or a code has no shape to speak of
        return ""
    if counts[distinct == 0].sum() > max(0.15 * len(x), 4 * counts[distinct != 0].max()):
        return SPIKE
    heights, edges = np.histogram(x, 100, tuple(np.quantile(x, [0.01, 0.99])))
    blur = max(x.std() * len(x) ** -0.2, np.median(np.diff(distinct))) / (edges[1] - edges[0])
    outline = ndimage.gaussian_filter1d(np.pad(heights, 1) * 1.0, min(blur, 100), mode="constant")
    depth = max(0.08, 2.5 / np.sqrt(len(x))) * outline.max()  # of a dip that is more than noise
    if len(signal.find_peaks(outline, prominence=depth)[0]) > 1:
        return HUMPS
    return SKEW if abs(np.mean(((x - x.mean()) / x.std()) ** 3)) > 1 else ""
