"""How much data is accepted. Anything larger is refused before it is loaded."""

from nbcore.errors import InputError

MAX_FILE_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 200
MAX_UNPACKED_BYTES = 1_000 * 2**20
MAX_SHEET_CELLS = 20_000_000
MAX_LISTED_CHANGES = 1_000


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. "
            "Keep a sample of its rows, or only the columns you need."
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to {size // 2**20:,} MB, over the limit of "
            f"{MAX_UNPACKED_BYTES // 2**20:,} MB. Keep only the rows and columns you need."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has {count:,} {what}, over the limit of {limit:,}. "
                "Keep a sample of its rows, or only the columns you need."
            )
