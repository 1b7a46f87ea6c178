"""The caller's frames as Arrow, and results as the caller's kind of frame. No such library is required."""

import importlib.util
import os
import sys
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import pyarrow as pa

from ._errors import InputError

Frame: TypeAlias = Any
"""A pandas or Polars DataFrame, or an Arrow table."""

Table: TypeAlias = Any
"""A frame, a path, a Spark DataFrame or a DuckDB relation."""


def is_a(value: object, module: str, name: str) -> bool:
    """A library that was never imported has made no value."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


@dataclass(frozen=True)
class Style:
    """How results about some rows are given back."""

    library: Literal["pandas", "polars", "arrow"]
    index: Any = None

    def frame(self, table: pa.Table, places: Any = None) -> Frame:
        """`places` says which of the caller's rows these are."""
        if self.library == "polars":
            import polars

            return polars.from_arrow(table)
        if self.library == "arrow":
            return table
        frame = table.to_pandas()
        if self.index is not None and places is not None:
            frame.index = self.index[places]
        return frame

    def rows(self, table: pa.Table) -> Frame:
        """`row` counts the caller's rows. Where they have an index, it takes that column's place."""
        if self.index is None:
            return self.frame(table)
        return self.frame(table.drop_columns("row"), table["row"].to_numpy())


def style_of(data: Table) -> Style:
    if is_a(data, "pandas", "DataFrame"):
        return Style("pandas", data.index)
    if is_a(data, "polars", "DataFrame") or is_a(data, "polars", "LazyFrame"):
        return Style("polars")
    is_arrow = isinstance(data, pa.Table | pa.RecordBatch | pa.RecordBatchReader)
    return Style("arrow" if is_arrow or not importlib.util.find_spec("pandas") else "pandas")


def _pandas_column(values: Any) -> pa.Array:
    import pandas as pd

    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    elif isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    try:
        array = pa.array(values, from_pandas=True)
        inner = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
        if not isinstance(inner, pa.BaseExtensionType):
            return array
    except (pa.ArrowException, OverflowError):
        pass
    # Numbers mixed with words, and the intervals of `pd.cut`, go as `to_csv` would write them.
    return pa.array(values.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)


def _from_pandas(frame: Any) -> pa.Table:
    """A level of the index is a column if it has a name or holds times: it may be the id, group or time."""
    import pandas as pd

    names = [str(name) for name in frame.columns]
    columns = [frame.iloc[:, j] for j in range(len(names))]
    for level in reversed(range(frame.index.nlevels)):
        values = frame.index.get_level_values(level)
        name = "index" if values.name is None else str(values.name)
        is_time = isinstance(values, pd.DatetimeIndex | pd.PeriodIndex)
        if (values.name is not None or is_time) and name not in names:
            names.insert(0, name)
            columns.insert(0, pd.Series(values))
    return pa.table([_pandas_column(column) for column in columns], names)


def to_arrow(data: Frame, name: str) -> pa.Table:
    if is_a(data, "pandas", "DataFrame"):
        return _from_pandas(data)
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    try:
        if is_a(data, "polars", "DataFrame"):
            return data.to_arrow()
        if is_a(data, "numpy", "ndarray") and data.ndim == 2:
            return pa.table({f"x{j}": data[:, j] for j in range(data.shape[1])})
        if isinstance(data, dict) or hasattr(data, "__arrow_c_stream__"):
            return pa.table(data)
    except (pa.ArrowException, TypeError) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from None
    raise InputError(
        f"{name} must be a pandas, Polars or Spark DataFrame, an Arrow table, a DuckDB relation or a path, "
        f"not a {type(data).__name__}."
    )


def _aligned(labels: Any, index: Any, name: str, side: str) -> pa.Array:
    """One label for each row of `index`, as pandas would align them."""
    values = _pandas_column(labels)
    if labels.index.equals(index):
        return values
    by_position = "to match them by position, pass the labels' .to_numpy()"
    if not (index.is_unique and labels.index.is_unique):
        raise InputError(f"{name} cannot be matched to {side} by an index with repeats; {by_position}.")
    strays = labels.index[~labels.index.isin(index)]
    if len(strays) > 0:
        raise InputError(f"The index of {name} has {strays[0]}, which that of {side} lacks; {by_position}.")
    places = labels.index.get_indexer(index)
    return values.take(pa.array(places, mask=places < 0))


def labels_to_arrow(labels: Any, name: str, target: str | None, side: str, index: Any) -> pa.Table:
    """Labels may also be one column: a Series, which goes by its index where the rows have one, or a list."""
    if is_a(labels, "pandas", "DataFrame") and labels.shape[1] == 1:
        labels = labels.iloc[:, 0]
    own = getattr(labels, "name", None)
    heading = target or (own if isinstance(own, str) and own else "target")
    if is_a(labels, "pandas", "Series"):
        if index is None:
            return _from_pandas(labels.to_frame(heading))
        return pa.table({heading: _aligned(labels, index, name, side)})
    if is_a(labels, "polars", "Series"):
        return pa.table({heading: labels.to_arrow()})
    if isinstance(labels, list | tuple | pa.Array | pa.ChunkedArray) or getattr(labels, "ndim", 0) == 1:
        return to_arrow({heading: labels}, name)
    return to_arrow(labels, name)
