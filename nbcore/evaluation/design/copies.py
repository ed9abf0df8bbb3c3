"""Which of a table's rows are copies, by their identifiers or by their detail."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.duplicates import Compared, first_copies, first_twins
from nbcore.tables.schema import Role

_LEAST_SHARE = 0.01
_LETTERS_A_WORD = 5  # words are not counted, as some scripts have no spaces


def find_copies(frame: pd.DataFrame, roles: Mapping[str, Role], labels: Integers) -> Integers:
    """Return, for each row, the row that it copies; itself if it is an original."""
    evidence = [name for name, role in roles.items() if role.is_evidence]
    evidence.sort(key=lambda name: roles[name] is not Role.NUMBER)  # these part most rows at once
    columns = [_compared(frame[name], roles[name]) for name in evidence]
    own, twins = np.arange(len(labels)), first_twins(columns, labels)
    identifiers = [frame[name] for name, role in roles.items() if role is Role.IDENTIFIER]
    proven = next(filter(len, (_proven(column, twins) for column in identifiers)), own)
    kept = np.flatnonzero(proven == own)
    if np.count_nonzero(twins[kept] != kept) < _LEAST_SHARE * len(kept):
        return proven
    rest = [
        Compared(c.values[kept], None if c.n_words is None else c.n_words[kept]) for c in columns
    ]
    first = own.copy()
    first[kept] = kept[first_copies(rest, labels[kept], _LEAST_SHARE)]
    return first[proven]


def _compared(column: pd.Series, role: Role) -> Compared:
    if role is not Role.TEXT:
        return Compared(column.to_numpy() if column.dtype.kind in "iuf" else column.array)
    letters = column.astype("str").str.len().fillna(0).to_numpy(np.intp)
    return Compared(column.array, -(-letters // _LETTERS_A_WORD))


def _proven(identifier: pd.Series, twins: Integers) -> Integers:
    """Return each row's original if this identifier repeats on whole copies alone; else nothing."""
    alike = np.flatnonzero((np.bincount(twins)[twins] > 1) & identifier.notna().to_numpy())
    first = np.arange(len(twins))
    first[alike] = alike[first_twins([Compared(identifier.array[alike])], twins[alike])]
    n_copies = np.count_nonzero(first[alike] != alike)
    is_proof = n_copies and identifier.nunique() >= 0.98 * (identifier.count() - n_copies)
    return first if is_proof else first[:0]
