"""The log loss of held-out evidence, and the weights and offsets that make it least."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbcore.arrays import Flags, Floats, Integers
from nbcore.progress import checkpoint

_RIDGE = 1.2  # on the weight of a term that surely carries signal
_OFFSET_RIDGE = 3.0
_DOUBT = 3.0  # log-odds taken off each term's case, as its curve was itself picked for fitting well
_FEW_ROWS = 30  # with fewer, held-out rows say too little to rule a column out
_SHARES_WITH_SIGNAL = np.geomspace(1e-4, 0.9, 40)[:, None]
_MOST_CELLS_SWEPT = 5e8  # by all the optimiser's steps together


@dataclass(frozen=True, eq=False)
class HeldOutLoss:
    """Judges evidence, classes by rows, on a sample of the training rows."""

    rows: Integers
    classes: Integers  # those that take part
    places: Integers  # each row's class, among those
    stands_for: Floats  # how many rows each one represents
    clusters: Integers | None = None  # rows with the same number are not independent
    splits: list[tuple[Flags, Flags]] | None = None  # then, which rows may vouch for which

    @cached_property
    def log_prior(self) -> Floats:
        sizes = np.bincount(self.places, self.stands_for)
        return np.log(sizes / sizes.sum())[:, None]

    def by_row(self, evidence: Floats) -> Floats:
        """Return each row's log loss if the evidence is taken at face value."""
        return self.errors(evidence + self.log_prior)[0]

    def errors(self, scores: Floats) -> tuple[Floats, Floats]:
        """Return each row's log loss, and probability minus truth in the scores' own memory."""
        scores = np.ascontiguousarray(scores)
        scores -= scores.max(axis=0)
        own = scores.take(self._own)
        total = np.exp(scores, out=scores).sum(axis=0)
        scores *= self.stands_for / total
        scores.ravel()[self._own] -= self.stands_for
        return (np.log(total) - own) * self.stands_for, scores

    def variance_of_sum(self, gains: Floats) -> float:
        """Return how much luck moves the sum of a figure per row. A cluster shares its luck."""
        alone = float(gains @ gains)
        if self.clusters is None:
            return alone
        sums = np.bincount(self.clusters, gains - gains.mean())
        return max(alone, float(sums @ sums) * len(sums) / max(len(sums) - 1, 1))

    def least(self, evidence: Floats) -> float:
        """Return the log loss that some terms reach with their best weights."""
        return Weighed.of(self, against_first(evidence)).loss

    def score_tests(self, relative: Floats) -> tuple[Floats, Floats]:
        """Return by how many standard errors each term alone helps, and its variance."""
        errors = self.errors(np.repeat(self.log_prior, len(self.rows), axis=1))[1]
        agreement = -np.einsum("tcr,cr->tr", relative, errors[1:])
        information = np.array([self.variance_of_sum(gains) for gains in agreement])
        # The ridge keeps faint evidence from passing on leave-one-out's own slight bias.
        return agreement.sum(axis=1) / np.sqrt(information + _RIDGE), information

    def ridges(self, relative: Floats) -> Floats:
        """Return penalties that shrink each weight by the chance that its term was just lucky.

        Each term's score test is read in the light of how many of the others pass theirs
        (empirical Bayes), so one lucky column among hundreds of idle ones is not believed.
        """
        z, information = self.score_tests(relative)
        z = np.maximum(z, 0)
        signal = _SHARES_WITH_SIGNAL * np.exp(np.minimum(z**2 / 2 - _DOUBT, 50))
        either = signal + 1 - _SHARES_WITH_SIGNAL
        log_fit = np.log(either).sum(axis=1) + 0.5 * np.log(_SHARES_WITH_SIGNAL[:, 0])
        fit = np.exp(log_fit - log_fit.max())
        # Not 1 - belief, whose rounding error a near-perfect column's information would blow up.
        belief, doubt = (
            np.average(side / either, axis=0, weights=fit)
            for side in (signal, 1 - _SHARES_WITH_SIGNAL)
        )
        return (_RIDGE + information * doubt) / belief

    @cached_property
    def _own(self) -> Integers:
        """Where each row's true class stands in a flattened classes-by-rows array."""
        return self.places * len(self.rows) + np.arange(len(self.rows))


