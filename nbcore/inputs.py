"""The X and y of a Python caller, checked and put into the core's terms.

Some messages use scikit-learn's phrases, which its estimator checks look for.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array, column_or_1d

from nbcore.arrays import Integers, smallest_integers
from nbcore.encoding.features import Columns
from nbcore.errors import InputError
from nbcore.tables.formats.frames import as_pandas
from nbcore.tables.limits import MAX_CLASSES


def as_columns(X: Any) -> tuple[Columns, bool]:
    """Return the table, and whether its columns have names of their own."""
    named = isinstance(X := as_pandas(X), pd.DataFrame)
    if isinstance(X, pd.Series) and X.dtype.kind not in "biuf":
        X = X.to_frame(X.name or "x0")
    elif not named:
        X = _as_matrix(X)
    if 0 in X.shape:
        raise InputError(
            f"X is empty: it has 0 {'feature(s)' if X.shape[0] else 'sample(s)'} "
            f"(shape={X.shape}) while a minimum of 1 is required."
        )
    if not isinstance(X, pd.DataFrame):
        return Columns(X, _positional_names(X.shape[1])), False
    table = Columns.of(X)
    if len(table.position) < len(table.names):
        twice = next(name for name in table.names if table.names.count(name) > 1)
        raise InputError(f"Two columns are named “{twice}”. Rename one.")
    return table, named


def as_labels(y: Any, n_rows: int, classes: Any = None) -> tuple[NDArray[Any], Integers]:
    """Return the sorted classes and each row's class number, which is -1 for a blank."""
    if y is None:
        raise InputError("NaiveBayes requires y to be passed, but the target y is None.")
    if not (isinstance(y := as_pandas(y), pd.Series | np.ndarray) and y.ndim == 1):
        y = column_or_1d(pd.Series(y) if isinstance(y, list) and np.ndim(y) == 1 else y, warn=True)
    if len(y) != n_rows:
        raise InputError(f"X has {n_rows} rows but y has {len(y)}. Give one label per row.")
    codes, found = _factorize(y)
    if found.dtype.kind == "f" and not (np.isfinite(found) & (found == np.floor(found))).all():
        raise InputError(
            "Unknown label type: the target is a continuous number. Cut it into classes first."
        )
    try:
        classes = np.unique(found if classes is None else _factorize(pd.Series(list(classes)))[1])
    except TypeError as error:
        raise InputError("Unknown label type: the target mixes numbers and text.") from error
    position = {label: number for number, label in enumerate(classes.tolist())}
    if strangers := [label for label in found.tolist() if label not in position]:
        raise InputError(
            f"The class {strangers[0]!r} is new. Name every class in the first call, with classes=."
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(f"The target has {len(classes):,} classes; the limit is {MAX_CLASSES}.")
    numbers = [*(position[label] for label in found.tolist()), -1]
    small = smallest_integers(len(classes))
    in_order = numbers[:-1] == list(range(len(found)))
    return classes, codes.astype(small) if in_order else np.array(numbers, small).take(codes)


def labelled_rows(table: Columns, labels: Integers) -> tuple[Columns, Integers]:
    if labels.min() >= 0:
        return table, labels
    return Columns(table.data[labels >= 0], table.names), labels[labels >= 0]


def stacked(tables: list[Columns]) -> Columns:
    """Return a copy of the tables, one below the other, with the first one's columns."""
    names, pieces = tables[0].names, [table.data for table in tables]
    if any(map(sparse.issparse, pieces)):
        return Columns(sparse.vstack([sparse.csr_array(piece) for piece in pieces], "csr"), names)
    if not any(isinstance(piece, pd.DataFrame) for piece in pieces):
        return Columns(np.concatenate(pieces), names)
    frames = [pd.DataFrame(t.data).set_axis(t.names, axis=1).reindex(columns=names) for t in tables]
    whole = pd.concat(frames, ignore_index=True).infer_objects()
    whole.attrs = getattr(pieces[0], "attrs", {})
    return Columns(whole, names)


def by_name(settings: Mapping[Any, Any] | None) -> dict[str, Any]:
    return {str(column): value for column, value in (settings or {}).items()}


def indexed_like(X: Any, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(X.index) if isinstance(X, pd.DataFrame | pd.Series) else frame


def _factorize(y: Any) -> tuple[Integers, NDArray[Any]]:
    if isinstance(y.dtype, np.dtype) and y.dtype.kind == "i":
        y = np.asarray(y)
        if y.min() == 0 and y.max() < MAX_CLASSES and (counts := np.bincount(y)).all():
            return y, np.arange(len(counts), dtype=y.dtype)
    codes, found = pd.factorize(y)
    found = np.asarray(found)
    numbers = found.dtype == object and not any(isinstance(label, str) for label in found)
    return codes, np.array(found.tolist()) if numbers else found


def _as_matrix(X: Any) -> Any:
    if sparse.issparse(X) and X.ndim == 2:
        return sparse.csr_array(X)
    if type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "biuf":
        return X
    if isinstance(X, list | tuple) or (isinstance(X, np.ndarray) and X.dtype.kind in "OUT"):
        cells = np.asarray(X, dtype=object)
        if cells.ndim <= 2 and any(isinstance(cell, str) for cell in cells.flat):
            return pd.DataFrame(cells).add_prefix("x").infer_objects()
    if X is None or isinstance(X, str | dict):
        raise InputError("X must be a table: a DataFrame, an array, or a list of rows or texts.")
    try:
        return check_array(X, dtype=np.float64, ensure_all_finite=False)
    except ValueError as error:
        raise InputError(str(error)) from error


@cache
def _positional_names(n_columns: int) -> tuple[str, ...]:
    return tuple(f"x{position}" for position in range(n_columns))
