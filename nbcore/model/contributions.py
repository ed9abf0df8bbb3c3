"""A model taken apart column by column, to explain it and to draw it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.arrays import Floats, Matrix
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.encoding.features import Columns
from nbcore.likelihoods.base import Likelihood, OutcomeTable, Scorer
from nbcore.model.model import Model
from nbcore.model.terms import Term

PRIOR = "prior"
BLANK, UNSEEN, OUT_OF_RANGE = "blank", "unseen", "out of range"


@dataclass(frozen=True, eq=False)
class Contribution:
    """One column's share of a term."""

    name: str
    column: str  # the table's column; it differs from the name for the parts of a date
    term: Term  # narrowed to this column
    scorer: Scorer
    whole: Term

    @property
    def likelihood(self) -> Likelihood:
        return self.term.likelihood

    def values(self, rows: Encoded) -> Matrix:
        return self.term.values(rows)

    def table(self, encoder: Encoder) -> OutcomeTable | None:
        """Return the counts and chances of this column's outcomes; None for a bell."""
        return self.scorer.table(self.term.outcomes(encoder))

    def evidence(self, rows: Encoded) -> Floats:
        """Return what this column adds to each class's score, classes by rows."""
        if self.term is self.whole or self.whole.offset is None:
            return self.term.evidence(self.scorer, rows)
        own = replace(self.term, offset=None).evidence(self.scorer, rows)
        known = self.whole.likelihood.known(self.whole.values(rows)) * (self.whole.weight > 0)
        return own + self.whole.offset[:, None] * known / len(self.whole.positions)


def parts(model: Model, by_column: bool = True) -> dict[str, Contribution]:
    """Return the model's parts by name. Without `by_column`, the number terms stay whole."""
    encoder, found = model.counted.encoder, {}
    for whole, scorer in zip(model.counted.terms, model.scorers, strict=True):
        if whole.source == "numbers" and not (by_column and whole.likelihood.has_columns):
            found["counts"] = Contribution("counts", "", whole, scorer, whole)
            continue
        for j, (position, name) in enumerate(
            zip(whole.positions, whole.names(encoder), strict=True)
        ):
            column = encoder.categories[position].column if whole.source == "codes" else name
            found[name] = Contribution(name, column, *_narrowed(whole, scorer, j), whole)
    return found


def evidence_by_column(
    model: Model, found: dict[str, Contribution], rows: Encoded
) -> Iterator[tuple[str, Floats]]:
    """Yield each column's evidence, with half of that of each pair that it is in."""
    encoder = model.counted.encoder
    halves = [(pair.names(encoder), pair.evidence(rows) / 2) for pair in model.counted.pairs]
    for name, part in found.items():
        yield name, part.evidence(rows) + sum(half for names, half in halves if name in names)


def pushes(model: Model, rows: Encoded, for_class: int, against: int) -> pd.DataFrame:
    """Split each row's log-odds of one class against another: the prior, and a push per column."""
    table = {PRIOR: np.full(len(rows), model.log_prior[for_class] - model.log_prior[against])}
    vetoed = model.vetoed(rows)
    found = parts(model, by_column=not sparse.issparse(rows.numbers))
    for name, scores in evidence_by_column(model, found, rows):
        with np.errstate(invalid="ignore"):  # a column may veto both classes
            push = np.where(vetoed, 0, scores[for_class] - scores[against])
        table[f"{name} (column)" if name == PRIOR else name] = push
    return pd.DataFrame(table)


def cell_notes(model: Model, table: Columns, rows: Encoded) -> pd.DataFrame:
    """Mark each cell that is blank, never seen in training or outside the training range."""
    notes = {}
    for name, part in parts(model, by_column=not sparse.issparse(rows.numbers)).items():
        values, likelihood = part.values(rows), part.likelihood
        codes = np.zeros(len(rows), np.int8)
        if part.term.source != "numbers" or not part.column:
            codes[~likelihood.known(values)] = 2
        else:
            codes[likelihood.out_of_range(values)] = 3
        if part.column:
            codes[table.series(part.column).isna().to_numpy()] = 1
        notes[name] = pd.Categorical.from_codes(codes, pd.Index(["", BLANK, UNSEEN, OUT_OF_RANGE]))
    return pd.DataFrame(notes)


def _narrowed(whole: Term, scorer: Scorer, j: int) -> tuple[Term, Scorer]:
    if len(whole.positions) == 1:
        return whole, scorer
    alone = scorer.column(j)
    return replace(whole, positions=whole.positions[j : j + 1], likelihood=alone.source), alone
