"""Decide what a typed column is: a number, a category, free text, an identifier ...

Most columns are judged on a small sample spread over all rows. The whole column is read only to
confirm what a sample cannot show, such as that no other value ever occurs.
"""

import re
from functools import lru_cache

import numpy as np
import pandas as pd
from pandas.api import types

from nbcore.tables.schema import Role, names
from nbcore.tables.schema.names import is_named_as_code, is_named_as_id
from nbcore.whole_numbers import are_whole

Verdict = tuple[Role, str]

_SAMPLE = 200
_LARGE_SAMPLE = 5_000
_MOST_CODE_LEVELS = 50
_FEWEST_ROWS_EACH = 4  # for a shop or a product to be learned about

# Chinese, Japanese and Thai are written without spaces: two characters count as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_WORD = re.compile(f"[{_UNSPACED}]{{1,2}}")
_NOT_A_WORD = re.compile(r"[\d@_]|://")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_PLAIN_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")

_EMPTY = Role.CONSTANT, "It has no values."
_CONSTANT = Role.CONSTANT, "Every row has the same value."
_TWO_VALUES = Role.FLAG, "It has two values."
_NUMBER = Role.NUMBER, "It holds measurements or amounts."
_CATEGORY = Role.CATEGORY, "It holds labels that repeat."


def role_of(column: pd.Series) -> Verdict:
    """Return a column's role, and the reason for it in one sentence."""
    sample = _spread(column, _SAMPLE)
    if len(sample) < min(len(column), _SAMPLE) // 2:
        column = column.dropna()
        sample = _spread(column, _SAMPLE)
    if not len(sample):
        return _EMPTY
    kind = types.infer_dtype(sample)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal") and not isinstance(
        column.dtype, pd.CategoricalDtype
    ):
        if types.is_numeric_dtype(column.dtype):
            return _role_of_numbers(column, sample.astype(float))
        return role_of(pd.to_numeric(column, errors="coerce"))

    if kind in ("datetime64", "datetime", "date", "period", "timedelta64", "timedelta"):
        if (sample == sample[0]).all() and column.nunique() == 1:
            return _CONSTANT
        return _NUMBER if kind.startswith("timedelta") else (Role.DATE, "It holds dates.")
    if kind == "boolean" and types.is_bool_dtype(column.dtype):
        return _TWO_VALUES if column.any() and not column.all() else _CONSTANT
    return _role_of_labels(column, [str(value) for value in sample])


def guess_role(column: pd.Series) -> Role:
    """Return the role of a caller's own column, whose numbers or dates may be stored as text."""
    role = role_of(column)[0]
    is_text = column.dtype == object or isinstance(column.dtype, pd.StringDtype)
    if not is_text or role not in (Role.IDENTIFIER, Role.CATEGORY) or is_named_as_code(column.name):
        return role
    cells = [text for cell in _spread(column, 500) if (text := str(cell).strip())]
    if len(set(cells)) <= min(20, len(cells) / 2):
        return role
    if all(map(_PLAIN_NUMBER.fullmatch, cells)):
        numbers = pd.Series(np.array(pd.to_numeric(cells)), name=column.name)
        return Role.NUMBER if role_of(numbers)[0].is_amount else role
    return Role.DATE if all(map(_PLAIN_DATE.fullmatch, cells)) else role


@lru_cache(maxsize=16)
def _spread_rows(count: int, size: int) -> np.ndarray:
    """Return up to `size` rows from all over a column. Do not change them."""
    if count <= size:
        return np.arange(count)
    # Uneven steps, so that data which repeats with some period cannot hide from the sample.
    fractions = (np.arange(size) + np.random.default_rng(0).random(size)) / size
    rows = (fractions * count).astype(np.intp)
    return rows[np.diff(rows, prepend=-1) > 0]


def _spread(column: pd.Series, size: int) -> np.ndarray:
    """Return the values that are present in up to `size` rows from all over the column."""
    values = column.array.take(_spread_rows(len(column), size))
    return np.asarray(values[~pd.isna(values)])


def _role_of_numbers(column: pd.Series, sample: np.ndarray) -> Verdict:
    low, high = sample.min(), sample.max()
    if low < high and (sample != np.floor(sample)).any():
        return _NUMBER
    if low == high or (low >= 0 and high <= 1):
        values = _present(column)
        low, high = values.min(), values.max()
        if low == high:
            return _CONSTANT
        if low == 0 and high == 1 and are_whole(values):
            return Role.FLAG, "It holds only 0 and 1."
    if low < 0 or not np.isfinite(high):
        return _NUMBER

    if verdict := _role_of_codes(column, sample):
        return verdict
    if low <= 10 and high <= 1_000 and (sample <= 25).mean() >= 0.9:
        values = _present(column)
        if values.min() >= 0 and are_whole(values):
            return Role.COUNT, "It holds small whole numbers, none negative."
    return _NUMBER


