"""The guesses that a user can overrule."""

from dataclasses import dataclass

from nbcore.errors import InputError
from nbcore.tables.schema import Role


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is left as None is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1, as a spreadsheet shows it; 0 for no header
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    types: tuple[tuple[str, Role], ...] = ()
    restored_rows: tuple[int, ...] = ()  # read as records, though they look like totals or notes

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError('The decimal mark must be "." or ",".')
        separator = self.separator
        if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n\0'):
            raise InputError("The separator must be one plain character, such as , ; | or a tab.")
        row = self.header_row
        if row is not None and (not isinstance(row, int) or row < 0):
            raise InputError("The header row is counted from 1. Use 0 for a file with no header.")
