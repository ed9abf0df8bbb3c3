"""A term is some columns under one likelihood. Counted terms are all that a model stores."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from nbcore.arrays import Floats, Integers, Matrix, over_blocks, take_rows, width
from nbcore.encoding.encoder import Encoded, Encoder, Source
from nbcore.errors import InputError
from nbcore.likelihoods.base import Likelihood
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.multinomial import NegativeCount


@dataclass(frozen=True, eq=False)
class Term:
    source: Source
    positions: tuple[int, ...]
    likelihood: Likelihood
    reason: str = ""
    weight: float = 1.0
    offset: Floats | None = None  # this term's share of each class's offset, under Auto

    def values(self, rows: Encoded) -> Matrix:
        return rows.values(self.source, self.positions)

    def names(self, encoder: Encoder) -> list[str]:
        return [encoder.names[self.source][position] for position in self.positions]

    def count(self, encoder: Encoder, rows: Encoded, labels: Integers, n_classes: int) -> "Term":
        """Return this term with the statistics of these rows."""
        values = self.values(rows)

        def summarise(block: slice) -> Likelihood:
            return self.likelihood.summarise(take_rows(values, block), labels[block], n_classes)

        # A block is worth its own summary only if it is much larger than that summary.
        fewest_rows = n_classes * (16 if isinstance(values, np.ndarray) else values.shape[1] // 4)
        try:
            parts = over_blocks(summarise, len(labels), width(values), fewest_rows)
            return replace(self, likelihood=reduce(lambda a, b: a.merge(b), parts))
        except NegativeCount as error:
            raise self.refusal(encoder, error) from None

    def refusal(self, encoder: Encoder, error: NegativeCount) -> InputError:
        return InputError(
            f"Negative values in data: “{self.names(encoder)[error.position]}” cannot be a count, "
            "as the multinomial needs. Use the Gaussian, Mixed or Auto variant, or leave it out."
        )


@dataclass(frozen=True, eq=False)
class Counted:
    """Everything that was learned from the rows. Alpha is not in it."""

    encoder: Encoder
    terms: tuple[Term, ...]
    class_count: Floats

    def plus(self, encoder: Encoder, rows: Encoded, labels: Integers) -> "Counted":
        """Add a batch of rows, read by an encoder that may know more levels than ours."""
        n_classes, terms = len(self.class_count), []
        for term in self.terms:
            old = term.likelihood
            if isinstance(old, Categorical):
                old = old.widened(encoder.sizes[list(term.positions)])
            new = replace(term, likelihood=old).count(encoder, rows, labels, n_classes)
            terms.append(replace(term, likelihood=old.merge(new.likelihood)))
        class_count = self.class_count + np.bincount(labels, minlength=n_classes)
        return Counted(encoder, tuple(terms), class_count)
