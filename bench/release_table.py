"""Write a synthetic table of people, for timing releases.

Usage: release_table.py ROWS COLUMNS FILE. The columns are ages, flags, categories, counts and
codes, which all lean on a few hidden traits, as does the target `t`.
"""

from __future__ import annotations

import sys

import numpy as np
import polars as pl

TRAITS = 6


def make_table(rows: int, columns: int) -> pl.DataFrame:
    random = np.random.default_rng(1)
    traits = random.normal(size=(TRAITS, rows))
    cells: dict[str, pl.Series] = {}
    for index in range(columns - 1):
        level = 0.7 * traits[index % TRAITS] + 0.7 * random.normal(size=rows)
        skewed = np.exp(level)
        kind = index % 5
        if kind == 0:
            column = pl.Series(np.clip(50 + 15 * level, 0, 99).astype(int))
        elif kind == 1:
            column = pl.Series(level > random.uniform(0, 1.5))
        elif kind == 2:
            column = "kind " + pl.Series(np.minimum(2 * skewed, 11).astype(int)).cast(pl.String)
        elif kind == 3:
            column = pl.Series(skewed.astype(int))
        else:
            column = "0" + pl.Series(100 + np.minimum(30 * skewed, 899).astype(int)).cast(pl.String)
        cells[f"c{index}"] = column
    cells["t"] = pl.Series((traits[0] + traits[1] + random.normal(size=rows) > 2.2).astype(int))
    return pl.DataFrame(cells)


if __name__ == "__main__":
    make_table(int(sys.argv[1]), int(sys.argv[2])).write_csv(sys.argv[3])
