"""A DataFrame, read once into the engine's own form and held in the executors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, types

from roughcut import _core
from roughcut._options import Settings
from roughcut._taxonomies import add_taxonomies
from roughcut.spark._call import SOURCE, SparkCall, task_job
from roughcut.spark._spread import Keyed, Other, Spread, TooMany, add_counts

Rows = _core.Rows

# A part this large keeps the bitmaps of its commonest values in a processor's cache.
PART_ROWS = 1 << 18
PART_CELLS = 1 << 23
# With more parts than this, an executor merges their counts.
FEW_PARTS = 128
MAX_COLLECTED = 200_000

TIMES = (types.DateType, types.TimestampType, types.TimestampNTZType)
TYPED = (types.NumericType, types.BooleanType, *TIMES)
CELL_TYPES = (*TYPED, types.StringType, types.DayTimeIntervalType, types.NullType)


def numbered(count: int) -> list[str]:
    """Names that Spark takes as they are, as it does not those with dots or backticks."""
    return [f"c{index}" for index in range(count)]


def names_of(frame: DataFrame) -> list[str]:
    return [name.strip() or f"column {index + 1}" for index, name in enumerate(frame.columns)]


def selected(frame: DataFrame, indexes: list[int]) -> DataFrame:
    """Those columns, which must hold one value a cell."""
    for field in (frame.schema[index] for index in indexes):
        if not isinstance(field.dataType, CELL_TYPES):
            raise _core.InputError(
                f"{SOURCE}: column '{field.name}' holds {field.dataType.simpleString()}; cast it "
                "to a number, a date or a string, or leave it out"
            )
    names = numbered(len(frame.columns))
    return frame.toDF(*names).select(*(names[index] for index in indexes))


def to_engine(table: pa.Table, job: _core.Call) -> _core.Dataset:
    return _core.Dataset.from_arrow(table.__arrow_c_stream__(), SOURCE, job)


def header_of(frame: DataFrame) -> _core.Dataset:
    names = names_of(frame)
    return to_engine(pa.table([pa.nulls(0)] * len(names), names), task_job())


def tables_of(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Spark's small batches, in runs of about a part's size."""
    run: list[pa.RecordBatch] = []
    rows = 0
    for batch in batches:
        run.append(batch)
        rows += len(batch)
        if rows >= PART_ROWS or rows * batch.num_columns >= PART_CELLS:
            yield pa.Table.from_batches(run)
            run, rows = [], 0
    if rows:
        yield pa.Table.from_batches(run)


def read_parts(frame: DataFrame, names: list[str], table: Settings, person: str) -> Spread[Rows]:
    def read(batches: Iterator[pa.RecordBatch]) -> Keyed[Rows]:
        job = task_job()
        for cells in tables_of(batches):
            if part := Rows.read(to_engine(cells.rename_columns(names), job), table, person):
                yield 0, part

    return Spread.read(frame, read)


def values_of(settings: Settings, option: str) -> list[str]:
    return [value for name, value in settings if name == option]


def buckets_for(rows: int) -> int:
    return rows // PART_ROWS + 1


@dataclass(frozen=True)
class Survey:
    """What one pass over the parts tells."""

    parts: int
    rows: int
    weight: int
    census: Any = None


class Source:
    """The parts of a DataFrame, without its ignored columns.

    Attributes
    ----------
    indexes
        For each column of a part, its place in the DataFrame.
    with_ignored
        The parts with their ignored columns, if there are any. They are read only when used.
    """

    def __init__(self, frame: DataFrame, call: SparkCall, settings: Settings) -> None:
        self.settings = settings
        self._call = call
        header = header_of(frame)

        def named(option: str) -> list[int]:
            names = values_of(settings, option)
            return [_core.column_index(header, name, f"--{option}") for name in names if name]

        self.weight = next(iter(named("weight")), None)
        self.person = "".join(values_of(settings, "person"))
        ignored = set(named("ignore")) - {self.weight}
        if both := ignored.intersection(named("person")):
            raise _core.InputError(
                f"column '{header.columns[both.pop()]}' is named in both --ignore and --person; "
                "remove it from one"
            )
        read = [index for index in range(len(header.columns)) if index not in ignored]
        self.indexes = [index for index in read if index != self.weight]
        if not self.indexes:
            raise _core.InputError(f"{SOURCE} has no columns besides those left out")
        self.inputs = [*add_taxonomies(header, call), *call.files]
        self.hierarchies = _core.hierarchies_of(header)

        of_tables = {name for name, *_ in _core.declared["table"]}
        table = [setting for setting in settings if setting[0] in of_tables]

        def parts_of(indexes: list[int]) -> Spread[Rows]:
            names = [header.columns[index] for index in indexes]
            return read_parts(selected(frame, indexes), names, table, self.person)

        self.parts = call.hold(parts_of(read))
        cells = {index for index in ignored if isinstance(frame.schema[index].dataType, CELL_TYPES)}
        self.with_ignored = parts_of(sorted({*read, *cells})) if cells else None
        self.survey = Survey(0, 0, 0)

    def take_survey(self, summarize: Callable[[Rows], Rows] | None = None) -> None:
        """The first pass. `summarize` gives a census, of rows or of joined censuses."""

        def of_part(part: Rows) -> Survey:
            return Survey(1, len(part), part.total_weight, summarize and summarize(part))

        def merge(a: Survey, b: Survey) -> Survey:
            census = summarize and summarize(Rows.joined([a.census, b.census]))
            return Survey(a.parts + b.parts, a.rows + b.rows, a.weight + b.weight, census)

        survey = self.parts.fold(of_part, merge, few=summarize is None)
        if survey is None:
            lack = "it has no rows" if self.weight is None else "no row has any weight"
            raise _core.InputError(f"{SOURCE} is empty: {lack}")
        self.survey = survey

    def take_census(self, *, by_target: bool) -> tuple[Rows, _core.Hierarchies]:
        """All that an engine needs to know of the whole table."""
        target, person = values_of(self.settings, "target"), self.person
        self.take_survey(lambda rows: rows.census(target, by_target, person))
        return self.survey.census, self.hierarchies

    def bring_people_together(self) -> None:
        """Afterwards all of a person's rows are in one part."""
        person, buckets = self.person, buckets_for(self.survey.rows)
        if person:
            dealt = self.parts.deal(lambda part: part.dealt_by(person, buckets))
            self.parts = self._call.hold(dealt.gather(buckets, lambda _, all: Rows.joined(all)))

    def count(self, step: Callable[[Rows], bytes]) -> bytes:
        """The sum of each part's counts."""
        return self.parts.fold(step, add_counts, few=self.survey.parts <= FEW_PARTS) or b""

    def few_distinct(self, step: Callable[[Rows], Rows], most: int) -> Rows | None:
        """The merged distinct rows that `step` gives, unless there are more than `most`."""

        def checked(rows: Rows) -> Rows:
            if len(rows) > most:
                raise TooMany
            return rows

        def merge(first: Rows, second: Rows) -> Rows:
            return checked(Rows.joined([first, second]).distinct())

        if most == 0:
            return None
        try:
            return self.parts.fold(lambda part: checked(step(part)), merge, few=False)
        except TooMany:
            return None

    def regroup(
        self, deal: Callable[[Rows], Keyed[Rows]], keys: int, step: Callable[[int, Rows], Other]
    ) -> Spread[Other]:
        """Deal out each part's rows, and run `step` on all the rows of each key."""
        return self.parts.deal(deal).gather(keys, lambda key, all: step(key, Rows.joined(all)))
