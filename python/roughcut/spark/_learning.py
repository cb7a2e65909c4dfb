"""Learning a model, and predicting with it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, types
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema

import roughcut
from roughcut import _core
from roughcut._model import Model
from roughcut._options import Settings
from roughcut._table import Table
from roughcut._types import FilePath
from roughcut.spark._call import SOURCE, SparkCall, check_count, task_job
from roughcut.spark._source import (
    Rows,
    Source,
    header_of,
    names_of,
    numbered,
    read_parts,
    selected,
    tables_of,
    to_engine,
)
from roughcut.spark._spread import PerTask

# Of each column of text, this many distinct cells show how it writes numbers and dates.
CELLS_FOR_NOTATION = 20_000


def _remote(model: _core.Model) -> PerTask[_core.Model]:
    text = model.to_json()
    return PerTask(lambda: _core.Model.from_json(text, "the model"))


def _count_rules(model: _core.Model, source: Source, settings: Settings) -> bytes:
    remote = _remote(model)
    return source.count(lambda part: _core.count_rules_in(remote(), part, settings, task_job()))


def learn(data: DataFrame, target: str, *, sample: int = 1_000_000, **options: Any) -> Model:
    """Learn rules as `roughcut.learn` does, in an executor, from about `sample` random rows.

    The rules' counts, and the probabilities of a list of rules, then come from all rows.
    """
    check_count("sample", sample, 1)
    with SparkCall(roughcut.learn, {"data": data, "target": target, **options}) as call:
        settings = call.settings("learn")
        source = Source(data, call, settings)
        source.take_survey()
        survey, hierarchies = source.survey, source.hierarchies
        share = 1.0 if survey.rows <= sample else sample / survey.weight

        def choose(part: Rows) -> list[tuple[int, tuple[Rows, ...]]]:
            return [(0, (part,) if share == 1 else (part.sample(share), part.telling(str(target))))]

        def fit(_: int, all: list[tuple[Rows, ...]]) -> tuple[str, Settings, Any]:
            rows, *telling = map(Rows.joined, zip(*all, strict=True))
            rows = Rows.joined([rows, *(candidates.telling(str(target)) for candidates in telling)])
            job = task_job()
            model, notation = _core.fit(rows, hierarchies, settings, share, job)
            return model.to_json(), notation, job.notices

        fitted = source.parts.deal(choose).gather(1, fit).collect()
        ((text, notation, notices),) = fitted
        model = _core.Model.from_json(text, "the model")
        if share < 1:
            call.own_notices.append(
                f"the rules were learned from a sample of about {sample:,} of the "
                f"{survey.weight:,} rows, and counted in all of them; sample= sets its size"
            )
            notices = [f"in the sample: {notice}" for notice in notices]
            settled = False
            while not settled:
                counts = _count_rules(model, source, settings + notation)
                settled = _core.settle_counts(model, counts, settings)
        call.own_notices += notices
        return Model(model, call.notices, source.inputs)


def _notation(model: _core.Model, data: DataFrame, settings: Settings) -> Settings:
    as_text = (types.StringType, types.DecimalType)
    texts = [at for at, field in enumerate(data.schema) if isinstance(field.dataType, as_text)]
    names = names_of(data)
    cells = read_parts(selected(data, texts), [names[at] for at in texts], [], "").fold(
        lambda part: part.some_cells(CELLS_FOR_NOTATION),
        lambda *both: Rows.joined(both).some_cells(CELLS_FOR_NOTATION),
        few=False,
    )
    return _core.agreed_notation(model, cells, settings) if cells else []


def _no_feature(rows: int) -> pa.Table:
    """A table needs a column to have rows, and the engine ignores this one."""
    return pa.table({"(no feature)": pa.nulls(rows)})


def _answers(
    model: _core.Model, cells: _core.Dataset, settings: Settings, job: _core.Call
) -> pa.Table:
    return Table(model.predict(cells, [], settings, job)).to_arrow()


def _answer_schema(probe: pa.Table) -> pa.Schema:
    """The engine types a column by its cells, but every part must give the same types."""

    def type_of(name: str) -> pa.DataType:
        if name == "prediction":
            return probe[name].type
        if name == "points":
            return pa.int64()
        is_share = name == "confidence" or name.startswith("probability_")
        return pa.float64() if is_share else pa.string()

    return pa.schema((name, type_of(name)) for name in probe.column_names)


def predict(model: Model | FilePath, data: DataFrame, **options: Any) -> DataFrame:
    """The DataFrame with the columns that `roughcut.predict` gives added to it. It is lazy."""
    with SparkCall(roughcut.predict, {"model": model, "data": data, **options}) as call:
        engine = Model._opened(model)._value
        settings = call.settings("predict")
        used = _core.feature_columns(engine, header_of(data))
        names = [names_of(data)[at] for at in used]

        # One empty row shows the result's columns, and which of the model's are absent.
        kinds = to_arrow_schema(selected(data, used).schema).types
        blank = pa.table([pa.nulls(1, kind) for kind in kinds], names)
        header = to_engine(blank if used else _no_feature(1), call.job)
        probe = _answers(engine, header, settings, call.job)
        added = _answer_schema(probe)
        if taken := [name for name in data.columns if name.lower() in added.names]:
            raise _core.InputError(f"{SOURCE} has a column '{taken[0]}' already; rename or drop it")
        if _core.needs_notation(engine, header):
            settings = settings + _notation(engine, data, settings)

    remote = _remote(engine)
    columns = numbered(len(data.columns) + len(added))

    def answer(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for rows in tables_of(batches):
            job = task_job()
            cells = rows.select(used).rename_columns(names) if used else _no_feature(len(rows))
            answers = _answers(remote(), to_engine(cells, job), settings, job)
            yield from pa.table(rows.columns + answers.cast(added).columns, columns).to_batches()

    spark_types = [field.dataType for field in data.schema]
    spark_types += [from_arrow_type(kind, prefer_timestamp_ntz=True) for kind in added.types]
    schema = types.StructType(list(map(types.StructField, columns, spark_types)))
    answered = data.toDF(*numbered(len(data.columns))).mapInArrow(answer, schema)
    return answered.toDF(*data.columns, *added.names)
