"""Finds or starts the Spark session of a run, and gives it the job's settings."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import ExitStack

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import SparkSession

from .errors import JobError
from .run import Run


def attach_spark(run: Run, closing: ExitStack) -> None:
    """Gives the run its session. One that was already there is left as it was found, and never stopped."""
    job = run.job
    configs = configs_of(run)
    try:
        run.attach(SparkSession.active())
    except PySparkException:
        builder = SparkSession.builder.appName(job.app_name or job.name)
        if "SPARK_REMOTE" not in os.environ:
            packages = {"spark.jars.packages": ",".join(job.packages)} if job.packages else {}
            builder = builder.config(map={**packages, **job.start_configs, **configs})
        run.attach(builder.getOrCreate())
        closing.callback(run.spark.stop)

    # The same rows on every version of Spark, and no ${…} in a value is taken for a variable.
    apply_configs(run, {"spark.sql.ansi.enabled": "true", "spark.sql.variable.substitute": "false", **configs})


def configs_of(run: Run) -> dict[str, str]:
    return {key: value if isinstance(value, str) else value(run) for key, value in run.job.configs.items()}


def apply_configs(run: Run, configs: Mapping[str, str]) -> None:
    for key, value in configs.items():
        try:
            # Once Spark has started, Hadoop's settings reach it only without their prefix.
            run.settings.set(key.removeprefix("spark.hadoop."), value)
        except AnalysisException as error:
            if "CANNOT_MODIFY" not in str(error) and "Cannot modify" not in str(error):
                raise JobError(f"Spark refuses the value of {key} in spark.configs.") from error
            if run.spark.conf.get(key, None) != value:
                print(f"Spark is already running, so {key} keeps the value that it started with.", flush=True)


def is_driver_remote(run: Run) -> bool:
    """Whether spark-submit has sent the script to the cluster."""
    if run.on_connect:
        return False
    setting = run.spark.sparkContext.getConf().get
    return setting("spark.submit.deployMode") == "cluster" or setting("spark.kubernetes.submitInDriver") == "true"
