"""What each column is, why we think so, and how to read it again in another file."""

from dataclasses import dataclass
from enum import StrEnum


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
    def is_evidence(self) -> bool:
        """Whether the model uses such a column by default."""
        return self not in (Role.IDENTIFIER, Role.CONSTANT)


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    reason: str
    unit: str = ""


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]

    @property
    def roles(self) -> dict[str, Role]:
        return {column.name: column.role for column in self.columns}
