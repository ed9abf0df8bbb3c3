"""What each column is, why we think so, and how to read it again in another file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from nbcore.errors import InputError


class Role(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    FLAG = "flag"
    COUNT = "count"
    TEXT = "text"
    DATE = "date"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"

    @property
    def is_amount(self) -> bool:
        return self in (Role.NUMBER, Role.COUNT)

    @property
    def is_evidence(self) -> bool:
        """Whether the model uses such a column by default."""
        return self not in (Role.IDENTIFIER, Role.CONSTANT)


@dataclass(frozen=True)
class Column:
    """One column's role and spelling. It is saved with a model, so it never quotes the data."""

    name: str
    role: Role
    reason: str
    unit: str = ""
    decimal: str = ""  # the decimal mark, where the cells were read as numbers
    day_first: bool | None = None  # where dates were written like 31/01/2024 or 01/31/2024
    kept_markers: tuple[str, ...] = ()  # words such as NA that are labels here, not blanks
    is_share: bool = False  # fractions of 1, so that 12% in another file means 0.12
    is_ticked: bool = False  # marked or left blank, so that a blank means no


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]

    @property
    def roles(self) -> dict[str, Role]:
        return {column.name: column.role for column in self.columns}

    @property
    def currency(self) -> str:
        """The currency that most columns of money are in, as a symbol such as €; else empty."""
        units = [column.unit for column in self.columns if column.unit in ("€", "$", "£")]
        return max(units, key=units.count, default="")

    def to_dict(self) -> dict[str, Any]:
        """Return the schema as plain JSON values."""
        return {
            "columns": [
                asdict(column)
                | {"role": column.role.value, "kept_markers": list(column.kept_markers)}
                for column in self.columns
            ]
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Schema":
        try:
            return cls(tuple(_column_from(fields) for fields in saved["columns"]))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                "The saved description of the columns is damaged. Save the model again."
            ) from error


def _column_from(fields: Mapping[str, Any]) -> Column:
    typed = {"role": Role(fields["role"]), "kept_markers": tuple(fields.get("kept_markers", ()))}
    column = Column(**{**fields, **typed})
    texts = (column.name, column.reason, column.unit, column.decimal, *column.kept_markers)
    switches = (column.day_first, column.is_share, column.is_ticked)
    if not all(isinstance(text, str) for text in texts) or not {*switches} <= {True, False, None}:
        raise TypeError("a field has the wrong type")
    return column
