"""Reads Delta tables, views and the tables of Spark's catalog."""

from __future__ import annotations

import re

from pyspark.errors import AnalysisException, ParseException
from pyspark.sql import DataFrame

from ..engine.checkpoints import materialize
from ..engine.identifiers import backticked, table_sql
from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from ..engine.paths import is_table_name
from ..engine.restrictions import is_history_refused
from ..engine.spark_errors import condition_of
from .context import ReadContext


def read_delta(node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    run, context = node.run, ReadContext(node, path, Options(options))
    try:
        place = table_sql(path) if is_table_name(path) else context.register_path()
        is_given = context.options.find("versionAsOf", "timestampAsOf", "readChangeFeed") or re.search(r"@v?\d+$", path)
        df = open_delta(context, place) if is_given else open_latest(context, place)
    except AnalysisException as error:
        absent = (
            "VIEW_NOT_FOUND",
            "PATH_NOT_FOUND",
            "NOT_EXIST",
            "DELTA_TABLE",
            "DELTA_TABLE_NOT_FOUND",
            "ONLY_OPERATION",
        )
        if (condition_of(error) or "").endswith(absent):
            hint = f", or write ./{path} for a folder" if is_table_name(path) else ""
            raise context.missing(f"There is no Delta table {path}. Correct the path{hint}.") from None
        raise
    run.plan.row_counters[node.id] = df.count
    return context.conform(df, schema)


def open_delta(context: ReadContext, place: str, version: int | None = None) -> DataFrame:
    reader = context.run.spark.read.format("delta").options(**Options({"versionAsOf": version}).over(context.options))
    df = reader.table(place) if is_table_name(context.path) else reader.load(place)
    _ = df.schema
    return df


def open_latest(context: ReadContext, place: str) -> DataFrame:
    """At one version, or else each pass over the table would see what others have committed since the last."""
    name = place if is_table_name(context.path) else f"delta.{backticked(place)}"
    try:
        latest = context.run.spark.sql(f"DESCRIBE HISTORY {name} LIMIT 1").collect()
        return open_delta(context, place, latest[0].version if latest else None)
    except ParseException:  # This Spark lacks Delta, which the read will say in better words.
        return open_delta(context, place)
    except Exception as error:
        if not is_history_refused(error):
            raise
    context.warn(
        f"{context.path} cannot be read at a fixed version, so all of it is first copied to the executors. "
        "To read only a part, make a view of that part, and read it with the format view."
    )
    return materialize(context.run, open_delta(context, place))


def read_view(node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    context = ReadContext(node, path, Options(options))
    if (context.options.find("scope") or "").lower() == "global":
        name = f"global_temp.{backticked(path.removeprefix('global_temp.'))}"
    else:
        name = backticked(path) if node.run.spark.catalog.tableExists(backticked(path)) else table_sql(path)
    try:
        df = node.run.spark.read.options(**context.options.without("scope")).table(name)
        _ = df.schema
    except AnalysisException as error:
        if condition_of(error) == "TABLE_OR_VIEW_NOT_FOUND":
            message = f"There is no view or table {path}. Run the job that makes it first, in the same Spark session."
            raise context.missing(message) from None
        raise
    return context.conform(df, schema)
