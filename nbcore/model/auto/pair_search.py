"""Auto's last step: tables of corrections for the few pairs where independence costs accuracy.

A cell's correction is one Newton step on the log loss, as in gradient boosting:

    (rows of the class - rows that the model expects) / (sum of p (1 - p) + 1)

Both sums are blurred over neighbouring bins, at the width that predicts best. Like all of Auto's
evidence, a row's own correction is taken from the other rows, or other groups, or the past.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix
from nbcore.model.auto.dependent_columns import BinnedSample
from nbcore.model.auto.loss import HeldOutLoss, Weighed, against_first
from nbcore.model.pairs import Pair
from nbcore.progress import checkpoint

_WIDTHS = np.array([0.25, 0.12, 0.06, 0.025])  # of the blur, as shares of the rows
_IMAGINED = 1.0  # added to each cell's sum of p (1 - p), so that a thin cell says little
_ROUNDS, _ADDED_PER_ROUND, _MOST_PAIRS = 8, 4, 12
_MOST_CANDIDATES, _SHORTLIST = 120, 40
_MOST_CELLS = 12_000_000  # that one ranking of the candidates may sweep
_CELLS_AT_ONCE = 60_000  # that stay in the processor's cache
_DAMPING, _LONGEST_STEP = 0.7, 2.0
_LEAST_GAIN = 0.0005  # a share of the loss
# Standard errors by which a pair must help. In few rows even a real pair barely shows, and the test
# of independence has to vouch for it. Rows that depend on one another fool that test.
_ROWS, _BARS = [500, 5_000], [1.5, 3.0]
_BAR_FOR_IDLE_COLUMNS = 4.0  # neither of which tells anything alone


class _Residuals(NamedTuple):
    """Classes by rows. Of two classes, only the second is kept, as the first mirrors it."""

    surplus: Floats  # truth less probability
    spread: Floats  # p (1 - p)


class Correction(NamedTuple):
    columns: tuple[int, int]
    table: Floats  # classes by bins by bins
    held_out: Floats  # classes by rows


def add_pairs(
    columns: BinnedSample, loss: HeldOutLoss, model: Weighed
) -> tuple[Weighed, list[Correction]]:
    """Return the model with a further term for each correction, and all its weights refitted."""
    first, second = columns.dependent_pairs()
    if not len(first):
        return model, []
    search = _Search(columns, loss, first, second).affordable()
    added: list[Correction] = []
    for _ in range(_ROUNDS):
        checkpoint()
        scores = model.scores()
        z, widths = search.promise(search.residuals(scores))
        order = np.argsort(-z, kind="stable")
        new: list[Correction] = []
        steps: list[float] = []
        for place in order[z[order] > 0.7 * search.bar][: 2 * _ADDED_PER_ROUND]:
            residuals = search.residuals(scores)
            tried = search.correction(place, widths[place], residuals)
            step = search.step(tried, residuals, _LEAST_GAIN * model.loss)
            if step and len({c.columns for c in (*added, *new, tried)}) <= _MOST_PAIRS:
                scores = scores + step * tried.held_out
                new, steps = [*new, tried], [*steps, step]
            if len(new) == _ADDED_PER_ROUND:
                break
        if not new:
            break
        model = model.with_terms(against_first(np.array([c.held_out for c in new])), steps)
        added, search = added + new, search.among(order[:_SHORTLIST])
    return model, added


def as_pairs(
    columns: BinnedSample, added: list[Correction], model: Weighed, n_classes: int
) -> tuple[Pair, ...]:
    """Add up each pair's weighted corrections. The pair that gains most comes first."""
    judge, scores, pairs = model.judge, model.scores(), []
    weighed = list(zip(model.weights[len(model.weights) - len(added) :], added, strict=True))
    least = judge.errors(scores.copy())[0].sum()
    for both in dict.fromkeys(c.columns for weight, c in weighed if weight):
        own = [(weight, c) for weight, c in weighed if c.columns == both]
        one, other = (columns.sides[column] for column in both)
        pushes = np.zeros((n_classes, one.n_bins, other.n_bins))
        table = np.sum([weight * c.table for weight, c in own], axis=0)
        pushes[judge.classes] = table[:, : one.n_bins, : other.n_bins]
        without = judge.errors(scores - sum(w * c.held_out for w, c in own))[0].sum()
        pairs.append(Pair((one, other), pushes.round(9), max(float(without - least), 1e-9)))
    total = sum(pair.share for pair in pairs)
    pairs.sort(key=lambda pair: -pair.share)
    return tuple(replace(pair, share=pair.share / total) for pair in pairs)