@dataclass(frozen=True, eq=False)
class Weighed:
    """Terms with their best weights, and an offset per class: a penalised logistic regression."""

    judge: HeldOutLoss
    relative: Floats  # the terms' evidence, from `against_first`
    ridges: Floats
    coverage: Floats  # how much of the offset each row gets
    weights: Floats  # 0 or more
    offsets: Floats
    loss: float = np.inf  # with the penalty

    @classmethod
    def of(cls, judge: HeldOutLoss, relative: Floats) -> "Weighed":
        start = np.zeros(len(relative)), np.zeros(len(judge.classes))
        return cls(
            judge, relative, judge.ridges(relative), np.ones(len(judge.rows)), *start
        ).refitted()

    def with_terms(self, relative: Floats, weights: list[float]) -> "Weighed":
        """Add terms that have already passed a test of their own."""
        return replace(
            self,
            relative=np.concatenate([self.relative, relative]),
            ridges=np.r_[self.ridges, np.full(len(weights), _RIDGE)],
            weights=np.r_[self.weights, weights],
        ).refitted()

    def scores(self) -> Floats:
        return self._scores(self.weights, self.offsets)

    def _scores(self, weights: Floats, offsets: Floats) -> Floats:
        scores = offsets[:, None] * self.coverage + self.judge.log_prior
        scores[1:] += (weights @ self._flat).reshape(self.relative.shape[1:])
        return scores

    @cached_property
    def _flat(self) -> Floats:
        return self.relative.reshape(len(self.relative), self.relative[0].size)

    def refitted(self) -> "Weighed":
        """Minimise the loss by L-BFGS, starting from the present weights."""
        from scipy.optimize import minimize  # slow to import

        judge, flat = self.judge, self._flat
        n_terms, n_classes, n_rows = len(flat), len(judge.classes), len(judge.rows)
        ridge = np.r_[self.ridges, np.full(n_classes, _OFFSET_RIDGE)]
        # Steps in these units are about equally steep, which the optimiser needs.
        steepness = np.r_[np.einsum("ij,ij->i", flat, flat) / 2, np.full(n_classes, n_rows)]
        unit = 1 / np.sqrt(ridge + 0.2 * judge.stands_for.mean() * steepness / n_classes)

        def objective(scaled: Floats) -> tuple[float, Floats]:
            checkpoint()
            both = scaled * unit
            losses, errors = judge.errors(self._scores(both[:n_terms], both[n_terms:]))
            slope = np.concatenate([flat @ errors[1:].ravel(), errors @ self.coverage])
            return losses.sum() + 0.5 * ridge @ both**2, (slope + ridge * both) * unit

        least = 0.5 * max(0, 1 - n_rows / _FEW_ROWS) / n_terms**0.5
        bounds = [(least / u, None) for u in unit[:n_terms]] + [(None, None)] * n_classes
        n_steps = int(np.clip(_MOST_CELLS_SWEPT / max(flat.size, 1), 40, 300))
        options = {"maxiter": n_steps, "ftol": 1e-6, "gtol": 1e-3, "maxcor": 30}
        start = np.r_[self.weights, self.offsets] / unit
        found = minimize(
            objective, start, method="L-BFGS-B", jac=True, bounds=bounds, options=options
        )
        weights, offsets = np.split(found.x * unit, [n_terms])
        return replace(self, weights=weights, offsets=offsets, loss=float(found.fun))


def against_first(evidence: Floats) -> Floats:
    """Return each class's evidence less the first class's, as only such differences matter."""
    return evidence[..., 1:, :] - evidence[..., :1, :]
