"""Time the search beside Borgelt's FP-growth (pyfim), with file reading on neither side.

Usage: mining.py [--no-peer] [WORD ...], where the words pick the tasks whose names hold them all.
"""

from __future__ import annotations

import argparse
import csv
import importlib
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from places import DATA, PROGRAMS

SPARSE = "sparse baskets"


@dataclass(frozen=True)
class Task:
    goal: str
    table: str
    target: str
    support: int
    confidence: float
    rules: int | None = None
    """The known answer."""
    speedup: float | None = None
    """The target, as a multiple of the peer's speed."""
    recorded: float | None = None
    """Rseslib's seconds on a like machine, where it is the peer."""

    def __str__(self) -> str:
        goal = "certain" if self.recorded else self.goal
        return f"{goal}: {self.table}, {self.target}, {self.support}, {self.confidence}"


MINIMAL = [
    Task("minimal", "mushroom", "class=p", 80, 0.9, 447, 200),
    Task("minimal", "kr-vs-kp", "class=won", 1100, 0.8, 1, 200),
    Task("minimal", "splice", "Class=EI", 32, 0.9, 35731, 200),
    Task("minimal", "letter", "class=A", 10, 0.9, 4272, 200),
    Task("minimal", "adult", "salary-class=>50K", 3, 0.7, 1479),
]
TASKS = [
    *MINIMAL,
    *(replace(task, goal="all", rules=None, speedup=5) for task in MINIMAL),
    Task("all", SPARSE, "item20", 10, 0.1, speedup=2),
    Task("defaults", "mushroom", "class", 1, 0, 174795),
    Task("defaults", "adult", "salary-class", 1, 0, 207415),
    Task("defaults", "letter", "class", 5, 0.8, 1071690, 15),
    Task("defaults", "splice", "Class", 32, 0.8, 605074, 15),
    Task("defaults", "soybean", "class", 10, 0.8, 214978, 15),
    Task("defaults", "nursery", "class", 1, 1, 638, 30, 7.2),
    Task("defaults", "mushroom", "class", 1, 1, 3635, 30, 4.7),
    Task("defaults", "kr-vs-kp", "class", 1, 1, 88906, 30, 15.4),
    Task("defaults", "soybean", "class", 1, 1, 516515, 30, 45.1),
]
LONG_TASKS = [
    Task("minimal", "splice", "Class=EI", 12, 0.9),
    Task("all", "kr-vs-kp", "class=won", 350, 0.8),
    Task("defaults", "splice", "Class", 16, 0.8),
]


def write_sparse_baskets(path: Path) -> None:
    """A million baskets of about 10 items from 1,000: Zipf's law, and a recurring pattern each."""
    draw = np.random.default_rng(0)
    popularity = 1 / (np.arange(1000) + 10)
    popularity /= popularity.sum()
    patterns = [draw.choice(1000, size, p=popularity) for size in draw.integers(2, 6, 2000)]
    sizes = draw.poisson(7, 1_000_000)
    loose = np.split(draw.choice(1000, sizes.sum(), p=popularity), sizes.cumsum()[:-1])
    with path.open("w") as file:
        for items, pattern in zip(loose, draw.integers(0, len(patterns), len(sizes)), strict=True):
            basket = sorted({*items.tolist(), *patterns[pattern].tolist()})
            print(",".join(f"item{item}" for item in basket), file=file)


def path_of(task: Task, scratch: Path) -> Path:
    if task.table != SPARSE:
        return DATA / ("adult" if task.table == "adult" else "tables") / f"{task.table}.csv"
    path = scratch / "baskets.csv"
    if not path.exists():
        write_sparse_baskets(path)
    return path


def time_roughcut(task: Task, path: Path, repeats: int, threads: int) -> tuple[int, float, int]:
    """The rules, the seconds, and the process's peak memory in MB."""
    output = subprocess.check_output(
        [
            *(str(PROGRAMS / "bench_mining"), str(path), task.goal, str(repeats)),
            *(f"target={task.target}", f"threads={threads}"),
            *(f"min-support={task.support}", f"min-confidence={task.confidence}"),
            "baskets=true" if task.table == SPARSE else "nominal=all",
        ],
        text=True,
    )
    rules, _, _, seconds, megabytes = output.split()
    return int(rules), float(seconds), int(megabytes)


def time_peer(task: Task, path: Path) -> tuple[int, float]:
    """FP-growth only counts: every rule to the target, or for default rules the generators."""
    fim = importlib.import_module("fim")
    with path.open(newline="") as file:
        rows = list(csv.reader(file))
    if task.table != SPARSE:
        header = rows[0][:-1] if task.goal == "defaults" else rows[0]
        rows = [[f"{a}={b}" for a, b in zip(header, row, strict=False)] for row in rows[1:]]
    start = time.perf_counter()
    if task.goal == "defaults":
        counts = fim.fpgrowth(rows, target="g", supp=-task.support, report="#")
    else:
        counts = fim.fpgrowth(
            rows,
            target="r",
            supp=-task.support,
            conf=100 * task.confidence,
            report="#",
            mode="o",
            appear={None: "in", task.target: "out"},
        )
    return round(sum(counts.values())), time.perf_counter() - start


def compare(tasks: list[Task], with_peer: bool, scratch: Path) -> None:
    print("| Task, support, confidence | Rules | Seconds | MB | Peer's seconds | Ratio | Target |")
    print("|---|--:|--:|--:|--:|--:|---|")
    peer_runs: dict[tuple[str, str], tuple[int, float]] = {}
    for task in tasks:
        path = path_of(task, scratch)
        rules, seconds, megabytes = time_roughcut(task, path, 3, 2)
        expected, peer = task.rules, task.recorded
        if with_peer and peer is None:
            key = (task.table, task.target)
            found, peer = peer_runs[key] = peer_runs.get(key) or time_peer(task, path)
            expected = found if task.goal == "all" else expected
        if expected not in (None, rules):
            raise SystemExit(f"{task}: {rules} rules, where {expected} were expected")
        line = f"| {task} | {rules:,} | {seconds:.4f} | {megabytes} |"
        if peer is not None:
            line += f" {peer:.2f} | {peer / seconds:,.0f}x |"
            if task.speedup:
                line += f" {task.speedup}x {'met' if peer / seconds >= task.speedup else 'MISSED'}"
            line += " |"
        print(line, flush=True)


def compare_threads(tasks: list[Task], scratch: Path) -> None:
    print("\n| Task, support, confidence | Rules | One thread | Two | Ratio | Target |")
    print("|---|--:|--:|--:|--:|---|")
    for task in tasks:
        rules, one, _ = time_roughcut(task, path_of(task, scratch), 2, 1)
        _, two, _ = time_roughcut(task, path_of(task, scratch), 2, 2)
        verdict = "met" if one / two >= 1.8 else "MISSED"
        print(f"| {task} | {rules:,} | {one:.2f} | {two:.2f} | {one / two:.2f}x | 1.8x {verdict} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tasks = [task for task in TASKS if all(word in str(task) for word in arguments.words)]
        if tasks:
            compare(tasks, not arguments.no_peer, Path(scratch))
        if arguments.words in ([], ["threads"]):
            compare_threads(LONG_TASKS, Path(scratch))


if __name__ == "__main__":
    main()
