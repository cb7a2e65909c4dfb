"""Python's many kinds of table to Arrow, which the engine reads, and back. No loop here is over
cells, and none gives a cell a meaning: that is the engine's work, as for a file."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from roughcut import _core
from roughcut._options import is_collection, text

POLARS_ONLY = ("Object", "Int128", "UInt128")
MANY_ROWS = 10_000
NOT_ONE_TYPE = (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError)


def is_instance(value: object, module: str, name: str) -> bool:
    """Test for a library's class without importing a library that the user has not."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _as_text(values: Any) -> Any:
    import pandas as pd

    return pa.array(pd.Series(values, dtype=object).astype("string"), from_pandas=True)


def _encoded(codes: Any, entries: Any) -> Any:
    return pa.DictionaryArray.from_arrays(codes, _whole(column(entries)), safe=False)


def _whole(array: Any) -> Any:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _shared_objects(values: Any) -> Any:
    """Columns of objects mostly repeat the very same few, and only those need converting."""
    if getattr(values, "dtype", None) != np.dtype(object) or np.ma.isMaskedArray(values):
        return None
    objects = np.asarray(values)
    codes = np.empty(len(objects), np.uint16)
    first_rows = _core.number_objects(objects, codes) if objects.ndim == 1 else []
    encoded = _encoded(codes, objects[first_rows]) if first_rows else None
    return None if encoded is None or pa.types.is_nested(encoded.type.value_type) else encoded


def _was_coerced(values: Any, kind: Any) -> bool:
    """Among other objects, Arrow takes True for 1.0, 5 for a day, and a moment for its day."""
    objects = getattr(values, "dtype", object) == np.dtype(object)
    if not (objects and (pa.types.is_temporal(kind) or pa.types.is_floating(kind))):
        return False
    types = {one.__name__ for one in set(map(type, values))}
    return "bool" in types or len(types - {"NoneType", "NAType", "NaTType", "float"}) > 1


def column(values: Any) -> Any:
    """An Arrow array. Values of mixed types, and those that Arrow has no type for, become text."""
    dtype = getattr(values, "dtype", None)
    if is_instance(values, "polars", "Series") or isinstance(values, pa.Array | pa.ChunkedArray):
        return pa.chunked_array(values)
    if is_instance(dtype, "pandas", "CategoricalDtype"):
        categorical = getattr(values, "array", values)
        gaps = categorical.codes < 0
        codes = pa.array(categorical.codes, mask=gaps if gaps.any() else None)
        return _encoded(codes, categorical.categories)
    if is_instance(dtype, "pandas", "SparseDtype") or not getattr(dtype, "isnative", True):
        values = np.asarray(values)
        values = values.astype(values.dtype.newbyteorder("="))
    if len(values) >= MANY_ROWS and (shared := _shared_objects(values)) is not None:
        return shared
    try:
        array = pa.array(values, from_pandas=True)
    except NOT_ONE_TYPE:
        return _as_text(values)
    if isinstance(array.type, pa.BaseExtensionType) or _was_coerced(values, array.type):
        return _as_text(values)
    return array


def _table(columns: Iterable[tuple[Any, Any]]) -> Any:
    named: list[tuple[str, Any]] = []
    for name, values in columns:
        if not is_collection(values) or not hasattr(values, "__len__"):
            raise _core.InputError(f"column '{name}' must hold a value for each row, as a list")
        array = column(values)
        named.append((text(name), array))
        if len(array) != len(named[0][1]):
            raise _core.InputError(
                f"column '{name}' has {len(array)} rows, and '{named[0][0]}' has {len(named[0][1])}"
            )
    return pa.Table.from_arrays([array for _, array in named], [name for name, _ in named])


def array_names(count: int) -> list[str]:
    return [f"x{index}" for index in range(count)]


