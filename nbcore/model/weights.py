"""Weights and offsets that turn held-out evidence into probabilities that can be believed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Floats, Integers, Rows, sample_rows

RIDGE = 3.0
SHARED = 0.0
OFFSET_RIDGE = 3.0
POWER = 0.0
CENTRE = 0.0


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores evidence on a sample of rows, in which a rare class keeps as many as it can."""

    labels: Integers
    stands_for: Floats  # how many rows each one represents, scaled to average 1
    log_prior: Floats

    @classmethod
    def sample(cls, labels: Integers, class_count: Floats, most: int) -> tuple[Rows, "Judge"]:
        """Return at most about that many rows, and their judge."""
        rows: Rows = slice(None)
        if len(labels) > most:
            quota = max(20, most // np.count_nonzero(class_count))
            members = (np.flatnonzero(labels == label) for label in range(len(class_count)))
            rows = np.sort(np.concatenate([m[sample_rows(len(m), quota)] for m in members]))
        taken = labels[rows].astype(np.intp)
        stands_for = class_count[taken] / np.bincount(taken)[taken]
        log_prior = np.log(np.maximum(class_count / class_count.sum(), 1e-300))
        return rows, cls(taken, stands_for / stands_for.mean(), log_prior)

    def losses(self, evidence: Floats) -> Floats:
        """Return each row's log loss if the evidence (classes by rows) is taken at face value."""
        return self._softmax(evidence + self.log_prior[:, None])[0] * self.stands_for

    def clearly_lower(self, losses: Floats, than: Floats, standard_errors: float) -> bool:
        gain = than - losses
        return bool(gain.sum() > standard_errors * gain.std() * np.sqrt(len(gain)) + 1e-6)

    def weighted_loss(self, evidence: Floats) -> float:
        """Return the log loss that these terms reach with their best weights."""
        return self.fit(evidence, np.ones(len(self.labels)))[2]

    def fit(self, evidence: Floats, coverage: Floats) -> tuple[Floats, Floats, float]:
        """Return a weight (0 or more) per term, an offset per class, and the penalised loss.

        `evidence` is terms by classes by rows; `coverage` is how much of the offset a row gets.
        """
        from scipy.optimize import minimize  # slow to import

        n_terms, n_classes, n_rows = evidence.shape
        # Only differences between classes matter, so the first class's scores stay at 0.
        flat = (evidence[:, 1:] - evidence[:, :1]).reshape(n_terms, -1)
        spread = np.sqrt(np.einsum("ij,ij->i", flat, flat) / max(1, flat.shape[1]))
        ridge = RIDGE * (spread + 1e-9) ** POWER
        # Steps in these units are about equally steep, which the optimiser needs.
        unit = 1 / np.sqrt(
            np.r_[
                ridge + 0.1 * n_rows * spread**2,
                np.full(n_classes, OFFSET_RIDGE + 0.2 * n_rows / n_classes),
            ]
        )

        def objective(scaled: Floats) -> tuple[float, Floats]:
            weights, offsets = np.split(scaled * unit, [n_terms])
            scores = offsets[:, None] * coverage + self.log_prior[:, None]
            scores[1:] += (weights @ flat).reshape(n_classes - 1, n_rows)
            losses, errors = self._softmax(scores)
            errors.ravel()[self._own] -= 1
            errors *= self.stands_for
            apart = weights - SHARED * weights.mean()
            pull = ridge * apart
            slope = np.concatenate(
                [
                    flat @ errors[1:].ravel() + pull - SHARED * pull.mean(),
                    errors @ coverage + OFFSET_RIDGE * offsets,
                ]
            )
            penalty = 0.5 * (pull @ apart + OFFSET_RIDGE * offsets @ offsets)
            return losses @ self.stands_for + penalty, slope * unit

        found = minimize(
            objective,
            np.zeros(len(unit)),
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, None)] * n_terms + [(None, None)] * n_classes,
            options={"maxiter": 300, "ftol": 1e-7, "gtol": 1e-3, "maxcor": 30},
        )
        weights, offsets = np.split(found.x * unit, [n_terms])
        return weights, offsets, float(found.fun)

    @cached_property
    def _own(self) -> Integers:
        """Where each row's true class stands in a flattened classes-by-rows array."""
        return self.labels * len(self.labels) + np.arange(len(self.labels))

    def _softmax(self, scores: Floats) -> tuple[Floats, Floats]:
        """Return each row's log loss and the probabilities, in the scores' own memory."""
        scores -= scores.max(axis=0)
        own = scores.take(self._own)
        total = np.exp(scores, out=scores).sum(axis=0)
        scores /= total
        return np.log(total) - own, scores
