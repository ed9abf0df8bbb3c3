"""Weights and offsets that turn held-out evidence into probabilities that can be believed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Flags, Floats, Integers, Rows, sample_rows

_RIDGE = 1.2  # on the weight of a term that surely carries signal
_OFFSET_RIDGE = 3.0
_DOUBT = 3.0  # log-odds taken off each term's case, as its curve was itself picked for fitting well
_FEW_ROWS = 30  # with fewer, held-out rows say too little to rule a column out
_SHARES_WITH_SIGNAL = np.geomspace(1e-4, 0.9, 40)[:, None]


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores evidence on a sample of rows, in which a rare class keeps as many as it can."""

    labels: Integers
    present: Flags  # the classes that have rows; the others take no part
    stands_for: Floats  # how many rows each one represents, scaled to average 1
    log_prior: Floats  # of the classes present

    @classmethod
    def sample(cls, labels: Integers, class_count: Floats, most: int) -> tuple[Rows, "Judge"]:
        """Return at most about that many rows, and their judge."""
        rows: Rows = slice(None)
        if len(labels) > most:
            quota = max(20, most // int(np.count_nonzero(class_count)))
            members = (np.flatnonzero(labels == label) for label in range(len(class_count)))
            rows = np.sort(np.concatenate([m[sample_rows(len(m), quota)] for m in members]))
        taken = labels[rows].astype(np.intp)
        stands_for = class_count[taken] / np.bincount(taken)[taken]
        log_prior = np.log(class_count[class_count > 0] / class_count.sum())
        return rows, cls(taken, class_count > 0, stands_for / stands_for.mean(), log_prior)

    def losses(self, evidence: Floats) -> Floats:
        """Return each row's log loss if the evidence (classes by rows) is taken at face value."""
        return self._errors(evidence[self.present] + self.log_prior[:, None])[0]

    def weighted_loss(self, evidence: Floats) -> float:
        """Return the log loss that these terms reach with their best weights."""
        return self.fit(evidence, np.ones(len(self.labels)))[2]

    def fit(self, evidence: Floats, coverage: Floats) -> tuple[Floats, Floats, float]:
        """Return a weight (0 or more) per term, an offset per class, and the penalised loss.

        `evidence` is terms by classes by rows; `coverage` is how much of the offset a row gets.
        """
        from scipy.optimize import minimize  # slow to import

        evidence = evidence if self.present.all() else evidence[:, self.present]
        n_terms, n_classes, n_rows = evidence.shape
        # Only differences between classes matter, so the first class's scores stay at 0.
        relative = evidence[:, 1:] - evidence[:, :1]
        flat = relative.reshape(n_terms, (n_classes - 1) * n_rows)
        ridge = np.r_[self._ridges(relative), np.full(n_classes, _OFFSET_RIDGE)]
        # Steps in these units are about equally steep, which the optimiser needs.
        steepness = np.r_[np.einsum("ij,ij->i", flat, flat) / 2, np.full(n_classes, n_rows)]
        unit = 1 / np.sqrt(ridge + 0.2 * steepness / n_classes)

        def objective(scaled: Floats) -> tuple[float, Floats]:
            both = scaled * unit
            scores = both[n_terms:, None] * coverage + self.log_prior[:, None]
            scores[1:] += (both[:n_terms] @ flat).reshape(n_classes - 1, n_rows)
            losses, errors = self._errors(scores)
            slope = np.concatenate([flat @ errors[1:].ravel(), errors @ coverage]) + ridge * both
            return losses.sum() + 0.5 * ridge @ both**2, slope * unit

        least = 0.5 * max(0, 1 - n_rows / _FEW_ROWS) / n_terms**0.5
        bounds = [(least / u, None) for u in unit[:n_terms]] + [(None, None)] * n_classes
        options = {"maxiter": 300, "ftol": 1e-6, "gtol": 1e-3, "maxcor": 30}
        found = minimize(
            objective, 0 * unit, method="L-BFGS-B", jac=True, bounds=bounds, options=options
        )
        offsets = np.zeros(len(self.present))
        weights, offsets[self.present] = np.split(found.x * unit, [n_terms])
        return weights, offsets, float(found.fun)

    def _ridges(self, relative: Floats) -> Floats:
        """Return penalties that shrink each weight by the chance that its term was just lucky.

        Each term's score test is read in the light of how many of the others pass theirs.
        """
        errors = self._errors(np.repeat(self.log_prior[:, None], len(self.labels), axis=1))[1]
        agreement = -np.einsum("tcr,cr->tr", relative, errors[1:])
        information = np.einsum("tr,tr->t", agreement, agreement)
        # The ridge keeps faint evidence from passing on leave-one-out's own slight bias.
        z = np.maximum(agreement.sum(axis=1), 0) / np.sqrt(information + _RIDGE)
        signal = _SHARES_WITH_SIGNAL * np.exp(np.minimum(z**2 / 2 - _DOUBT, 50))
        either = signal + 1 - _SHARES_WITH_SIGNAL
        log_fit = np.log(either).sum(axis=1) + 0.5 * np.log(_SHARES_WITH_SIGNAL[:, 0])
        belief = np.average(signal / either, axis=0, weights=np.exp(log_fit - log_fit.max()))
        return (_RIDGE + information) / belief - information

    @cached_property
    def _own(self) -> Integers:
        """Where each row's true class stands in a flattened classes-by-rows array."""
        places = (np.cumsum(self.present) - 1)[self.labels]
        return places * len(self.labels) + np.arange(len(self.labels))

    def _errors(self, scores: Floats) -> tuple[Floats, Floats]:
        """Return each row's log loss, and probability minus truth in the scores' own memory."""
        scores = np.ascontiguousarray(scores)
        scores -= scores.max(axis=0)
        own = scores.take(self._own)
        total = np.exp(scores, out=scores).sum(axis=0)
        scores *= self.stands_for / total
        scores.ravel()[self._own] -= self.stands_for
        return (np.log(total) - own) * self.stands_for, scores