def _role_of_codes(column: pd.Series, sample: np.ndarray) -> Verdict | None:
    """Recognise whole numbers that name things rather than measure them."""
    words, levels = names.words_of(column.name), len(np.unique(sample))
    if is_named_as_code(column.name) and not (_present(column) % 1).any():
        is_id = is_named_as_id(column.name) or not names.PEOPLE.isdisjoint(words)
        if _distinct_share(column) > 0.9 or (is_id and _are_too_many(column, levels)):
            return _identifier(_distinct_share(column))
        return Role.CATEGORY, "Its name says that the numbers are codes."
    may_be_serial = types.is_integer_dtype(column.dtype) and names.MEASURES.isdisjoint(words)
    if may_be_serial and levels >= 0.98 * len(sample) and _is_serial(_present(column), words):
        return Role.IDENTIFIER, "It numbers the rows: each has its own whole number."
    return None


def _present(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return column.to_numpy()
    values = column.to_numpy(dtype=float, na_value=np.nan)
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values


def _is_serial(values: np.ndarray, words: list[str]) -> bool:
    """Whether whole numbers avoid repeats too well for amounts, as row numbers do."""
    count, low, high = len(values), int(values.min()), int(values.max())
    span = high - low + 1
    is_named = count >= 3 and bool(words) and words[-1] in names.SERIALS | names.NUMBERINGS - {"n"}
    is_named |= (
        count >= 10 and low >= 1_000 and len(words) == 1 and words[0] in names.NUMBERED_THINGS
    )
    is_long_code = count >= 10 and low >= 10**8 and len(str(low)) == len(str(high))
    if not (is_named or is_long_code or count <= span * 1.01 <= 11 * count):
        return False
    steps = np.diff(np.sort(values))
    if np.count_nonzero(steps) < 0.99 * len(steps):
        return False
    if is_named:
        return True
    if not (steps % 10).any():  # round amounts
        return False
    # The birthday problem: how likely are this many amounts in this span to be all different?
    draws = np.arange(min(count, span, _LARGE_SAMPLE))
    return is_long_code or bool(np.log1p(-draws / span).sum() < np.log(1e-3))


def _distinct_share(column: pd.Series) -> float:
    sample = _spread(column, _LARGE_SAMPLE)
    return len(set(map(str, sample.tolist()))) / max(len(sample), 1)


def _count_levels(column: pd.Series) -> int:
    try:
        return column.nunique()
    except TypeError:  # cells that hold lists
        return column.dropna().map(str).nunique()


def _role_of_labels(column: pd.Series, sample: list[str]) -> Verdict:
    labels = set(sample)
    if len(labels) <= 2:
        levels = _count_levels(column)
        if levels == 1:
            return _CONSTANT
        if levels == 2 and (len(sample) > 2 or len(" ".join(labels).split()) < 6):
            return _TWO_VALUES

    name = names.words_of(column.name)
    share = len(labels) / len(sample)
    is_named_as_text = not names.TEXTS.isdisjoint(name)
    if share <= 0.5 and len(labels) <= 30 and not is_named_as_text:
        return _CATEGORY
    if _is_prose(labels, share, name):
        return Role.TEXT, "It holds free text."
    if share > 0.6 and len(column) > _SAMPLE:
        share = _distinct_share(column)
    names_a_thing = is_named_as_id(column.name) or not names.PEOPLE.isdisjoint(name[-1:])
    if names_a_thing and _are_too_many(column, len(labels)):
        return _identifier(_distinct_share(column))
    is_marked = (
        is_named_as_id(column.name)
        or not names.PERSONAL_NAMES.isdisjoint(name)
        or all(_NOT_A_WORD.search(label) and len(label) > 3 for label in labels)
    )
    if share > (0.6 if len(sample) >= 50 else 0.9) and (is_marked or len(sample) >= 12):
        return _identifier(share)
    return _CATEGORY


def _are_too_many(ids: pd.Series, sampled_levels: int) -> bool:
    """Whether ids are too many for a category. Shops may be many, if each has several rows."""
    return sampled_levels > _MOST_CODE_LEVELS and not (
        names.is_named_as_lasting(ids.name) and _distinct_share(ids) <= 1 / _FEWEST_ROWS_EACH
    )


def _identifier(distinct_share: float) -> Verdict:
    if distinct_share > 0.9:
        return Role.IDENTIFIER, "Nearly every row has its own name or code."
    return Role.IDENTIFIER, "It names a person or thing, and repeats: some have several rows."


def _is_prose(labels: set[str], distinct_share: float, name: list[str]) -> bool:
    ordered = sorted(labels)
    some = ordered[:: max(1, len(ordered) // 40)]
    tokens = _UNSPACED_WORD.sub(r" \g<0> ", " ".join(label[:200] for label in some)).split()
    words = [token for token in tokens if not _NOT_A_WORD.search(token)]
    length = len(words) / len(some)
    if not names.TEXTS.isdisjoint(name):
        return length >= 3 or (length > 1.2 and distinct_share > 0.5)
    if length < 1.8 or len(words) < 0.6 * len(tokens):
        return False
    is_capitalised = sum(word.lstrip('("')[:1].isupper() for word in words) > 0.75 * len(words)
    if length < 5.5 and not names.PERSONAL_NAMES.isdisjoint(name):
        return False
    repeat_a_word = sum(len(set(label.split())) < len(label.split()) for label in some)
    if length < 4.5 and is_capitalised and repeat_a_word < 0.4 * len(some):  # people and places
        return False
    return distinct_share > (0.8 if length < 3 else 0.5) or (length >= 4 and len(labels) > 30)
