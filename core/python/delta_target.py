"""A Delta table, by its location or its name."""

from dataclasses import dataclass, field

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from .failures import condition_of
from .file_system import files_under, is_sparks_own
from .merging import analyse_conditions, merge_into, refuse_unfit_rows
from .paths import is_table_name
from .run import Run, Target, Written, hold_rows
from .schemas import backticked, match_columns, own_names, type_shape

DELTA_LAST_COMMIT = "spark.databricks.delta.lastCommitVersionInSession"


@dataclass(eq=False)
class DeltaTarget(Target):
    """Every mode is one Delta commit. With the options txnAppId and txnVersion, a repeated write changes nothing."""

    format: str = field(default="delta", kw_only=True)
    table: DataFrame | None = field(default=None, init=False)
    replaces_schema: bool = field(default=False, init=False)

    transactional = True

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        self.partition_by = own_names(self, df, "partition_by")
        self.table = self._open(run)
        analyse_conditions(self, df, self.table)
        if self.table is None:
            self._refuse_other_data(run)
            return df
        if self.mode in ("error", "errorifexists"):
            raise self.error(f"{self.path} already exists, and the mode is {self.mode}.", "mode")
        self.ignored = self.mode == "ignore"
        if self.ignored:
            return df
        if self._replaces_all:
            self.replaces_schema = bool(self.partition_by) or type_shape(df.schema) != type_shape(self.table.schema)
            return df
        if self.partition_by and self.mode != "merge":
            layout = self._partition_columns(run)
            if [name.lower() for name in layout] != [name.lower() for name in self.partition_by]:
                raise self.error(
                    f"{self.path} is partitioned by {', '.join(layout) or 'nothing'}. "
                    'Match it, or overwrite it all once with replace_where set to "true".',
                    "partition_by",
                )
        return match_columns(run, self, df, self.table.schema, fill=True)

    def holds_rows(self, run: Run) -> bool:
        return self.table is not None and not self.table.isEmpty()

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        if self.mode != "merge" and (self.replace_where is None or self._replaces_all):
            return super().stage(run, df)
        df, self.rows = hold_rows(run, df)
        refuse_unfit_rows(self, df)
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        run.configure(DELTA_LAST_COMMIT, None)
        try:
            # An earlier destination of this run may have made the table.
            if self.mode == "merge" and (self.table is not None or self._open(run) is not None):
                counts = merge_into(run, self, df, self._sql_name(run))
                return Written(self.rows, *((counts.num_inserted_rows, counts.num_updated_rows) if counts else ()))
            self._write(run, df)
            if self.mode == "merge":
                return Written(self.rows, inserted=self.rows, updated=0)
            return Written(self._rows_committed(run))
        except Exception:
            # Delta goes on working after its commit, and a cancellation may land there.
            if run.cancelled and run.spark.conf.get(DELTA_LAST_COMMIT, None) is not None:
                return Written(self.rows)
            raise

    @property
    def _replaces_all(self) -> bool:
        if self.replace_where is not None:
            return self.replace_where.strip().lower() == "true"
        return self.mode == "overwrite" and not self.partition_by

    def _sql_name(self, run: Run) -> str:
        if is_table_name(self.path):
            return ".".join(backticked(part.strip("`")) for part in self.path.split("."))
        return f"delta.{backticked(run.path(self.path, self.node))}"

    def _open(self, run: Run) -> DataFrame | None:
        reader = run.spark.read.format("delta")
        try:
            named = is_table_name(self.path)
            table = reader.table(self._sql_name(run)) if named else reader.load(run.path(self.path, self.node))
            return table if table.columns else None
        except AnalysisException as error:
            absent = ("NOT_FOUND", "DOES_NOT_EXIST", "MISSING_DELTA_TABLE", "SCHEMA_NOT_SET", "MISSING_TRANSACTION_LOG")
            if (condition_of(error) or "").endswith(absent):
                return None
            raise

    def _refuse_other_data(self, run: Run) -> None:
        if is_table_name(self.path):
            database = self._sql_name(run).rpartition(".")[0]
            if not run.spark.catalog.databaseExists(database):
                raise self.error(
                    f"{self.path} reads as a table's name, but there is no schema {database}. "
                    f"Create the schema, or write ./{self.path} for a folder.",
                    "path",
                )
            if database.lower() in ("`default`", "`spark_catalog`.`default`") and forgets_tables(run):
                raise self.error(
                    f"This Spark has no metastore, so it would forget {self.path} when it stops. Use a folder's path.",
                    "path",
                )
            return
        for file in files_under(run, run.path(self.path, self.node), self.options) or ():
            if file == "_SUCCESS" or not is_sparks_own(file):
                raise self.error(
                    f"{self.path} is not a Delta table, and holds other data ({file or 'it is a file'}). "
                    "Choose an empty folder.",
                    "path",
                )

    def _partition_columns(self, run: Run) -> list[str]:
        return list(run.spark.sql(f"DESCRIBE DETAIL {self._sql_name(run)}").collect()[0].partitionColumns)

    def _write(self, run: Run, df: DataFrame) -> None:
        writer = df.write.format("delta").mode("append" if self.mode == "merge" else self.mode)
        layout = self.partition_by
        if self.replaces_schema:
            writer = writer.option("overwriteSchema", True)
            layout = layout or [name for name in self._partition_columns(run) if name in df.columns]
        if self._replaces_all:
            writer = writer.option("partitionOverwriteMode", "static")
        elif self.replace_where is not None:
            writer = writer.option("replaceWhere", self.replace_where)
        elif self.mode == "overwrite":
            writer = writer.option("partitionOverwriteMode", "dynamic")
        writer = (writer.partitionBy(*layout) if layout else writer).options(**self.options)
        if is_table_name(self.path):
            writer.saveAsTable(self._sql_name(run))
        else:
            writer.save(run.path(self.path, self.node))

    def _rows_committed(self, run: Run) -> int | None:
        version = run.spark.conf.get(DELTA_LAST_COMMIT, None)
        if version is None:
            return 0
        if self.rows is not None:
            return self.rows
        last = run.spark.sql(f"DESCRIBE HISTORY {self._sql_name(run)} LIMIT 1").collect()[0]
        rows = (last.operationMetrics or {}).get("numOutputRows")
        return int(rows) if str(last.version) == version and rows is not None else None


def forgets_tables(run: Run) -> bool:
    """Whether Spark's catalog lasts only as long as this process."""
    in_memory = run.spark.conf.get("spark.sql.catalogImplementation") == "in-memory"
    own_catalog = (run.spark.conf.get("spark.sql.catalog.spark_catalog", None) or "").endswith(".DeltaCatalog")
    return in_memory and own_catalog and not run.on_connect
