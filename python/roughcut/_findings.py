"""Findings, and rules counted in any rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal, Self, TypeVar, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roughcut import _core
from roughcut._call import Call
from roughcut._options import documented
from roughcut._rule_files import HoldsRules, rules_source
from roughcut._rule_table import Rule, rule_of
from roughcut._table import Tabular, load, load_with_taxonomies
from roughcut._types import Data, FilePath, Names, Progress, Target, Taxonomies, Taxonomy

Counted = TypeVar("Counted", _core.Findings, _core.CheckedRules)

TEXT_COLUMNS = ("conditions", "conclusion", "blocks")


def _column_type(name: str) -> pa.DataType:
    if name in TEXT_COLUMNS:
        return pa.large_string()
    return pa.int64() if name.endswith(("count", "covered")) else pa.float64()


class _CountedRules(HoldsRules[Counted], Tabular):
    _shows_text = True

    def to_arrow(self) -> pa.Table:
        return self._table

    @cached_property
    def _table(self) -> pa.Table:
        names = self.to_text("csv").partition("\n")[0].split(",")
        schema = pa.schema({name: _column_type(name) for name in names})
        return pa.Table.from_pylist(self.summary, schema)

    def __len__(self) -> int:
        return len(self.summary)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Rule | Self:
        if isinstance(index, slice):
            some = self._value.some(list(range(len(self))[index]))
            return type(self)(some, self.notices, self._inputs)
        return rule_of(self._table.slice(range(len(self))[index], 1).to_pylist()[0])

    def __iter__(self) -> Iterator[Rule]:
        return map(rule_of, self._table.to_pylist())


class Findings(_CountedRules[_core.Findings]):
    """A sequence of findings, the one that tells most first."""

    @property
    def together(self) -> dict[str, float]:
        """How much of the target they explain together.

        `auc`, `target_covered` and `rows_covered`, or for a mean `variance_explained`; with test
        rows, also each of those after `test_`. A slice has none.
        """
        return self._value.together()


class CheckedRules(_CountedRules[_core.CheckedRules]):
    """A sequence of rules, with their figures in the rows that they were checked on."""


@documented("findings", test="Other rows, as `data` takes them, to count the findings in too")
def findings(
    data: Data,
    target: Target,
    *,
    test: Data | None = None,
    top: int = 10,
    max_length: int = 3,
    must_not_use: Names | None = None,
    blank_target: Literal["unknown", "no"] = "unknown",
    baskets: bool = False,
    baskets_by: Names | None = None,
    weight: str | None = None,
    weight_is: Literal["auto", "count", "sampling"] = "auto",
    ignore: Names | None = None,
    nominal: Names | None = None,
    role: Mapping[str, str] | None = None,
    missing: Names | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto",
    first_year: int | None = None,
    taxonomy: Taxonomy | None = None,
    taxonomies: Taxonomies | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> Findings:
    """Find the few rules that a person should be told, with their exceptions."""
    with Call(locals()) as call:
        table = load_with_taxonomies(data, call)
        other = None if test is None else load(test, call, "the test")
        tested = None if other is None else other._data
        found = _core.findings(table._data, tested, call.settings("findings"), call.job)
        files = table._origin.files + (() if other is None else other._origin.files)
        return Findings(found, call.notices, files)


@overload
def check(
    rules: HoldsRules[Any] | FilePath, data: Data, *, rows: Literal[True], **options: Any
) -> NDArray[np.bool_]: ...
@overload
def check(
    rules: HoldsRules[Any] | FilePath, data: Data, *, rows: Literal[False] = False, **options: Any
) -> CheckedRules: ...
@documented(  # type: ignore[misc]
    "check",
    rules="A result that holds rules, the path of a .rules file, or the text of one",
    rows="Return a mask instead: a row for each of the data's, and a column for each rule",
)
def check(
    rules: HoldsRules[Any] | FilePath,
    data: Data,
    *,
    rows: bool = False,
    allow_absent: bool = False,
    baskets: bool = False,
    baskets_by: Names | None = None,
    weight: str | None = None,
    weight_is: Literal["auto", "count", "sampling"] = "auto",
    ignore: Names | None = None,
    nominal: Names | None = None,
    role: Mapping[str, str] | None = None,
    missing: Names | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto",
    first_year: int | None = None,
    taxonomy: Taxonomy | None = None,
    taxonomies: Taxonomies | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> CheckedRules | NDArray[np.bool_]:
    """Count rules in any rows, or mark the rows where they match and no exception does."""
    with Call(locals()) as call:
        text, source = rules_source(rules)
        table = load_with_taxonomies(data, call)
        checked = _core.check(text, source, table._data, call.settings("check"), call.job)
        if rows:
            return _mask(checked)
        return CheckedRules(checked, call.notices, table._origin.files)


def _mask(checked: _core.CheckedRules) -> NDArray[np.bool_]:
    marks = checked.marks()
    mask = np.empty((checked.lines, len(marks)), np.bool_, order="F")
    for column, bits in zip(mask.T, marks, strict=True):
        column[:] = np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little")[: checked.lines]
    return mask
