"""Finds Iceberg tables, by location or by name. They need Iceberg's jar, and no setting at Spark's start."""

from __future__ import annotations

import hashlib

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from ..engine.identifiers import backticked, table_sql
from ..engine.options import Options
from ..engine.paths import is_table_name
from ..engine.run import Run
from ..engine.spark_errors import condition_of


def iceberg_catalog(run: Run, warehouse: str | None) -> str:
    """A catalog of the tables in a folder, or else in the Hive metastore."""
    # Spark keeps a catalog for as long as the session, so the name must tell what it stands for.
    name = f"iceberg_{hashlib.sha256((warehouse or '').encode()).hexdigest()[:12]}"
    settings = {".type": "hadoop", ".warehouse": warehouse} if warehouse else {".type": "hive"}
    for key, value in {"": "org.apache.iceberg.spark.SparkCatalog", ".cache-enabled": "false", **settings}.items():
        advice = "An Iceberg table in a folder needs it. Name a table of one of the cluster's catalogs"
        run.settings.set(f"spark.sql.catalog.{name}{key}", value, advice)
    return name


def iceberg_table(run: Run, node: str, path: str, options: Options) -> str:
    """The table's name in SQL."""
    if not is_table_name(path):
        folder, _, name = run.paths.resolve(path, node).replace("\\", "/").rstrip("/").rpartition("/")
        return f"{iceberg_catalog(run, folder or '/')}.{backticked(name)}"
    setting, warehouse = run.settings.get, options.find("warehouse")
    if not warehouse and (
        setting(f"spark.sql.catalog.{path.split('.')[0].strip('`')}")
        or run.settings.effective("spark.sql.defaultCatalog") != "spark_catalog"
        or "iceberg" in (setting("spark.sql.catalog.spark_catalog") or "")
    ):
        return table_sql(path)
    has_metastore = not warehouse and setting("spark.sql.catalogImplementation") == "hive"
    catalog = iceberg_catalog(run, None if has_metastore else run.paths.resolve(warehouse or "warehouse", node))
    return f"{catalog}.{table_sql(path)}"


def open_iceberg(run: Run, table: str, options: Options) -> DataFrame | None:
    try:
        df = run.spark.read.options(**options).table(table)
        _ = df.schema
        return df
    except AnalysisException as error:
        if condition_of(error) == "TABLE_OR_VIEW_NOT_FOUND":
            return None
        raise
