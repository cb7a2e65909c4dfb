"""Releases in which no rule gives away a sensitive value."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, functions, types
from pyspark.sql.pandas.types import to_arrow_type

import roughcut
from roughcut import _core
from roughcut._options import Settings
from roughcut._release import Hiding
from roughcut._types import Target
from roughcut.spark._audit import Audited
from roughcut.spark._call import SparkCall, check_count, task_job
from roughcut.spark._source import TYPED, Rows, Source, header_of, numbered
from roughcut.spark._spread import PerTask, Spread

Shares = Spread[tuple[Rows, _core.ShareLoss]]

ONLY_LOCAL = (
    "releases there are local; make a plan from a sample with roughcut.hide, and run the SQL "
    "that `roughcut export` writes for it"
)
REFUSED = {
    "global_": ONLY_LOCAL,
    "min_support": f"it needs global_, and {ONLY_LOCAL}",
    "max_length": f"it needs global_, and {ONLY_LOCAL}",
    "keep_order": "a DataFrame has no order to keep; to join, release a key with keep=",
    "tradeoff": "it would make many releases; compare bounds on a sample with roughcut.hide",
}


class Release(Hiding):
    """Safe rows. It prints as a summary, which tells what they hide and is not for publishing.

    Attributes
    ----------
    data
        The released rows, checkpointed in the executors, so that they are those that were audited.
    """

    def __init__(
        self, value: _core.Hidden, notices: Iterable[str], inputs: Iterable[Path], data: DataFrame
    ) -> None:
        super().__init__(value, notices, inputs)
        self.data = data

    def to_html(self) -> str:
        """The page of --report, which tells what the release hides."""
        return _core.release_page(self._value, None)


def _release_shares(
    audited: Audited, hider: _core.Hider, settings: Settings, part_rows: int
) -> Shares:
    source, whole = audited.source, audited.whole
    remote = PerTask(lambda: _core.Hider(*whole, settings, task_job()))

    def count_round(tree: _core.SplitTree) -> bytes:
        return source.count(lambda part: remote().count(tree, part))

    rows = source.survey.rows
    tree = hider.split(part_rows, count_round) if rows > part_rows else _core.SplitTree()
    return source.regroup(
        lambda part: remote().deal(tree, part),
        2 * (rows // part_rows) + 1,
        lambda _, share: remote().release(share, task_job()),
    )


def _typed(cells: _core.Dataset, index: int, kind: pa.DataType) -> pa.Array:
    texts, codes = cells.texts_and_codes(index)
    values = pa.array([text or None for text in texts], pa.string())
    if pa.types.is_timestamp(kind):  # The engine's times are in UTC, and do not say so.
        values = values.cast(pa.timestamp(kind.unit))
    return values.cast(kind).take(np.frombuffer(codes, np.uint32))


class _Columns:
    """The columns of a release, by their places in the source."""

    def __init__(self, data: DataFrame, source: Source, known: list[int], changed: list[int]):
        header = header_of(data)
        self.names = header.columns
        self.known = known
        self.person = [_core.column_index(header, source.person, "")] if source.person else []
        self.weight = [] if source.weight is None else [source.weight]
        self.cells = [index for index in source.indexes if index not in self.person]
        self.released = sorted(self.cells + self.weight)
        self.types = {index: types.StringType() for index in self.cells + self.person}
        for index in set(self.cells) - set(changed):
            if isinstance(data.schema[index].dataType, TYPED):
                self.types[index] = data.schema[index].dataType
        self._numbered = numbered(len(self.names))

    def _of(self, indexes: list[int]) -> list[str]:
        return [self._numbered[index] for index in indexes]

    def frame(self, shares: Shares) -> DataFrame:
        """The rows as the shares hold them, with the person's column."""
        kinds = [*self.types.values(), *(types.LongType() for _ in self.weight)]
        names = self._of([*self.types, *self.weight])
        arrow_types = [to_arrow_type(kind) for kind in self.types.values()]
        weighted = bool(self.weight)

        def batch(share: tuple[Rows, _core.ShareLoss]) -> pa.RecordBatch:
            cells = share[0].cells()
            arrays = [_typed(cells, index, kind) for index, kind in enumerate(arrow_types)]
            weights = [np.frombuffer(share[0].weights(), np.int64)] if weighted else []
            return pa.record_batch(arrays + weights, names)

        return shares.to_frame(batch, types.StructType(list(map(types.StructField, names, kinds))))

    def arranged(self, rows: DataFrame) -> DataFrame:
        """Without the person, merged if weighted, and in an order that tells nothing."""
        for weight in self._of(self.weight):
            rows = rows.groupBy(self._of(self.cells)).agg(functions.sum(weight).alias(weight))
        order = self.known + [index for index in self.cells if index not in self.known]
        return rows.select(self._of(self.released)).orderBy(self._of(order))

    def named(self, rows: DataFrame) -> DataFrame:
        return rows.toDF(*(self.names[self._numbered.index(name)] for name in rows.columns))


def _audit_afresh(release: DataFrame, hider: _core.Hider, call: SparkCall) -> _core.Audit:
    """From the cells alone, as a reader would, knowing nothing of how they were made."""
    target, keep = hider.target_and_keep()
    replaced = ("target", "keep", "ignore", "nominal", "unrelated")
    settings = [setting for setting in call.settings("audit") if setting[0] not in replaced]
    settings += [("target", value) for value in target] + [("keep", name) for name in keep]
    call.arguments.update(taxonomy=None, taxonomies=None)
    return Audited(release, call, [*settings, ("nominal", "all")], task_job()).by_groups()[0]


def hide(data: DataFrame, target: Target, *, part_rows: int = 250_000, **options: Any) -> Release:
    """Generalize the data until it no longer gives away the target, as `roughcut.hide` does.

    The table is split into safe parts of at most about `part_rows` rows, and each is optimized in
    an executor. Raises UnsafeError if no release can meet the policy.
    """
    check_count("part_rows", part_rows, 1)
    with SparkCall(roughcut.hide, {"data": data, "target": target, **options}, REFUSED) as call:
        settings = call.settings("hide")
        audited = Audited(data, call, call.settings("audit"), call.job)
        source = audited.source
        audited.refuse_mistakes()
        hider = _core.Hider(*audited.whole, settings, task_job())
        before = hider.audit_source(audited.findings(), call.job)

        shares = call.hold(_release_shares(audited, hider, settings, part_rows))
        loss = shares.fold(lambda share: share[1], operator.add, few=False)
        assert loss is not None
        known = [source.indexes[place] for place in hider.known_columns()]
        changed = [source.indexes[place] for place in hider.changed_columns(loss)]

        # A checkpoint cannot be computed again, so what is audited is what is returned.
        columns = _Columns(data, source, known, changed)
        rows = columns.frame(shares)
        if source.person:
            rows = rows.localCheckpoint()
        release = columns.named(columns.arranged(rows).localCheckpoint())
        after = _audit_afresh(columns.named(rows) if source.person else release, hider, call)
        return Release(hider.result(loss, before, after), call.notices, source.inputs, release)
