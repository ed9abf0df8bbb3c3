"""From a model's log-odds to a probability that money can be staked on."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from nbcore.arrays import Flags, Floats
from nbcore.evaluation.metrics import OutOfFold, log_odds
from nbcore.evaluation.study import FINAL, Study
from nbcore.likelihoods.base import Smoothing
from nbcore.wording import percent

PROBABILITY, OWN, CALIBRATED = "Probability", "Model probability", "Calibrated probability"
_SUREST = 1e6  # stands for infinite log-odds, which alpha 0 can give
_TAIL = 0.5  # log-odds gained beyond the outermost knots, so that the order of rows is kept


@dataclass(frozen=True)
class Calibration:
    """A rising line through knots, then a shift for the base rate. No knots: the model's own."""

    scores: tuple[float, ...] = ()  # asinh of the model's log-odds
    odds: tuple[float, ...] = ()  # the log-odds that such rows turned out to have
    shift: float = 0.0

    @property
    def alters(self) -> bool:
        return bool(self.scores or self.shift)

    @property
    def name(self) -> str:
        """What the result is called, on every page and in every file."""
        return CALIBRATED if self.alters else PROBABILITY

    def log_odds(self, own: Floats) -> Floats:
        odds = np.interp(_squashed(own), self.scores, self.odds) if self.scores else own
        return odds + self.shift

    def chance(self, own: Floats) -> Floats:
        return np.asarray(expit(self.log_odds(own)))

    def rebased(self, share: float, base_rate: float | None) -> "Calibration":
        """Correct for data in which the class has this share, where in truth it has that rate."""
        return replace(self, shift=float(logit(base_rate) - logit(share)) if base_rate else 0.0)


def own_odds(log_proba: Floats, positive: int) -> Floats:
    """Return the class against the rest, rounded so that equal rows tie in any batch."""
    return log_odds(log_proba, positive).round(10)


def odds_in_percent(odds: float, decimals: int | None = 1) -> str:
    """Write log-odds as a probability, which is 0% or 100% only where they are infinite.

    >>> odds_in_percent(0.0), odds_in_percent(90.0), odds_in_percent(np.inf)
    ('50.0%', 'over 99.9%', '100%')
    """
    return percent(expit(np.clip(odds, -30, 30) if np.isfinite(odds) else odds), decimals)


def calibrations(study: Study) -> dict[int, Calibration]:
    """Learn one per split from the tested rows on its training side, and a FINAL one from all."""
    folded, result, places = study.folded, study.result, study.folded.tested
    if study.is_calibrated and study.smoothing == Smoothing():
        return dict.fromkeys([*range(len(folded.folds)), FINAL], Calibration())
    sides = {FINAL: places} | {number: f.split.train for number, f in enumerate(folded.folds)}
    if early := folded.warm_up:  # or the first period would have nothing to learn from
        result = OutOfFold.joined([result, early.out_of_fold(study.smoothing)])
        places = np.r_[places, early.tested]
    scores = _squashed(own_odds(result.log_proba, study.positive))
    order = np.argsort(scores)
    weights = np.ones(len(order)) if result.weights is None else result.weights[order]
    scores, real, places = scores[order], result.labels[order] == study.positive, places[order]
    return {
        fold: _learn(scores[known], real[known], weights[known]) if known.any() else Calibration()
        for fold, side in sides.items()
        for known in [np.isin(places, side, kind="table") & (weights > 0)]
    }


def _squashed(odds: Floats) -> Floats:
    return np.arcsinh(odds.clip(-_SUREST, _SUREST))


def _learn(scores: Floats, real: Flags, weights: Floats) -> Calibration:
    """Fit an isotonic regression to sorted scores, and join the centres of its steps."""
    weights = weights / weights.mean()
    least = weights.min()  # in a sample, a rare class's rows weigh little but are no fewer
    usual = (weights @ real + 0.5 * least) / (len(real) + least)
    starts = np.flatnonzero(np.r_[True, scores[1:] != scores[:-1]])
    sums = np.add.reduceat(weights * [np.ones(len(real)), real, scores], starts, axis=1)
    sums = _pooled(sums, sums[1] / sums[0])
    # Imagined average rows keep a step of a few lucky rows from claiming certainty.
    imagined = 0.5 * least / min(usual, 1 - usual) ** 0.5
    sums = _pooled(sums, (sums[1] + imagined * usual) / (sums[0] + imagined))
    odds = np.maximum.accumulate(logit((sums[1] + imagined * usual) / (sums[0] + imagined)))
    edge = np.arcsinh(_SUREST) + 1
    return Calibration(
        tuple(np.r_[-edge, sums[2] / sums[0], edge].tolist()),
        tuple(np.r_[odds[0] - _TAIL, odds, odds[-1] + _TAIL].tolist()),
    )


def _pooled(sums: Floats, rates: Floats) -> Floats:
    """Merge neighbouring groups until their rates rise. `sums` holds rows, hits and scores."""
    from scipy.optimize import isotonic_regression  # slow to import

    return np.add.reduceat(sums, isotonic_regression(rates, weights=sums[0]).blocks[:-1], axis=1)
