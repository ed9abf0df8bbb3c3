"""Stage 4: what each column is, why we think so, and how to read it again in another file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from nbcore.errors import InputError
from nbcore.tables.cells.reading import Reading
from nbcore.tables.languages import currency_of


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
    name: str
    role: Role
    reason: str
    unit: str = ""  # from the cells, the header or the workbook's format
    reading: Reading = field(default_factory=Reading)

    @property
    def currency(self) -> str:
        """The unit as a currency's symbol, such as €; empty if it is no currency."""
        return currency_of(self.unit)


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]

    @property
    def roles(self) -> dict[str, Role]:
        return {column.name: column.role for column in self.columns}

    @property
    def currency(self) -> str:
        """The currency that most columns of money are in; empty if there is none."""
        found = [column.currency for column in self.columns if column.currency]
        return max(found, key=found.count, default="")

    def quoting_only(self, names: Collection[str]) -> "Schema":
        """Forget the respelled labels of all other columns, which may be people's names."""
        return Schema(
            tuple(
                c if c.name in names else replace(c, reading=replace(c.reading, spellings=()))
                for c in self.columns
            )
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the schema as plain JSON values, leaving out those that are the default."""
        from pydantic import TypeAdapter  # slow to import, and only saving needs it

        return dict(TypeAdapter(Schema).dump_python(self, mode="json", exclude_defaults=True))

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Schema":
        from pydantic import TypeAdapter

        try:
            columns = [_from_format_1(c) if "is_ticked" in c else c for c in saved["columns"]]
            return TypeAdapter(Schema).validate_python({"columns": columns})
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                "The saved description of the columns is damaged. Save the model again."
            ) from error


def _from_format_1(column: Mapping[str, Any]) -> dict[str, Any]:
    """Format 1 kept a part of the reading among the column's own fields."""
    kinds = {"date": "date", "text": "text", "identifier": "serial", "category": "labels"}
    kinds["flag"] = "ticks" if column["is_ticked"] else "labels"
    reading = {name: column[name] for name in ("decimal", "day_first", "kept_markers", "is_share")}
    reading["kind"] = "number" if column["decimal"] else kinds.get(column["role"], "")
    reading |= {"unit": column["unit"], "has_minutes_first": column["unit"] == "min"}
    reading["largest_fraction"] = float(column["unit"] == "%")
    return {**column, "reading": reading}
