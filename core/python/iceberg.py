"""Iceberg tables, by location or by name. They need Iceberg's jar, and no setting at Spark's start."""

import hashlib
import uuid
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .failures import condition_of
from .file_system import files_under
from .literals import sql_value
from .merging import merge_into, refuse_unfit_rows
from .options import GivenOptions, Options
from .paths import is_table_name
from .read_tables import table_sql
from .run import Run, Written, hold_rows
from .schemas import backticked
from .sources import Reading
from .table_target import TableTarget


def iceberg_catalog(run: Run, warehouse: str | None) -> str:
    """A catalog of the tables in a folder, or else in the Hive metastore."""
    # Spark keeps a catalog for as long as the session, so the name must tell what it stands for.
    name = f"iceberg_{hashlib.sha256((warehouse or '').encode()).hexdigest()[:12]}"
    settings = {".type": "hadoop", ".warehouse": warehouse} if warehouse else {".type": "hive"}
    for key, value in {"": "org.apache.iceberg.spark.SparkCatalog", ".cache-enabled": "false", **settings}.items():
        run.configure(f"spark.sql.catalog.{name}{key}", value)
    return name


def iceberg_table(run: Run, node: str, path: str, options: Options) -> str:
    """The table's name in SQL."""
    if not is_table_name(path):
        folder, _, name = run.path(path, node).replace("\\", "/").rstrip("/").rpartition("/")
        return f"{iceberg_catalog(run, folder or '/')}.{backticked(name)}"
    setting, warehouse = run.spark.conf.get, options.find("warehouse")
    if not warehouse and (
        setting(f"spark.sql.catalog.{path.split('.')[0].strip('`')}", None)
        or setting("spark.sql.defaultCatalog") != "spark_catalog"
        or "iceberg" in (setting("spark.sql.catalog.spark_catalog", None) or "")
    ):
        return table_sql(path)
    has_metastore = not warehouse and setting("spark.sql.catalogImplementation", None) == "hive"
    catalog = iceberg_catalog(run, None if has_metastore else run.path(warehouse or "warehouse", node))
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


def pin_iceberg(run: Run, table: str, df: DataFrame) -> DataFrame:
    """Otherwise each pass over the table would see what others have committed since the last."""
    for row in run.spark.sql(f"SELECT snapshot_id FROM {table}.refs WHERE name = 'main'").collect():
        pinned = run.spark.sql(f"SELECT * FROM {table} VERSION AS OF {row[0]:d}")
        if pinned.schema == df.schema:  # A snapshot has the columns of its own time.
            return pinned
    return df


def read_iceberg(
    run: Run, node: str, path: str, *, options: GivenOptions = None, schema: str | None = None
) -> DataFrame:
    reading = Reading(run, node, path, Options(options))
    if not is_table_name(path):
        run.reads(node, path)
    table = iceberg_table(run, node, path, reading.options)
    df = open_iceberg(run, table, reading.options.without("warehouse", "versionAsOf", "timestampAsOf"))
    if df is None:
        raise reading.error(f"There is no Iceberg table {path}. Correct the path.", "path")
    if not reading.options.without("warehouse"):
        df = pin_iceberg(run, table, df)
    for option, clause in ("versionAsOf", "VERSION"), ("timestampAsOf", "TIMESTAMP"):
        if value := reading.options.find(option):
            df = run.spark.sql(f"SELECT * FROM {table} {clause} AS OF {sql_value(value)}")
    run.row_counters[node] = df.count
    return reading.conform(df, schema)


@dataclass(eq=False)
class IcebergTarget(TableTarget):
    """Every mode is one Iceberg commit."""

    format: str = field(default="iceberg", kw_only=True)
    name: str = field(default="", init=False)

    def _open(self, run: Run) -> DataFrame | None:
        self.name = iceberg_table(run, self.node, self.path, Options(self.options))
        return open_iceberg(run, self.name, Options())

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        df, self.rows = hold_rows(run, df)
        refuse_unfit_rows(self, df)
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        table = open_iceberg(run, self.name, Options())  # An earlier destination of this run may have made it.
        if table is None or self._replaces_layout(df, table):
            layout = self.partition_by
            if table is not None and not layout:
                layout = [name for name in self._partition_columns(run) if name in df.columns]
            writer = self._writer(df).using("iceberg")
            writer = writer.partitionedBy(*(F.col(backticked(name)) for name in layout)) if layout else writer
            (writer.create if table is None else writer.replace)()
            return Written(self.rows, self.rows, 0) if self.mode == "merge" else Written(self.rows)
        if self.mode == "merge":
            before = table.count()
            merge_into(run, self, df, self.name)
            inserted = run.spark.table(self.name).count() - before
            return Written(self.rows, inserted, (self.rows or 0) - inserted)

        present = {name.lower() for name in df.columns}
        absent = [column for column in table.schema if column.name.lower() not in present]
        df = df.select("*", *(F.lit(None).cast(column.dataType).alias(column.name) for column in absent))
        if self._replaces_all:
            self._writer(df).overwrite(F.lit(True))
        elif self.replace_where is not None:
            self._replace_matching_rows(run, df)
        elif self.mode == "overwrite":
            self._writer(df).overwritePartitions()
        else:
            self._writer(df).append()
        return Written(self.rows)

    def _writer(self, df: DataFrame) -> Any:
        return df.writeTo(self.name).options(**Options(self.options).without("warehouse"))

    def _replace_matching_rows(self, run: Run, df: DataFrame) -> None:
        """Iceberg's own overwrite removes only whole files, so this is a merge in which no rows pair up."""
        view = f"replacement_{uuid.uuid4().hex}"
        df.createTempView(view)
        run.defer(lambda: run.spark.catalog.dropTempView(view))
        # An equality that is never true, since Spark would compare every pair of rows under a plain `ON false`.
        never = " = ".join(
            f"concat('{side}', hash({', '.join(f'CAST({side}.{backticked(name)} AS STRING)' for name in df.columns)}))"
            for side in "TS"
        )
        run.spark.sql(
            f"MERGE INTO {self.name} AS T USING {view} AS S ON {never} WHEN NOT MATCHED THEN INSERT * "
            f"WHEN NOT MATCHED BY SOURCE AND ({self.replace_where}\n) THEN DELETE"
        ).collect()

    def _partition_columns(self, run: Run) -> list[str]:
        """Columns' names, or transforms such as days(at)."""
        rows = run.spark.sql(f"DESCRIBE TABLE {self.name}").collect()
        section = list(takewhile(lambda row: row[0], dropwhile(lambda row: not row[0].startswith("# Part"), rows)))
        cell = 1 if section and section[0][0] == "# Partitioning" else 0
        return [row[cell].strip("`") for row in section[1:] if row[0] != "# col_name"]

    def _refuse_other_data(self, run: Run) -> None:
        files = None if is_table_name(self.path) else files_under(run, run.path(self.path, self.node), self.options)
        for file in files or ():
            if not file.startswith(("data/", "metadata/", ".")) or file.endswith(".metadata.json"):
                raise self.error(
                    f"{self.path} holds other data ({file or 'it is a file'}). "
                    "Choose an empty folder; or, for a table that belongs to a catalog, write its name.",
                    "path",
                )
