"""Bayes' rule: log prior plus each term's evidence, normalised over the classes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Flags, Floats, over_blocks
from nbcore.encoding.encoder import Encoded
from nbcore.errors import InputError
from nbcore.likelihoods.base import Scorer, Smoothing
from nbcore.likelihoods.multinomial import NegativeCount
from nbcore.model.terms import Counted, Term


def evidence(term: Term, scorer: Scorer, rows: Encoded) -> Floats:
    """Return what one term adds to each class's score, classes by rows."""
    values = term.values(rows)
    scores = scorer.score(values)
    if term.weight == 0:
        return np.zeros(scores.shape)
    if term.weight != 1:
        scores *= term.weight
    if term.offset is not None:
        known = term.likelihood.known(values)
        scores += term.offset[:, None] if known.all() else term.offset[:, None] * known
    return scores


def log_normalise(scores: Floats, out: Floats | None = None) -> Floats:
    """Turn scores whose largest is near 0, classes by rows, into log-probabilities."""
    return np.subtract(scores, np.log(np.exp(scores).sum(axis=0)), out=out)


@dataclass(frozen=True, eq=False)
class Model:
    counted: Counted
    smoothing: Smoothing

    @cached_property
    def prior(self) -> Floats:
        """Each class's chance before any column is seen. A class with no rows has none."""
        count, given = self.counted.class_count, self.smoothing.priors
        if given is not None and len(given) != len(count):
            raise InputError(f"Give one prior per class: {len(count)}, not {len(given)}.")
        prior = count if given is None else np.array(given) * (count > 0)
        prior = prior if prior.any() else count
        return prior / prior.sum()

    @cached_property
    def log_prior(self) -> Floats:
        return np.log(self.prior, out=np.full(len(self.prior), -np.inf), where=self.prior > 0)

    @cached_property
    def scorers(self) -> tuple[Scorer, ...]:
        return tuple(term.likelihood.smooth(self.smoothing) for term in self.counted.terms)

    def scores(self, rows: Encoded) -> Floats:
        """Return log(prior * likelihood), classes by rows."""
        total = np.repeat(self.log_prior[:, None], len(rows), axis=1)
        for term, scorer in zip(self.counted.terms, self.scorers, strict=True):
            try:
                if term.weight:
                    total += evidence(term, scorer, rows)
            except NegativeCount as error:
                raise term.refusal(self.counted.encoder, error) from None
        return total

    def vetoed(self, rows: Encoded) -> Flags:
        """Return the rows that every class rules out. They are given the prior."""
        return ~np.isfinite(self.scores(rows).max(axis=0))

    def log_proba(self, rows: Encoded) -> Floats:
        """Return log P(class | row), rows by classes."""
        return self._posterior(rows, log_normalise)

    def proba(self, rows: Encoded) -> Floats:
        def normalise(scores: Floats, out: Floats) -> Floats:
            np.exp(scores, out=scores)
            return np.divide(scores, scores.sum(axis=0), out=out)

        return self._posterior(rows, normalise)

    def _posterior(self, rows: Encoded, normalise: Callable[[Floats, Floats], Floats]) -> Floats:
        result = np.empty((len(self.prior), len(rows)))

        def fill(block: slice) -> None:
            scores = self.scores(rows.take(block))
            top = scores.max(axis=0)
            if (vetoed := ~np.isfinite(top)).any():
                scores[:, vetoed], top[vetoed] = self.log_prior[:, None], 0
            scores -= top
            normalise(scores, result[:, block])

        # Terms take turns on a block, so only the widest has to fit in the cache.
        row_width = rows.width // len(self.scorers) + len(self.prior)
        for _ in over_blocks(fill, len(rows), row_width):
            pass
        return result.T
