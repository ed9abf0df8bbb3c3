"""Text: word counts, weighted, in front of the multinomial or the Bernoulli."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix, row_of_cells, with_cells
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.bernoulli import Bernoulli, Chances
from nbcore.likelihoods.multinomial import Multinomial, Shares

WEIGHTINGS = {"counts": "word counts", "presence": "word presence", "tfidf": "TF-IDF"}


@dataclass(frozen=True, eq=False)
class Words:
    inner: Multinomial | Bernoulli
    weighting: str
    kept: Integers  # the words that the training rows hold; the rest give no evidence
    rarity: Floats  # their inverse document frequency

    @classmethod
    def learn(cls, values: Matrix, weighting: str = "counts", bernoulli: bool = False) -> "Words":
        documents = np.bincount(values.indices, minlength=values.shape[1])
        kept = np.flatnonzero(documents)
        rarity = np.log((1 + values.shape[0]) / (1 + documents[kept])) + 1
        inner = Bernoulli(np.zeros(len(kept))) if bernoulli else Multinomial()
        return cls(inner, "presence" if bernoulli else weighting, kept, rarity)

    @property
    def kind(self) -> str:
        return "words"

    def summarise(self, values: Matrix, labels: Integers, n_classes: int) -> Self:
        values = self.weigh(values)
        if not (worded := np.diff(values.indptr) > 0).all():
            values, labels = values[worded], labels[worded]
        return replace(self, inner=self.inner.summarise(values, labels, n_classes))

    def merge(self, other: Self) -> Self:
        return replace(self, inner=self.inner.merge(other.inner))  # type: ignore[arg-type]

    def smooth(self, smoothing: Smoothing) -> "WordScores":
        return WordScores(self, self.inner.smooth(smoothing))

    def known(self, values: Matrix) -> Flags:
        return np.diff(self._known_words(values).indptr) > 0

    def held_out(self, values: Matrix, labels: Integers, smoothing: Smoothing) -> Floats:
        """Score the training rows, each as if it had not been counted."""
        assert isinstance(self.inner, Multinomial)
        weights = self.weigh(values)
        # A word that only this row holds would be unknown, and so no part of the row's length.
        shared = self.inner.counts.sum(axis=0)[weights.indices] > weights.data + 1e-9
        asked = weights.data * shared
        asked = _unit_length(weights, asked) if self.weighting == "tfidf" else asked
        return self.inner.held_out(weights, labels, smoothing, asked)

    def weigh(self, values: Matrix) -> Matrix:
        """Return the known words' weights in each row."""
        values = self._known_words(values)
        if self.weighting == "counts":
            return values
        if self.weighting == "presence":
            return with_cells(values, np.ones(values.nnz))
        return with_cells(values, _unit_length(values, values.data * self.rarity[values.indices]))

    def _known_words(self, values: Matrix) -> Matrix:
        values = values if sparse.issparse(values) else sparse.csr_array(values)
        return values if len(self.kept) == values.shape[1] else values[:, self.kept]


@dataclass(frozen=True, eq=False)
class WordScores:
    source: Words
    inner: Shares | Chances

    def score(self, values: Matrix) -> Floats:
        weights = self.source.weigh(values)
        return np.where(np.diff(weights.indptr) > 0, self.inner.score(weights), 0)

    @property
    def per_word(self) -> Floats:
        """What one unit of each known word adds to each class's score."""
        if isinstance(self.inner, Shares):
            return self.inner.log_p
        return self.inner.log_yes - self.inner.log_no


def _unit_length(pattern: Matrix, cells: Floats) -> Floats:
    rows = row_of_cells(pattern)
    return cells / np.sqrt(np.maximum(np.bincount(rows, cells**2), 1e-300))[rows]
