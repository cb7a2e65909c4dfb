"""These tests need Spark, from environments/engines.yml: run `make test-spark`."""

import os

import pytest

if not os.environ.get("ROUGHCUT_SPARK"):
    collect_ignore_glob = ["*.py"]

# Short runs gain nothing from the optimizing compiler.
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="session")
def spark():
    from local_cluster import local_cluster

    settings = {
        "spark.driver.extraJavaOptions": QUICK_START,
        "spark.executor.extraJavaOptions": QUICK_START,
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.locality.wait": "0",
    }
    with local_cluster(1024, settings) as session:
        yield session


@pytest.fixture
def spread(spark, tmp_path_factory):
    """A DataFrame whose two partitions are the halves of an Arrow table."""
    import pyarrow.parquet

    def load(table):
        folder = tmp_path_factory.mktemp("rows")
        half = len(table) // 2
        for number, rows in enumerate((table[:half], table[half:])):
            pyarrow.parquet.write_table(rows, folder / f"{number}.parquet")
        return spark.read.parquet(str(folder))

    return load


@pytest.fixture
def clinic(examples):
    import pyarrow.csv

    return pyarrow.csv.read_csv(examples / "clinic.csv")


@pytest.fixture
def taxonomies(examples):
    return {"taxonomies": examples / "clinic-taxonomies"}


@pytest.fixture
def awkward():
    """Its first half alone would be read in another way than the whole."""
    import datetime
    import random

    import pyarrow as pa

    draw = random.Random(4)
    rows = []
    for at in range(400):
        late = at >= 200
        month, size = draw.randint(1, 6), draw.randint(0, 40)
        grade = draw.choice(["1", "2", "many"] if late else ["1.0", "2", "?"])
        rows.append(
            {
                "day.of `month`": f"{month:02}/{draw.choice([3, 25] if late else [3, 4]):02}/2024",
                "size": None if at % 17 == 0 else size / 2,
                "grade": grade,
                "code": draw.choice([7, 2**60] if late else [7, 8]),
                "seen": datetime.datetime(2024, 1, 1, draw.randint(0, 2), tzinfo=datetime.UTC),
                "n": draw.randint(0, 3),
                "notes": [at],
                "outcome": int((month > 3 or size > 33) == (draw.random() < 0.9)),
            }
        )
    return pa.Table.from_pylist(rows)
