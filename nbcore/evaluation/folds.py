"""Cross-validation that counts each fold once, and then answers for any smoothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Integers, take_rows
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.evaluation.metrics import OutOfFold
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted


@dataclass(frozen=True, eq=False)
class Fold:
    counted: Counted  # learned from the other folds alone
    members: Integers  # positions among the scored rows
    rows: Encoded


@dataclass(frozen=True, eq=False)
class Folded:
    labels: Integers
    fold_of_row: Integers
    folds: dict[int, Fold]

    def by_fold(self, smoothing: Smoothing) -> list[OutOfFold]:
        return [
            OutOfFold(
                self.labels[fold.members],
                Model(fold.counted, smoothing).log_proba(fold.rows),
                self.fold_of_row[fold.members],
            )
            for fold in self.folds.values()
        ]

    def out_of_fold(self, smoothing: Smoothing) -> OutOfFold:
        log_proba = OutOfFold.joined(self.by_fold(smoothing)).log_proba
        return OutOfFold(self.labels, take_rows(log_proba, self._places), self.fold_of_row)

    @cached_property
    def _places(self) -> Integers:
        """Where each row stands when the folds are put end to end."""
        return np.argsort(np.concatenate([fold.members for fold in self.folds.values()]))


def count_folds(
    encoder: Encoder,
    rows: Encoded,
    labels: Integers,
    n_classes: int,
    folds: Integers,
    recipe: Recipe,
) -> Folded:
    counted = {}
    for fold in np.unique(folds).tolist():
        test, train = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        learned = variants.count(encoder, rows.take(train), labels[train], n_classes, recipe)
        counted[fold] = Fold(learned, test, rows.take(test))
    return Folded(labels, folds, counted)
