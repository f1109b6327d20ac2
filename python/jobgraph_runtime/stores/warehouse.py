"""A pipeline's warehouse: Delta tables in the folders `<layer>/<table>`, known to Spark as `<layer>.<table>`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.literals import sql_value
from ..engine.paths import escape_glob, is_absolute, join_path, relative_parts
from ..engine.restrictions import is_managed_storage
from ..engine.run import Run
from ..engine.target import Target
from .file_system import input_files

WAREHOUSE_LAYERS = ("bronze", "silver", "gold")
SESSION_CATALOG = "spark_catalog"
USE_A_CATALOG = 'This cluster\'s catalog decides where tables lie. Give the pipeline "catalog" in place of "warehouse".'


@dataclass
class Warehouse:
    root: str | None
    """None where a catalog decides where the tables lie."""
    tables_in: Callable[[str], list[str]]
    """The full names of a layer's tables."""
    catalog: str = SESSION_CATALOG


def attach_warehouse(run: Run, path: str, *, folder: str, layer: str | None = None) -> Warehouse:
    """Makes every table visible by name, also to a Spark that has no metastore. Short names are those of `layer`."""
    root = warehouse_root(run, path, folder).rstrip("/")
    logs = input_files(run, f"{escape_glob(root)}/{{{','.join(WAREHOUSE_LAYERS)}}}/*/_delta_log/*.json") or []
    found = (re.search(r"/(\w+)/(\w+)/_delta_log/[^/]*$", log) for log in logs)
    tables = sorted({f"{match[1]}.{match[2]}" for match in found if match})
    for schema in WAREHOUSE_LAYERS:
        attach_layer(run, schema, f"{root}/{schema}", tables)
    if layer:
        before = run.spark.catalog.currentDatabase()
        run.spark.catalog.setCurrentDatabase(layer)
        run.cleanup.defer(lambda: run.spark.catalog.setCurrentDatabase(before))
    return Warehouse(root, lambda schema: [table for table in tables if table.startswith(f"{schema}.")])


def warehouse_root(run: Run, path: str, folder: str) -> str:
    """`folder` is the pipeline's. An exported script has it relative to its own base path."""
    if is_absolute(path):
        return path
    if not is_absolute(folder):
        return run.paths.resolve(f"{folder}/{path}")
    return join_path(folder, path) if run.paths.base == run.paths.script_folder else run.paths.resolve(path)


def attach_layer(run: Run, schema: str, location: str, tables: list[str]) -> None:
    sql = run.spark.sql
    if not run.spark.catalog.databaseExists(schema):
        try:
            sql(f"CREATE SCHEMA IF NOT EXISTS {schema} LOCATION {sql_value(location)}")
        except AnalysisException as error:
            raise JobError(USE_A_CATALOG) if "Unity Catalog" in str(error) else error from None
    actual = unquote(run.spark.catalog.getDatabase(schema).locationUri or "")
    if not actual or is_managed_storage(actual):
        raise JobError(USE_A_CATALOG)
    if relative_parts(location, actual) != []:
        raise JobError(
            f"On this cluster the schema {schema} lies at {actual}, not in this pipeline's warehouse ({location}). "
            "The pipelines of one cluster share a warehouse: point them at the same one, or use another cluster."
        )
    known = {f"{schema}.{row.tableName}" for row in sql(f"SHOW TABLES IN {schema}").collect() if not row.isTemporary}
    for table in tables:
        if table.startswith(f"{schema}.") and table.lower() not in known:
            place = sql_value(f"{location}/{table.partition('.')[2]}")
            sql(f"CREATE TABLE IF NOT EXISTS {table} USING delta LOCATION {place}")
    for table in known - {table.lower() for table in tables}:
        forget_deleted_table(run, table, location)


def forget_deleted_table(run: Run, table: str, layer_folder: str) -> None:
    """A Spark that stays up would otherwise still list a table whose folder someone has removed."""
    schema, _, name = table.partition(".")
    folder = f"{layer_folder}/{name}"
    for row in run.spark.sql(f"SHOW TABLE EXTENDED IN {schema} LIKE {sql_value(name)}").collect():
        location = re.search(r"^Location: (.*)", row.information, re.MULTILINE)
        if (
            location
            and relative_parts(folder, unquote(location[1])) == []
            and not input_files(run, escape_glob(folder))
        ):
            run.spark.sql(f"DROP TABLE IF EXISTS {table}")


def refuse_retry(run: Run, reason: str) -> None:
    if run.attempt > 1:
        raise JobError(reason)


def load_table(run: Run, df: DataFrame, target: Target, period: str | None = None) -> None:
    """In a reprocess the rows outside the period are left out. A target that replaces the period names it by itself."""
    period = period or target.replace_where
    run.write(df.filter(period) if period else df, target)
