"""Releases in which no rule gives away a sensitive value."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, types
from pyspark.sql.pandas.types import to_arrow_type

import roughcut
from roughcut import _core
from roughcut._options import Settings
from roughcut._policy import with_policy_file
from roughcut._release import Hiding
from roughcut._types import Target
from roughcut.spark._audit import Audited
from roughcut.spark._call import SparkCall, check_count, task_job
from roughcut.spark._source import TYPED, Rows, Source, buckets_for, header_of, numbered
from roughcut.spark._spread import PerTask, Spread

Shares = Spread[tuple[Rows, _core.ShareLoss]]

ONLY_LOCAL = (
    "releases there are local; make a plan from a sample with roughcut.hide, and run the SQL "
    "that `roughcut export` writes for it"
)
REFUSED = {
    "global_": ONLY_LOCAL,
    "suppress": f"it needs global_, and {ONLY_LOCAL}",
    "leave_room": f"it needs global_, and {ONLY_LOCAL}",
    "min_support": f"it needs global_, and {ONLY_LOCAL}",
    "max_length": f"it needs global_, and {ONLY_LOCAL}",
    "numbers": "means are taken on one machine only; release ranges, or use roughcut.hide",
    "keep_order": "a DataFrame has no order to keep",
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
        return _core.release_page(self._value, None, None)


def _release_shares(
    source: Source, hider: _core.Hider, remote: PerTask[_core.Hider], part_rows: int
) -> Shares:
    def count_round(tree: _core.SplitTree) -> bytes:
        return source.count(lambda part: remote().count(tree, part))

    rows = source.survey.rows
    tree = hider.split(part_rows, count_round) if rows > part_rows else _core.SplitTree()
    return source.regroup(
        lambda part: remote().deal(tree, part),
        2 * (rows // part_rows) + 1,
        lambda _, share: remote().release(tree, share, task_job()),
    )


def _typed(cells: _core.Dataset, index: int, kind: pa.DataType) -> pa.Array:
    texts, codes = cells.texts_and_codes(index)
    values = pa.array([text or None for text in texts], pa.string())
    if pa.types.is_timestamp(kind):  # The engine's times are in UTC, and do not say so.
        values = values.cast(pa.timestamp(kind.unit))
    return values.cast(kind).take(np.frombuffer(codes, np.uint32))


class _Columns:
    """The columns of a release, by their places in the source."""

    def __init__(
        self, data: DataFrame, source: Source, hider: _core.Hider, loss: _core.ShareLoss
    ) -> None:
        header = header_of(data)
        self._names = header.columns
        self.person = [_core.column_index(header, source.person, "")] if source.person else []
        self._weight = [] if source.weight is None else [source.weight]
        self._cells = [index for index in source.indexes if index not in self.person]
        changed = {source.indexes[place] for place in hider.changed_columns(loss)}
        self._types: dict[int, types.DataType] = {
            index: data.schema[index].dataType
            if index not in changed and isinstance(data.schema[index].dataType, TYPED)
            else types.StringType()
            for index in self._cells
        }
        self._types |= {index: types.StringType() for index in self.person}
        self._types |= {index: types.LongType() for index in self._weight}
        if (place := hider.sampling_weight()) is not None:
            self._types[source.indexes[place]] = types.DoubleType()

    def frame(self, arranged: Spread[Rows], *, with_person: bool) -> DataFrame:
        """A checkpoint cannot be computed again, so what is audited is what is returned."""
        cells = self._cells + (self.person if with_person else [])
        indexes, weighted = cells + self._weight, bool(self._weight)
        unique = numbered(len(self._names))
        names = [unique[index] for index in indexes]
        arrow_types = [to_arrow_type(self._types[index]) for index in cells]

        def batch(rows: Rows) -> pa.RecordBatch:
            sheet = rows.cells()
            arrays = [_typed(sheet, place, kind) for place, kind in enumerate(arrow_types)]
            weights = [np.frombuffer(rows.weights(), np.int64)] if weighted else []
            return pa.record_batch(arrays + weights, names)

        fields = [types.StructField(unique[index], self._types[index]) for index in indexes]
        frame = arranged.to_frame(batch, types.StructType(fields))
        frame = frame.select([unique[index] for index in sorted(indexes)]).localCheckpoint()
        return frame.toDF(*(self._names[index] for index in sorted(indexes)))


def _arranged(
    shares: Shares, remote: PerTask[_core.Hider], buckets: int, *, with_person: bool
) -> Spread[Rows]:
    return shares.deal(lambda share: remote().deal_released(share[0], buckets)).gather(
        buckets, lambda _, all: remote().arranged(Rows.joined(all), with_person)
    )


def _audit_afresh(
    release: DataFrame, reading: Settings, remote: PerTask[_core.Hider], call: SparkCall
) -> _core.Audit:
    """From the cells alone, as a reader would, knowing nothing of how they were made."""
    call.arguments.update(taxonomy=None, taxonomies=None)

    def make(census: Rows, _: _core.Hierarchies, job: _core.Call) -> _core.Auditor:
        return remote().auditor_of_release(census, job)

    return Audited(release, call, reading, make, task_job()).by_groups()[0]


def hide(
    data: DataFrame, target: Target | None = None, *, part_rows: int = 250_000, **options: Any
) -> Release:
    """Generalize the data until it no longer gives away the target, as `roughcut.hide` does.

    The table is split into safe parts of at most about `part_rows` rows, and each is optimized in
    an executor. Raises UnsafeError if no release can meet the policy.
    """
    check_count("part_rows", part_rows, 1)
    given = with_policy_file(roughcut.hide, {"data": data, "target": target, **options})
    with SparkCall(roughcut.hide, given, REFUSED) as call:
        settings = call.settings("hide")
        audited = Audited.of_source(data, call)
        source, whole = audited.source, audited.whole
        audited.refuse_mistakes()
        remote = PerTask(lambda: _core.Hider(*whole, settings, task_job()))
        hider = remote()
        before = audited.by_groups(for_report=True)[0]

        shares = call.hold(_release_shares(source, hider, remote, part_rows))
        loss = shares.fold(lambda share: share[1], operator.add, few=False)
        assert loss is not None
        columns = _Columns(data, source, hider, loss)

        def frame(with_person: bool) -> DataFrame:
            buckets = buckets_for(source.survey.rows)
            arranged = _arranged(shares, remote, buckets, with_person=with_person)
            return columns.frame(arranged, with_person=with_person)

        release = frame(with_person=False)
        seen = frame(with_person=True) if source.person else release
        after = _audit_afresh(seen, hider.reading_of_release(), remote, call)
        return Release(hider.result(loss, before, after), call.notices, source.inputs, release)
