"""A later file made fit for a model, with a line for each way in which it is unlike training."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.checks import drift
from nbcore.decision.costs import Costs
from nbcore.decision.grading import Promise
from nbcore.errors import InputError
from nbcore.model.contributions import parts
from nbcore.model.model import Model
from nbcore.tables.table import Misfit
from nbcore.wording import counted, listing

_MOST_CHANGES = 6
_MOST_CASES = 500_000  # that a frequency table is spelled out to


def cases_in(frame: pd.DataFrame, promise: Promise) -> tuple[Integers, Floats]:
    """Return the row of each case, and its weight, by the column that weighed the training rows."""
    cells = frame.get(promise.weight, pd.Series(1.0, frame.index))
    weights = pd.to_numeric(cells, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    rows = np.flatnonzero(np.isfinite(weights) & (weights > 0))
    if not len(rows):
        return np.arange(len(frame)), np.ones(len(frame))
    if promise.counts_cases and weights[rows].sum() <= _MOST_CASES:
        rows = np.repeat(rows, np.ceil(weights[rows]).astype(np.intp))
        return rows, np.ones(len(rows))
    return rows, weights[rows]


def in_proportion(rows: Integers, weights: Floats) -> Integers:
    """Return as many rows again, each about as often as its weight asks.

    >>> in_proportion(np.arange(4), np.array([6.0, 0.1, 1.8, 0.1])).tolist()
    [0, 0, 0, 2]
    """
    ends = np.cumsum(weights / weights.mean())
    return rows[np.searchsorted(ends, np.arange(len(rows)) + 0.5)]


def unread(model: Model, misfits: Sequence[Misfit]) -> list[str]:
    return [
        f"“{misfit.column}” could not be read in {counted(misfit.count, 'row')}, such as "
        f"“{misfit.example[:40]}”. It gives no evidence there."
        for misfit in misfits
        if misfit.column in model.counted.encoder.columns
    ]


def changes(model: Model, frame: pd.DataFrame, shown: Callable[[str], str]) -> list[str]:
    """Name the columns that moved or changed scale, the gravest first."""
    found = drift.drifts(model, frame)
    lines = [drift.sentence(each, shown(each.column)) for each in found[:_MOST_CHANGES]]
    if rest := [f"“{shown(each.column)}”" for each in found[_MOST_CHANGES:]]:
        lines.append(f"These have moved too: {listing(rest, 100)}.")
    return lines


def fitted_to(model: Model, costs: Costs, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Blank out what the model cannot read in a new file, and say what that was."""
    encoder, notes = model.counted.encoder, []
    missing = [name for name in encoder.columns if name not in frame]
    if len(missing) == len(encoder.columns):
        raise InputError(
            f"This file has none of the model's columns, such as {_named(missing)}. "
            "Give its columns the same names as in training."
        )
    if missing:
        notes.append(f"The file lacks {_named(missing)}, so the scores rest on the other columns.")
    if empty := [name for name in encoder.columns if name in frame and frame[name].isna().all()]:
        notes.append(f"No row has a value for {_named(empty)} that the model can read.")
    if costs.loss_column and costs.loss_column not in frame:
        notes.append(
            f"With no “{costs.loss_column}”, each loss counts as {costs.money(costs.loss)}."
        )
    frame = frame.reindex(columns=[*frame.columns, *missing])
    for category in encoder.categories:
        column = frame[category.column]
        if (new := (category.encode(column) < 0) & column.notna().to_numpy()).any():
            examples = "" if category.part else f" ({_named(column[new].unique()[:50].tolist())})"
            notes.append(
                f"“{category.name}” has a value not seen in training{examples} in "
                f"{counted(int(new.sum()), 'row')}. It gives no evidence there."
            )
    for name, piece in parts(model).items():
        if piece.likelihood.shares_one_table and (negative := frame[name] < 0).any():
            frame[name] = frame[name].mask(negative)
            notes.append(
                f"“{name}” is negative in {counted(int(negative.sum()), 'row')}, which a count "
                "cannot be. It gives no evidence there."
            )
    return frame, notes


def _named(names: list[str]) -> str:
    return listing([f"“{str(name)[:40]}”" for name in names])
