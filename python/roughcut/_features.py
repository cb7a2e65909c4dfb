"""scikit-learn's X and y, as the named columns that the engine takes."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from roughcut import _core
from roughcut._columns import column, is_instance
from roughcut._frames import array_names, to_stream, without_columns
from roughcut._options import text


def _is_frame(features: Any) -> bool:
    return hasattr(features, "__arrow_c_stream__") and not hasattr(features, "dtype")


class FeatureReader(BaseEstimator):  # type: ignore[misc]
    """A frame's columns are matched by name, and an array's by position."""

    threads: int | None
    _names: list[str]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.categorical = True
        tags.input_tags.string = True
        return tags

    def _checked_array(self, features: Any, *, reset: bool) -> Any:
        return validate_data(self, features, reset=reset, dtype=None, ensure_all_finite=False)

    def _training_table(self, features: Any) -> pa.Table:
        if not _is_frame(features):
            table = to_stream(self._checked_array(features, reset=True), threads=self.threads)
            self._names = array_names(table.num_columns)
            return table
        table = pa.table(to_stream(features, threads=self.threads))
        self._names = table.column_names
        self.n_features_in_ = table.num_columns
        labels = features.columns if is_instance(features, "pandas", "DataFrame") else self._names
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(label, str) for label in labels):
            self.feature_names_in_ = np.array(self._names, dtype=object)
        return table

    def _new_table(self, features: Any, unwanted: Collection[str] = ()) -> tuple[Any, list[str]]:
        """The rows to answer for, and the names of the unwanted columns that were left out."""
        check_is_fitted(self)
        if not (_is_frame(features) and hasattr(self, "feature_names_in_")):
            features = np.asarray(self._checked_array(features, reset=False))
        needed, left_out = without_columns(features, unwanted, self.threads, self._names)
        return to_stream(needed, threads=self.threads), left_out


def append_column(table: pa.Table, name: object, values: Any) -> tuple[pa.Table, str]:
    """The table with one more column, and the name that it got: one that no other column has."""
    free = text(name)
    while free in table.column_names:
        free += "_"
    array = column(values)
    if len(array) != len(table):
        raise _core.InputError(f"X has {len(table)} rows, and {name} has {len(array)}")
    return table.append_column(free, array), free


def name_of(y: Any) -> str:
    return text(getattr(y, "name", None)) or "y"