def _cell_sums(blurred: Floats, tables: Floats) -> Floats:
    """Return the sum of their product over the cells, candidates by widths."""
    return (blurred @ tables.reshape(len(tables), -1, 1))[..., 0]


@dataclass(frozen=True, eq=False)
class _Search:
    """Candidate pairs of columns, on a square grid whose last line takes the blanks."""

    columns: BinnedSample
    loss: HeldOutLoss
    first: Integers
    second: Integers

    def affordable(self) -> "_Search":
        cells = (len(self.loss.classes) - 1) * (3 * len(self.loss.rows) + 24 * self._size**2)
        return self.among(
            np.arange(len(self.first))[: min(_MOST_CANDIDATES, 1 + _MOST_CELLS // cells)]
        )

    def among(self, places: Integers) -> "_Search":
        if len(places) == len(self.first):
            return self
        return replace(self, first=self.first[places], second=self.second[places])

    @property
    def bar(self) -> float:
        if self.loss.clusters is not None:
            return _BARS[-1]
        return float(np.interp(np.log(len(self.loss.rows)), np.log(_ROWS), _BARS))

    def residuals(self, scores: Floats) -> _Residuals:
        errors, stands_for = self.loss.errors(scores.copy())[1], self.loss.stands_for
        chance = errors / stands_for
        chance[self.loss.places, np.arange(len(stands_for))] += 1
        return _Residuals(-errors[self._kept], (chance * (1 - chance) * stands_for)[self._kept])

    def promise(self, residuals: _Residuals) -> tuple[Floats, Integers]:
        """Estimate each candidate's score test from its cells' sums, and pick its best width."""
        surplus, clusters = residuals.surplus, self.loss.clusters
        per_row = [
            *residuals,
            surplus**2,
            *([] if clusters is None else [surplus * (clusters % 2)]),
        ]
        # Rounded, as single precision is many times slower on numbers very near 0.
        sums = self._membership @ np.concatenate(per_row).round(9).T.astype(np.float32)
        sums = sums.reshape(len(self.first), self._size, self._size, len(per_row), len(surplus))
        step = 1 + _CELLS_AT_ONCE // (len(_WIDTHS) * len(surplus) * self._size**2)
        some = (slice(start, start + step) for start in range(0, len(sums), step))
        z = np.concatenate([self._score_tests(sums[places], places) for places in some])
        return z.max(axis=1), z.argmax(axis=1)

    def _score_tests(self, sums: Floats, places: slice) -> Floats:
        """Return some candidates' tests at each width."""
        left, right = self._blurs[self.first[places]], self._blurs[self.second[places]]
        shape = len(sums), len(_WIDTHS), -1

        def blurred(tables: Floats) -> Floats:  # candidates by bins by classes by bins
            down = left @ tables.reshape(len(sums), 1, self._size, -1)
            return (down.reshape(*shape, self._size) @ right).reshape(shape)

        total, spread, squares, *half = sums.transpose(3, 0, 1, 4, 2).copy()
        weight = blurred(spread) + np.float32(_IMAGINED)
        table = blurred(total) / weight
        if half:  # one half of the clusters predicts the other
            agreement = 2 * _cell_sums(blurred(half[0]) / weight, total - half[0])
        else:  # each row is predicted by the others
            own_share = _cell_sums((weight > _IMAGINED) / weight, squares)
            agreement = _cell_sums(table, total) - own_share
        luck = _cell_sums(np.square(table, out=table), np.maximum(spread, squares))
        return agreement / np.sqrt(luck + 1e-3)

    def correction(self, place: int, width: int, residuals: _Residuals) -> Correction:
        both = int(self.first[place]), int(self.second[place])
        left, right = (self._blurs[column, width].astype(np.float64) for column in both)
        cells, size = self._cells[place], self._size

        def blurred(rows: Flags | slice) -> Floats:
            sums = [np.bincount(cells[rows], r[rows], size**2) for r in np.concatenate(residuals)]
            return (left @ np.reshape(sums, (-1, size, size)) @ right).reshape(2, -1, size**2)

        surplus, spread = blurred(slice(None))
        table = (surplus / (spread + _IMAGINED)).reshape(-1, size, size)
        if self.loss.splits is None:
            own = np.outer(left.diagonal(), right.diagonal()).ravel()[cells]
            held_out = surplus[:, cells] - own * residuals.surplus
            held_out /= spread[:, cells] - own * residuals.spread + _IMAGINED
        else:
            held_out = np.zeros(residuals.surplus.shape)
            for learned, tested in self.loss.splits:
                surplus, spread = blurred(learned)
                held_out[:, tested] = (surplus / (spread + _IMAGINED))[:, cells[tested]]
        return Correction(both, self._for_all_classes(table), self._for_all_classes(held_out))

    def step(self, tried: Correction, residuals: _Residuals, least_gain: float) -> float:
        """Return the weight to start a correction at, or 0 if it does not clearly help."""
        held_out = tried.held_out[self._kept] * (2 if len(tried.held_out) == 2 else 1)
        gains = (held_out * residuals.surplus).sum(axis=0)
        slope, curvature = gains.sum(), (held_out**2 * residuals.spread).sum() + 1e-9
        bar = (
            self.bar
            if self.columns.is_telling[list(tried.columns)].any()
            else _BAR_FOR_IDLE_COLUMNS
        )
        is_clear = slope > bar * np.sqrt(self.loss.variance_of_sum(gains) + 1e-3)
        if not is_clear or slope**2 / curvature / 2 < least_gain:
            return 0.0
        return float(min(_DAMPING * slope / curvature, _LONGEST_STEP))

    def _for_all_classes(self, steps: Floats) -> Floats:
        """Every class takes a step, so each takes less than a whole one (Friedman's factor)."""
        k = len(self.loss.classes)
        return (np.concatenate([-steps, steps]) if k == 2 else steps) * (k - 1) / k

    @property
    def _kept(self) -> slice:
        return slice(len(self.loss.classes) == 2, None)

    @cached_property
    def _size(self) -> int:
        return max(side.n_bins for side in self.columns.sides) + 1

    @cached_property
    def _cells(self) -> Integers:
        """Candidates by rows."""
        bins = (self.columns.bins % self._size).astype(np.int16)
        return bins[self.first] * np.int16(self._size) + bins[self.second]

    @cached_property
    def _membership(self) -> Matrix:
        """All the candidates' cells by rows, so that one product sums up every table."""
        (n_pairs, n_rows), n_cells = self._cells.shape, self._size**2
        starts = np.arange(n_pairs, dtype=np.int32) * n_cells
        cells = np.add(self._cells.T, starts, order="C").ravel()
        marks = (
            np.ones(len(cells), np.float32),
            cells,
            np.arange(n_rows + 1, dtype=np.int32) * n_pairs,
        )
        return sparse.csc_array(marks, (n_pairs * n_cells, n_rows))

    @cached_property
    def _blurs(self) -> Floats:
        """What each bin lends to each other: columns by widths by bins by bins."""
        blurs = np.zeros((len(self.columns.sides), len(_WIDTHS), self._size, self._size), "f4")
        for blur, side, ranks in zip(blurs, self.columns.sides, self.columns.ranks, strict=True):
            n = side.n_bins
            distance = np.divide.outer(ranks[:, None] - ranks, _WIDTHS).transpose(2, 0, 1)
            is_ordered = side.edges is not None and n > 2
            blur[:, :n, :n] = np.exp(-np.minimum(distance**2, 30) / 2) if is_ordered else np.eye(n)
        return blurs
