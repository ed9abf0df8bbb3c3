"""Evidence for the training rows from counts that leave them out, so none vouches for itself."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers, Matrix, sample_units, take_rows
from nbcore.likelihoods.base import Likelihood, Smoothing, sums_of_blocks
from nbcore.likelihoods.binned import Binned
from nbcore.likelihoods.kernel import leave_one_out_loss
from nbcore.model.auto.loss import HeldOutLoss
from nbcore.model.auto.training_rows import TrainingRows
from nbcore.splits import Dependence, Split

# Choices and weights are learned at the default alpha, so moving alpha only smooths again.
REFERENCE = Smoothing()
_FEWEST_PER_CLASS = 20
_PERIODS = 24  # rows close in time share their luck, so each period counts as one draw
_MOST_CELLS_STACKED = 12_000  # classes times rows, up to which one pass for all splits is quicker


@dataclass(frozen=True, eq=False)
class Holdout:
    """Leave-one-out, for rows that are independent cases."""

    data: TrainingRows

    @staticmethod
    def of(data: TrainingRows) -> "Holdout":
        """Follow the rows' groups and times as far as they leave two classes to test."""
        for dependence in data.dependence, replace(data.dependence, times=None):
            if not dependence.is_independent and (splits := dependence.splits(data.labels)):
                holdout = SplitHoldout(data, dependence, splits)
                if len(np.unique(data.labels[holdout.testable])) > 1:
                    return holdout
        return Holdout(data)

    @property
    def counted_by(self) -> tuple[Integers, int, Floats | None]:
        """The labels, their number and the weights under which a likelihood is to be counted."""
        return self.data.labels, self.data.n_classes, self.data.weights

    @property
    def testable(self) -> Integers:
        return np.arange(len(self.data.labels))

    def whole(self, counted: Likelihood) -> Likelihood:
        """Return the statistics of all the rows, class by class."""
        return counted

    def evidence(self, counted: Likelihood, values: Matrix, loss: HeldOutLoss) -> Floats:
        """Score the loss's rows, given their values, for the classes that take part in it."""
        scores = self._scores(counted, values, loss.rows)
        return scores if len(loss.classes) == len(scores) else scores[loss.classes]

    def table_loss(self, counted: Binned) -> Floats:
        """Return the log loss of all the rows under some bins, for each of a kernel's widths."""
        return leave_one_out_loss(counted)

    def _scores(self, counted: Likelihood, values: Matrix, rows: Integers) -> Floats:
        data = self.data
        own = 1.0 if data.is_tally or data.weights is None else data.weights[rows]
        return counted.held_out(values, data.labels[rows], REFERENCE, own)

    def loss(self, most_rows: int, most_cells: int) -> HeldOutLoss:
        """Return the loss on a sample of the testable cases, weighted to the classes' shares."""
        data, (rows, classes) = self.data, self._sample(most_rows, most_cells)
        places = np.searchsorted(classes, data.labels[rows])
        own = np.ones(len(rows)) if data.is_tally or data.weights is None else data.weights[rows]
        scale = data.class_count[classes] / np.bincount(places, own)
        return HeldOutLoss(rows, classes, places, own * (scale / scale.min())[places])

    def _sample(self, most_rows: int, most_cells: int) -> tuple[Integers, Integers]:
        """Return rows, of which a rare class keeps as many as it can, and their classes.

        Where classes times rows would pass `most_cells`, only some of the classes take part.
        """
        data, tested = self.data, self.testable
        labels, tally = data.labels[tested], data.weights if data.is_tally else None
        sizes = np.bincount(labels, None if tally is None else tally[tested], data.n_classes)
        classes = np.flatnonzero(sizes)
        if (n_classes := max(2, int((most_cells / _FEWEST_PER_CLASS) ** 0.5))) < len(classes):
            by_size = np.argsort(-sizes, kind="stable")[: len(classes)]
            classes = np.sort(by_size[np.arange(n_classes) * len(classes) // n_classes])
        quota = min(most_rows, most_cells // len(classes))
        if sizes[classes].sum() > quota:
            quota = max(_FEWEST_PER_CLASS, quota // len(classes))
        members = (tested[labels == label] for label in classes)
        taken = [
            own[sample_units(len(own), None if tally is None else tally[own], quota)]
            for own in members
        ]
        return np.sort(np.concatenate(taken)), classes


class _Blocks(NamedTuple):
    of_row: Integers
    learned: Floats  # splits by blocks, with 1 where the split learns from the block
    tested: Floats


@dataclass(frozen=True, eq=False)
class SplitHoldout(Holdout):
    """Each row is scored from other groups, or from the past.

    The rows are counted once, by class within each block of rows that the splits treat alike.
    A split's counts are then the sum of its blocks'.
    """

    dependence: Dependence
    splits: list[Split]

    @cached_property
    def _blocks(self) -> _Blocks:
        pattern, bits = np.zeros(len(self.data.labels), np.int64), np.arange(len(self.splits))
        for bit, split in zip(bits, self.splits, strict=True):
            pattern[split.train] += 1 << 2 * bit
            pattern[split.test] += 2 << 2 * bit
        block, patterns = pd.factorize(pattern)
        sides = patterns >> 2 * bits[:, None]
        return _Blocks(block, (sides & 1) * 1.0, (sides >> 1 & 1) * 1.0)

    @cached_property
    def counted_by(self) -> tuple[Integers, int, Floats | None]:
        (block, learned, _), k = self._blocks, self.data.n_classes
        return block * k + self.data.labels, learned.shape[1] * k, self.data.weights

    @cached_property
    def _split_of_row(self) -> Integers:
        """The split that tests each row, or -1 where none does that has learned its class."""
        found, labels = np.full(len(self.data.labels), -1), self.data.labels
        for number, split in enumerate(self.splits):
            is_learned = np.bincount(labels[split.train], minlength=self.data.n_classes) > 0
            found[split.test[is_learned[labels[split.test]]]] = number
        return found

    @cached_property
    def testable(self) -> Integers:
        return np.flatnonzero(self._split_of_row >= 0)

    @cached_property
    def _clusters(self) -> Integers:
        if (times := self.dependence.times) is None or self.dependence.groups is not None:
            return np.asarray(self.dependence.groups)
        starts = np.quantile(times[self.testable], np.arange(_PERIODS) / _PERIODS, method="lower")
        return np.searchsorted(starts, times, side="right")

    def loss(self, most_rows: int, most_cells: int) -> HeldOutLoss:
        loss, (block, learned, tested) = super().loss(most_rows, most_cells), self._blocks
        sides = zip(learned[:, block[loss.rows]] > 0, tested[:, block[loss.rows]] > 0, strict=True)
        clusters = pd.factorize(self._clusters[loss.rows])[0]
        return replace(loss, clusters=clusters, splits=list(sides))

    def whole(self, counted: Likelihood) -> Likelihood:
        return counted.regrouped(np.ones((1, self._blocks.learned.shape[1])))

    def table_loss(self, counted: Binned) -> Floats:
        learned, shape = counted.regrouped(self._blocks.learned), (len(self.splits), -1)
        joint = np.exp(learned.log_p(REFERENCE.alpha))
        joint = joint.reshape(*joint.shape[:-2], *shape, joint.shape[-1])
        joint *= self.data.class_count[:, None]
        tested = sums_of_blocks(counted.counts, self._blocks.tested).reshape(joint.shape[-3:])
        chance = (joint / joint.sum(axis=-2, keepdims=True))[..., tested > 0]
        return -np.log(chance) @ tested[tested > 0]

    def _scores(self, counted: Likelihood, values: Matrix, rows: Integers) -> Floats:
        split, k = self._split_of_row[rows], self.data.n_classes
        if counted.is_curve and k * len(rows) <= _MOST_CELLS_STACKED:
            scores = counted.regrouped(self._blocks.learned).smooth(REFERENCE).score(values)
            return scores[split * k + np.arange(k)[:, None], np.arange(len(rows))]
        scores = np.empty((k, len(rows)))
        for number, blocks in enumerate(self._blocks.learned):
            if len(own := np.flatnonzero(split == number)):
                scorer = counted.regrouped(blocks[None]).smooth(REFERENCE)
                scores[:, own] = scorer.score(take_rows(values, own))
        return scores
