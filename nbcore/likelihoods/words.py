"""Text: word counts, weighted, in front of the multinomial or the Bernoulli.

    counts:    a word weighs as much as it occurs
    presence:  it weighs 1 if it occurs at all
    TF-IDF:    its count times log((1 + texts) / (1 + texts with it)) + 1, each row of length 1

The first word is in both texts, so TF-IDF gives the second one more weight:

>>> counts = sparse.csr_array([[1.0, 1], [2, 0]])
>>> Words.learn(counts, "tfidf").weigh(counts).toarray().round(2).tolist()
[[0.58, 0.81], [1.0, 0.0]]
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix, row_of_cells, with_cells
from nbcore.likelihoods.base import Likelihood, OutcomeTable, Scorer, Smoothing, Weights
from nbcore.likelihoods.bernoulli import AnswerProbabilities, Bernoulli
from nbcore.likelihoods.multinomial import ItemProbabilities, Multinomial

WEIGHTINGS = {"counts": "word counts", "presence": "word presence", "tfidf": "TF-IDF"}


@dataclass(frozen=True, eq=False)
class Words(Likelihood):
    inner: Multinomial | Bernoulli
    weighting: str
    kept: Integers  # the words that the training rows hold; the rest give no evidence
    rarity: Floats  # their inverse document frequency

    kind = "words"
    has_columns = False

    @classmethod
    def learn(
        cls,
        values: Matrix,
        weighting: str = "counts",
        bernoulli: bool = False,
        weights: Weights = None,
    ) -> Self:
        n_texts = values.shape[0] if weights is None else weights.sum()
        of_cells = None if weights is None else weights[row_of_cells(values)]
        texts_with = np.bincount(values.indices, of_cells, values.shape[1])
        kept = np.flatnonzero(texts_with)
        rarity = np.log((1 + n_texts) / (1 + texts_with[kept])) + 1
        inner = Bernoulli(np.zeros(len(kept))) if bernoulli else Multinomial()
        return cls(inner, "presence" if bernoulli else weighting, kept, rarity)

    def weigh(self, values: Matrix) -> Matrix:
        """Return the known words' weights in each row."""
        values = self._known_words(values)
        if self.weighting == "counts":
            return values
        if self.weighting == "presence":
            return with_cells(values, np.ones(values.nnz))
        return with_cells(values, _unit_length(values, values.data * self.rarity[values.indices]))

    def summarise(
        self, values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
    ) -> Self:
        values = self.weigh(values)
        if not (worded := np.diff(values.indptr) > 0).all():
            values, labels = values[worded], labels[worded]
            weights = None if weights is None else weights[worded]
        return replace(self, inner=self.inner.summarise(values, labels, n_classes, weights))

    def smooth(self, smoothing: Smoothing) -> "WordProbabilities":
        return WordProbabilities(self, self.inner.smooth(smoothing))

    def merge(self, other: Self) -> Self:
        return replace(self, inner=self.inner.merge(other.inner))  # type: ignore[arg-type]

    def regrouped(self, blocks: Floats) -> Self:
        inner = self._counter.regrouped(blocks)
        held = inner.counts.any(axis=0)  # a word that none of these rows holds is unknown
        inner = replace(inner, counts=inner.counts[:, held])
        return replace(self, inner=inner, kept=self.kept[held], rarity=self.rarity[held])

    def held_out(
        self, values: Matrix, labels: Integers, smoothing: Smoothing, own: Floats | float = 1.0
    ) -> Floats:
        weighed, own = self.weigh(values), np.broadcast_to(own, len(labels))
        # A word that only this row holds would be unknown, and so no part of the row's length.
        alone = weighed.data * own[row_of_cells(weighed)] + 1e-9
        asked = weighed.data * (self._counter.counts.sum(axis=0)[weighed.indices] > alone)
        asked = _unit_length(weighed, asked) if self.weighting == "tfidf" else asked
        return self._counter.held_out(weighed, labels, smoothing, own, asked)

    def with_alpha_times(self, scale: float) -> Self:
        return replace(self, inner=replace(self._counter, alpha_scale=scale))

    @property
    def details(self) -> dict[str, Any]:
        return {"weighting": WEIGHTINGS[self.weighting], "scale": self._counter.alpha_scale}

    @property
    def _counter(self) -> Multinomial:
        """Only Auto tries words on unseen rows, and it puts them before the multinomial."""
        return cast(Multinomial, self.inner)

    def known(self, values: Matrix) -> Flags:
        return np.diff(self._known_words(values).indptr) > 0

    def _known_words(self, values: Matrix) -> Matrix:
        values = values if sparse.issparse(values) else sparse.csr_array(values)
        return values if len(self.kept) == values.shape[1] else values[:, self.kept]

    @property
    def reads_sparse(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class WordProbabilities(Scorer):
    source: Words
    inner: ItemProbabilities | AnswerProbabilities

    def score(self, values: Matrix) -> Floats:
        weighed = self.source.weigh(values)
        return np.where(np.diff(weighed.indptr) > 0, self.inner.score(weighed), 0)

    @property
    def per_word(self) -> Floats:
        """What one unit of each known word adds to each class's score."""
        return self.inner.per_unit

    def words(self, values: Matrix) -> tuple[Integers, Integers, Floats]:
        weighed = self.source.weigh(values)
        with np.errstate(invalid="ignore"):
            scores = self.per_word[:, weighed.indices] * weighed.data
        return row_of_cells(weighed), self.source.kept[weighed.indices], scores

    def table(self, names: Sequence[Any]) -> OutcomeTable:
        return self.inner.items([names[i] for i in self.source.kept])


def _unit_length(pattern: Matrix, cells: Floats) -> Floats:
    rows = row_of_cells(pattern)
    return cells / np.sqrt(np.maximum(np.bincount(rows, cells**2), 1e-300))[rows]
