"""Suggest what to predict, and turn a column into classes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api import types

from nbcore.errors import InputError
from nbcore.tables.formats.frames import EXACT_LABELS
from nbcore.tables.grid import at_places
from nbcore.tables.labels import (
    NO,
    YES,
    commonest_spellings,
    label_key,
    label_text,
    name_words,
    natural_order,
    vocabulary,
)
from nbcore.tables.limits import MAX_CLASSES
from nbcore.tables.schema import Role
from nbcore.tables.table import Table

_CLASS_WORDS = vocabulary("class clase klasse класс")
_TARGET_NAMES = _CLASS_WORDS | vocabulary("target label y outcome objetivo")
_OUTCOME_WORDS = _TARGET_NAMES - {"y"} | vocabulary(
    "approved attrition cancelled canceled churn churned converted default defaulted diagnosis "
    "exited fraud fraudulent intent response result sentiment spam species survived "
    "abandono baixa baja fraude impago resultado kundigung отток"
)
_WEAK_WORDS = vocabulary("bought category left loan purchased quality segment status subscribed")
_OF_INTEREST = YES | vocabulary(
    "1 positive pos fraud fraudulent spam churn churned default bad malignant left"
)
_NOTE_WORDS = vocabulary(
    "comment comments memo note notes remark remarks summary comentarios notas observaciones "
    "bemerkung bemerkungen комментарий примечание"
)
_UNDECIDED = vocabulary("tba tbc tbd pending")
_MOST_UNDECIDED = 0.2  # any commoner, and it is a class of its own
_ENOUGH_ROWS = 30
_NEVER_CLASSES = (Role.TEXT, Role.DATE)
_MOST_FRACTIONAL_CLASSES = 12


def suggest_target(table: Table) -> str:
    """Return the column that most looks like an outcome, by its name, values and place."""
    if table.declared_target in table.frame.columns:
        return str(table.declared_target)
    if settled := _outcome_that_never_varies(table):
        return settled
    columns = [column for column in table.schema.columns if column.role.is_evidence]
    columns = columns or list(table.schema.columns)

    rows = table.frame.iloc[:: len(table.frame) // 5_000 + 1]
    blank_share = rows.isna().mean()
    has_blanks, is_sparse = blank_share > 0, blank_share > 0.5
    is_note = {name: not _NOTE_WORDS.isdisjoint(name_words(name)[-1:]) for name in rows}
    answers = ((name, cells.dropna().unique()) for name, cells in rows.items())
    yes_or_no = {name for name, found in answers if len(found) <= 6 and _is_yes_or_no(found)}
    has_named_answer = any(not _OUTCOME_WORDS.isdisjoint(name_words(n)) for n in yes_or_no)
    # Notes and side tables are often added to the right of the outcome.
    last = max(
        (place for place, c in enumerate(columns) if not (is_note[c.name] or is_sparse[c.name])),
        default=len(columns) - 1,
    )

    def promise(place: int) -> tuple[bool, float, int]:
        name, role = columns[place].name, columns[place].role
        words, levels = name_words(name), rows[name].nunique()
        is_label = role in (Role.FLAG, Role.CATEGORY)
        most = min(MAX_CLASSES if is_label else 20, len(rows) - 1)
        can_be_classes = role is Role.FLAG or (2 <= levels <= most and role not in _NEVER_CLASSES)
        # Beside a yes or no such as Survived, a Class of several values is a ticket's or a pupil's.
        is_outdone = has_named_answer and levels > 2 and not _CLASS_WORDS.isdisjoint(words)
        clues = (
            (4, " ".join(words) in _TARGET_NAMES and not is_outdone),
            (4, not _OUTCOME_WORDS.isdisjoint(words)),
            (3.5, not _WEAK_WORDS.isdisjoint(words[-1:])),
            (3, place in (last, len(columns) - 1)),
            (2.5, name.endswith("?")),
            (1.5 / max(len(yes_or_no), 1), name in yes_or_no),  # one among many says little
            (-3.5, is_sparse[name]),
            (-4, is_note[name]),
            (3, has_blanks.mean() > 0.75 and not has_blanks[name]),  # the rest are answers
            (1, place == 0),
            (0.5, is_label),
            (0.25, role is Role.FLAG),
        )
        return can_be_classes, sum(weight for weight, applies in clues if applies), place

    return columns[max(range(len(columns)), key=promise)].name


def _outcome_that_never_varies(table: Table) -> str | None:
    """Return a column such as a Churn that is all No, unless another is named as an outcome."""
    columns = table.schema.columns
    named = [column for column in columns if not _OUTCOME_WORDS.isdisjoint(name_words(column.name))]
    if any(column.role.is_evidence for column in named):
        return None
    for column in (*named, columns[-1]):
        if column.role is Role.CONSTANT:
            value = {label_key(cell) for cell in table.frame[column.name].dropna()[:1]}
            is_answer = value <= {"0", "1", *YES, *NO} or column is columns[-1]
            # A last column of nothing but yes, or false, is more often a consent or a setting.
            if is_answer if column in named else value & NO - {"false"}:
                return column.name
    return None


def check_has_outcome(table: Table) -> None:
    """Refuse a table whose outcome has one class, rather than predict some other column."""
    name = table.declared_target or _outcome_that_never_varies(table)
    if name in table.frame and table.frame[name].nunique() < 2:
        found = table.frame[name].dropna()[:1].tolist()
        holds = f"is “{found[0]}” in every row" if found else "is blank in every row"
        raise InputError(
            f"“{name}” {holds}, so there is nothing to learn about it. Use a file that has rows "
            "of both outcomes. To score this file, take it to the Export page. To predict another "
            "column, delete this one."
        )


def _is_yes_or_no(labels: Iterable[object]) -> bool:
    keys = set(map(label_key, labels)) - _UNDECIDED
    return len(keys) == 2 and (keys == {"0", "1"} or bool(keys & YES and keys & NO))


def suggest_class(labels: pd.Series) -> str:
    """Return the class of interest: the one that reads like yes or fraud, or else the rarest.

    Among more than two classes, those with too few rows to say much about are passed over.
    """
    counts = as_classes(labels).value_counts(sort=False)
    marked = [label for label in counts.index if label_key(label) in _OF_INTEREST]
    if len(counts) > 2:
        marked = [label for label in marked if label not in ("1", "y", "Y")]
        if not marked:
            large = counts[counts >= _ENOUGH_ROWS]
            return str(large.idxmin() if len(large) else counts.idxmax())
    return str(counts[marked].idxmin() if marked else counts.idxmin())


def as_classes(column: pd.Series) -> pd.Series:
    """Return a column as classes: text labels in natural order, with blanks left missing."""
    title = "The target" if column.name is None else f'The target "{column.name}"'
    is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and bool(column.dtype.ordered)
    codes, values = pd.factorize(column, sort=is_ordered)
    if types.is_numeric_dtype(column.dtype) and _is_continuous(
        np.asarray(values, float), len(column)
    ):
        raise InputError(
            f"{title} is a continuous number with {len(values):,} different values. "
            "Cut it into classes, such as low and high, or choose another column."
        )
    labels = [label_text(value) for value in values[: 10 * MAX_CLASSES]]
    counts = np.bincount(codes + 1, minlength=len(values) + 1)[1 : len(labels) + 1]
    if column.name not in column.attrs.get(EXACT_LABELS, ()):
        labels = commonest_spellings(labels, counts.tolist())
    classes = [label for label in dict.fromkeys(labels) if label]
    if len(classes) > MAX_CLASSES or len(values) > len(labels):
        raise InputError(
            f"{title} has {len(values):,} different values, over the limit of {MAX_CLASSES} "
            "classes. Group them into fewer, or choose another column."
        )
    if len(classes) > 2 and _is_yes_or_no(classes):
        is_undecided = [label_key(label) in _UNDECIDED for label in labels]
        if counts[is_undecided].sum() <= _MOST_UNDECIDED * counts.sum():
            classes = [label for label in classes if label_key(label) not in _UNDECIDED]
    if len(classes) < 2:
        found = f'only one class, "{classes[0]}"' if classes else "no values"
        raise InputError(f"{title} has {found}. Choose a column with at least two classes.")
    if not is_ordered:
        classes.sort(key=natural_order)
    places = at_places(pd.Index(classes).get_indexer(pd.Index(labels)), codes, -1)
    result = pd.Categorical.from_codes(places, pd.Index(classes), ordered=is_ordered)
    return pd.Series(result, index=column.index, name=column.name)


def _is_continuous(distinct: np.ndarray, rows: int) -> bool:
    if (distinct != np.floor(distinct)).any():
        return len(distinct) > min(_MOST_FRACTIONAL_CLASSES, max(rows / 2, 2))
    is_numbering = len(distinct) > 0 and np.ptp(distinct) < 1.5 * len(distinct)
    return len(distinct) > MAX_CLASSES or (
        len(distinct) > 20 and (not is_numbering or len(distinct) > rows / 2)
    )


def suggest_cuts(numbers: pd.Series, n_classes: int = 2) -> tuple[float, ...]:
    """Return round cuts that give classes of about equal size; fewer where values repeat."""
    values = _as_floats(numbers)
    values = np.sort(values[np.isfinite(values)])
    if not 2 <= n_classes <= MAX_CLASSES:
        raise InputError(f"Choose between 2 and {MAX_CLASSES} classes.")
    if not len(values) or values[0] == values[-1]:
        raise InputError(f'"{numbers.name}" has fewer than two different values to cut between.')
    above_lowest = values[np.searchsorted(values, values[0], side="right")]
    cuts = np.maximum(values[np.arange(1, n_classes) * len(values) // n_classes], above_lowest)
    slack = len(values) // (20 * n_classes)
    by_place = {
        int(np.searchsorted(values, c)): c for c in (_rounded(cut, values, slack) for cut in cuts)
    }
    return tuple(sorted(by_place.values()))


def _rounded(cut: float, ordered: np.ndarray, slack: int) -> float:
    """Return the cut with as few digits as moves no more than `slack` rows across it."""
    place = np.searchsorted(ordered, cut)
    for digits in range(1, 16):
        rounded = float(f"{cut:.{digits}g}")
        moved_to = np.searchsorted(ordered, rounded)
        if abs(moved_to - place) <= slack and 0 < moved_to < len(ordered):
            return rounded
    return float(cut)


def cut_into_classes(numbers: pd.Series, cuts: Sequence[float]) -> pd.Series:
    """Return ordered classes such as "under 10", "10 to under 20" and "20 or more"."""
    edges = np.unique(np.asarray(cuts, dtype=float))
    if not 0 < len(edges) < MAX_CLASSES or not np.isfinite(edges).all():
        raise InputError(f"Give between 1 and {MAX_CLASSES - 1} numbers to cut at.")
    shown = [f"{edge:,}".removesuffix(".0") for edge in edges.tolist()]
    between = [f"{low} to under {high}" for low, high in pairwise(shown)]
    labels = pd.Index([f"under {shown[0]}", *between, f"{shown[-1]} or more"])
    values = _as_floats(numbers)
    codes = np.where(np.isnan(values), -1, np.searchsorted(edges, values, side="right"))
    classes = pd.Categorical.from_codes(codes, labels, ordered=True)
    return pd.Series(classes, index=numbers.index, name=numbers.name)


def _as_floats(numbers: pd.Series) -> np.ndarray:
    if not types.is_numeric_dtype(numbers.dtype):
        raise InputError(f'"{numbers.name}" does not hold numbers, so it cannot be cut.')
    return numbers.to_numpy(dtype=float, na_value=np.nan)
