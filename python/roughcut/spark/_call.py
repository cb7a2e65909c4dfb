"""One call on a DataFrame: its options, and what it holds in the cluster meanwhile."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from pyspark import TaskContext
from pyspark.sql import DataFrame

from roughcut import _core
from roughcut._call import Call
from roughcut.spark._spread import Spread, Value

SOURCE = "the DataFrame"

ONLY_TABLES = "only tables are mined there; collect the baskets, or a sample, and use roughcut"
SPARK_DECIDES = "Spark's own settings decide that"
REFUSED = {
    "baskets": ONLY_TABLES,
    "baskets_by": ONLY_TABLES,
    "threads": f"{SPARK_DECIDES}; a task uses spark.task.cpus threads",
    "time_limit": f"{SPARK_DECIDES}; cancel the job there",
    "max_memory": f"{SPARK_DECIDES}; see spark.executor.pyspark.memory",
    "progress": "Spark shows the progress of its own jobs",
}


def _without_row_numbers(message: str) -> str:
    """A row's number within a part, or within a census, would lead nowhere."""
    return re.sub(rf"{SOURCE}, row \d+", SOURCE, message)


def task_job() -> _core.Call:
    """For a step whose notices the driver gives, if anyone does."""
    task = TaskContext.get()
    return Call({"threads": task.cpus() if task else None, "progress": False}).job


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, int) or value < least:
        raise _core.InputError(f"{name} takes a whole number from {least} up, not {value!r}")


class SparkCall(Call):
    """The arguments, checked against the function that does the same job on one machine."""

    def __init__(
        self,
        like: Callable[..., Any],
        given: Mapping[str, Any],
        refused: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(given["data"], DataFrame):
            raise TypeError(
                f"roughcut.spark.{like.__name__} takes a Spark DataFrame; for a "
                f"{type(given['data']).__name__}, use roughcut.{like.__name__}"
            )
        signature = inspect.signature(like)
        bound = signature.bind(**given)
        for name, reason in {**REFUSED, **(refused or {})}.items():
            if name in given and given[name] != signature.parameters[name].default:
                raise _core.InputError(f"{name} cannot be used on Spark: {reason}")
        bound.apply_defaults()
        super().__init__({**bound.arguments, "progress": False})
        self._held = ExitStack()

    def hold(self, values: Spread[Value]) -> Spread[Value]:
        """Keep the values in the executors until the call ends."""
        values.persist()
        self._held.callback(values.unpersist)
        return values

    @property
    def notices(self) -> list[str]:
        return [_without_row_numbers(notice) for notice in super().notices]

    def __exit__(self, *error: object) -> None:
        self._held.close()
        if isinstance(error[1], _core.InputError):
            error[1].args = (_without_row_numbers(str(error[1])),)
        super().__exit__(*error)
