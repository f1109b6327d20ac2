"""Reads an Iceberg table, as of one snapshot."""

from __future__ import annotations

from pyspark.sql import DataFrame

from ..engine.literals import sql_value
from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from ..engine.paths import is_table_name
from ..engine.run import Run
from ..stores.iceberg import iceberg_table, open_iceberg
from .context import ReadContext


def pin_iceberg(run: Run, table: str, df: DataFrame) -> DataFrame:
    """Otherwise each pass over the table would see what others have committed since the last."""
    for row in run.spark.sql(f"SELECT snapshot_id FROM {table}.refs WHERE name = 'main'").collect():
        pinned = run.spark.sql(f"SELECT * FROM {table} VERSION AS OF {row[0]:d}")
        if pinned.schema == df.schema:  # A snapshot has the columns of its own time.
            return pinned
    return df


def read_iceberg(node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    run, context = node.run, ReadContext(node, path, Options(options))
    if not is_table_name(path):
        context.register_path()
    table = iceberg_table(run, node.id, path, context.options)
    df = open_iceberg(run, table, context.options.without("warehouse", "versionAsOf", "timestampAsOf"))
    if df is None:
        raise context.missing(f"There is no Iceberg table {path}. Correct the path.")
    if not context.options.without("warehouse"):
        df = pin_iceberg(run, table, df)
    for option, clause in ("versionAsOf", "VERSION"), ("timestampAsOf", "TIMESTAMP"):
        if value := context.options.find(option):
            df = run.spark.sql(f"SELECT * FROM {table} {clause} AS OF {sql_value(value)}")
    run.plan.row_counters[node.id] = df.count
    return context.conform(df, schema)