def _transposed(array: Any) -> Any:
    """The columns side by side, gathered a block of rows at a time so as to stay in the cache."""
    if array.flags.f_contiguous or array.dtype.kind not in "iuf" or np.ma.isMaskedArray(array):
        return array.T
    columns = np.empty(array.shape[::-1], array.dtype)
    block = max(64, 32_768 // array.shape[1])
    for first in range(0, len(array), block):
        columns[:, first : first + block] = array[first : first + block].T
    return columns


def _from_array(array: Any) -> Any:
    if array.dtype.names:
        return _table((name, array[name]) for name in array.dtype.names)
    if array.ndim == 1 and array.dtype == object and len(array) and is_collection(array[0]):
        return _from_baskets(array)
    if array.ndim != 2:
        raise _core.InputError(f"an array must have two dimensions, not {array.ndim}")
    return _table(zip(array_names(array.shape[1]), _transposed(array), strict=True))


def _basket_table(sizes: Any, items: Any) -> Any:
    starts = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
    return pa.table({"items": pa.LargeListArray.from_arrays(starts, _whole(items))})


def _from_baskets(baskets: Any) -> Any:
    kinds = set(map(type, baskets))
    if any(issubclass(kind, str | bytes) or not hasattr(kind, "__len__") for kind in kinds):
        raise _core.InputError("each basket must be a list or set of items, such as ['tea', 'jam']")
    items = np.fromiter(chain.from_iterable(baskets), object)
    return _basket_table(np.fromiter(map(len, baskets), np.int64), column(items))


def _flags(table: Any) -> Any:
    """A table of booleans, or of 0 and 1, as an array of booleans; None for any other table."""
    columns = []
    for cells in table.columns:
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
            if not set(cells.unique().to_pylist()) <= {0, 1, None}:
                return None
        elif not pa.types.is_boolean(cells.type):
            return None
        columns.append(cells.cast(pa.bool_()).fill_null(False).to_numpy())
    return np.array(columns).T


def _rows_as_baskets(table: Any) -> Any:
    if any(pa.types.is_nested(kind) for kind in table.schema.types) or not table.num_columns:
        return table
    if (flags := _flags(table)) is not None:
        items = pa.DictionaryArray.from_arrays(np.nonzero(flags)[1], table.column_names)
        return _basket_table(flags.sum(axis=1), items)
    cells = [chunk for one in table.columns for chunk in one.cast(pa.large_string()).chunks]
    by_row = np.arange(table.num_rows * table.num_columns).reshape(table.num_columns, -1).T.ravel()
    items = pa.chunked_array(cells, pa.large_string()).take(by_row)
    return _basket_table(np.full(table.num_rows, table.num_columns), items)


def _stream(data: Any) -> Any:
    if is_instance(data, "pandas", "DataFrame"):
        return _table(data.items())
    if is_instance(data, "pandas", "Series"):
        return _from_array(data.to_numpy())
    if is_instance(data, "polars", "DataFrame") and not set(map(str, data.dtypes)).isdisjoint(
        POLARS_ONLY
    ):
        return _table((c.name, c.to_list() if str(c.dtype) in POLARS_ONLY else c) for c in data)
    if isinstance(data, pa.Table):  # A frame's row numbers, which pyarrow keeps, are no data.
        return data.drop_columns([n for n in data.column_names if n.startswith("__index_level_")])
    if hasattr(data, "__arrow_c_stream__"):
        return data
    if isinstance(data, pa.Array):
        return pa.chunked_array([data])
    if isinstance(data, Mapping):
        if data and all(is_instance(values, "pandas", "Series") for values in data.values()):
            data = sys.modules["pandas"].DataFrame(data)  # Which lines them up by index.
        return _table(data.items())
    if hasattr(data, "__array__"):
        return _from_array(data if np.ma.isMaskedArray(data) else np.asarray(data))
    if not is_collection(data) or hasattr(data, "tocsr"):
        raise TypeError(
            "the data must be a data frame, an Arrow table, a dense array, a dict of columns, a "
            f"list of baskets or a file's path, not {type(data).__name__}"
        )
    rows = list(data)
    if rows and isinstance(rows[0], Mapping):
        import pandas as pd

        return _table(pd.DataFrame(rows, dtype=object).items())
    return _from_baskets(rows)


def to_stream(data: Any, *, baskets: bool = False) -> Any:
    """Something with Arrow's stream interface. With `baskets`, a table's rows are baskets."""
    stream = _stream(data)
    lone_column = isinstance(stream, pa.ChunkedArray) or is_instance(stream, "polars", "Series")
    return _rows_as_baskets(pa.table(stream)) if baskets and not lone_column else stream


def without_cells(data: Any, names: Collection[str]) -> Any:
    """The data with those columns left empty, if that spares converting them."""
    if is_instance(data, "pandas", "DataFrame"):
        columns = data.items()
    elif isinstance(data, pa.Table) or is_instance(data, "polars", "DataFrame"):
        table = pa.table(_stream(data))
        columns = zip(table.column_names, table.columns, strict=True)
    else:
        return data
    empty = pa.nulls(len(data))
    return _table((name, empty if text(name) in names else cells) for name, cells in columns)


def to_pandas(table: Any) -> Any:
    """Whole numbers and booleans with gaps get nullable types, not floats and objects."""
    import pandas as pd

    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    frame = table.to_pandas(date_as_object=False)
    for index, values in enumerate(table.columns):
        if values.null_count and values.type in nullable:
            frame.isetitem(index, values.to_pandas(types_mapper=nullable.get))
    return frame


def library_of(data: object) -> str:
    """The library whose tables a user who passed this would want back."""
    library = type(data).__module__.partition(".")[0]
    return library if library in ("polars", "pyarrow") else "pandas"
