"""Columns that give the answer away: by their values, their words, or being filled in at all."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Integers
from nbcore.encoding.encoder import Encoder
from nbcore.encoding.features import Columns
from nbcore.encoding.text import Text
from nbcore.evaluation.folds import train_on_splits
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import Cases
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.recipe import Recipe
from nbcore.splits import Dependence
from nbcore.tables.schema import Role
from nbcore.wording import listing

# Doubt is how often rows that a column cannot tell apart differ in class: 1 by chance, 0 for never.
_NO_DOUBT, _LITTLE_DOUBT, _MUCH_DOUBT = 0.025, 0.15, 0.7
_FEWEST_DIFFERENCES = 15  # expected by chance
_MOST_TEXTS, _MOST_LETTERS = 1_500, 1_000


@dataclass(frozen=True)
class Leak:
    column: str
    is_by_blanks: bool  # it is whether the cell is filled in that tells


def leaks(problem: Problem) -> list[Leak]:
    """Return the columns that settle the class alone, or nearly so while no other comes close."""
    frame, cases = problem.glimpse
    labels, groups = cases.labels, cases.dependence.groups
    doubts = {
        name: _doubt_of_words(frame[name], cases)
        if role is Role.TEXT
        else _doubt(frame[name], role, labels, groups)
        for name, role in problem.roles.items()
        if name != problem.design.time  # neighbours in time are alike, but never tested together
    }
    doubt = pd.Series(doubts, dtype=float).sort_values(kind="stable")
    towers = len(doubt) > 1 and doubt[doubt > _LITTLE_DOUBT].min() > _MUCH_DOUBT
    found = []
    for name in map(str, doubt.index):
        # Honest text often tells nearly all, so only a column of another kind can tower.
        most = _LITTLE_DOUBT if towers and problem.roles[name] is not Role.TEXT else _NO_DOUBT
        is_by_blanks = _is_filled_for_one_class(frame[name].notna().to_numpy(), labels)
        if is_by_blanks or doubt[name] <= most:
            found.append(Leak(name, is_by_blanks))
    return found


def leak_warning(problem: Problem, shown: Callable[[str], str] = str) -> str:
    """Return a warning for whoever sees the scores without the checks; empty if none is due."""
    return warning_about([shown(leak.column) for leak in leaks(problem)])


def warning_about(columns: list[str]) -> str:
    if not columns:
        return ""
    return (
        f"The answer can all but be read from {listing([f'“{name[:40]}”' for name in columns])}. "
        "If that is only known afterwards, these scores are too good to be true."
    )


def level_shares(problem: Problem, leak: Leak) -> pd.DataFrame:
    """Return each class's share of rows at each level, where a blank is a level too."""
    frame, cases = problem.glimpse
    cells = frame[leak.column]
    levels = np.where(
        cells.isna(), "Blank", "Filled in" if leak.is_by_blanks else cells.astype("str")
    )
    return pd.crosstab(cases.labels, levels, normalize="index")


def _is_filled_for_one_class(filled: Flags, labels: Integers) -> bool:
    """Whether a good part of one class has a value, and next to no other row."""
    counts, sizes = np.bincount(labels[filled], minlength=labels.max() + 1), np.bincount(labels)
    own = counts.argmax()
    others_by_chance = (len(labels) - sizes[own]) * counts[own] / sizes[own]
    return bool(
        counts[own] >= max(5, 0.25 * sizes[own])
        and others_by_chance >= _FEWEST_DIFFERENCES
        and counts.sum() - counts[own] <= _NO_DOUBT * min(others_by_chance, counts[own])
    )


def _doubt(column: pd.Series, role: Role, labels: Integers, groups: Integers | None) -> float:
    """Compare rows with neighbouring values, each group's value counting once."""
    is_ordered = role.is_amount or role is Role.DATE
    codes = pd.factorize(column, sort=is_ordered)[0]
    if groups is not None:
        once = ~pd.DataFrame({"code": codes, "group": groups}).duplicated().to_numpy()
        codes, labels = codes[once], labels[once]
    order = np.argsort(codes, kind="stable")
    differ = np.diff(labels[order]) != 0
    if not is_ordered:
        differ = differ[np.diff(codes[order]) == 0]
    if 2 * len(differ) < len(labels):
        return 1.0
    boundaries = (len(np.unique(labels)) - 1) * is_ordered
    return _beside_chance(differ.sum() - boundaries, len(differ), labels)


def _doubt_of_words(column: pd.Series, cases: Cases) -> float:
    """Count the mistakes of the textbook model on this column's words alone."""
    texts = column.iloc[:_MOST_TEXTS].astype("str").str[:_MOST_LETTERS]
    labels, groups = cases.labels[: len(texts)], cases.take(np.arange(len(texts))).dependence.groups
    encoder, rows = Encoder(texts=(Text(str(column.name)),)).learn(Columns.of(texts.to_frame()))
    cases, n_classes = (
        Cases(np.arange(len(labels)), labels, Dependence(groups)),
        int(labels.max()) + 1,
    )
    if not (splits := cases.dependence.splits(labels)):
        return 1.0
    result = train_on_splits(
        cases,
        rows,
        splits,
        lambda some, known: variants.count(encoder, some, known.labels, n_classes, Recipe("mixed")),
    ).out_of_fold(Smoothing())
    # A mistaken row differs from the neighbour on either side.
    return _beside_chance(2 * int(np.sum(result.predicted != labels)), len(labels), labels)


def _beside_chance(differences: int, comparisons: int, labels: Integers) -> float:
    by_chance = comparisons * (1 - np.square(np.bincount(labels) / len(labels)).sum())
    return 1.0 if by_chance < _FEWEST_DIFFERENCES else float(differences / by_chance)
