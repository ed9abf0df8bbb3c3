"""The rows that a Python caller gives to learn from, with their classes and weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.encoding.features import Columns
from nbcore.errors import InputError
from nbcore.inputs import labelled_rows, stacked


@dataclass(frozen=True, eq=False)
class Batch:
    table: Columns
    labels: Integers  # -1 for a row with no target
    weights: Floats | None

    @classmethod
    def of(cls, table: Columns, labels: Integers, sample_weight: Any) -> "Batch":
        if sample_weight is None:
            return cls(table, labels, None)
        try:
            weights = np.asarray(sample_weight, np.float64).copy()
        except (TypeError, ValueError) as error:
            raise InputError("sample_weight must hold numbers.") from error
        weights = weights if weights.ndim else np.full(len(table), weights)
        if weights.shape != (len(table),):
            raise InputError(
                f"X has {len(table)} rows but sample_weight has the shape {weights.shape}. "
                "Give one weight per row."
            )
        if len(wrong := weights[~(np.isfinite(weights) & (weights >= 0))]):
            raise InputError(f"Each sample_weight must be a number, 0 or more, not {wrong[0]}.")
        return cls(table, labels, None if (weights == 1).all() else weights)

    @property
    def n_unlabelled(self) -> int:
        return int(np.count_nonzero(self.labels < 0))

    def then(self, later: "Batch") -> "Batch":
        """Return a copy of both batches' rows."""
        both = self, later
        weights = [np.ones(len(b.labels)) if b.weights is None else b.weights for b in both]
        labels = np.concatenate([batch.labels for batch in both])
        return Batch.of(stacked([batch.table for batch in both]), labels, np.concatenate(weights))

    def counted_rows(self) -> tuple[Columns, Integers, Floats | None]:
        """Return the table, labels and weights of the rows that have a target and some weight."""
        if self.weights is None:
            return *labelled_rows(self.table, self.labels), None
        labels = np.where(self.weights > 0, self.labels, -1)
        return *labelled_rows(self.table, labels), self.weights[labels >= 0]
