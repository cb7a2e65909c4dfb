"""Python values, spread over a Spark cluster.

Every result is a task's output, and never a side effect, so a task that runs twice counts once.
"""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa
from pyspark import StorageLevel, TaskContext
from pyspark.sql import DataFrame

from roughcut import _core

Value = TypeVar("Value")
Other = TypeVar("Other")
Keyed = Iterable[tuple[int, Value]]

SCHEMA = "key long, place long, value binary"
FAULT = -1  # The key of an exception.


class TooMany(Exception):
    """There are more distinct rows than may be collected."""


# These would only happen again, so they travel as values, and Spark neither retries nor wraps them.
VERDICTS = (_core.InputError, _core.UnsafeError, _core.LimitError, TooMany)


class PerTask(Generic[Value]):
    """A value that cannot be pickled, made once in each task that asks for it."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make = make
        self._made: list[Value] = []

    def __call__(self) -> Value:
        if not self._made:
            self._made.append(self._make())
        return self._made[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return PerTask, (self._make,)


def _opened(key: int, pickled: Any) -> tuple[int, Any]:
    value = pickle.loads(pickled)
    if key == FAULT:
        raise value
    return key, value


def _values_in(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[int, Any]]:
    for batch in batches:
        for key, pickled in zip(batch["key"].to_pylist(), batch["value"], strict=True):
            yield _opened(key, pickled.as_buffer())


def _batch(key: int, number: int, value: object) -> pa.RecordBatch:
    place = TaskContext.get().partitionId() << 32 | number
    return pa.record_batch({"key": [key], "place": [place], "value": [pickle.dumps(value)]})


class Spread(Generic[Value]):
    """Values with keys, in a DataFrame. As in Spark, nothing runs until a result is asked for."""

    def __init__(self, frame: DataFrame) -> None:
        self._frame = frame

    @staticmethod
    def read(
        frame: DataFrame, work: Callable[[Iterator[pa.RecordBatch]], Keyed[Other]]
    ) -> Spread[Other]:
        """What `work` makes of each partition of the frame."""

        def run(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            try:
                for number, (key, value) in enumerate(work(batches)):
                    yield _batch(key, number, value)
            except VERDICTS as verdict:
                deque(batches, maxlen=0)  # Spark reuses only a worker that read all of its input.
                yield _batch(FAULT, 0, verdict)

        return Spread(frame.mapInArrow(run, SCHEMA))

    def _each_partition(self, work: Callable[[Keyed[Value]], Keyed[Other]]) -> Spread[Other]:
        return Spread.read(self._frame, lambda batches: work(_values_in(batches)))

    def deal(self, step: Callable[[Value], Keyed[Other]]) -> Spread[Other]:
        """For each value, any number of others, under new keys."""
        return self._each_partition(lambda all: (new for _, value in all for new in step(value)))

    def gather(self, keys: int, step: Callable[[int, list[Value]], Other]) -> Spread[Other]:
        """One value for each key, from all of that key's values in the source's order."""
        together = self._frame.repartition(keys, "key").sortWithinPartitions("key", "place")
        return Spread[Value](together)._each_partition(
            lambda all: (
                (key, step(key, [value for _, value in group]))
                for key, group in groupby(all, itemgetter(0))
            )
        )

    def fold(
        self, step: Callable[[Value], Other], merge: Callable[[Other, Other], Other], *, few: bool
    ) -> Other | None:
        """Merge the steps' results; None if there are none.

        Unless the partitions' results are `few`, an executor merges them, and not the driver.
        """

        def merged(values: Iterator[Other]) -> Keyed[Other]:
            for first in values:
                yield 0, reduce(merge, values, first)

        partial = self._each_partition(lambda all: merged(step(value) for _, value in all))
        if not few:
            together = Spread[Other](partial._frame.repartition(1))
            partial = together._each_partition(lambda all: merged(value for _, value in all))
        results = partial.collect()
        return reduce(merge, results) if results else None

    def collect(self) -> list[Value]:
        rows = sorted(self._frame.collect(), key=itemgetter(0, 1))
        return [_opened(key, pickled)[1] for key, _, pickled in rows]

    def to_frame(self, step: Callable[[Value], pa.RecordBatch], schema: Any) -> DataFrame:
        return self._frame.mapInArrow(
            lambda batches: (step(value) for _, value in _values_in(batches)), schema
        )

    def persist(self) -> None:
        self._frame.persist(StorageLevel.MEMORY_AND_DISK)

    def unpersist(self) -> None:
        self._frame.unpersist()


def add_counts(first: bytes, second: bytes) -> bytes:
    return np.add(np.frombuffer(first, np.int64), np.frombuffer(second, np.int64)).tobytes()
