"""A term is some columns under one likelihood. Counted terms are all that a model stores."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from nbcore.arrays import Floats, Integers, Matrix, over_blocks, take_rows, width
from nbcore.encoding.encoder import Encoded, Encoder, ValueKind
from nbcore.errors import InputError
from nbcore.likelihoods.base import Likelihood, NegativeCount, Scorer, Weights
from nbcore.model.pairs import Pair
from nbcore.model.why import SENTENCES, USUAL_SENTENCES, Reason
from nbcore.progress import checkpoint


@dataclass(frozen=True, eq=False)
class Term:
    source: ValueKind
    positions: tuple[int, ...]
    likelihood: Likelihood
    reason: Reason = Reason.USUAL
    weight: float = 1.0
    offset: Floats | None = None  # this term's share of each class's offset, under Auto

    def values(self, rows: Encoded) -> Matrix:
        return rows.values(self.source, self.positions)

    def names(self, encoder: Encoder) -> list[str]:
        return [encoder.names[self.source][position] for position in self.positions]

    def outcomes(self, encoder: Encoder) -> Sequence[Any]:
        """Return one column's levels or words, or else the columns' own names."""
        if self.source == "codes":
            return encoder.categories[self.positions[0]].levels
        if self.source == "words":
            return encoder.texts[self.positions[0]].vocabulary
        return self.names(encoder)

    @property
    def why(self) -> str:
        """The reason, as a sentence."""
        if self.reason is Reason.USUAL:
            return USUAL_SENTENCES.get(self.likelihood.kind, "")
        return SENTENCES[self.reason].format(**self.likelihood.details)

    def evidence(self, scorer: Scorer, rows: Encoded) -> Floats:
        """Return what this term adds to each class's score, classes by rows."""
        checkpoint()
        values = self.values(rows)
        scores = scorer.score(values)
        if self.weight == 0:
            return np.zeros(scores.shape)
        if self.weight != 1:
            scores *= self.weight
        if self.offset is not None:
            known = self.likelihood.known(values)
            scores += self.offset[:, None] if known.all() else self.offset[:, None] * known
        return scores

    def count(
        self,
        encoder: Encoder,
        rows: Encoded,
        labels: Integers,
        n_classes: int,
        weights: Weights = None,
    ) -> "Term":
        """Return this term with the statistics of these rows."""
        values = self.values(rows)

        def summarise(block: slice) -> Likelihood:
            own = None if weights is None else weights[block]
            return self.likelihood.summarise(
                take_rows(values, block), labels[block], n_classes, own
            )

        # A block is worth its own summary only if it is much larger than that summary.
        fewest_rows = n_classes * (16 if isinstance(values, np.ndarray) else values.shape[1] // 4)
        with self.naming_faults(encoder):
            parts = over_blocks(summarise, len(labels), width(values), fewest_rows)
            return replace(self, likelihood=reduce(lambda a, b: a.merge(b), parts))

    @contextmanager
    def naming_faults(self, encoder: Encoder) -> Iterator[None]:
        """Put the column's name to a negative count."""
        try:
            yield
        except NegativeCount as error:
            raise InputError(
                f"Negative values in data: “{self.names(encoder)[error.position]}” cannot be a "
                "count, as the multinomial needs. Use the Gaussian, Mixed or Auto variant, or "
                "leave it out."
            ) from None


@dataclass(frozen=True, eq=False)
class Counted:
    """Everything that was learned from the rows. Alpha is not in it."""

    encoder: Encoder
    terms: tuple[Term, ...]
    class_count: Floats
    pairs: tuple[Pair, ...] = ()

    def plus(
        self, encoder: Encoder, rows: Encoded, labels: Integers, weights: Weights = None
    ) -> "Counted":
        """Add a batch of rows, read by an encoder that may know more levels than ours."""
        n_classes, terms = len(self.class_count), []
        for term in self.terms:
            old = term.likelihood
            if term.source == "codes":
                old = old.widened(encoder.sizes[list(term.positions)])
            new = replace(term, likelihood=old).count(encoder, rows, labels, n_classes, weights)
            terms.append(replace(term, likelihood=old.merge(new.likelihood)))
        class_count = self.class_count + np.bincount(labels, weights, n_classes)
        return replace(self, encoder=encoder, terms=tuple(terms), class_count=class_count)
