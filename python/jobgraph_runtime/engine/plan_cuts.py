"""Cuts in a plan that would otherwise double with every step. The compiler says where."""

from __future__ import annotations

from contextlib import suppress

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from .checkpoints import checkpoint, checkpoint_and_count
from .errors import RunSkipped
from .execution import execute
from .run import Run
from .spark_log import silence

DEFAULT_PARTITIONS = 200

# A checkpoint inherits Spark's estimate of its size, whose digits double with each join until they fill the memory.
# Spark drops the estimate if optimising the plan changes a column's type, as it does this one's, which loses its NULL.
UNESTIMATED = "_jobgraph_unestimated"
UNESTIMATED_SQL = f"array(IF(true, spark_partition_id(), NULL)) AS {UNESTIMATED}"


def cut_plan(run: Run, df: DataFrame, *, arranged: bool = False, decides_columns: bool = False) -> DataFrame:
    """The same rows, computed now, with no plan behind them. A check gets their columns alone.

    `arranged` rows keep their partitions. With `decides_columns` a later pivot needs the rows even in a check.
    """
    if run.dry_run and not decides_columns:
        return checkpoint(run, df.limit(0))
    if not run.on_connect:
        silence(run.spark, "org.apache.spark.sql.execution.LogicalRDD")  # It warns that it drops the estimate.
    # A union has the partitions of all its inputs, so they double too.
    gathered = df if arranged else df.coalesce(shuffle_partitions(run))
    try:
        checkpointed, _ = checkpoint_and_count(run, gathered.selectExpr("*", UNESTIMATED_SQL))
    except Exception as error:
        if not isinstance(error, AnalysisException):
            decide_earlier_checks(run)
        raise
    return checkpointed.drop(UNESTIMATED)


def decide_earlier_checks(run: Run) -> None:
    """One may be there to stop the very rows that have failed. It then fails the run, and writes its evidence."""
    node = run.current_node
    if run.plan.checks:
        with suppress(RunSkipped):
            execute(run, skip_reason="")
    run.current_node = node


def stop_pushdown(df: DataFrame) -> DataFrame:
    """The same rows, in the same order, at no cost: Spark moves no condition past a sample, even one of every row."""
    return df.sample(fraction=1.0, seed=0)


def shuffle_partitions(run: Run) -> int:
    setting = str(run.settings.effective("spark.sql.shuffle.partitions"))
    return int(setting) if setting.isdigit() else DEFAULT_PARTITIONS  # Databricks also takes "auto".
