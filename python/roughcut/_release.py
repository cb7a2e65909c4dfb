"""The results of `audit`, `hide` and `apply`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from roughcut import _core
from roughcut._options import as_path
from roughcut._result import Result
from roughcut._saved import Saved
from roughcut._source_file import SourceFile
from roughcut._table import Table
from roughcut._types import FilePath

if TYPE_CHECKING:
    import pandas as pd

LEAK_COLUMNS = ("cause", "conditions", "conclusion", "count", "covered", "confidence", "first_rows")


class Plan(Saved):
    """A global generalization rule set, and the policy that it was made for."""

    def __init__(self, value: _core.Plan, inputs: Iterable[Path] = ()) -> None:
        self._value = value
        self._inputs = list(inputs)

    @classmethod
    def from_json(cls, text: str, source: str = "the text") -> Self:
        return cls(_core.Plan.from_json(text, source))

    def to_json(self) -> str:
        return self._value.to_json()

    @property
    def columns(self) -> list[str]:
        """The columns that it releases."""
        return [name for name, _ in self._value.columns]

    def __repr__(self) -> str:
        return f"<roughcut.Plan for {', '.join(map(repr, self.columns))}>"


class Audit(Result[_core.Audit]):
    """A verdict. As a condition, it is true if the data is safe, and truthful to any source."""

    def __init__(
        self,
        value: _core.Audit,
        notices: Iterable[str] = (),
        inputs: Iterable[Path] = (),
        read_from: SourceFile | None = None,
    ) -> None:
        super().__init__(value, notices, inputs)
        self._read_from = read_from

    @property
    def comparison(self) -> dict[str, Any]:
        """With `source`: whether the data is `truthful` to it, its `loss`, and its `effects`."""
        if "source" not in self.summary:
            raise AttributeError("there is nothing to compare with; pass source= to audit")
        return dict(self.summary["source"])

    def to_html(self) -> str:
        """The page of --report, which tells what the data gives away."""
        return _core.audit_page(self._value, self._read_from.signed() if self._read_from else None)

    @property
    def safe(self) -> bool:
        return self._value.safe

    @property
    def leaks(self) -> list[dict[str, Any]]:
        """The most general sets of conditions that break the policy, worst first."""
        return list(self.summary["leaks"])

    def to_frame(self) -> pd.DataFrame:
        """A row for each leak. `first_rows` are counted from 1, as in a file."""
        import pandas as pd

        return pd.DataFrame(self.leaks, columns=LEAK_COLUMNS)

    def __bool__(self) -> bool:
        return self._value.passes


Made = TypeVar("Made", _core.Hidden, _core.Applied)


class Checked(Result[Made]):
    """The result of a job that releases rows."""

    @property
    def after(self) -> Audit:
        """The audit that the released rows passed."""
        return Audit(self._value.after, inputs=self._inputs)


class _Released(Checked[Made], Table):
    def __init__(self, value: Made, notices: Iterable[str], source: Table) -> None:
        Result.__init__(self, value, notices, source._origin.files)
        Table.__init__(self, value.release(), replace(source._origin, read_from=None))
        self._read_from = source._origin.read_from
        self._file: _core.SignedFile | None = None

    def save(self, path: FilePath) -> None:
        """Write the rows in the format that the name asks for; reports then give its checksum."""
        super().save(path)
        self._file = _core.signed_file(as_path(path))
        self._inputs.append(as_path(path).absolute())  # Neither a report nor a plan may replace it.

    def to_html(self) -> str:
        """The page of --report, which tells what the release hides."""
        source = self._read_from.signed() if self._read_from else None
        return _core.release_page(self._value, self._file, source)

    @abstractmethod
    def codebook(self) -> str:
        """The page of --codebook, which may be handed over. After `save` it has the checksum."""

    def save_codebook(self, path: FilePath) -> None:
        """Write that page, whole or not at all."""
        _core.write_text(as_path(path), self.codebook(), self._inputs)

    @cached_property
    def data(self) -> Any:
        """The released rows, with a fresh index.

        A Polars or Arrow table if that went in; otherwise a pandas frame, or a list of baskets.
        """
        return self._like_source()


class Hiding(Checked[_core.Hidden]):
    """What `hide` found and did, wherever the released rows are held."""

    @property
    def loss(self) -> float:
        return self._value.loss

    @property
    def rows_in_view(self) -> int:
        """The rows with a secret that were too dense to be grouped blind to it."""
        return int(self.summary["rows_in_view"])

    @property
    def before(self) -> Audit:
        """The audit of the source."""
        return Audit(self._value.before, inputs=self._inputs)


class Release(_Released[_core.Hidden], Hiding):
    """Safe rows. It prints as a summary, which tells what they hide and is not for publishing."""

    def codebook(self) -> str:
        return _core.codebook_page(self._value, self._file)

    @property
    def effects(self) -> dict[str, Any]:
        """What it did to a table's distributions and rates, and the risks that remain."""
        return dict(self.summary.get("effects", {}))

    @property
    def complete(self) -> bool:
        """False if `time_limit` ended the search: the release is safe, but may lose too much."""
        return not self._value.stopped_early

    @property
    def plan(self) -> Plan:
        """The rule set of a global release, for `apply`. With `suppress`, pass `leave_room` too."""
        if (plan := self._value.plan) is None:
            raise AttributeError("a local release follows no single rule set; pass global_=True")
        return Plan(plan, self._inputs)


class AppliedRelease(_Released[_core.Applied]):
    """New rows that a plan has made safe."""

    def __init__(
        self, value: _core.Applied, notices: Iterable[str], source: Table, plan: Plan
    ) -> None:
        super().__init__(value, notices, source)
        self._plan = plan._value
        self._inputs += plan._inputs

    def codebook(self) -> str:
        return _core.codebook_page(self._value, self._plan, self._file)

    @property
    def unseen(self) -> dict[str, int]:
        """For each column, the cells that became `*` because the plan has no rule for them."""
        return dict(self.summary["unseen"])
