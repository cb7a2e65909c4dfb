"""Time Python calls beside the engine alone, and beside mlxtend.

Usage: python_calls.py [large] [small] [mlxtend] [JOB ...], with build/python on PYTHONPATH.
The engine's time is that of the same job, in the same process, on a table that is already loaded.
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
MOST_SMALL_MILLISECONDS = 5
JOBS = ["rules", "defaults", "learn", "predict", "audit", "hide"]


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


def job_on(job: str, data: Any, support: float | None) -> Callable[[Any], object]:
    """The job as a function of a table that is like `data`."""
    policy: dict[str, Any] = {"target": f"{TARGET}=1", "max_confidence": 0.6}
    if job == "predict":
        return partial(roughcut.predict, roughcut.learn(data, TARGET))
    jobs: dict[str, Callable[[Any], object]] = {
        "rules": partial(roughcut.rules, target=f"{TARGET}=1", min_support=support),
        "defaults": partial(roughcut.defaults, target=TARGET, min_support=support),
        "learn": partial(roughcut.learn, target=TARGET),
        "audit": partial(roughcut.audit, **policy),
        "hide": partial(roughcut.hide, **policy),
    }
    return jobs[job]


def print_header(corner: str, forms: dict[str, Any], target: str) -> None:
    print(f"| {corner} | {' | '.join(forms)} | {target} |")
    print(f"|---|{'--:|' * len(forms)}---|")


def large(jobs: list[str]) -> None:
    forms = forms_of(make_table(1_000_000))
    print_header("1M x 20: engine s, and what a call adds", forms, f"At most {MOST_OVERHEAD:.0%}")
    for job in jobs:
        cells, met = [], 0
        for data in forms.values():
            loaded = roughcut.read(data)
            run = job_on(job, loaded, 0.005)
            pairs = [[seconds(partial(run, one), 1)[0] for one in (loaded, data)] for _ in range(3)]
            engine, call = map(min, zip(*pairs, strict=True))
            cells.append(f"{engine:.2f} {call / engine - 1:+.0%}")
            met += call / engine - 1 <= MOST_OVERHEAD
        print(f"| {job} | {' | '.join(cells)} | met for {met} of {len(forms)} |", flush=True)


def small(jobs: list[str]) -> None:
    forms = forms_of(make_table(100))
    forms = {"Engine": roughcut.read(forms["pandas, integers"]), **forms}
    print_header("100 x 20: median ms", forms, f"Under {MOST_SMALL_MILLISECONDS} ms")
    for job in jobs:
        runs = [partial(job_on(job, data, None), data) for data in forms.values()]
        times = [1000 * statistics.median(seconds(run, 15)) for run in runs]
        verdict = "met" if max(times) < MOST_SMALL_MILLISECONDS else "MISSED"
        print(f"| {job} | {' | '.join(f'{one:.1f}' for one in times)} | {verdict} |")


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
    for rows in (100, 100_000):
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


def main(words: list[str]) -> None:
    logging.getLogger("roughcut").setLevel(logging.ERROR)
    jobs = [word for word in words if word in JOBS]
    parts = {
        # On a million rows, a release takes so long that conversion cannot show.
        "large": partial(large, jobs or ["rules", "defaults", "learn", "predict"]),
        "small": partial(small, jobs or JOBS),
        "mlxtend": partial(mlxtend),
    }
    for part in [word for word in words if word not in JOBS] or parts:
        parts[part]()
        print(flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
