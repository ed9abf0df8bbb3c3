"""What a model has learned, as tables with one row per class."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbcore.model.contributions import Contribution, parts
from nbcore.model.model import Model
from nbcore.model.recipe import KINDS


def bells(model: Model, classes: Sequence[Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the means and the variances of the columns that have a bell."""
    found = {name: bell for name, part in parts(model).items() if (bell := part.scorer.bell())}
    means, variances = ({name: bell[i] for name, bell in found.items()} for i in (0, 1))
    return pd.DataFrame(means, pd.Index(classes)), pd.DataFrame(variances, pd.Index(classes))


def probability_table(
    model: Model, part: Contribution, classes: Sequence[Any]
) -> pd.DataFrame | None:
    """Return P(outcome | class) for one column, or None for a bell."""
    if (table := part.table(model.counted.encoder)) is None:
        return None
    return pd.DataFrame(np.exp(table.log_p), pd.Index(classes), pd.Index(table.outcomes))


def pairs(model: Model) -> pd.DataFrame:
    """Return each pair's two columns, and its share of what all the pairs gain."""
    found = [(*pair.names(model.counted.encoder), pair.share) for pair in model.counted.pairs]
    return pd.DataFrame(found, columns=["first", "second", "share"])


def choices(model: Model) -> pd.DataFrame:
    """Return each column's likelihood, weight and the reason for the choice."""
    rows = {
        name: (KINDS[part.likelihood.kind], part.term.weight, part.term.why)
        for name, part in parts(model).items()
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["likelihood", "weight", "reason"])
