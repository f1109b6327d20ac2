"""A pipeline's layers as schemas of a catalog, which decides where their tables lie."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pyspark.errors import AnalysisException

from ..engine.errors import JobError
from ..engine.identifiers import table_sql
from ..engine.run import Run
from .warehouse import SESSION_CATALOG, WAREHOUSE_LAYERS, Warehouse


def attach_catalog(run: Run, name: str, *, layer: str | None = None) -> Warehouse:
    """Makes it the current catalog for this run, so that `bronze.orders` is one of its tables."""
    catalog = run.spark.catalog
    refuse_unfit(run, name)
    before = catalog.currentCatalog(), catalog.currentDatabase()
    try:
        catalog.setCurrentCatalog(name)
    except Exception as error:
        if "CATALOG_NOT_FOUND" not in str(error) and "plugin class not found" not in str(error):
            raise
        raise JobError(f'This cluster has no catalog {name}. Correct "catalog", or choose another cluster.') from None

    def restore() -> None:
        catalog.setCurrentCatalog(before[0])
        if before[1]:
            catalog.setCurrentDatabase(before[1])

    run.cleanup.defer(restore)
    for schema in WAREHOUSE_LAYERS:
        # To create a schema takes a right that to use one does not.
        if not run.dry_run and not catalog.databaseExists(schema):
            run.spark.sql(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    if layer:
        catalog.setCurrentDatabase(layer)
    return Warehouse(None, partial(delta_tables_in, run), name.lower())


def refuse_unfit(run: Run, name: str) -> None:
    if name.lower() == SESSION_CATALOG and forgets_tables(run):
        raise JobError(
            'This Spark has no metastore, so it would forget its tables when it stops. Use "warehouse" in place of '
            '"catalog", or set spark.sql.catalogImplementation to hive in the cluster\'s configs.'
        )
    if "iceberg" in (run.settings.get(f"spark.sql.catalog.{name}") or ""):
        raise JobError(f"{name} is an Iceberg catalog, and a pipeline's tables are Delta tables. Choose another.")


def delta_tables_in(run: Run, layer: str) -> list[str]:
    """Others may keep views and tables of other formats in the schema."""

    def is_delta(table: str) -> bool:
        with suppress(AnalysisException):
            return bool(run.spark.sql(f"DESCRIBE DETAIL {table_sql(table)}").collect()[0]["format"] == "delta")
        return False

    listed = run.spark.sql(f"SHOW TABLES IN {layer}").collect()
    return sorted(filter(is_delta, (f"{layer}.{row.tableName}" for row in listed if not row.isTemporary)))


def forgets_tables(run: Run) -> bool:
    """Whether Spark's catalog lasts only as long as this process."""
    if run.on_connect:
        return False
    in_memory = run.settings.effective("spark.sql.catalogImplementation") == "in-memory"
    return in_memory and (run.settings.get("spark.sql.catalog.spark_catalog") or "").endswith(".DeltaCatalog")
