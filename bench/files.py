"""Time reading and writing generated tables, beside pyarrow. Name tasks to run only those."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from places import PROGRAMS

PROGRAM = PROGRAMS / "bench_files"
RANDOM = np.random.default_rng(1)


def categories(rows: int, columns: int) -> pa.Table:
    """Words and small numbers, as most tables hold."""
    words = pa.array([f"{'value-' * (index % 3)}x{index}" for index in range(30)])
    draws = (RANDOM.integers(0, 2 + index % 28, rows) for index in range(columns))
    return pa.table(
        {f"c{index}": words.take(draw) if index % 2 else draw for index, draw in enumerate(draws)}
    )


def floats(rows: int, columns: int) -> pa.Table:
    return pa.table({f"c{index}": RANDOM.normal(size=rows) for index in range(columns)})


TASKS: dict[str, tuple[str, Callable[[], pa.Table]]] = {
    "categories": (".csv", lambda: categories(1_000_000, 20)),
    "long": (".csv", lambda: categories(10_000_000, 6)),
    "wide": (".csv", lambda: categories(50_000, 350)),
    "floats": (".csv", lambda: floats(1_000_000, 5)),
    "parquet": (".parquet", lambda: categories(1_000_000, 20)),
    "parquet-floats": (".parquet", lambda: floats(1_000_000, 20)),
}


def save(table: pa.Table, path: Path) -> None:
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(table, path)
    else:
        pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def load(path: Path) -> pa.Table:
    read = pyarrow.parquet.read_table if path.suffix == ".parquet" else pyarrow.csv.read_csv
    return read(path)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(name: str, folder: Path) -> str:
    suffix, generate = TASKS[name]
    table = generate()
    source = folder / f"source{suffix}"
    peer_write = seconds(lambda: save(table, source))
    peer_read = seconds(lambda: load(source))
    laps = subprocess.check_output([PROGRAM, source, folder / f"copy{suffix}"], text=True)
    read, values, write = map(float, laps.split())
    times = " | ".join(f"{each:.2f}" for each in (read, peer_read, values, write, peer_write))
    return f"| {name}, {table.num_rows:,} x {table.num_columns}, {suffix} | {times} |"


def main() -> None:
    print("| Table | Read (s) | pyarrow | Cells to values (s) | Write (s) | pyarrow |")
    print("|---|---|---|---|---|---|")
    for name in sys.argv[1:] or TASKS:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(name, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
