"""Text formats that declare their columns: Weka's ARFF and Orange's three-row header."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from nbcore.errors import InputError
from nbcore.tables import limits
from nbcore.tables.changes import change_of_rows
from nbcore.tables.grid import Cells, Grid, text_columns
from nbcore.tables.header import unique_names
from nbcore.tables.labels import vocabulary
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Role

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_VALUE = re.compile(rf"{_QUOTED}|[^,\s][^,\t]*|(?<=,)(?=\s*,)")
_COMMENT = re.compile(r"""\s+%[^'"]*$""")
_WEIGHT = re.compile(r"(?:,|(?<=\})|\s)\s*\{\s*([\d.eE+-]+)\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}

_ORANGE_TYPES = vocabulary("c continuous d discrete s string text t time")
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S*)\s*)*")
_ORANGE_PREFIX = re.compile(r"([cmi]?[CDST]|[cmi])#(.+)")


def is_arff(data: memoryview) -> bool:
    return bool(re.match(rb"(?i)(?:\s|%[^\n]*+)*+@(?:relation|attribute)\s", data))


def read_arff(data: bytes, encoding: str) -> Grid:
    limits.check_shape(max(data.count(b"\n") - 5 * limits.MAX_COLUMNS, 0), 1)
    lines = (
        (number, line)
        for number, line in enumerate(map(str.strip, data.decode().split("\n")), start=1)
        if line and not line.startswith("%")
    )
    types: list[tuple[str, str]] = []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            types.append((_unquoted(attribute[1]), attribute[2]))
    if any(kind.lower().startswith("relational") for _, kind in types):
        raise InputError("This ARFF file has tables inside its rows. Save it as one flat table.")
    # A sparse row leaves out zeros, and each list's first label.
    defaults = [
        _values(kind.strip("{} "))[0] if kind.startswith("{") and kind.strip("{} ") else "0"
        for _, kind in types
    ]
    limits.check_shape(0, len(types))
    rows = {number: _arff_row(line, number, defaults) for number, line in lines}
    if not rows:
        raise InputError("The ARFF file has no rows after @data. It may be cut off: save it again.")
    names = unique_names([*(name for name, _ in types), "weight"])
    roles = {name: Role.CATEGORY for name, kind in types if kind.startswith("{")}
    weight = names[-1] if any(row[-1] != "1" for row in rows.values()) else None
    columns = text_columns(list(rows.values()), len(names))[: len(types) + bool(weight)]
    return Grid(
        [Cells(pa.chunked_array([text])) for text in columns],
        np.array(list(rows)),
        f"ARFF ({encoding})",
        ReadOptions(encoding=encoding),
        names=tuple(names[: len(columns)]),
        roles=roles | {names[-1]: Role.NUMBER},
        weight=weight,
    )


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value.strip()
    if "\\" not in value:
        return value[1:-1]
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])


def _values(line: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(line)]


def _arff_row(line: str, number: int, defaults: list[str]) -> list[str]:
    """Return a line's values, and then its weight."""
    line, weight, *_ = (*_WEIGHT.split(_COMMENT.sub("", line)), "1")
    if line.startswith("{"):
        row = defaults.copy()
        for place, value in re.findall(rf"(\d+)\s+({_QUOTED}|[^,}}]+)", line):
            row[int(place) : int(place) + 1] = [_unquoted(value)]
    else:
        row = _values(line)
        if len(row) == 1 < len(defaults):
            row = [_unquoted(value) for value in re.findall(rf"{_QUOTED}|\S+", line)]
    if len(row) != len(defaults):
        raise InputError(
            f"Line {number:,} has {len(row)} values where the file declares {len(defaults)}. "
            "The file may be cut off: save it again, or mend that line."
        )
    return [*row, weight]


def with_orange_header(grid: Grid) -> Grid:
    """Take names, types and the class from Orange's header, if the grid starts with one."""
    names, *below = grid.rows(0, 3)
    if len(below) == 2 and _are_orange_rows(*below):
        kinds, flags, height = below[0], [flag.split() for flag in below[1]], 3
        is_discrete = [kind in ("d", "discrete") or " " in kind for kind in kinds]
    elif any(name.startswith(("cD#", "c#", "cC#")) for name in names):
        prefixed = [_ORANGE_PREFIX.fullmatch(name) or (name, "", name) for name in names]
        marks, names, height = [m[1] for m in prefixed], [m[2] for m in prefixed], 1
        flags, is_discrete = [list(mark) for mark in marks], ["D" in mark for mark in marks]
    else:
        return grid
    roles, target, weight = {}, None, None
    for name, discrete, flag in zip(names, is_discrete, flags, strict=True):
        if discrete:
            roles[name] = Role.CATEGORY
        if {"i", "ignore"} & {*flag} or (discrete and {"m", "meta"} & {*flag}):
            roles[name] = Role.IDENTIFIER
        if {"c", "class"} & {*flag}:
            target = name
        if {"w", "weight"} & {*flag}:
            roles[name], weight = Role.NUMBER, name
    skipped = change_of_rows("read as Orange's column types", grid.row_numbers[1:height])
    return replace(
        grid.keep(slice(height, None)),
        names=tuple(names),
        roles=roles,
        target=target,
        weight=weight,
        changes=(skipped,),
    )


def _are_orange_rows(kinds: list[str], flags: list[str]) -> bool:
    return (
        all(kind in _ORANGE_TYPES or " " in kind or not kind for kind in kinds)
        and all(_ORANGE_FLAGS.fullmatch(flag[:200]) for flag in flags)
        and any(kinds)
        # One-letter labels in the first two rows of an ordinary table are not declarations.
        and (
            any(len(cell) > 3 for cell in flags)
            or ("" in flags and not _ORANGE_TYPES.isdisjoint(kinds))
        )
    )
