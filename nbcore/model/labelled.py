"""What a model has learned, as tables with one row per class."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from nbcore.likelihoods.bernoulli import Chances
from nbcore.likelihoods.binned import Steps
from nbcore.likelihoods.categorical import Tables
from nbcore.likelihoods.gaussian import Bells
from nbcore.likelihoods.multinomial import Shares
from nbcore.likelihoods.words import WordScores
from nbcore.model.contributions import Part, parts
from nbcore.model.model import Model
from nbcore.model.recipe import KINDS
from nbcore.wording import number


def bells(model: Model, classes: Sequence[Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the means and the variances of the columns that have a bell."""
    found = {name: p.scorer for name, p in parts(model).items() if isinstance(p.scorer, Bells)}
    means = {name: bell.mean[:, 0] for name, bell in found.items()}
    variances = {name: bell.variance[:, 0] * bell.source.varies for name, bell in found.items()}
    return pd.DataFrame(means, pd.Index(classes)), pd.DataFrame(variances, pd.Index(classes))


def probability_table(model: Model, part: Part, classes: Sequence[Any]) -> pd.DataFrame | None:
    """Return P(outcome | class) for one part, or None for a bell."""
    encoder, scorer = model.counted.encoder, part.scorer
    outcomes: Sequence[Any]
    if isinstance(scorer, Tables):
        seen, levels = scorer.source.seen, encoder.categories[part.term.positions[0]].levels
        log_p, outcomes = scorer.log_p[:, seen], [levels[i] for i in np.flatnonzero(seen[1:])]
    elif isinstance(scorer, Steps):
        log_p, outcomes = scorer.log_p, ranges(scorer.source.edges.tolist())
    elif isinstance(scorer, Chances):
        cut = number(scorer.source.cuts[0], digits=6)
        log_p, outcomes = np.hstack([scorer.log_no, scorer.log_yes]), [f"≤ {cut}", f"> {cut}"]
    elif isinstance(scorer, Shares):
        log_p, outcomes = scorer.log_p, [part.name]
    elif isinstance(scorer, WordScores):
        is_text = part.term.source == "words"
        words = encoder.texts[part.term.positions[0]].vocabulary if is_text else encoder.numbers
        log_p = scorer.inner.log_p if isinstance(scorer.inner, Shares) else scorer.inner.log_yes
        outcomes = [words[i] for i in scorer.source.kept]
    else:
        return None
    return pd.DataFrame(np.exp(log_p), pd.Index(classes), pd.Index(outcomes))


def choices(model: Model) -> pd.DataFrame:
    """Return each column's likelihood, weight and the reason for the choice."""
    rows = {
        name: (KINDS[part.likelihood.kind], part.term.weight, part.term.reason)
        for name, part in parts(model).items()
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["likelihood", "weight", "reason"])


def ranges(edges: list[float]) -> list[str]:
    """Name the bins around these edges, with enough digits to tell them apart.

    >>> ranges([1.5, 20.0])
    ['below 1.5', '1.5 to 20', '20 and up']
    """
    if not edges:
        return ["any value"]
    spellings = ([number(edge, digits) for edge in edges] for digits in range(3, 18))
    names = next(names for names in spellings if len(set(names)) == len(names))
    return [
        f"below {names[0]}",
        *(f"{a} to {b}" for a, b in pairwise(names)),
        f"{names[-1]} and up",
    ]
