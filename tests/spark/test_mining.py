import os

import pytest
import roughcut
import roughcut.spark
from pyspark import TaskContext
from roughcut.spark._spread import Spread

PATHS = pytest.mark.parametrize("max_collected", [1000, 10], ids=["reduced", "in rounds"])


@PATHS
def test_the_best_rules_are_those_of_one_machine(spread, clinic, taxonomies, max_collected):
    options = {"top": 15, "min_confidence": 0.6, "max_length": 3, **taxonomies}
    found = roughcut.spark.rules(spread(clinic), "hiv=yes", max_collected=max_collected, **options)
    expected = roughcut.rules(clinic, "hiv=yes", **options)
    assert len(found) > 5
    assert (found.to_text("csv"), found.notices) == (expected.to_text("csv"), expected.notices)


@PATHS
def test_cells_are_read_as_in_the_whole_table(spread, awkward, max_collected):
    options = {"min_support": 8, "max_length": 2, "weight": "n", "blocks": max_collected > 10}
    found = roughcut.spark.defaults(
        spread(awkward), "outcome", max_collected=max_collected, ignore="Notes", **options
    )
    expected = roughcut.defaults(awkward.drop_columns("notes"), "outcome", **options)
    assert found.to_text("csv") == expected.to_text("csv")
    assert "`month`>=2024-04-01," in found.to_text("csv")


def test_tasks_that_fail_once_count_once(spread, clinic, monkeypatch, tmp_path):
    read = Spread.read

    def read_and_fail(frame, work):
        def failing(batches):
            task = TaskContext.get()
            for output in work(batches):
                yield output
                (tmp_path / f"executor {os.getpgid(os.getppid())}").touch()
                if task.partitionId() == 0 and task.attemptNumber() == 0:
                    (tmp_path / f"failure {task.stageId()}").touch()
                    raise RuntimeError("this task fails once, after it has given a result")

        return read(frame, failing)

    frame = spread(clinic)
    monkeypatch.setattr(Spread, "read", staticmethod(read_and_fail))
    options = {"all": True, "min_support": 5, "min_confidence": 0.3, "max_length": 2}
    found = roughcut.spark.rules(frame, "hiv", max_collected=0, **options)
    assert found.to_text("csv") == roughcut.rules(clinic, "hiv", **options).to_text("csv")
    assert len(list(tmp_path.glob("failure *"))) >= 2
    assert len(list(tmp_path.glob("executor *"))) == 2


def test_what_cannot_be_done_is_refused(spark, spread, awkward):
    frame = spread(awkward)
    for message, options in {
        "column 'notes' holds array<bigint>": {},
        "has no column 'nots'": {"ignore": "nots"},
        "baskets cannot be used on Spark": {"baskets": True},
        "time_limit cannot be used on Spark": {"time_limit": 5},
        "max_collected takes a whole number": {"max_collected": -1},
        "^the DataFrame: the weight (is missing|'.*' is fractional)": {
            "ignore": "notes",
            "weight": "size",
        },
    }.items():
        with pytest.raises(roughcut.InputError, match=message):
            roughcut.spark.rules(frame, "outcome", **options)
    with pytest.raises(roughcut.InputError, match="is empty"):
        roughcut.spark.rules(frame.drop("notes").limit(0), "outcome")
    with pytest.raises(TypeError, match="min_suport"):
        roughcut.spark.rules(frame, "outcome", min_suport=3)
    with pytest.raises(TypeError, match="takes a Spark DataFrame"):
        roughcut.spark.rules(awkward, "outcome")
    assert spark._jsparkSession.sharedState().cacheManager().isEmpty()
