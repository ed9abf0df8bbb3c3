"""Any data set's columns as counts per class, to be multiplied by hand."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nbcore.decision.by_hand import Calculation, Factor
from nbcore.errors import InputError
from nbcore.evaluation.problem import Problem
from nbcore.tables.schema import Role
from nbcore.wording import number, percent

MOST_COLUMNS, MOST_CLASSES = 5, 4
_MOST_UNCUT_VALUES, _MOST_LEVELS = 5, 200


def countable(problem: Problem) -> list[str]:
    names = [name for name, role in problem.roles.items() if role not in (Role.TEXT, Role.DATE)]
    if not names:
        raise InputError("This data set has no column of categories or numbers to count.")
    return names


def tally(problem: Problem, name: str) -> pd.DataFrame:
    """Count a column's values (rows, the commonest first) in each class. Blanks are left out."""
    values, is_labelled = problem.table.frame[name], problem.labels >= 0
    values, labels = values[is_labelled], problem.labels[is_labelled]
    if problem.roles[name].is_amount and values.nunique() > _MOST_UNCUT_VALUES:
        cut = values[values < values.max()].max()
        cut = min(cut, values.quantile(0.5, interpolation="lower"))
        sides = f"up to {number(cut, 6)}", f"over {number(cut, 6)}"
        values = pd.cut(values, [-np.inf, cut, np.inf], labels=sides)
    codes, levels = pd.factorize(values)
    n_classes, known = len(problem.classes), codes >= 0
    weights = None if problem.weights is None else problem.weights[is_labelled][known]
    cells = codes[known] * n_classes + labels[known]
    counts = np.bincount(cells, weights, len(levels) * n_classes).reshape(-1, n_classes)
    names = [f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels]
    return pd.DataFrame(counts, pd.Index(names)).iloc[
        np.argsort(-counts.sum(axis=1), kind="stable")
    ]


def choices(counts: pd.DataFrame) -> list[str]:
    return counts.index[:_MOST_LEVELS].tolist()


def work_out(problem: Problem, case: Mapping[str, tuple[pd.DataFrame, str]]) -> Calculation:
    """Work out a case, given as each column's tally and value."""
    factors = [
        Factor.counted(f"{name}: {value}", counts.loc[value], counts.sum(), k=len(counts))
        for name, (counts, value) in case.items()
    ]
    return Calculation(problem.classes, [Factor.prior(problem.class_count), *factors])


def likeliest(working: Calculation) -> list[int]:
    """Return the classes that a table has room for, in their usual order."""
    return sorted(np.argsort(-working.chances, kind="stable")[:MOST_CLASSES].tolist())


def verdict(working: Calculation) -> str:
    winner = int(working.chances.argmax())
    label, share = working.classes[winner], percent(working.chances[winner], 1)
    if working.is_vetoed:
        return f"A zero rules out every class, so only the prior is left: {share} “{label}”."
    return f"“{label}” has the highest score, and a chance of {share}."
