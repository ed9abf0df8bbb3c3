"""What pushes rows towards a class or away from it, for many rows at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.arrays import Flags, Floats, Integers, sample_rows
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.study import Study
from nbcore.model.contributions import Contribution, evidence_by_column, parts
from nbcore.model.model import Model
from nbcore.model.pairs import Pair

N_REASONS = 3
STRONGEST = 12.0  # log-odds shown for a veto, which is infinite
_TOGETHER = " together with "
_FAINTEST = 0.01
_MIDDLING = 0.1  # a number this near the middle of the rows is neither high nor low
_ROWS_TO_WEIGH = 2_000
Naming = Callable[[str], str]  # from a column's name to what the user calls it
Spelling = Callable[[Integers], pa.Array]  # from some rows to their reasons in words


@dataclass(frozen=True, eq=False)
class Contest:
    """One class against another, or against all the others in proportion to their priors."""

    positive: int
    rivals: Integers
    log_shares: Floats

    @classmethod
    def of(cls, model: Model, positive: int, against: int | None = None) -> "Contest":
        rivals = np.setdiff1d(np.flatnonzero(model.prior), [positive])
        if against is not None or not rivals.size:
            return cls(positive, np.array([against or 0]), np.zeros(1))
        return cls(positive, rivals, np.log(model.prior[rivals] / model.prior[rivals].sum()))

    def push(self, evidence: Floats) -> Floats:
        """Return the log-odds that evidence, classes by rows, would add if it were all there is."""
        with np.errstate(invalid="ignore"):  # ruling out both sides favours neither
            theirs = np.logaddexp.reduce(evidence[self.rivals] + self.log_shares[:, None])
            return np.nan_to_num(evidence[self.positive] - theirs, posinf=1e9, neginf=-1e9)


def importance(study: Study, against: int | None = None) -> pd.Series:
    """Return the average size of each column's push in log-odds, largest first."""
    rows = study.fitted.rows.take(sample_rows(len(study.fitted.rows), _ROWS_TO_WEIGH))
    contest = Contest.of(study.model, study.positive, against)
    sizes = {
        name: np.abs(contest.push(evidence)).clip(max=STRONGEST).mean()
        for name, evidence in evidence_by_column(study.model, study.parts, rows)
    }
    return pd.Series(sizes).sort_values(ascending=False, kind="stable")


def word_evidence(part: Contribution, rows: Encoded) -> tuple[Integers, Integers, Floats]:
    """Return each known word's row, its place in the vocabulary, and its evidence by class."""
    homes, words, scores = part.scorer.words(part.values(rows))
    with np.errstate(invalid="ignore"):
        return homes, words, scores * part.term.weight


def main_reasons(
    model: Model, rows: Encoded, positive: int, towards: Flags, shown: Naming = str
) -> list[pa.Array]:
    """Word each row's strongest pushes: those `towards` the class, or else those away from it."""
    sign = np.where(towards, 1.0, -1.0) * ~model.vetoed(rows)
    contest = Contest.of(model, positive)
    candidates = [
        candidate
        for part in parts(model).values()
        if part.term.weight and part.column
        for candidate in _candidates(model, part, rows, contest, sign, shown)
    ]
    candidates += [
        (sign * contest.push(pair.evidence(rows)), partial(_pair_reason, model, pair, rows, shown))
        for pair in model.counted.pairs
    ]
    strengths = np.array([*(strength for strength, _ in candidates), np.zeros(len(rows))])
    verbs, columns = pa.array(["Lowered by ", "Raised by "]).take(towards.astype(np.int8)), []
    for _ in range(N_REASONS):
        best = np.where(strengths.max(axis=0) > _FAINTEST, strengths.argmax(axis=0), -1)
        strengths[best, np.arange(len(rows))] = 0
        texts = [
            candidates[c][1](members) if c >= 0 else pa.nulls(len(members), pa.string())
            for c in np.unique(best)
            for members in [np.flatnonzero(best == c)]
        ]
        back = np.argsort(np.argsort(best, kind="stable"))
        columns.append(pc.binary_join_element_wise(verbs, pa.concat_arrays(texts).take(back), ""))
    return columns


