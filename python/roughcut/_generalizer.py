"""A global rule set as a scikit-learn transformer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from roughcut import _core
from roughcut._call import Call
from roughcut._features import FeatureReader, append_column, name_of
from roughcut._frames import library_of, to_pandas
from roughcut._options import documented, settings
from roughcut._release import Plan
from roughcut._table import Table, load, load_with_taxonomies
from roughcut._types import (
    FilePath,
    Loss,
    Names,
    Pairs,
    Progress,
    Secrets,
    Share,
    Target,
    Taxonomies,
    Taxonomy,
)


@documented(
    "hide",
    target="What to protect, as for hide, in X or in y (default: each value of y). y goes by its "
    "name if it has one, and otherwise by 'y'",
)
class Generalizer(TransformerMixin, FeatureReader):  # type: ignore[misc]
    """Learns the rule set of `hide(global_=True)`, and replaces values by its labels.

    Its output is not a release: the rows keep their order and index, and are not audited. Use it
    to see what a policy costs a model, and `hide` or `apply(generalizer.plan_, rows)` to publish.
    """

    def __init__(
        self,
        target: Target | None = None,
        *,
        max_confidence: Share | None = None,
        k: int = 5,
        min_support: Share = 1,
        max_length: int | None = None,
        person: str | None = None,
        keep: Names | None = None,
        unrelated: Names | None = None,
        secret: Secrets | None = None,
        known: Names | None = None,
        finest: Pairs | None = None,
        blank_target: Literal["unknown", "no"] = "unknown",
        weight_is: Literal["count", "sampling"] | None = None,
        loss: Loss = "spread",
        importance: Pairs | None = None,
        weight: str | None = None,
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
    ) -> None:
        self.target = target
        self.max_confidence = max_confidence
        self.k = k
        self.min_support = min_support
        self.max_length = max_length
        self.person = person
        self.keep = keep
        self.unrelated = unrelated
        self.secret = secret
        self.known = known
        self.finest = finest
        self.blank_target = blank_target
        self.weight_is = weight_is
        self.loss = loss
        self.importance = importance
        self.weight = weight
        self.ignore = ignore
        self.nominal = nominal
        self.role = role
        self.missing = missing
        self.decimal = decimal
        self.date_order = date_order
        self.first_year = first_year
        self.taxonomy = taxonomy
        self.taxonomies = taxonomies
        self.encoding = encoding
        self.threads = threads
        self.time_limit = time_limit
        self.max_memory = max_memory
        self.progress = progress

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.target is None and self.secret is None
        tags.transformer_tags.preserves_dtype = []
        return tags

    def fit(self, X: Any, y: ArrayLike | None = None) -> Self:
        """Find the rule set with the least loss. Raises UnsafeError if none meets the policy."""
        table = self._training_table(X)
        arguments = self.get_params()
        wants_y = self.target is None and self.secret is None
        if y is None and wants_y:
            raise ValueError("fit requires y to be passed, but the target y is None; or set target")
        if y is not None and (wants_y or self._protects(name_of(y))):
            table, name = append_column(table, name_of(y), column_or_1d(np.asarray(y)))
            arguments["target"] = name if wants_y else self.target
        with Call(arguments) as call:
            source = load_with_taxonomies(table, call)
            plan = _core.learn_plan(source._data, call.settings("hide"), call.job)
        self.plan_ = Plan(plan, source._origin.files)
        self._output = [(name, known) for name, known in plan.columns if name in self._sources()]
        return self

    def transform(self, X: Any) -> Any:
        """The rows with their known columns as text labels: a frame if X is one, or an array.

        The target's columns and the kept ones pass unchanged; `ignore` and `person` are dropped.
        """
        table = pa.table(self._new_table(X)[0])
        with Call(self.get_params()) as call:
            source = load(table, call)
            made = Table(self.plan_._value.generalize(source._data, call.job), source._origin)
        given = dict(zip(map(str.strip, table.column_names), table.columns, strict=True))
        places = {name: index for index, name in enumerate(made.columns)}
        result = pa.table(
            {
                name: made._texts(places[name]) if known or name not in given else given[name]
                for name, known in self._output
                if name in places
            }
        )
        if isinstance(X, pd.DataFrame):
            return to_pandas(result).set_axis(X.index)
        if library_of(X) == "polars":
            return type(X)(result)
        return result if library_of(X) == "pyarrow" else result.to_pandas().to_numpy(dtype=object)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        check_is_fitted(self)
        names = self._names if input_features is None else np.asarray(input_features).tolist()
        if len(names) != self.n_features_in_:
            raise ValueError(f"input_features should have length equal to {self.n_features_in_}")
        if hasattr(self, "feature_names_in_") and names != self._names:
            raise ValueError("input_features is not equal to feature_names_in_")
        sources = self._sources()
        return np.array([names[sources[name]] for name, _ in self._output], dtype=object)

    def save(self, path: FilePath) -> None:
        """Write the plan as the command line does."""
        check_is_fitted(self)
        self.plan_.save(path)

    def _sources(self) -> dict[str, int]:
        """Each column's place in X, by the name that the engine knows it by."""
        return {name.strip(): index for index, name in enumerate(self._names)}

    def _protects(self, name: str) -> bool:
        """Whether a secret is in the column of that name, which X lacks."""
        policy = settings("hide", {"target": self.target, "secret": self.secret})
        named = _core.secret_columns(policy, [*self._names, name])
        return name in named and name not in self._names
