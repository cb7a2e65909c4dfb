"""A Spark cluster on this machine's loopback interface, with two executor processes."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyspark
import roughcut
from pyspark.sql import SparkSession


@contextmanager
def local_cluster(executor_megabytes: int, settings: Mapping[str, str]) -> Iterator[SparkSession]:
    with tempfile.TemporaryDirectory() as scratch:
        # Workers write their logs under Spark's home, so they get one that is thrown away.
        for folder in ("bin", "jars", "python"):
            Path(scratch, folder).symlink_to(Path(pyspark.__file__).parent / folder)
        os.environ.update(
            SPARK_HOME=scratch,
            SPARK_LOCAL_IP="127.0.0.1",
            SPARK_LOCAL_HOSTNAME="127.0.0.1",
            PYSPARK_PYTHON=sys.executable,
        )
        all_settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
            "spark.executor.memory": f"{executor_megabytes}m",
            "spark.executorEnv.PYTHONPATH": str(Path(roughcut.__file__).parent.parent),
            "spark.sql.warehouse.dir": scratch,
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.cores.max": "2",
            **settings,
        }
        builder = SparkSession.builder.master(f"local-cluster[2,1,{executor_megabytes}]")
        session = builder.config(map=all_settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()