def values_in_words(
    model: Model, part: Contribution, rows: Encoded, members: Integers, shown: Naming = str
) -> pa.Array:
    """Spell some rows' values of a number or a category, as "name = value"."""
    return pc.binary_join_element_wise(
        shown(part.name), _spelled(model, part, rows, members), " = "
    )


def pair_steps(model: Model, row: Encoded, shown: Naming = str) -> list[tuple[str, Floats]]:
    """Name each pair by one row's values, beside what it adds to every class's score."""
    found, only = parts(model) if model.counted.pairs else {}, np.zeros(1, np.intp)
    return [
        (
            _TOGETHER.join(
                values_in_words(model, found[name], row, only, shown)[0].as_py()
                for name in pair.names(model.counted.encoder)
            ),
            pair.evidence(row)[:, 0],
        )
        for pair in model.counted.pairs
    ]


def _pair_reason(
    model: Model, pair: Pair, rows: Encoded, shown: Naming, members: Integers
) -> pa.Array:
    found, names = parts(model), pair.names(model.counted.encoder)
    halves = (_reason(model, found[name], rows, shown, members) for name in names)
    return pc.binary_join_element_wise(*halves, _TOGETHER)


def _reason(
    model: Model, part: Contribution, rows: Encoded, shown: Naming, members: Integers
) -> pa.Array:
    """Spell a category as "name = value", and a number as "low name: value"."""
    if part.term.source == "codes":
        return values_in_words(model, part, rows, members, shown)
    x = part.values(rows)[members, 0].astype(np.float64)
    below = part.likelihood.standing(x, model.counted.class_count.sum())
    names = pa.array([f"{level}{shown(part.name)}" for level in ("", "low ", "high ")])
    levels = (below < 0.5 - _MIDDLING) + 2 * (below > 0.5 + _MIDDLING)
    spelled = _spelled(model, part, rows, members)
    return pc.binary_join_element_wise(names.take(levels), spelled, ": ")


def _spelled(model: Model, part: Contribution, rows: Encoded, members: Integers) -> pa.Array:
    values = part.values(rows)[members, 0]
    if part.term.source == "codes":
        levels = model.counted.encoder.categories[part.term.positions[0]].levels
        spelled = pa.array(map(str, levels), pa.string()).take(pa.array(values, mask=values < 0))
    else:
        values = values.astype(np.float64)
        rounded = np.where(np.abs(values) >= 10, values.round(2), values.round(6))
        spelled = pa.array(rounded, from_pandas=True).cast(pa.string())
    return spelled.fill_null("not known")


def _candidates(
    model: Model, part: Contribution, rows: Encoded, contest: Contest, sign: Floats, shown: Naming
) -> Iterator[tuple[Floats, Spelling]]:
    """Yield a column's strength in each row; for a text, that of each of its strongest words."""
    if part.term.source != "words":
        strength = sign * contest.push(part.evidence(rows))
        yield strength, partial(_reason, model, part, rows, shown)
        return
    vocabulary = pa.array(
        model.counted.encoder.texts[part.term.positions[0]].vocabulary, pa.string()
    )
    homes, words, evidence = word_evidence(part, rows)
    strengths = sign[homes] * contest.push(evidence)
    order = np.lexsort((-strengths, homes))
    places = np.arange(len(homes)) - np.searchsorted(homes, homes)
    for place in range(N_REASONS):
        cells, strength, word = (
            order[places == place],
            np.zeros(len(rows)),
            np.zeros(len(rows), int),
        )
        strength[homes[cells]], word[homes[cells]] = strengths[cells], words[cells]
        yield strength, partial(_quoted, vocabulary, word)


def _quoted(vocabulary: pa.Array, words: Integers, members: Integers) -> pa.Array:
    return pc.binary_join_element_wise("the word “", vocabulary.take(words[members]), "”", "")
