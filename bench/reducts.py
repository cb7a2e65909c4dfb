"""Time `reducts` and `lattice`, beside the recorded times of Rseslib and ROSETTA.

Usage: reducts.py [known] [large] [first], to run only those parts.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from places import DATA, PROGRAMS

TABLES = DATA / "tables"
TARGET_SPEEDUP = 20

# Each table's reducts, and the faster peer's seconds on a like machine.
KNOWN: dict[str, tuple[int, float | None]] = {
    "zoo": (33, None),
    "vote": (3, None),
    "tic-tac-toe": (9, None),
    "car": (1, None),
    "nursery": (1, 3.9),
    "mushroom": (292, 5.0),
    "kr-vs-kp": (4, 1.9),
    "soybean": (570, 0.33),
}


def last_column(path: Path) -> str:
    scan = pl.scan_parquet(path) if path.suffix == ".parquet" else pl.scan_csv(path)
    return scan.collect_schema().names()[-1]


def time_job(path: Path, repeats: int, *options: str) -> tuple[int, float]:
    """All the reducts, with the core and the rest; the seconds leave out reading the file."""
    program = PROGRAMS / "bench_reducts"
    target = f"target={last_column(path)}"
    output = subprocess.check_output([program, path, str(repeats), target, "all=true", *options])
    count, _, seconds = output.split()
    return int(count), float(seconds)


def known() -> None:
    print("| Table | Reducts | Seconds | Peer's seconds | Ratio | Target |")
    print("|---|--:|--:|--:|--:|---|")
    for name, (expected, peer) in KNOWN.items():
        count, seconds = time_job(TABLES / f"{name}.csv", 5, "nominal=all")
        if count != expected:
            raise SystemExit(f"{name}: {count} reducts, where {expected} were expected")
        line = f"| {name} | {count} | {seconds:.4f} |"
        if peer is not None:
            verdict = "met" if peer / seconds >= TARGET_SPEEDUP else "MISSED"
            line += f" {peer} | {peer / seconds:,.0f}x | {TARGET_SPEEDUP}x {verdict} |"
        print(line, flush=True)


def write_large(path: Path, values: int | None) -> None:
    """1M x 20 independent columns. Three of them decide, but in 2% of the rows."""
    draw = np.random.default_rng(0)
    cells = draw.random((1_000_000, 20))
    if values is not None:
        cells = np.floor(cells * values) / values
    decisions = (cells[:, :3].sum(axis=1) > 1.3) ^ (draw.random(len(cells)) < 0.02)
    pl.from_numpy(cells).with_columns(d=decisions).write_parquet(path)


def large() -> None:
    print("| 1,000,000 x 20 | Reducts | Seconds |")
    print("|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "large.parquet"
        for values in (2, 5, 10, None):
            write_large(path, values)
            count, seconds = time_job(path, 1)
            name = f"{values} values a column" if values else "floats, cut by entropy"
            print(f"| {name} | {count:,} | {seconds:.2f} |", flush=True)


def first() -> None:
    print("| With only a target, whole process | Slowest table | Seconds | Target |")
    print("|---|---|--:|---|")
    for command in ("reducts", "lattice"):
        seconds = {}
        for path in sorted(TABLES.glob("*.csv")):
            line = [str(PROGRAMS / "roughcut"), command, str(path)]
            start = time.perf_counter()
            subprocess.run([*line, "--target", last_column(path)], check=True, capture_output=True)
            seconds[path.stem] = time.perf_counter() - start
        name, slowest = max(seconds.items(), key=lambda item: item[1])
        print(f"| {command} | {name} | {slowest:.2f} | 2 s {'met' if slowest < 2 else 'MISSED'} |")


if __name__ == "__main__":
    for part in (known, large, first):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
            print()
