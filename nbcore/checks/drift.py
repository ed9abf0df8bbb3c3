"""How a file to score differs from the training data, judged by what the model itself counted.

So it works for any saved model, which holds no rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, sample_rows
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.study import encode
from nbcore.model.contributions import Contribution, parts
from nbcore.model.model import Model
from nbcore.wording import number, percent

_ROWS_TO_LOOK_AT, _ROWS_TO_FIND_A_SCALE = 5_000, 400
# How far the average value may stand from the middle of the training rows. Counts that share one
# table keep only their mean, so they get more room.
_SHIFT, _SHIFT_OF_COUNTS = 0.12, 0.3
_SHARE = 0.2  # of the rows, from which a change is worth a line
_FACTORS = np.geomspace(1e-6, 1e6, 481)
_NEW_UNIT = 2  # times larger or smaller


class Shift(Enum):
    SCALE = auto()  # now: times the training values
    HIGHER = auto()  # now: the share above the training rows' middle
    LOWER = auto()  # now: the share below it
    OUT_OF_RANGE = auto()  # now: the share beyond the training range
    LEVEL = auto()  # then and now: one level's share
    BLANKS = auto()  # then and now: the share that is blank
    WORDS = auto()  # now: the share of texts with no known word


@dataclass(frozen=True)
class Drift:
    column: str
    change: Shift
    now: float
    then: float = np.nan
    level: str = ""


_SENTENCES = {
    Shift.SCALE: "“{column}” is about {times} times its size in training. Has its unit changed?",
    Shift.HIGHER: "“{column}” has moved up: {now} of its values are above the training middle.",
    Shift.LOWER: "“{column}” has moved down: {now} of its values are below the training middle.",
    Shift.OUT_OF_RANGE: "“{column}” has moved: {now} of its values are beyond the training range.",
    Shift.LEVEL: "“{column}” has moved: {now} are “{level}”, against {then} in training.",
    Shift.BLANKS: "“{column}” is blank in {now} of the rows, against {then} in training.",
    Shift.WORDS: "In “{column}”, {now} of the texts have no word that the model knows.",
}


def drifts(model: Model, frame: pd.DataFrame) -> list[Drift]:
    """Compare a frame that has all the model's columns. One that is all blank is passed over."""
    frame = frame.iloc[sample_rows(len(frame), _ROWS_TO_LOOK_AT)]
    rows, found = encode(model, frame), list[Drift]()
    plain = [part for part in parts(model).values() if part.name == part.column]
    n_trained = max((part.likelihood.n_values or 0 for part in plain), default=0)
    for part in plain:
        if (filled := frame[part.column].notna().to_numpy()).any():
            found += _blanks(part, filled.mean(), len(frame), n_trained)
            found += _BY_SOURCE[part.term.source](model, part, rows.take(np.flatnonzero(filled)))
    return sorted(found, key=lambda drift: drift.change.value)


def sentence(drift: Drift, shown: str) -> str:
    """Word a change in the column that is shown under this name."""
    slots = {"now": percent(drift.now), "then": percent(drift.then), "level": drift.level[:40]}
    return _SENTENCES[drift.change].format(column=shown, times=number(drift.now, 2), **slots)


def _luck(n_rows: float, n_trained: float) -> float:
    """Return how far two shares could differ by chance, at three standard errors."""
    return float(1.5 * np.sqrt(1 / n_rows + 1 / max(n_trained, 1)))


def _blanks(part: Contribution, filled: float, n_rows: int, n_trained: float) -> Iterator[Drift]:
    if n_trained and (n_values := part.likelihood.n_values) is not None:
        then, now = 1 - n_values / n_trained, 1 - filled
        if now - then > max(_SHARE, _luck(n_rows, n_trained)):
            yield Drift(part.column, Shift.BLANKS, now, then)


def _of_numbers(model: Model, part: Contribution, rows: Encoded) -> Iterator[Drift]:
    likelihood, n_trained = part.likelihood, float(model.counted.class_count.sum())
    x = np.asarray(part.values(rows), np.float64)[:, 0]
    standing = likelihood.standing(x, n_trained)
    shift, beyond = standing.mean() - 0.5, likelihood.out_of_range(x[:, None]).mean()
    allowed = _SHIFT_OF_COUNTS if likelihood.shares_one_table else _SHIFT
    # A standing is spread evenly, so its mean strays less than a share does.
    has_moved = abs(shift) > max(allowed, _luck(len(x), n_trained) / 3**0.5)
    is_beyond = beyond > max(_SHARE, 6 / n_trained) and beyond * len(x) >= min(len(x), 3)
    if (has_moved or is_beyond) and (factor := _factor(part, x, n_trained)):
        yield Drift(part.column, Shift.SCALE, factor)
    elif is_beyond:
        yield Drift(part.column, Shift.OUT_OF_RANGE, float(beyond))
    elif has_moved:
        change = Shift.HIGHER if shift > 0 else Shift.LOWER
        yield Drift(part.column, change, float(np.mean(shift * (standing - 0.5) > 0)))


def _factor(part: Contribution, x: Floats, n_trained: float) -> float | None:
    """Return a large factor that would put the values back in the middle, if there is one."""
    x = x[sample_rows(len(x), _ROWS_TO_FIND_A_SCALE)]
    scaled = (x / _FACTORS[:, None]).ravel()
    shifts = (
        part.likelihood.standing(scaled, n_trained).reshape(len(_FACTORS), -1).mean(axis=1) - 0.5
    )
    if len(x) < 3 or np.ptp(x) == 0 or not shifts[0] * shifts[-1] < 0:
        return None
    factor = float(_FACTORS[np.argmax(shifts * shifts[0] < 0)])
    is_back = part.likelihood.out_of_range(x[:, None] / factor).mean() < _SHARE
    return factor if is_back and max(factor, 1 / factor) >= _NEW_UNIT else None


def _of_levels(model: Model, part: Contribution, rows: Encoded) -> Iterator[Drift]:
    encoder, codes = model.counted.encoder, part.values(rows)[:, 0]
    table, levels = part.table(encoder), encoder.categories[part.term.positions[0]].levels
    if table is None or not table.counts.any():
        return
    sizes = pd.Series(np.bincount(codes[codes >= 0], minlength=len(levels)), pd.Index(levels))
    then = table.counts.sum(axis=0) / table.counts.sum()
    now = sizes.reindex(list(table.outcomes)).to_numpy() / len(codes)
    place = (now - then).argmax()
    if (now - then)[place] > max(_SHARE, _luck(len(codes), table.counts.sum())):
        yield Drift(part.column, Shift.LEVEL, now[place], then[place], str(table.outcomes[place]))


def _of_words(_model: Model, part: Contribution, rows: Encoded) -> Iterator[Drift]:
    unknown = 1 - part.likelihood.known(part.values(rows)).mean()
    if unknown > _SHARE:
        yield Drift(part.column, Shift.WORDS, float(unknown))


_BY_SOURCE = {"numbers": _of_numbers, "codes": _of_levels, "words": _of_words}
