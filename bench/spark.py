"""Time roughcut.spark on generated rows beside Spark's FPGrowth, and compare the loss of `hide`.

The cluster has two executor processes with one core each.
"""

from __future__ import annotations

import argparse
import logging
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import roughcut
import roughcut.spark
from local_cluster import local_cluster
from places import DATA
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import DataFrame, SparkSession, functions

Line = tuple[str, str, str, str, bool]

EXECUTOR_MEGABYTES = 8192  # FPGrowth needs it.
FILES = 8
VALUES = (2, 2, 3, 3, 4, 4, 5, 5, 6, 8, 10, 12, 16, 24)  # Of each column.
SUPPORT, CONFIDENCE = 0.002, 0.6
TARGET_RATIO = 10
TARGET_MEGABYTES = 1000
TARGET_GROWTH = 1.2  # Of the time for each row, from a quarter of the rows to all.
TARGET_LOSS = 1.1
RELEASES = (
    ("adult/adult.csv", "salary-class=>50K", 0.5),
    ("hospital/patients.csv", "hiv=yes", 0.05),
)
SHARES = 4  # These tables would fit in one part, which would show nothing.


def write_rows(folder: Path, rows: int) -> list[str]:
    """Skewed columns, and an outcome that a few pairs of them make likely."""
    paths = [str(folder / f"{number}.parquet") for number in range(FILES)]
    random = np.random.default_rng(1)
    for path in paths:
        size = rows // FILES
        cells = [(random.random(size, np.float32) ** 1.5 * n).astype(np.int8) for n in VALUES]
        likely = (cells[2] == 1) & (cells[6] == 0) | (cells[4] == 2) & (cells[9] < 2)
        outcome = random.random(size, np.float32) < np.where(likely, 0.8, 0.15)
        names = [*(f"x{index}" for index in range(len(VALUES))), "outcome"]
        pyarrow.parquet.write_table(pa.table([*cells, outcome.astype(np.int8)], names), path)
    return paths


def time_rules(frame: DataFrame) -> tuple[float, int]:
    start = time.monotonic()
    found = roughcut.spark.rules(
        frame, "outcome=1", all=True, min_support=SUPPORT, min_confidence=CONFIDENCE, nominal="all"
    )
    return time.monotonic() - start, len(found)


def time_fpgrowth(frame: DataFrame, most_seconds: float) -> tuple[float, int | None]:
    """With items as integers, its fastest form. The count is None if it was stopped, or failed."""
    items = [functions.col(name) + 100 * index for index, name in enumerate(frame.columns)]
    baskets = frame.select(functions.array(items).alias("items")).persist()
    target = 100 * frame.columns.index("outcome") + 1
    done = threading.Event()

    def stop_when_due() -> None:
        done.wait(most_seconds)
        while not done.wait(0.2):
            frame.sparkSession.sparkContext.cancelAllJobs()

    threading.Thread(target=stop_when_due).start()
    start = time.monotonic()
    try:
        rules = FPGrowth(minSupport=SUPPORT, minConfidence=CONFIDENCE).fit(baskets).associationRules
        count = rules.where(functions.col("consequent")[0] == target).count()
    except (Py4JJavaError, PySparkException) as error:
        if time.monotonic() - start < most_seconds:
            print(f"FPGrowth failed: {str(error)[:600]}", file=sys.stderr)
        count = None
    finally:
        done.set()
    return time.monotonic() - start, count


def peak_megabytes(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text(encoding="ascii")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 // 10**6


def mining(spark: SparkSession, rows: int) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        paths = write_rows(Path(folder), rows)
        time_rules(spark.read.parquet(*paths[:2]).sample(0.1, seed=1))  # To warm the executors.
        processes = (os.getpid(), spark.sparkContext._gateway.proc.pid)
        Path("/proc/self/clear_refs").write_text("5", encoding="ascii")  # Forgets the generator.
        quarter, _ = time_rules(spark.read.parquet(*paths[: FILES // 4]))
        frame = spark.read.parquet(*paths)
        seconds, count = time_rules(frame)

        python, java = map(peak_megabytes, processes)
        yield (
            f"Driver's peak memory, {rows:,} rows",
            f"{python + java} MB (Python {python}, JVM {java})",
            "",
            f"under {TARGET_MEGABYTES} MB",
            python + java < TARGET_MEGABYTES,
        )
        yield (
            "Time for 4 times the rows",
            f"{seconds / quarter:.1f}x ({quarter:.1f} s, {seconds:.1f} s)",
            "",
            f"at most {4 * TARGET_GROWTH:.1f}x",
            seconds / quarter <= 4 * TARGET_GROWTH,
        )
        peer, peer_count = time_fpgrowth(frame, 1.02 * TARGET_RATIO * seconds)
        if peer_count not in (None, count):
            raise RuntimeError(f"FPGrowth found {peer_count} rules, and roughcut {count}")
        over = "over " if peer_count is None else ""
        yield (
            f"`rules`, all {count:,} at {SUPPORT:.1%}",
            f"{seconds:.1f} s, {over}{peer / seconds:.1f}x",
            f"FPGrowth, {'no result after ' if over else ''}{peer:.0f} s",
            f"{TARGET_RATIO}x",
            peer / seconds >= TARGET_RATIO,
        )


def losses(spark: SparkSession) -> Iterator[Line]:
    for name, target, bound in RELEASES:
        path, taxonomies = DATA / name, (DATA / name).parent / "taxonomies"
        alone = roughcut.hide(path, target, max_confidence=bound, taxonomies=taxonomies)
        spread = roughcut.spark.hide(
            spark.read.csv(str(path), header=True),
            target,
            max_confidence=bound,
            taxonomies=taxonomies,
            part_rows=len(alone) // SHARES,
        )
        yield (
            f"Loss of `hide`, {path.stem}, in {SHARES} or more parts",
            f"{spread.loss:.4f}, {spread.loss / alone.loss - 1:+.1%}",
            f"one machine, {alone.loss:.4f}",
            f"within {TARGET_LOSS - 1:.0%}",
            spread.loss <= TARGET_LOSS * alone.loss,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("parts", nargs="*", choices=["mining", "losses"], help="default: both")
    arguments = parser.parse_args()
    parts = arguments.parts or ["losses", "mining"]
    logging.getLogger("roughcut").setLevel(logging.ERROR)
    settings = {
        "spark.driver.memory": "480m",
        "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:+UseSerialGC",
        "spark.sql.shuffle.partitions": "2",
    }
    print("| Task | Measured | Peer | Target | Met |\n|---|---|---|---|---|")
    with local_cluster(EXECUTOR_MEGABYTES, settings) as spark:
        for part in parts:
            for *cells, met in losses(spark) if part == "losses" else mining(spark, arguments.rows):
                print("|", " | ".join([*cells, "yes" if met else "no"]), "|", flush=True)


if __name__ == "__main__":
    main()
