"""What all results have in common."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar

from roughcut import _core
from roughcut._call import Call


class Renders(Protocol):
    def render(self, format: _core.Format, call: _core.Call, /) -> str: ...


Value = TypeVar("Value", bound=Renders)


def only_counted(things: str) -> _core.InputError:
    return _core.InputError(f"the {things} were only counted; leave out count=True to list them")


class Result(Generic[Value]):
    """A job's result, which prints as the command line prints it.

    Attributes
    ----------
    notices
        What the command line would have written to standard error. They are also logged.
    """

    def __init__(
        self, value: Value, notices: Iterable[str] = (), inputs: Iterable[Path] = ()
    ) -> None:
        self._value = value
        self._inputs = list(inputs)  # No output may replace these.
        self.notices = list(notices)

    def to_text(self, format: Literal["text", "csv", "json"] = "text") -> str:
        """What the command prints with that --format."""
        if format not in _core.Format.__members__:
            raise _core.InputError(f"format takes text, csv or json, not {format!r}")
        return self._value.render(_core.Format[format], Call().job)

    @cached_property
    def summary(self) -> Any:
        """Every figure, as the dicts and lists of --format json."""
        return json.loads(self.to_text("json"))

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)
