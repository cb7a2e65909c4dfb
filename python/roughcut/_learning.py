"""Learning a model, predicting with it, and measuring it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Literal

from roughcut import _core
from roughcut._call import Call
from roughcut._columns import is_instance
from roughcut._frames import library_of, without_columns
from roughcut._model import Evaluation, Model
from roughcut._options import Settings, documented, settings
from roughcut._rule_files import HoldsRules, rules_source
from roughcut._table import Origin, Table, load, load_with_taxonomies
from roughcut._types import (
    Data,
    FilePath,
    Names,
    Pairs,
    Progress,
    Share,
    Style,
    Taxonomies,
    Taxonomy,
)

FROM_HELP = (
    "Rules to take as they are written and count afresh: their text, the path of a .rules file, "
    "or a result that holds rules"
)


def _written_rules(call: Call, struct: str) -> tuple[str, Settings]:
    """The text of the rules in `from_`, if any, and the settings, which only name them."""
    given = call.arguments.get("from_")
    text, source = ("", None) if given is None else rules_source(given)
    return text, settings(struct, call.arguments | {"from_": source})


def learn_model(data: Data, call: Call) -> Model:
    table = load_with_taxonomies(data, call)
    learned = _core.learn(table._data, *_written_rules(call, "learn"), call.job)
    return Model(learned, call.notices, table._origin.files)


@documented("learn", from_=FROM_HELP)
def learn(
    data: Data,
    target: str | None = None,
    *,
    style: Style = "compact",
    class_weight: Pairs | None = None,
    increasing: Names | None = None,
    decreasing: Names | None = None,
    from_: HoldsRules[Any] | FilePath | None = None,
    extend: bool = False,
    min_support: Share | None = None,
    max_length: int | None = None,
    max_rules: int | None = None,
    min_confidence: Share | None = None,
    cuts: Pairs | None = None,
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
) -> Model:
    """Learn rules that classify rows, even where values are missing or new."""
    with Call(locals()) as call:
        return learn_model(data, call)


@documented("predict", model="A Model, or the path of a saved one")
def predict(
    model: Model | FilePath,
    data: Data,
    *,
    explain: bool = False,
    min_confidence: Share | None = None,
    probabilities: bool = False,
    with_: Names | None = None,
    missing: Names | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto",
    first_year: int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> Any:
    """Label each row. Columns are matched by name, and an absent one is unknown.

    Returns the columns `prediction`, `confidence` and `rule`, in the rows' order: a Polars or
    Arrow table if that went in, and otherwise a pandas frame, with the data's index if it has one.
    """
    with Call(locals()) as call:
        engine = Model._opened(model)._value
        call.arguments["keep_empty_rows"] = True  # Answers are joined to a file's rows by order.
        unwanted = set() if with_ else set(engine.unused_columns)
        needed, left_out = without_columns(data, unwanted, threads)
        table = load(needed, call)
        answers = engine.predict(table._data, left_out, call.settings("predict"), call.job)
    library = table._origin.library if needed is data else library_of(data)
    frame = Table(answers, Origin(library=library))._like_source()
    if is_instance(data, "pandas", "DataFrame"):
        frame.index = data.index  # type: ignore[union-attr]
    return frame


@documented(
    "evaluate",
    data="Labelled rows to learn from; or a Model, or the path of a saved one",
    target="The column to predict; after a Model, the rows to test it on",
    test="Labelled rows to test on, instead of cross-validating",
    from_=FROM_HELP,
)
def evaluate(
    data: Data | Model,
    target: str | Data | None = None,
    *,
    test: Data | None = None,
    folds: int = 5,
    seed: int = 0,
    cost: float | None = None,
    style: Style = "compact",
    class_weight: Pairs | None = None,
    increasing: Names | None = None,
    decreasing: Names | None = None,
    from_: HoldsRules[Any] | FilePath | None = None,
    extend: bool = False,
    min_support: Share | None = None,
    max_length: int | None = None,
    max_rules: int | None = None,
    min_confidence: Share | None = None,
    cuts: Pairs | None = None,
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
) -> Evaluation:
    """Cross-validate a style of model, or test a model.

    `evaluate(rows, "outcome")` cross-validates, `evaluate(rows, "outcome", test=others)` learns
    and then tests, and `evaluate(model, others)` tests a model that exists.
    """
    names_column = target is None or isinstance(target, str | int)
    is_saved = isinstance(data, str | os.PathLike) and not names_column
    if (isinstance(data, Model) or is_saved) and test is None:
        test, target = target, None
    with Call(locals()) as call:
        if test is None:
            if isinstance(data, Model) or not (isinstance(target, str | int) or from_ is not None):
                raise _core.InputError(
                    "evaluate takes data and a target to cross-validate, or a model and test="
                )
            table = load_with_taxonomies(data, call)
            result = _core.evaluate(table._data, *_written_rules(call, "evaluate"), call.job)
            files = table._origin.files
        else:
            learns = target is not None or from_ is not None
            if isinstance(data, Model) or (not learns and isinstance(data, str | os.PathLike)):
                model = Model._opened(data)
            else:
                model = learn_model(data, call)
            table = load(test, call, "the test table")
            options = settings("evaluate", call.arguments | {"from_": None})
            result = model._value.test(table._data, options, call.job)
            files = (*table._origin.files, *model._inputs)
        return Evaluation(result, call.notices, files)
