"""Time `predict` on a million generated rows that are already loaded, for each style of model."""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.csv
import pyarrow.parquet
from places import PROGRAMS

ROWS, COLUMNS, TRAINING_ROWS = 1_000_000, 20, 50_000
TARGET = 10e6


def write_table(path: Path, rows: int, decimals: int) -> None:
    """Half the columns are codes and half are measurements. The label depends on some of each."""
    random = np.random.default_rng(rows)
    codes = random.integers(0, 8, (rows, COLUMNS // 2))
    numbers = random.normal(size=(rows, COLUMNS // 2))
    score = (codes[:, :5] < 3).sum(axis=1) + numbers[:, :5].sum(axis=1) + random.normal(size=rows)
    header = ",".join([f"x{index}" for index in range(COLUMNS)] + ["label"])
    formats = ["v%d"] * (COLUMNS // 2) + [f"%.{decimals}f"] * (COLUMNS // 2) + ["%d"]
    table = np.column_stack([codes, numbers, score > 2])
    np.savetxt(path, table, fmt=formats, delimiter=",", header=header, comments="")


def rows_a_second(model: Path, table: Path) -> float:
    rows, seconds = subprocess.check_output([PROGRAMS / "bench_predict", model, table]).split()
    return int(rows) / float(seconds)


def main() -> None:
    print("| Model | Numbers | Million rows a second | Target | Met |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = {
            "2 decimals, as text": folder / "rounded.csv",
            "6 decimals, typed": folder / "distinct.parquet",
            "6 decimals, as text": folder / "distinct.csv",
        }
        write_table(folder / "train.csv", TRAINING_ROWS, 2)
        write_table(tables["2 decimals, as text"], ROWS, 2)
        write_table(tables["6 decimals, as text"], ROWS, 6)
        typed = pyarrow.csv.read_csv(tables["6 decimals, as text"])
        pyarrow.parquet.write_table(typed, tables["6 decimals, typed"])
        for style in ("compact", "vote"):
            learn = f"learn train.csv --target label --style {style} -o model.json".split()
            subprocess.run(
                [PROGRAMS / "roughcut", *learn], cwd=folder, check=True, capture_output=True
            )
            for numbers, table in tables.items():
                speed = rows_a_second(folder / "model.json", table)
                met = "yes" if speed >= TARGET else "no"
                verdict = f"{TARGET / 1e6:.0f} | {met}" if style == "compact" else " | "
                print(f"| {style} | {numbers} | {speed / 1e6:.1f} | {verdict} |")


if __name__ == "__main__":
    main()
