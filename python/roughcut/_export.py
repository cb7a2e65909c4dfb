"""Models and plans in other systems' languages."""

from __future__ import annotations

import os
from typing import Literal

from roughcut import _core
from roughcut._model import Model
from roughcut._options import as_path, documented, settings
from roughcut._release import Plan
from roughcut._types import FilePath


def _open(path: FilePath) -> Model | Plan:
    text, source = _core.read_saved(as_path(path)), os.fspath(path)
    return (Plan if _core.format_of(text, source) == "plan" else Model).from_json(text, source)


@documented("export", saved="A Model or a Plan, or the path of a saved one")
def export(
    saved: Model | Plan | FilePath,
    to: Literal["sql", "pmml", "prolog", "text", "csv"],
    *,
    dialect: Literal["postgresql", "duckdb", "sqlite", "spark"] = "postgresql",
    table: str = "data",
    query: Literal["both", "release", "check"] = "both",
) -> str:
    """Write a model as SQL, PMML or Prolog, or a plan as SQL."""
    options = settings("export", locals())
    opened = saved if isinstance(saved, Model | Plan) else _open(saved)
    return _core.export(opened._value, options)
