"""Time Python calls beside the engine alone, and beside mlxtend.

Usage: python_calls.py [large] [small] [mlxtend], with build/python on PYTHONPATH. The engine's
time is that of the same job, in the same process, on a table that `roughcut.read` has loaded.
"""

from __future__ import annotations

import importlib
import logging
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import roughcut

COLUMNS = 20
TARGET = f"x{COLUMNS - 1}"
MOST_OVERHEAD = 0.2
MOST_SMALL_SECONDS = 0.005


def make_table(rows: int) -> pd.DataFrame:
    """Skewed columns of 2 to 8 values, and a target that follows three of them, with noise."""
    draw = np.random.default_rng(0)
    sizes = [2 + index % 7 for index in range(COLUMNS - 1)]
    cells = [(draw.random(rows) ** 2 * size).astype(np.int64) for size in sizes]
    planted = ((cells[0] == 1) & (cells[3] == 0)) | (cells[5] == 6)
    cells.append((planted ^ (draw.random(rows) < 0.05)).astype(np.int64))
    return pd.DataFrame({f"x{index}": values for index, values in enumerate(cells)})


def forms_of(numbers: pd.DataFrame) -> dict[str, Any]:
    polars = importlib.import_module("polars")
    words = np.array([f"value {code}" for code in range(8)], dtype=object)
    objects = pd.DataFrame({name: words[numbers[name]] for name in numbers}, dtype=object)
    objects[TARGET] = numbers[TARGET]
    texts = objects.astype({name: "str" for name in numbers if name != TARGET})
    return {
        "pandas, integers": numbers,
        "pandas, categories": texts.astype("category"),
        "pandas, strings": texts,
        "pandas, objects": objects,
        "Polars, strings": polars.from_pandas(texts),
        "Arrow, integers": pa.table(numbers),
        "NumPy, integers": np.ascontiguousarray(numbers),
    }


def seconds(work: Callable[[], object], repeats: int) -> list[float]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return times


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def large() -> None:
    forms = forms_of(make_table(1_000_000))
    jobs: dict[str, Callable[[Any], object]] = {
        "rules": partial(roughcut.rules, target=f"{TARGET}=1", min_support=0.001),
        "defaults": partial(roughcut.defaults, target=TARGET, min_support=0.01),
        "learn": partial(roughcut.learn, target=TARGET),
    }
    print("| 1M x 20 | Data | Engine, s | Python call, s | Overhead | Target |")
    print("|---|---|--:|--:|--:|---|")
    for job, run in jobs.items():
        for form, data in forms.items():
            on_loaded, on_frame = partial(run, roughcut.read(data)), partial(run, data)
            pairs = [seconds(on_loaded, 1) + seconds(on_frame, 1) for _ in range(2)]
            engine, call = map(min, zip(*pairs, strict=True))
            overhead = call / engine - 1
            target = f"{MOST_OVERHEAD:.0%} {verdict(overhead <= MOST_OVERHEAD)}"
            print(f"| {job} | {form} | {engine:.3f} | {call:.3f} | {overhead:.0%} | {target} |")


def small() -> None:
    forms = forms_of(make_table(100))
    policy: dict[str, Any] = {"target": f"{TARGET}=1", "max_confidence": 0.6}
    print(f"| 100 x 20, median ms | Engine | {' | '.join(forms)} | Target |")
    print(f"|---|{'--:|' * (len(forms) + 1)}---|")

    def times(job: Callable[[Any], Callable[[], object]]) -> list[float]:
        tables = [roughcut.read(forms["pandas, integers"]), *forms.values()]
        return [statistics.median(seconds(job(data), 15)) for data in tables]

    jobs: dict[str, Callable[[Any], Callable[[], object]]] = {
        "rules": lambda data: partial(roughcut.rules, data, f"{TARGET}=1"),
        "defaults": lambda data: partial(roughcut.defaults, data, TARGET),
        "learn": lambda data: partial(roughcut.learn, data, TARGET),
        "predict": lambda data: partial(roughcut.predict, roughcut.learn(data, TARGET), data),
        "audit": lambda data: partial(roughcut.audit, data, **policy),
        "hide": lambda data: partial(roughcut.hide, data, **policy),
    }
    for name, job in jobs.items():
        measured = times(job)
        cells = " | ".join(f"{1000 * one:.1f}" for one in measured)
        met = verdict(max(measured) < MOST_SMALL_SECONDS)
        print(f"| {name} | {cells} | {1000 * MOST_SMALL_SECONDS:.0f} ms {met} |")


def mlxtend() -> None:
    """Both find all rules of up to three conditions, from the same one-hot frame to a frame."""
    peer = importlib.import_module("mlxtend.frequent_patterns")
    item = f"{TARGET}=1"

    def theirs(flags: pd.DataFrame) -> pd.DataFrame:
        sets = peer.apriori(flags, 0.05, use_colnames=True, max_len=4, low_memory=True)
        found = peer.association_rules(sets, len(flags), min_threshold=0.5)
        return found[found["consequents"] == frozenset({item})]

    def ours(flags: pd.DataFrame) -> pd.DataFrame:
        limits: dict[str, Any] = {"min_support": 0.05, "min_confidence": 0.5, "max_length": 3}
        return roughcut.rules(flags, item, baskets=True, all=True, **limits).to_frame("mlxtend")

    print("| Rows x 20 | Rules | roughcut, s | mlxtend, s | Ratio |")
    print("|--:|--:|--:|--:|--:|")
    for rows in (100, 1_000_000):
        flags = pd.get_dummies(make_table(rows).astype("category"), prefix_sep="=")
        start = time.perf_counter()
        expected = theirs(flags)
        peer_seconds = time.perf_counter() - start
        found = ours(flags)
        if set(found["antecedents"]) != set(expected["antecedents"]):
            raise SystemExit(f"{len(found)} rules, where mlxtend has {len(expected)}")
        expected, found = (
            frame.sort_values("antecedents", key=lambda sets: sets.map(sorted), ignore_index=True)
            for frame in (expected, found)
        )
        pd.testing.assert_frame_equal(found, expected, atol=1e-9)
        own = min(seconds(partial(ours, flags), 3))
        figures = f"{own:.4f} | {peer_seconds:.2f} | {peer_seconds / own:,.0f}x"
        print(f"| {rows:,} | {len(found):,} | {figures} |")


if __name__ == "__main__":
    logging.getLogger("roughcut").setLevel(logging.ERROR)
    parts = {"large": large, "small": small, "mlxtend": mlxtend}
    for part in sys.argv[1:] or parts:
        parts[part]()
        print(flush=True)
