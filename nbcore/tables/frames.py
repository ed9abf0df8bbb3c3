"""Take in data that already has types: a DataFrame or a Parquet file."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from nbcore.errors import InputError
from nbcore.tables import limits
from nbcore.tables.grid import Cells
from nbcore.tables.header import unique_names
from nbcore.tables.labels import label_text


def read_parquet(data: bytes) -> pd.DataFrame:
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_unpacked_size(sum(group.total_byte_size for group in groups))
        # As floats, long ids with a blank among them would lose their last digits.
        return file.read().to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            "The Parquet file is cut off, damaged or encrypted. Download or save it again."
        ) from error


def with_plain_axes(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with unique text names, and any named index as ordinary columns."""
    is_named = any(name is not None and name not in frame.columns for name in frame.index.names)
    frame = frame.reset_index(drop=not is_named, allow_duplicates=True)
    names = [
        " ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns
    ]
    return frame.set_axis(unique_names([label_text(name) for name in names]), axis="columns")


def cells_of(column: pd.Series) -> Cells | pd.Series:
    """Return numbers and dates as NumPy values, and everything else as text."""
    if column.dtype == object:
        column = column.infer_objects()
        if types.infer_dtype(column) == "bytes":
            column = column.map(_bytes_as_text, na_action="ignore")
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


def _bytes_as_text(value: bytes) -> str:
    return value.decode(errors="backslashreplace")
