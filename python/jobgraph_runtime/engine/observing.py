"""Metrics gathered during a write, at no extra pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from .spark_log import silence


def observe(df: DataFrame, aggregates: Sequence[str]) -> tuple[DataFrame, Callable[[], list[Any]]]:
    """The rows to write, and a function that gives the aggregates' values once they have been written.

    Between here and the write there must be no sort, limit or join, and no filter that Spark can prove false.
    """
    # From its first observation on, a session's listener rethrows every error of analysis, and Spark logs the trace.
    # That includes each question that we ask by trying, such as whether a table exists.
    silence(df.sparkSession, "org.apache.spark.sql.util.ExecutionListenerBus")
    observation = Observation()
    names = [f"metric_{index}" for index in range(len(aggregates))]
    columns = [F.expr(f"{aggregate} AS {name}") for aggregate, name in zip(aggregates, names)]

    def values() -> list[Any]:
        observed = observation.get
        return [observed[name] for name in names]

    return df.observe(observation, *columns), values
