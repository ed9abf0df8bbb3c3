"""A model taken apart column by column, to explain it and to draw it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.arrays import Floats, Matrix
from nbcore.encoding.encoder import Encoded
from nbcore.encoding.features import Columns
from nbcore.likelihoods.base import Likelihood, Scorer
from nbcore.likelihoods.bernoulli import Bernoulli
from nbcore.likelihoods.binned import Binned
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.multinomial import Shares
from nbcore.model.model import Model, evidence
from nbcore.model.terms import Term

PRIOR = "prior"
BLANK, UNSEEN, OUT_OF_RANGE = "blank", "unseen", "out of range"


@dataclass(frozen=True, eq=False)
class Part:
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

    def evidence(self, rows: Encoded) -> Floats:
        """Return what this column adds to each class's score, classes by rows."""
        if self.term is self.whole or self.whole.offset is None:
            return evidence(self.term, self.scorer, rows)
        own = evidence(replace(self.term, offset=None), self.scorer, rows)
        known = self.whole.likelihood.known(self.whole.values(rows)) * (self.whole.weight > 0)
        return own + self.whole.offset[:, None] * known / len(self.whole.positions)


def parts(model: Model, by_column: bool = True) -> dict[str, Part]:
    """Return the model's parts by name. Without `by_column`, the number terms stay whole."""
    encoder, found = model.counted.encoder, {}
    for whole, scorer in zip(model.counted.terms, model.scorers, strict=True):
        if whole.source == "numbers" and (not by_column or whole.likelihood.kind == "words"):
            found["counts"] = Part("counts", "", whole, scorer, whole)
            continue
        for j, (position, name) in enumerate(
            zip(whole.positions, whole.names(encoder), strict=True)
        ):
            column = encoder.categories[position].column if whole.source == "codes" else name
            found[name] = Part(name, column, *_narrowed(model, whole, scorer, j), whole)
    return found


def pushes(model: Model, rows: Encoded, for_class: int, against: int) -> pd.DataFrame:
    """Split each row's log-odds of one class against another: the prior, and a push per part."""
    table = {PRIOR: np.full(len(rows), model.log_prior[for_class] - model.log_prior[against])}
    vetoed = model.vetoed(rows)
    for name, part in parts(model, by_column=not sparse.issparse(rows.numbers)).items():
        scores = part.evidence(rows)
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
        elif isinstance(likelihood, Gaussian | Binned):
            codes[((values < likelihood.low) | (values > likelihood.high))[:, 0]] = 3
        elif isinstance(part.scorer, Shares) and part.scorer.limits is not None:
            codes[((values < 0) | (values > part.scorer.limits))[:, 0]] = 3
        if part.column:
            codes[table.series(part.column).isna().to_numpy()] = 1
        notes[name] = pd.Categorical.from_codes(codes, pd.Index(["", BLANK, UNSEEN, OUT_OF_RANGE]))
    return pd.DataFrame(notes)


def _narrowed(model: Model, whole: Term, scorer: Scorer, j: int) -> tuple[Term, Scorer]:
    if len(whole.positions) == 1:
        return whole, scorer
    term = replace(whole, positions=whole.positions[j : j + 1])
    if isinstance(scorer, Shares):  # the shares depend on all the columns together
        return term, scorer.column(j)
    assert isinstance(whole.likelihood, Gaussian | Bernoulli | Categorical)
    alone = whole.likelihood.column(j)
    return replace(term, likelihood=alone), alone.smooth(model.smoothing)
