"""A table that the engine holds, and the way from any data to one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pyarrow as pa

from roughcut import _core
from roughcut._call import Call
from roughcut._files import read_file, write_file
from roughcut._frames import library_of, to_pandas, with_index
from roughcut._options import as_path, documented, parameter_name, text
from roughcut._source_file import SourceFile
from roughcut._taxonomies import add_taxonomies
from roughcut._types import Data, FilePath, Progress

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

ROWS_SHOWN = 10
TEXT_TYPES = (pa.string(), pa.large_string())

# The options of the command line's reader, which the module cannot ask because it links Arrow.
FILE_OPTIONS = (
    "baskets",
    "encoding",
    "delimiter",
    "header-row",
    "data-row",
    "no-header",
    "sheet",
    "hidden",
    "raw",
    "keep-empty-rows",
)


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


@dataclass(frozen=True)
class Origin:
    """Where a table came from, which decides how the tables made from it go back."""

    files: tuple[Path, ...] = ()  # No output may replace these.
    library: str = "pandas"
    text_columns: frozenset[str] = frozenset()  # They stay text, even if they spell numbers.
    read_from: SourceFile | None = None


class _Stream:
    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        return self._capsule


class Table(Tabular):
    """Rows or baskets in the engine's own form, which any function takes without converting."""

    def __init__(self, data: _core.Dataset, origin: Origin | None = None) -> None:
        self._data = data
        self._origin = origin or Origin()

    @property
    def columns(self) -> list[str]:
        return ["items"] if self._data.basket_lines else self._data.columns

    def to_arrow(self) -> pa.Table:
        table = pa.table(_Stream(self._data.to_arrow(Call().job)))
        if self._data.basket_lines:
            if self._data.columns[-1] in self._origin.text_columns:
                return table.cast(pa.schema({"items": pa.list_(pa.string())}))
            return table
        for index, field in enumerate(table.schema):
            if field.name in self._origin.text_columns and field.type not in TEXT_TYPES:
                table = table.set_column(index, field.name, self._texts(index))
        return table

    def save(self, path: FilePath) -> None:
        """Write the file, whole or not at all, in the format that its name asks for."""
        with Call() as call:
            write_file(self._data, path, self._origin.files, call)

    def _texts(self, index: int) -> pa.Array:
        texts, codes = self._data.texts_and_codes(index)
        labels = pa.array([label or None for label in texts], pa.large_string())
        return labels.take(np.frombuffer(codes, np.uint32))

    def _like_source(self) -> Any:
        if self._origin.library == "polars":
            return self.to_polars()
        if self._origin.library == "pyarrow":
            return self.to_arrow()
        if self._data.basket_lines:
            return self.to_arrow().column(0).to_pylist()
        return self.to_frame()

    def _start(self) -> pd.DataFrame:
        rows = self._data if self._data.basket_lines else self._data.first_rows(ROWS_SHOWN)
        return to_pandas(Table(rows, self._origin).to_arrow()[:ROWS_SHOWN])

    def __len__(self) -> int:
        return len(self.to_arrow()) if self._data.basket_lines else self._data.rows

    def _repr_html_(self) -> str | None:
        start = self._start().to_html()
        return f"{start}<p>{len(self):,} rows in all</p>"

    def __repr__(self) -> str:
        return f"{self._start()}\n[{len(self):,} rows in all]"


def _file_settings(arguments: Mapping[str, Any]) -> list[tuple[str, str]]:
    given = ((option, arguments.get(parameter_name(option))) for option in FILE_OPTIONS)
    return [(option, text(value)) for option, value in given if value is not None]


def load(data: Data, call: Call, source: str = "the table") -> Table:
    """The data as a table, without taxonomies."""
    baskets = bool(call.arguments.get("baskets"))
    raw = bool(call.arguments.get("raw"))
    if isinstance(data, Table):
        if data._data.basket_lines or not baskets:
            return data
        return Table(data._data.as_baskets(call.job, raw), data._origin)
    if isinstance(data, str | os.PathLike):
        cells = read_file(data, _file_settings(call.arguments), call)
        path = as_path(data).absolute()
        return Table(cells, Origin(files=(path,), read_from=SourceFile(path)))
    stream = with_index(data, call.arguments.get("threads"))
    converted = _core.Dataset.from_arrow(
        stream.__arrow_c_stream__(), source, call.job, baskets, raw
    )
    return Table(converted, Origin((), library_of(data), frozenset(converted.text_columns)))


def load_with_taxonomies(data: Data, call: Call) -> Table:
    table = load(data, call)
    own, files = table._data, (*table._origin.files, *call.files)
    if call.arguments.get("taxonomy") is not None or call.arguments.get("taxonomies") is not None:
        own = own.copy() if table is data else own
        files += tuple(path.absolute() for path in add_taxonomies(own, call))
    return Table(own, replace(table._origin, files=files))


@documented(
    "job",
    delimiter="comma, semicolon, tab, bar or space (default: found)",
    header_row="The line that holds the column names, counted from 1; for baskets, the last line "
    "to skip (default: found)",
    data_row="The line on which the data starts (default: found)",
    no_header="The file has no column names; call them 'column 1' and so on",
    hidden="Whether a workbook's hidden rows and columns are data",
    raw="Read codes without their value labels, and basket items as written",
    sheet="A workbook's sheet, by name or by number from 1 (default: the first)",
)
def read(
    data: Data,
    *,
    baskets: bool = False,
    encoding: str | None = None,
    delimiter: str | None = None,
    header_row: int | None = None,
    data_row: int | None = None,
    no_header: bool = False,
    sheet: str | int | None = None,
    hidden: Literal["include", "exclude"] | None = None,
    raw: bool = False,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> Table:
    """Read a file as the command line does, or convert a frame once for many calls."""
    with Call(locals()) as call:
        return load(data, call)
