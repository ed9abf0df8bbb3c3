"""Take in data that already has types: a Parquet file, or a pandas, Polars or Arrow table."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from nbcore.errors import InputError
from nbcore.tables import limits
from nbcore.tables.grid import Cells, Grid
from nbcore.tables.labels import label_key, label_text, unique_names
from nbcore.tables.schema import Role

EXACT_LABELS = "exact_labels"  # in a frame's attrs: the columns in which Ab and AB differ
_PLAIN_OBJECTS = ("string", "boolean", "date", "datetime", "time", "empty", "mixed-integer-float")


def read_parquet(data: bytes) -> pd.DataFrame:
    from pyarrow import parquet

    try:
        # As nanoseconds, the INT96 dates that Spark writes would overflow past the year 2262.
        file = parquet.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_unpacked_size(sum(group.total_byte_size for group in groups))
        # As floats, long ids with a blank among them would lose their last digits.
        long_ids = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
        return file.read().to_pandas(types_mapper=long_ids.get)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            "The Parquet file is cut off, damaged or encrypted. Download or save it again."
        ) from error


def as_pandas(data: Any) -> Any:
    """Return a Polars or Arrow table or column as pandas' own. Anything else stays as it is."""
    if isinstance(data, pd.DataFrame | pd.Series) or not hasattr(data, "__arrow_c_stream__"):
        return data
    import narwhals

    data = pa.table(data) if isinstance(data, pa.RecordBatch) else data
    wrapped = narwhals.from_native(data, allow_series=True, pass_through=True)
    return data if wrapped is data else wrapped.to_pandas()


def made_plain(frame: pd.DataFrame) -> pd.DataFrame:
    """Give a frame unique text names, its named index as columns, and cells that sheets hold."""
    is_named = any(name is not None and name not in frame.columns for name in frame.index.names)
    frame = frame.reset_index(drop=not is_named, allow_duplicates=True)
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame]
    frame = frame.set_axis(unique_names([label_text(name) for name in names]), axis="columns")
    for name, dtype in frame.dtypes.items():
        if dtype.kind not in "biufmM" and not isinstance(dtype, pd.StringDtype):
            frame[name] = _plain(frame[name])
    return frame


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        is_plain = not isinstance(column.dtype.categories, pd.IntervalIndex | pd.PeriodIndex)
        return column if is_plain else column.cat.rename_categories(str)
    column = column.astype(object).infer_objects()
    kind = types.infer_dtype(column)
    if kind == "decimal" and not (column.dropna().abs() >= 10**15).any():
        return column.astype(float)
    if column.dtype.kind in "biufmM" or kind in _PLAIN_OBJECTS:
        return column
    return column.astype(object).map(_as_text, na_action="ignore").astype("str")


def _as_text(value: object) -> str:
    if not isinstance(value, bytes):
        return str(value)
    text = value.decode(errors="replace")
    return text if text.isprintable() and "\ufffd" not in text else value.hex()


def grid_of(frame: pd.DataFrame, description: str) -> Grid:
    """Return a frame's names and declarations, as a grid with no cells."""
    names, weight = tuple(frame.columns), frame.attrs.get("weight")
    roles = {
        str(name): Role.CATEGORY
        for name, dtype in frame.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype) and 1 < frame[name].nunique() < len(frame)
    }
    return Grid(
        (),
        np.arange(1, len(frame) + 1),
        description,
        names=names,
        roles=roles,
        exact_labels=frame.attrs.get(EXACT_LABELS, ()),
        weight=weight if weight in names else None,
    )


def mark_exact_labels(frame: pd.DataFrame, declared: Collection[str]) -> None:
    """Note on a frame the declared labels that would otherwise pass for spellings of one."""
    labels = {name: frame[name].dropna().unique() for name in frame if name in declared}
    if alike := [n for n, found in labels.items() if len({*map(label_key, found)}) < len(found)]:
        frame.attrs[EXACT_LABELS] = alike


def cells_of(column: pd.Series) -> Cells | pd.Series:
    """Return numbers and dates as NumPy values, and everything else as text."""
    if types.is_timedelta64_dtype(column.dtype):
        column = column.dt.total_seconds()
    if column.dtype.kind == "M":
        return pd.to_datetime(column).dt.tz_localize(None).astype("datetime64[us]")
    if column.dtype.kind == "f":
        values = column.to_numpy(dtype=float, na_value=np.nan)
        if not np.isinf(values).any():
            return pd.Series(values)
    elif column.dtype.kind in "iu":
        if not (column.abs() >= 10**15).any():
            return column.astype(float if column.hasnans else np.int64)
        column = column.astype(object)
    text = pa.chunked_array(pa.table({"text": column.astype("str").where(column.notna())})["text"])
    return Cells(text.cast(pa.string()))
