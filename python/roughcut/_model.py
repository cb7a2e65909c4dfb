"""A learned model, and the result of evaluating one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa
import pyarrow.csv

from roughcut import _core
from roughcut._result import Result
from roughcut._saved import Saved
from roughcut._table import Table, Tabular

if TYPE_CHECKING:
    import pandas as pd


class Model(Result[_core.Model], Saved, Tabular):
    """Rules that classify. As a table, it has a row for each rule."""

    @classmethod
    def from_json(cls, text: str, source: str = "the text") -> Self:
        return cls(_core.Model.from_json(text, source))

    def to_json(self) -> str:
        return self._value.to_json()

    @property
    def target(self) -> str:
        return self._value.target

    @property
    def labels(self) -> list[Any]:
        """What it can predict, as text, numbers, dates or booleans."""
        return list(Table(self._value.labels()).to_arrow().column(0).to_pylist())

    @property
    def columns(self) -> list[str]:
        """The columns that it learned from, whether or not a rule uses them."""
        return self._value.columns

    def to_arrow(self) -> pa.Table:
        types = dict.fromkeys(("conditions", "conclusion", "blocks"), pa.large_string())
        types |= dict.fromkeys(("support", "confidence", "lift"), pa.float64())
        return pyarrow.csv.read_csv(
            pa.BufferReader(self.to_text("csv").encode()),
            parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
            convert_options=pyarrow.csv.ConvertOptions(column_types=types),
        )


class Evaluation(Result[_core.Evaluation]):
    """How well a model, or a style of model, labels rows that it did not learn from."""

    @property
    def accuracy(self) -> float:
        return float(self.summary["accuracy"])

    @property
    def balanced_accuracy(self) -> float:
        return float(self.summary["balanced_accuracy"])

    @property
    def auc(self) -> float | None:
        """None if the rows have just one label."""
        return None if self.summary["auc"] is None else float(self.summary["auc"])

    @property
    def confusion(self) -> pd.DataFrame:
        """Counts of rows, with the true labels down and the predicted ones across."""
        import pandas as pd

        labels = [label["label"] for label in self.summary["labels"]]
        down, across = pd.Index(labels, name="true"), pd.Index(labels, name="predicted")
        return pd.DataFrame(self.summary["confusion"], index=down, columns=across)

    def to_frame(self) -> pd.DataFrame:
        """Each label's precision, recall, F1 and AUC."""
        import pandas as pd

        return pd.DataFrame(self.summary["labels"]).drop(columns="roc", errors="ignore")
