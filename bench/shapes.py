"""Generated tables of shapes that strain different parts, each with the target `outcome`.

The columns are words, whole numbers, decimals with gaps, and flags. They lean on a few hidden
traits, and so does the target, with noise.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

Levels = NDArray[np.float64]
TRAITS = 5


def make_column(index: int, level: Levels, random: np.random.Generator) -> pl.Series:
    match index % 4:
        case 0:
            steps = 3 + index % 9
            return "grade " + pl.Series(np.clip(level + 2, 0, 4) * steps // 4).cast(int).cast(str)
        case 1:
            return pl.Series(np.clip(40 + 12 * level, 0, 99).astype(int))
        case 2:
            return pl.Series(np.where(level > random.uniform(-0.5, 1.5), "yes", "no"))
        case _:
            amounts = np.round(np.exp(level / 2), 1)
            return pl.Series(np.where(random.random(len(level)) < 0.03, np.nan, amounts))


def make_table(rows: int, columns: int, outcome: Callable[[Levels], pl.Series]) -> pl.DataFrame:
    random = np.random.default_rng(2027)
    traits = random.normal(size=(TRAITS, rows))
    cells = {
        f"c{index}": make_column(
            index, 0.8 * traits[index % TRAITS] + 0.6 * random.normal(size=rows), random
        )
        for index in range(columns - 1)
    }
    risk = (traits[0] + traits[1] - traits[2] + 0.5 * random.normal(size=rows)) / 3.25**0.5
    return pl.DataFrame({**cells, "outcome": outcome(risk)}).fill_nan(None)


def above(threshold: float) -> Callable[[Levels], pl.Series]:
    return lambda risk: pl.Series(np.where(risk > threshold, "yes", "no"))


def percentile(risk: Levels) -> pl.Series:
    return "class " + pl.Series(risk.argsort().argsort() * 100 // len(risk)).cast(str)


def with_serial_numbers(table: pl.DataFrame) -> pl.DataFrame:
    serials = pl.Series(np.random.default_rng(1).permutation(len(table)) * 7).cast(str)
    return table.with_columns(c0="SN" + serials)


def make_baskets(baskets: int, items: int) -> pl.DataFrame:
    """A row for each item. Popularity follows Zipf's law, and some items bring a partner along."""
    random = np.random.default_rng(2027)
    popularity = 1 / (np.arange(items) + 20)
    owners = np.repeat(np.arange(baskets), 1 + random.poisson(5, baskets))
    bought = random.choice(items, len(owners), p=popularity / popularity.sum())
    paired = random.random(len(owners)) < np.where(bought % 7 == 0, 0.85, 0.05)
    table = pl.DataFrame(
        {
            "basket": np.concatenate([owners, owners[paired]]),
            "item": "item " + pl.Series(np.concatenate([bought, bought[paired] // 8])).cast(str),
        }
    )
    return table.sort("basket", maintain_order=True)


@dataclass(frozen=True)
class Shape:
    name: str
    make: Callable[[], pl.DataFrame]
    sensitive: str = "outcome=yes"
    baskets: bool = False

    def file_in(self, folder: Path) -> Path:
        """The table as CSV, which is kept for the next run."""
        path = folder / f"{self.name.replace(' ', '-')}.csv"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            self.make().write_csv(path.with_suffix(".part"))
            path.with_suffix(".part").rename(path)
        return path


SHAPES = [
    Shape("100 rows", lambda: make_table(100, 12, above(0.8))),
    Shape("100k rows", lambda: make_table(100_000, 12, above(0.8))),
    Shape("10M rows", lambda: make_table(10_000_000, 8, above(0.8))),
    Shape("350 columns", lambda: make_table(20_000, 350, above(0.8))),
    Shape("1M values", lambda: with_serial_numbers(make_table(1_000_000, 8, above(0.8)))),
    Shape("100 classes", lambda: make_table(100_000, 12, percentile), "outcome"),
    Shape("rare", lambda: make_table(100_000, 12, above(3.1))),
    Shape("baskets", lambda: make_baskets(1_000_000, 5_000), "item 3", baskets=True),
]
