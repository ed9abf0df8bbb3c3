"""Whether a model's probabilities come true as often as they say."""

from dataclasses import dataclass

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.study import Study

_BANDS, _FEWEST_ROWS, _WIDE_GAP = 10, 10, 0.1


@dataclass(frozen=True, eq=False)
class Reliability:
    """Rows grouped by their probability, to the nearest tenth. Very small groups are dropped."""

    said: Floats
    happened: Floats
    rows: Integers

    @property
    def _sure_gaps(self) -> Floats:
        """Each group's gap, less what luck could make."""
        luck = 2.5 * np.sqrt((self.said * (1 - self.said) + 1 / self.rows) / self.rows)
        return np.abs(self.said - self.happened) - luck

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


def reliability(result: OutOfFold, positive: int) -> Reliability:
    """Test the class of interest's probability or, with more classes, the likeliest class's."""
    if result.log_proba.shape[1] == 2:
        said, real = np.exp(result.log_proba[:, positive]), result.labels == positive
    else:
        said, real = np.exp(result.log_proba.max(axis=1)), result.labels == result.predicted
    band = np.rint(said * _BANDS).astype(np.intp)
    rows = np.bincount(band)
    kept = rows >= _FEWEST_ROWS
    weights = np.ones(len(band)) if result.weights is None else result.weights
    sizes, said, happened = (np.bincount(band, v * weights)[kept] for v in (1, said, real))
    return Reliability(np.minimum(said / sizes, 1), happened / sizes, rows[kept])
