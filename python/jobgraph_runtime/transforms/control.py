"""The transforms that look at rows to steer the run."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from functools import cache, partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType, BinaryType, BooleanType, IntegralType, StringType, TimestampType

from ..engine.checkpoints import materialize, release_at_end
from ..engine.coercion import exact_comparisons
from ..engine.errors import RunSkipped
from ..engine.identifiers import backticked
from ..engine.literals import CollectedTime, TypedValue
from ..engine.node import Node

MAX_COLLECTED_VALUES = 10_000


def collect_values(node: Node, df: DataFrame, column: str, *, max_values: int = MAX_COLLECTED_VALUES) -> list[Any]:
    """A column's distinct values but NULL, in order. A `max_values` of 0 sets no limit."""
    values = df.select(F.col(backticked(column)).alias("value"))
    kind = values.schema[0].dataType
    if not isinstance(kind, AtomicType) and kind.typeName() != "void":
        advice = "Collect a column of single values; explode an array first."
        raise node.error(f'"{column}" is of type {kind.simpleString()}. {advice}', "column")
    if node.run.dry_run:
        return []
    as_is = isinstance(kind, (StringType, IntegralType, BooleanType, BinaryType))
    # Python's own dates and floats would bring time zones and rounding of their own.
    text = F.col("value").cast("string")
    if isinstance(kind, TimestampType):
        text = F.date_format("value", "yyyy-MM-dd HH:mm:ss.SSSSSSXXXXX")
    distinct = values.filter("value IS NOT NULL").distinct().orderBy("value")
    distinct = distinct.limit(max_values + 1) if max_values else distinct
    with node.running():
        found = [row[0] for row in (distinct if as_is else distinct.select(text)).collect()]
        if max_values and len(found) > max_values:
            advice = 'Use a semi join in place of a variable, or raise "max_values".'
            message = f'"{column}" has more than {max_values:,} different values. {advice}'
            raise node.error(message, "column")
    if as_is:
        return [bytes(value) if isinstance(value, bytearray) else value for value in found]
    if isinstance(kind, TimestampType):
        on_machine = cache(partial(machine_times, node.run.spark, found))
        return [CollectedTime(kind.simpleString(), value, on_machine) for value in found]
    return [TypedValue(kind.simpleString(), value) for value in found]


def machine_times(spark: SparkSession, times: Sequence[str]) -> dict[str, datetime]:
    """Each time in the zone of Spark's JVM, in which a JDBC driver reads and writes times that have none."""
    rows = spark.range(1).select(F.explode(F.split(F.lit(",".join(times)), ",")).alias("text"))
    shifted = "from_utc_timestamp(timestamp(text), java_method('java.time.ZoneId', 'systemDefault'))"
    offsets = rows.selectExpr("text", f"unix_seconds({shifted}) - unix_seconds(timestamp(text))").collect()
    return {
        text: datetime.fromisoformat(text.replace("Z", "+00:00")).astimezone(timezone(timedelta(seconds=offset)))
        for text, offset in offsets
    }


def sql_holds(node: Node, condition: str) -> bool:
    one_row = node.run.spark.range(1)
    (exact,) = exact_comparisons(node.run.spark, [condition], lambda sql: one_row.selectExpr(*sql))
    answer = one_row.select(F.expr(exact))
    kind = answer.schema[0].dataType
    if not isinstance(kind, BooleanType):
        message = f"This gives {kind.simpleString()}, and must give true or false. Compare it with something."
        raise node.error(message, "skip_if_false")
    return bool(answer.collect()[0][0])


def has_rows(node: Node, df: DataFrame) -> bool:
    with node.running():
        return node.run.dry_run or not df.isEmpty()


def stop_if_empty(node: Node, df: DataFrame, *, message: str = "") -> None:
    if not has_rows(node, df):
        raise RunSkipped(message or f"{node.id} had no rows.")


def branch_has_rows(node: Node, df: DataFrame, *, destinations: Sequence[str], message: str = "") -> bool:
    if has_rows(node, df):
        return True
    node.run.plan.skip_reason = message or f"{node.id} had no rows."
    for destination in destinations:
        node.run.events.node_state(destination, "skipped")
    return False


def checkpoint_rows(node: Node, df: DataFrame, *, reliable: bool = False, eager: bool = True) -> DataFrame:
    if node.run.dry_run:
        return df
    if reliable and not node.run.on_connect:
        folder = node.run.settings.get("spark.checkpoint.dir")
        if folder:
            node.run.spark.sparkContext.setCheckpointDir(folder)
        else:
            advice = 'Set spark.checkpoint.dir in the job\'s Spark settings, or use "localCheckpoint".'
            raise node.error(f"There is no folder for checkpoints. {advice}", "method")
    with node.running():
        if eager and not reliable:
            return materialize(node.run, df)
        return release_at_end(node.run, df.checkpoint(eager) if reliable else df.localCheckpoint(eager=False))
