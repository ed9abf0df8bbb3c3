"""Text formats that declare their columns: Weka's ARFF and Orange's three-row header."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.progress import checkpoint
from nbcore.tables import limits
from nbcore.tables.changes import Effect
from nbcore.tables.grid import Cells, Grid, text_columns
from nbcore.tables.labels import unique_names, vocabulary
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Role

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_VALUE = re.compile(rf"{_QUOTED}|[^,\s][^,\t]*|(?<=,)(?=\s*,)")
_COMMENT = re.compile(r"""\s+%[^'"]*$""")
_WEIGHT = re.compile(r"(?:,|(?<=\})|\s)\s*\{\s*([\d.eE+-]+)\s*\}$")
_JAVA_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "EEEE": "%A"}
_JAVA_DATE_PARTS |= dict(zip("yMdHhmsSaE", map("%{}".format, "YmdHIMSfpa"), strict=True))
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}

_ORANGE_TYPES = vocabulary("c continuous d discrete s string text t time")
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S*)\s*)*")
_ORANGE_PREFIX = re.compile(r"([cmi]?[CDST]|[cmi])#(\S.*)")


def is_arff(data: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s|%[^\n]*+)*+@(?:relation|attribute)\s", data))


def read_arff(data: bytes) -> Grid:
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
    kinds = dict(zip(names, [*(kind for _, kind in types), "weight"], strict=True))
    weight = names[-1] if any(row[-1] != "1" for row in rows.values()) else None
    columns = text_columns(list(rows.values()), len(names))[: len(types) + bool(weight)]
    labelled = [name for name, kind in kinds.items() if kind.startswith("{")]
    dated = {n: _unquoted(k[4:].strip()) for n, k in kinds.items() if k.lower().startswith("date")}
    orders = [bool(re.search("d.*M", form)) for form in dated.values() if form[:1] in ("d", "M")]
    return Grid(
        [_arff_cells(text, dated.get(name)) for name, text in zip(names, columns, strict=False)],
        np.array(list(rows)),
        "ARFF",
        ReadOptions(decimal=".", day_first=orders[0] if orders else None),
        names=tuple(names[: len(columns)]),
        roles=dict.fromkeys(labelled, Role.CATEGORY) | {names[-1]: Role.NUMBER},
        exact_labels=labelled,
        weight=weight,
    )


def _arff_cells(text: pa.Array, date_format: str | None) -> Cells:
    """Spell dates the standard way, where they have the declared format. It is Java's."""
    if not date_format or not re.search("[yd]", date_format):
        return Cells(pa.chunked_array([text]))
    parts = re.finditer(r"'([^']*)'|([A-Za-z])\2*|.", date_format)
    form = "".join(
        p[1] or _JAVA_DATE_PARTS.get(p[0]) or _JAVA_DATE_PARTS.get(p[0][0], p[0]) for p in parts
    )
    written = pd.Series(text, dtype="str")
    try:
        standard = (
            pd.to_datetime(written, format=form, errors="coerce").astype("str").fillna(written)
        )
    except (ValueError, re.error):  # a format that only Java knows
        standard = written
    stored = np.array(text.to_pylist(), object)
    return Cells(
        pa.chunked_array([pa.array(standard.tolist(), pa.string(), from_pandas=True)]), stored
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
    checkpoint()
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
        kinds, flags, height = below[0], [set(flag.split()) for flag in below[1]], 3
        kinds = ["d" if " " in kind else "s" if kind == "text" else kind[:1] for kind in kinds]
    elif any(map(_ORANGE_PREFIX.fullmatch, names)):
        prefixed = [_ORANGE_PREFIX.fullmatch(name) or (name, "", name) for name in names]
        flags, names, height = [set(m[1]) for m in prefixed], [m[2] for m in prefixed], 1
        kinds = ["".join(flag & set("CDST")).lower() for flag in flags]
    else:
        return grid

    def flagged(*words: str) -> list[str]:
        return [name for name, flag in zip(names, flags, strict=True) if not flag.isdisjoint(words)]

    target, weight, ignored = flagged("c", "class"), flagged("w", "weight"), flagged("i", "ignore")
    metas, declared = flagged("m", "meta"), dict(zip(names, kinds, strict=True))
    # Orange can hold text only as a meta column, so it is used where there is nothing else.
    is_corpus = {*names} == {*target, *weight, *ignored, *metas}
    texts = [n for n in metas if declared[n] == "s" and (is_corpus or n in flagged("include=True"))]
    labelled = [name for name in names if declared[name] == "d"]
    roles = dict.fromkeys(labelled, Role.CATEGORY) | dict.fromkeys(weight, Role.NUMBER)
    roles |= dict.fromkeys({*ignored, *metas} - {*texts, *weight}, Role.IDENTIFIER)
    body = grid.keep(slice(height, None))
    skipped = grid.change(np.arange(1, height), "read as Orange's column types", Effect.ROUTINE)
    return replace(
        body,
        columns=[Cells(pc.if_else(pc.equal(c.text, "~"), "?", c.text)) for c in body.columns],
        names=tuple(names),
        roles=roles,
        exact_labels=labelled,
        target=next(iter(target), None),
        weight=next(iter(weight), None),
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
