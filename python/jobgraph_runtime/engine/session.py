"""Finds or starts the Spark session of a run, and gives it the job's settings."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import ExitStack

import pyspark
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import SparkSession

from .errors import JobError
from .run import Run
from .settings import ANSI, SUBSTITUTE_VARIABLES, SettingRefused

# These change how long a job takes, and never its rows.
TUNING = re.compile(
    r"spark\.(sql\.(adaptive|shuffle|cbo|codegen|autoBroadcastJoinThreshold|broadcastTimeout"
    r"|files\.(maxPartitionBytes|openCostInBytes|maxRecordsPerFile)|\w+\.compression)"
    r"|databricks\.(io\.cache|delta\.(optimizeWrite|autoCompact))"
    r"|driver|executor|memory|dynamicAllocation|shuffle|default\.parallelism|serializer|network|ui)\b"
)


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

    if run.on_connect:
        refuse_newer_client(pyspark.__version__, run.spark.version)
    if ANSI not in configs:
        run.settings.set(ANSI, "true", "Without it, a value that does not fit its type becomes NULL")
    if SUBSTITUTE_VARIABLES not in configs:
        run.settings.prefer(SUBSTITUTE_VARIABLES, "false")
    apply_configs(run, configs)


def refuse_newer_client(client: str, server: str) -> None:
    """A server passes over the parts of a plan that it does not know, and lacks settings that the client asks for."""
    (own, served) = ([int(number) for number in re.findall(r"\d+", version)[:2]] for version in (client, server))
    if own > served:
        raise JobError(
            f"This Python has PySpark {client}, which is newer than the server's Spark {server}. Run the script in "
            f'one that has pip install "pyspark-client=={served[0]}.{served[1]}.*", or with jobgraph run.'
            if served[0] >= 4
            else f"The server runs Spark {server}, and over Spark Connect jobs need 4.0 or newer. Upgrade it."
        )


def configs_of(run: Run) -> dict[str, str]:
    return {key: value if isinstance(value, str) else value(run) for key, value in run.job.configs.items()}


def apply_configs(run: Run, configs: Mapping[str, str]) -> None:
    for key, value in configs.items():
        try:
            # Once Spark has started, Hadoop's settings reach it only without their prefix.
            holds = run.settings.prefer(key.removeprefix("spark.hadoop."), value)
        except AnalysisException as error:
            if "CANNOT_MODIFY" not in str(error) and "Cannot modify" not in str(error):
                raise JobError(f"Spark refuses the value of {key} in spark.configs.") from error
            print(f"Spark is already running, so {key} keeps the value that it started with.", flush=True)
            continue
        if not holds:
            if not TUNING.match(key):
                raise SettingRefused(
                    key, "The rows could differ without it. If they cannot, remove it from spark.configs"
                )
            print(f"This cluster does not allow {key}, which changes no rows, so the job runs without it.", flush=True)
    run.accelerator.review_settings()


def is_driver_remote(run: Run) -> bool:
    """Whether spark-submit has sent the script to the cluster."""
    if run.on_connect:
        return False
    setting = run.spark.sparkContext.getConf().get
    return setting("spark.submit.deployMode") == "cluster" or setting("spark.kubernetes.submitInDriver") == "true"
