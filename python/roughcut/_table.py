"""A table that the engine holds, and the way from any data to one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from roughcut import _core
from roughcut._call import Call
from roughcut._files import read_file, write_file
from roughcut._frames import library_of, to_pandas, to_stream
from roughcut._options import documented, parameter_name, text
from roughcut._taxonomies import add_taxonomies
from roughcut._types import Data, FilePath, Progress

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

ROWS_SHOWN = 10

# The options of the command line's reader, which the module cannot ask because it links Arrow.
FILE_OPTIONS = ("baskets", "encoding", "delimiter", "header-row", "sheet")


class Tabular:
    """Something that has rows: it converts to each library's table."""

    def to_arrow(self) -> pa.Table:
        raise NotImplementedError

    def to_frame(self) -> pd.DataFrame:
        """The rows as a pandas data frame."""
        return to_pandas(self.to_arrow())

    def to_polars(self) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.to_arrow())

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)


class _Stream:
    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        return self._capsule


class Table(Tabular):
    """Rows or baskets in the engine's own form, which any function takes without converting."""

    def __init__(
        self, data: _core.Dataset, inputs: Iterable[Path] = (), library: str = "pandas"
    ) -> None:
        self._data = data
        self._inputs = [path.absolute() for path in inputs]  # No output may replace these.
        self._library = library

    @property
    def columns(self) -> list[str]:
        return ["items"] if self._data.basket_lines else self._data.columns

    def to_arrow(self) -> pa.Table:
        return pa.table(_Stream(self._data.to_arrow(Call().job)))

    def save(self, path: FilePath) -> None:
        """Write the file, whole or not at all, in the format that its name asks for."""
        with Call() as call:
            write_file(self._data, path, self._inputs, call)

    def _like_source(self) -> Any:
        if self._library == "polars":
            return self.to_polars()
        if self._library == "pyarrow":
            return self.to_arrow()
        if self._data.basket_lines:
            return self.to_arrow().column(0).to_pylist()
        return self.to_frame()

    def __len__(self) -> int:
        return len(self.to_arrow()) if self._data.basket_lines else self._data.rows

    def __repr__(self) -> str:
        return f"{to_pandas(self.to_arrow()[:ROWS_SHOWN])}\n[{len(self):,} rows in all]"


def _file_settings(arguments: Mapping[str, Any]) -> list[tuple[str, str]]:
    given = ((option, arguments.get(parameter_name(option))) for option in FILE_OPTIONS)
    return [(option, text(value)) for option, value in given if value is not None]


def load(data: Data, call: Call, source: str = "the table") -> Table:
    """The data as a table, without taxonomies."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        return Table(read_file(data, _file_settings(call.arguments), call), [Path(data)])
    stream = to_stream(data, baskets=bool(call.arguments.get("baskets")))
    converted = _core.Dataset.from_arrow(stream.__arrow_c_stream__(), source, call.job)
    return Table(converted, library=library_of(data))


def load_with_taxonomies(data: Data, call: Call) -> Table:
    table = load(data, call)
    if call.arguments.get("taxonomy") is None and call.arguments.get("taxonomies") is None:
        return table
    own = table._data.copy() if table is data else table._data
    return Table(own, table._inputs + add_taxonomies(own, call), table._library)


@documented(
    "job",
    delimiter="comma, semicolon, tab, bar or space (default: found)",
    header_row="The line that holds the column names, counted from 1 (default: found)",
    sheet="A workbook's sheet, by name or by number from 1 (default: the first)",
)
def read(
    data: Data,
    *,
    baskets: bool = False,
    encoding: str | None = None,
    delimiter: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> Table:
    """Read a file as the command line does, or convert a frame once for many calls."""
    with Call(locals()) as call:
        return load(data, call)
