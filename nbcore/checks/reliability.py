"""Whether a model's probabilities come true as often as they say."""

from dataclasses import dataclass

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.evaluation import luck
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.study import Study
from nbcore.splits import Dependence

_BANDS, _FEWEST_ROWS, _WIDE_GAP = 10, 10, 0.1


@dataclass(frozen=True, eq=False)
class Reliability:
    """Rows grouped by their probability, to the nearest tenth. Very small groups are dropped."""

    said: Floats
    happened: Floats
    rows: Integers
    luck: Floats  # how far chance could part the two

    @property
    def _sure_gaps(self) -> Floats:
        """Each group's gap, less what luck could make."""
        return np.abs(self.said - self.happened) - self.luck

    @property
    def is_off(self) -> bool:
        wide = np.abs(self.said - self.happened) > _WIDE_GAP
        return bool((wide & (self._sure_gaps > 0)).any())

    def sentence(self, study: Study, model: str) -> str:
        """Tell the worst group as counts, or the one nearest 90% if none is off."""
        if not len(self.rows):
            return f"There are too few {study.words.rows} to test the probabilities of {model}."
        band = self._sure_gaps.argmax() if self.is_off else np.abs(self.said - 0.9).argmin()
        outcome = study.words.outcome if len(study.classes) == 2 else "are in the class it names"
        among, hits = min(100, self.rows[band]), self.happened[band]
        return (
            f"Of {among} {study.words.rows} that {model} scores near {self.said[band]:.0%}, "
            f"{round(among * hits)} really {outcome}."
        )


def reliability(result: OutOfFold, positive: int, dependence: Dependence) -> Reliability:
    """Test the class of interest's probability or, with more classes, the likeliest class's."""
    if result.log_proba.shape[1] == 2:
        said, real = np.exp(result.log_proba[:, positive]), result.labels == positive
    else:
        said, real = np.exp(result.log_proba.max(axis=1)), result.labels == result.predicted
    band = np.rint(said * _BANDS).astype(np.intp)
    rows = np.bincount(band)
    kept = rows >= _FEWEST_ROWS
    weights = np.ones(len(band)) if result.weights is None else result.weights
    sizes, claimed, came_true = (np.bincount(band, v * weights)[kept] for v in (1, said, real))
    mean, rows = np.minimum(claimed / sizes, 1.0), rows[kept]
    chance = 2.5 * np.sqrt((mean * (1 - mean) + 1 / rows) / rows)
    if not dependence.is_independent or result.weights is not None:
        members = (np.flatnonzero(band == each) for each in np.flatnonzero(kept))
        shared = [
            luck.margin((real - said)[m], weights[m], dependence.take(m), confidence=0.99)
            for m in members
        ]
        chance = np.maximum(chance, shared)
    return Reliability(mean, came_true / sizes, rows, chance)
