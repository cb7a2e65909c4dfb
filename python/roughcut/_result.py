"""What all results have in common."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar

from roughcut import _core
from roughcut._call import Call
from roughcut._options import as_path
from roughcut._types import FilePath

# The frame keeps the page's styles and scripts apart from the notebook's. The text is for viewers
# that remove frames, as most do from a notebook that they do not trust.
NOTEBOOK_VIEW = (
    "<details{open}><summary>As text</summary><pre>{text}</pre></details>"
    '<iframe sandbox="allow-scripts" title="{title}" srcdoc="{page}" '
    'style="width: 100%; height: 40em; border: 0; resize: vertical"></iframe>'
)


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

    _shows_text = False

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

    def to_html(self) -> str:
        """The page of --report: one document that needs nothing else."""
        return _core.page(self._value)

    def save_report(self, path: FilePath) -> None:
        """Write that page, whole or not at all."""
        _core.write_text(as_path(path), self.to_html(), self._inputs)

    def _repr_html_(self) -> str | None:
        if getattr(self._value, "counted_only", False):
            return None
        return NOTEBOOK_VIEW.format(
            open=" open" if self._shows_text else "",
            title=type(self).__name__,
            page=html.escape(self.to_html()),
            text=html.escape(repr(self)),
        )

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)
