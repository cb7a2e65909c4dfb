"""`rules`, `defaults`, `learn`, `predict`, `audit` and `hide` on Spark DataFrames.

Spark moves the data, and the engine works on it in the executors, each of which needs roughcut
installed. Every function takes the options of the one of its name in `roughcut`, and refuses those
that it cannot honour.
"""

from __future__ import annotations

import importlib.util

if importlib.util.find_spec("pyspark") is None:
    raise ModuleNotFoundError("roughcut.spark needs PySpark: pip install 'roughcut[spark]'")

from roughcut.spark._audit import audit
from roughcut.spark._hide import Release, hide
from roughcut.spark._learning import learn, predict
from roughcut.spark._mining import defaults, rules

__all__ = ["Release", "audit", "defaults", "hide", "learn", "predict", "rules"]
