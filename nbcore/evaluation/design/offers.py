"""The columns that a user could choose as the group, the date or the weight."""

from typing import NamedTuple

from nbcore.arrays import sample_rows
from nbcore.evaluation.design.choice import ROW_ORDER
from nbcore.tables.schema import Role
from nbcore.tables.table import Table

_ROWS_TO_LOOK_AT = 20_000


class Offers(NamedTuple):
    """Each list has the likeliest first."""

    groups: list[str]
    times: list[str]
    weights: list[str]


def offers(table: Table, target: str) -> Offers:
    roles = {name: role for name, role in table.schema.roles.items() if name != target}
    some = table.frame.iloc[sample_rows(len(table.frame), _ROWS_TO_LOOK_AT)]
    labelled = some[some[target].notna()]
    amounts = [name for name, role in roles.items() if role.is_amount]
    whole = [name for name in amounts if some[name].dtype.kind in "iu"]
    names = [
        name for name, role in roles.items() if role in (Role.IDENTIFIER, Role.CATEGORY, Role.FLAG)
    ]
    levels = {name: some[name].nunique() for name in (*names, *whole)}
    repeating = [name for name, n in levels.items() if n < some[name].count()]
    serials = [
        n for n, role in roles.items() if role is Role.IDENTIFIER and some[n].dtype.kind in "iu"
    ]
    return Offers(
        sorted(repeating, key=lambda name: (name in whole, -levels[name])),
        [
            *(name for name, role in roles.items() if role is Role.DATE),
            ROW_ORDER,
            *amounts,
            *serials,
        ],
        [name for name in amounts if (labelled[name] >= 0).all()],
    )
