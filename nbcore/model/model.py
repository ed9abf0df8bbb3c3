"""Bayes' rule: log prior plus each term's evidence, normalised over the classes.

    P(class | row) = exp(score of the class) / sum over the classes of exp(score)

2% of orders are fraud. A high amount is seen in 70% of frauds and in 10% of the rest:

>>> scores = np.log([[0.02], [0.98]]) + np.log([[0.7], [0.1]])
>>> normalise(scores).ravel().round(3)
array([0.125, 0.875])
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Flags, Floats, fill_by_blocks
from nbcore.encoding.encoder import Encoded
from nbcore.errors import InputError
from nbcore.likelihoods.base import Scorer, Smoothing
from nbcore.model.terms import Counted


def normalise(scores: Floats, out: Floats | None = None) -> Floats:
    """Turn scores whose largest is near 0, classes by rows, into probabilities. Uses them up."""
    np.exp(scores, out=scores)
    return np.divide(scores, scores.sum(axis=0), out=out)


def log_normalise(scores: Floats, out: Floats | None = None) -> Floats:
    """Turn such scores into log-probabilities."""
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
            if term.weight:
                with term.naming_faults(self.counted.encoder):
                    total += term.evidence(scorer, rows)
        for pair in self.counted.pairs:
            total += pair.evidence(rows)
        return total

    def vetoed(self, rows: Encoded) -> Flags:
        """Return the rows that every class rules out. They are given the prior."""
        return ~np.isfinite(self.scores(rows).max(axis=0))

    def proba(self, rows: Encoded) -> Floats:
        """Return P(class | row), rows by classes."""
        return self._posterior(rows, normalise)

    def log_proba(self, rows: Encoded) -> Floats:
        return self._posterior(rows, log_normalise)

    def _posterior(self, rows: Encoded, finish: Callable[[Floats, Floats], Floats]) -> Floats:
        def fill(block: slice, out: Floats) -> None:
            scores = self.scores(rows.take(block))
            top = scores.max(axis=0)
            if (vetoed := ~np.isfinite(top)).any():
                scores[:, vetoed], top[vetoed] = self.log_prior[:, None], 0
            scores -= top  # changes no ratio, and keeps exp in range
            finish(scores, out)

        return fill_by_blocks(fill, len(rows), len(self.prior), rows.width // len(self.scorers))
