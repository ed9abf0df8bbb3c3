"""Where naive is wrong: for a pair of columns, what independence predicts and what happened."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.study import Study, encode
from nbcore.model.pairs import BinnedColumn, Pair
from nbcore.wording import numbers, percent

FEWEST_ROWS = 5  # a cell with fewer shows no share
_MOST_RANGES, _MOST_LEVELS = 4, 6
_NARROWEST = 0.08  # a range's share of the rows


@dataclass(frozen=True, eq=False)
class PairGrid:
    """One class's share in each cell, on rows that the models had not seen. Down by across."""

    columns: tuple[str, str]
    bands: tuple[list[str], list[str]]  # each column's ranges or levels
    is_number: tuple[bool, bool]
    label: int
    rows: Floats
    happened: Floats
    naive: Floats  # as predicted without pairs
    mended: Floats  # and with them

    @cached_property
    def worst(self) -> tuple[int, int]:
        """The cell where independence is most surely wrong."""
        middle = (self.happened + self.naive) / 2
        surprise = (self.happened - self.naive) ** 2 * self.rows / (middle * (1 - middle) + 0.05)
        place = np.where(self.rows >= FEWEST_ROWS, surprise, -1).argmax()
        return divmod(int(place), self.rows.shape[1])

    def sentence(self, study: Study) -> str:
        at, words = self.worst, study.words
        where = [
            f"“{words.column(column)}” is {bands[place]}"
            for column, bands, place in zip(self.columns, self.bands, at, strict=True)
        ]
        return words.say(
            "Where {first} and {second}, independence predicts that {naive} of {rows} {fate}. "
            "The true share is {happened}.",
            first=where[0],
            second=where[1],
            naive=percent(self.naive[at]),
            fate=self.fate(study),
            happened=percent(self.happened[at]),
        )

    def fate(self, study: Study) -> str:
        is_of_interest = self.label == study.positive
        return study.words.outcome if is_of_interest else f"are “{study.classes[self.label]}”"


def grid(study: Study, pair: Pair, naive: OutOfFold) -> PairGrid:
    """Lay out one of the study's pairs. `naive` is the same test's result without pairs."""
    encoder, result = study.fitted.counted.encoder, study.result
    rows = encode(study.model, study.problem.features(study.problem.scored))
    sides = sorted(pair.sides, key=lambda side: (side.edges is not None, side.n_bins))
    bins = [side.bins(rows) for side in sides]
    known, shape = (bins[0] >= 0) & (bins[1] >= 0), (sides[0].n_bins, sides[1].n_bins)
    weights = known * (np.ones(len(rows)) if result.weights is None else result.weights)
    cells = np.where(known, bins[0] * shape[1] + bins[1], 0)

    def total(values: Floats) -> Floats:
        sums = np.bincount(cells, values * weights, shape[0] * shape[1])
        return sums.reshape(shape).astype(np.float64)

    def expected(of: OutOfFold, label: int) -> Floats:
        return total(np.exp(of.log_proba[:, label]))

    label = study.positive
    if len(study.classes) > 2:  # show the class that the pair moves most
        moved = [
            np.abs(expected(result, c) - expected(naive, c)).sum()
            for c in range(len(study.classes))
        ]
        label = int(np.argmax(moved))
    sizes, happened = total(np.ones(len(rows))), total((result.labels == label) * 1.0)
    predicted = expected(naive, label)
    down, across = _bands(sides, sizes, happened - predicted)
    merged = [down @ t @ across.T for t in (sizes, happened, predicted, expected(result, label))]
    names = [
        _names(side, bands, own, rows, encoder)
        for side, bands, own in zip(sides, (down, across), bins, strict=True)
    ]
    shares = (table / np.maximum(merged[0], 1e-12) for table in merged[1:])
    is_number = sides[0].edges is not None, sides[1].edges is not None
    columns = sides[0].name(encoder), sides[1].name(encoder)
    return PairGrid(columns, (names[0], names[1]), is_number, label, merged[0], *shares)


def _bands(sides: list[BinnedColumn], sizes: Floats, surplus: Floats) -> list[Floats]:
    """Gather each side's bins into the few bands that show the surplus best: bands by bins."""

    def shown(down: Floats, across: Floats) -> Floats:
        return (down @ surplus @ across.T) ** 2 / (down @ sizes @ across.T + FEWEST_ROWS)

    bands = [np.eye(side.n_bins) for side in sides]
    for axis, side in enumerate(sides):
        if side.edges is None:
            telling = np.argsort(-shown(*bands).sum(axis=1 - axis), kind="stable")[:_MOST_LEVELS]
            bands[axis] = bands[axis][np.sort(telling)]
            continue
        cuts: list[int] = []
        shares = sizes.sum(axis=1 - axis) / max(sizes.sum(), 1)
        narrowest = _NARROWEST if side.n_bins > _MOST_RANGES else 0
        for _ in range(_MOST_RANGES - 1):
            worth = {}
            for cut in set(range(1, side.n_bins)) - set(cuts):
                bands[axis] = _ranges([*cuts, cut], side.n_bins)
                if (bands[axis] @ shares).min() > (narrowest if cuts else narrowest / 8):
                    worth[cut] = shown(*bands).sum()
            cuts += sorted(worth, key=worth.__getitem__)[-1:]
        bands[axis] = _ranges(cuts, side.n_bins)
    return bands


def _ranges(cuts: list[int], n_bins: int) -> Floats:
    return np.eye(len(cuts) + 1)[:, np.searchsorted(sorted(cuts), np.arange(n_bins), "right")]


def _names(
    side: BinnedColumn, bands: Floats, bins: Integers, rows: Encoded, encoder: Encoder
) -> list[str]:
    if side.levels is not None:
        levels = encoder.categories[side.position].levels
        return [str(levels[level]) for level in side.levels[bands.argmax(axis=1)]]
    x = rows.numbers[:, side.position].astype(np.float64)
    inside = (x[np.r_[band, 0][bins] > 0] for band in bands)
    ends = numbers(
        [end for own in inside for end in ((own.min(), own.max()) if len(own) else (0, 0))]
    )
    return [
        low if low == high else f"{low} to {high}"
        for low, high in zip(ends[::2], ends[1::2], strict=True)
    ]
