"""How a variant reads each column: as numbers, as levels, as words, or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.arrays import sample_rows
from nbcore.encoding.encoder import Encoder
from nbcore.encoding.features import Category, Columns, date_parts
from nbcore.encoding.text import Text
from nbcore.errors import InputError
from nbcore.model.recipe import VARIANTS, Recipe
from nbcore.model.why import LeftOut
from nbcore.tables.schema import Role
from nbcore.tables.schema.roles import guess_role, role_of

MOST_NUMBER_LEVELS = 20  # the categorical variant bins a number column with more values
_MOST_CODES = 1000
_NUMBERS_ONLY = ("gaussian", "multinomial", "bernoulli")


@dataclass(frozen=True, eq=False)
class ColumnUse:
    encoder: Encoder  # names only: it has not seen levels or words yet
    left_out: dict[str, LeftOut]


def lay_out(table: Columns, recipe: Recipe, roles: Mapping[str, Role]) -> ColumnUse:
    """Sort the columns for this variant. A column with no given role is judged by its values."""
    variant, chosen = recipe.variant, dict(recipe.likelihoods)
    _check_names(table, recipe, roles)
    all_numbers = variant in _NUMBERS_ONLY and len(table.numeric) == len(table.names)
    if sparse.issparse(table.data) or (all_numbers and not (roles or chosen)):
        return ColumnUse(Encoder(table.names), {})
    code_sizes = _code_sizes(table, roles) if variant == "categorical" else {}
    numbers, categories, texts, left_out = [], [], [], {}
    for name in table.names:
        if name in code_sizes and name not in chosen:
            categories.append(Category(name, name, tuple(range(code_sizes[name]))))
            continue
        role = roles.get(name) or _guess_role(table, name, variant, name in chosen)
        if role.is_evidence and _is_number(table, name, role, variant, chosen.get(name)):
            numbers.append(name)
        elif why := _why_left_out(role, variant, name in chosen):
            left_out[name] = why
        elif role is Role.TEXT:
            texts.append(Text(name, recipe.stop_words, recipe.word_pairs))
        elif role is Role.DATE:
            categories += date_parts(name, table.series(name), table.names)
        else:
            categories.append(Category(name, name))
    if not (numbers or categories or texts):
        raise InputError(_nothing_usable(left_out, variant))
    return ColumnUse(Encoder(tuple(numbers), tuple(categories), tuple(texts)), left_out)


def as_roles(given: Mapping[Any, str] | None) -> dict[str, Role]:
    try:
        return {str(name): Role(role) for name, role in (given or {}).items()}
    except ValueError as error:
        raise InputError(f"{error}. The roles are {', '.join(Role)}.") from None


def check_new_levels(old: Encoder, new: Encoder, recipe: Recipe, roles: Mapping[str, Role]) -> None:
    """Refuse a batch that shows a column of levels to be a number after all."""
    settled = roles.keys() | dict(recipe.likelihoods).keys()
    for before, after in zip(old.categories, new.categories, strict=True):
        added = after.levels[len(before.levels) :]
        if before.part or before.name in settled or any(isinstance(v, str) for v in after.levels):
            continue
        are_codes = len(after.levels) <= MOST_NUMBER_LEVELS or all(v % 1 == 0 for v in added)
        was_flag = set(before.levels) == {0, 1}
        if added and (not are_codes if recipe.variant == "categorical" else was_flag):
            raise InputError(
                f"“{after.name}” was taken for a category, but this batch holds {added[0]!r}. "
                "Say what it is with roles=, and fit again."
            )


def keeps_sparse(table: Columns, recipe: Recipe) -> bool:
    """Whether this variant can work on a sparse matrix as it is."""
    if not sparse.issparse(table.data) or recipe.likelihoods:
        return False
    if recipe.variant == "bernoulli":
        return (
            recipe.binarize != "auto" and min([recipe.binarize, *dict(recipe.cuts).values()]) >= 0
        )
    if recipe.variant == "auto":
        return bool(table.data.data.min(initial=0) >= 0)
    return recipe.variant == "multinomial"


def _check_names(table: Columns, recipe: Recipe, roles: Mapping[str, Role]) -> None:
    for_numbers = {name for name, _ in (*recipe.likelihoods, *recipe.cuts)}
    if unknown := (for_numbers | roles.keys()).difference(table.names):
        raise InputError(f"A setting names “{min(unknown)}”, but there is no such column.")
    if for_numbers and (wordy := for_numbers - table.numeric):
        raise InputError(f"“{min(wordy)}” does not hold numbers, so it takes no curve or cut.")


def _why_left_out(role: Role, variant: str, chosen: bool) -> LeftOut | None:
    """Return why this variant cannot use a column that is not a number, if it cannot."""
    if not role.is_evidence:
        return LeftOut.IDENTIFIER if role is Role.IDENTIFIER else LeftOut.CONSTANT
    if role is Role.TEXT and variant in ("gaussian", "categorical"):
        return LeftOut.TEXT
    return LeftOut.CATEGORY if variant == "gaussian" and not chosen else None


def _guess_role(table: Columns, name: str, variant: str, chosen: bool) -> Role:
    if name not in table.numeric:
        role = guess_role(table.series(name))
        # A later batch may bring the second level.
        return Role.CATEGORY if role is Role.CONSTANT else role
    if chosen or variant in (*_NUMBERS_ONLY, "categorical"):
        return Role.NUMBER
    column = table.series(name)
    if variant == "mixed" and pd.notna(first := column.iat[0]) and first not in (0, 1):
        return Role.NUMBER  # it cannot be a flag, which is all that Mixed asks
    role = role_of(column)[0]
    guessed = (Role.FLAG, Role.COUNT, Role.IDENTIFIER) if variant == "auto" else (Role.FLAG,)
    return role if role in guessed else Role.NUMBER


def _is_number(table: Columns, name: str, role: Role, variant: str, chosen: str | None) -> bool:
    if role is Role.FLAG and name in table.numeric:
        return chosen != "table" if chosen else variant in _NUMBERS_ONLY
    if not role.is_amount:
        return False
    if chosen or variant != "categorical":
        return chosen != "table"
    column = table.series(name)
    return any(part.nunique() > MOST_NUMBER_LEVELS for part in (column.iloc[:500], column))


def _code_sizes(table: Columns, roles: Mapping[str, Role]) -> dict[str, int]:
    """Find the columns that are already coded 0, 1, 2 ..., as an ordinal encoder leaves them."""
    names = tuple(name for name in table.names if name in table.numeric and name not in roles)
    sample = table.numbers(names)[sample_rows(len(table), 2000)].astype(np.float64)
    largest = sample.max(axis=0)
    whole = (sample == np.floor(sample)).all(axis=0)
    coded = whole & (sample.min(axis=0) == 0) & (largest < _MOST_CODES)
    return {
        names[j]: int(largest[j]) + 1
        for j in np.flatnonzero(coded)
        if largest[j] < MOST_NUMBER_LEVELS or 2 * len(pd.unique(sample[:, j])) > largest[j]
    }


def _nothing_usable(left_out: dict[str, LeftOut], variant: str) -> str:
    if not left_out:
        return "There is no column to learn from. Use at least one besides the target."
    name, why = max(left_out.items(), key=lambda item: item[1].suits_another_variant)
    return f"The {VARIANTS[variant]} variant can use none of the columns. Take “{name}”: {why}"
