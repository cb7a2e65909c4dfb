"""Minimal rules and default rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyspark.sql import DataFrame

import roughcut
from roughcut import _core
from roughcut._rule_table import Rules
from roughcut._types import Target
from roughcut.spark._call import SparkCall, check_count, task_job
from roughcut.spark._source import MAX_COLLECTED, Source
from roughcut.spark._spread import PerTask


def _mine(like: Callable[..., Rules], given: dict[str, Any], max_collected: int) -> Rules:
    check_count("max_collected", max_collected, 0)
    with SparkCall(like, given) as call:
        name = like.__name__
        settings = call.settings(name)
        source = Source(given["data"], call, settings)
        whole = source.take_census(by_target=True)
        miner = _core.Miner(*whole, name, settings, call.job)
        remote = PerTask(lambda: _core.Miner(*whole, name, settings, task_job()))

        def count_round(candidates: bytes) -> bytes:
            return source.count(lambda part: remote().count(candidates, part, task_job()))

        if reduced := source.few_distinct(lambda part: remote().reduced(part), max_collected):
            found = miner.mine(reduced, call.job)
        else:
            found = miner.mine_in_rounds(count_round, call.job)
        return Rules(found, call.notices, source.inputs)


def rules(
    data: DataFrame, target: Target, *, max_collected: int = MAX_COLLECTED, **options: Any
) -> Rules:
    """Find the minimal rules that imply a value: those that `roughcut.rules` finds.

    If the rows reduce to at most `max_collected` distinct ones, the driver mines those. Otherwise
    it sees only counts.
    """
    return _mine(roughcut.rules, {"data": data, "target": target, **options}, max_collected)


def defaults(
    data: DataFrame, target: Target, *, max_collected: int = MAX_COLLECTED, **options: Any
) -> Rules:
    """Find the default rules that `roughcut.defaults` finds.

    `blocks` and `projection` need the rows to reduce to at most `max_collected` distinct ones.
    """
    return _mine(roughcut.defaults, {"data": data, "target": target, **options}, max_collected)
