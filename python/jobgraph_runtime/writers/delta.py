"""A Delta table, by its location or its name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from ..engine.identifiers import backticked, table_sql
from ..engine.options import Options
from ..engine.paths import escape_glob, is_table_name
from ..engine.restrictions import is_managed_storage
from ..engine.run import Run
from ..engine.spark_errors import condition_of
from ..engine.target import Target, Written
from ..stores.catalog import forgets_tables
from ..stores.file_system import files_under, input_files, is_spark_output
from ..stores.warehouse import WAREHOUSE_LAYERS
from .delta_commits import USER_METADATA, CommitWatch, recent_changes
from .keyed.statement import merge_sql, temporary_view
from .partition_folders import refusing_ambiguous_times
from .schema_change import carry_comments
from .table import TableTarget

COLUMN_MAPPING = "delta.columnMapping.mode"
AUTO_COMPACT = "delta.autoOptimize.autoCompact"
NEEDS_TRANSACTION = (
    "It keeps a merge that is repeated from changing the table twice. Merge by the keys alone, with no merge_actions "
    "or txnAppId, and from rows that are not read from this table"
)


@dataclass(eq=False)
class DeltaTarget(TableTarget):
    """Every mode is one Delta commit. With the options txnAppId and txnVersion, a repeated write changes nothing."""

    format: str = "delta"

    counts_merges = True
    tag_option = "userMetadata"

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        df = super().analyse(run, df)
        if self.is_keyed and Options(self.options).find("txnAppId"):
            with self._merge_settings(run):
                pass  # A refusal comes before anything is written.
        names = [] if self.table is None or self.ignored or self.merge_actions else names_to_map(df.schema)
        if names and self._detail(run).properties.get(COLUMN_MAPPING, "none") == "none":
            raise self.error(
                f"The table {self.path} was made without column mapping, so a name such as {names[0]!r} cannot be "
                "added to it. Rename the column, or write to a new table."
            )
        if self.ignored or all(type != "timestamp" for _, type in df.dtypes):
            return df
        stored_layout = [] if self.table is None or self.partition_by else self._partition_columns(run)
        return refusing_ambiguous_times(df, self.partition_by or stored_layout)

    def _stage_rows(self, run: Run, df: DataFrame) -> DataFrame:
        if self.replace_where is None or self._replaces_all:
            return Target.stage(self, run, df)
        return super()._stage_rows(run, df)

    def _commit_rows(self, run: Run, df: DataFrame) -> Written:
        if run.settings.has_refused(USER_METADATA):
            self._make_table_to_sign(run, df)
        watch = CommitWatch(run, self.sql_name(run), exists=lambda: self.exists(run))
        with watch.outlasting_cancellation():
            self._write(run, df)
            return Written(watch.rows_written(self.rows))
        return Written(self.rows)

    def merge(self, run: Run, df: DataFrame, match: str, clauses: Sequence[str]) -> Written:
        evolves = self.flag("mergeSchema") and not run.spark.version.startswith("3.")
        sql = merge_sql(self.sql_name(run), temporary_view(run, df), match, clauses, evolves=evolves)
        watch = CommitWatch(run, self.sql_name(run), exists=lambda: True)
        with self._merge_settings(run), watch.outlasting_cancellation():
            for counts in run.spark.sql(sql).collect():  # None, for a transaction that is repeated.
                return Written(self.rows, counts.num_inserted_rows, counts.num_updated_rows, counts.num_deleted_rows)
        return Written(self.rows)

    @contextmanager
    def _merge_settings(self, run: Run) -> Iterator[None]:
        """A MERGE takes no options."""
        options, settings = Options(self.options), run.settings
        with ExitStack() as stack:
            # Delta would checkpoint the rows once more.
            stack.enter_context(settings.preferring("spark.databricks.delta.merge.materializeSource", "none"))
            if (text := options.find("userMetadata")) is not None:
                stack.enter_context(settings.preferring(USER_METADATA, text))
            for name in ("txnAppId", "txnVersion"):
                if (value := options.find(name)) is not None:
                    stack.enter_context(
                        settings.within(f"spark.databricks.delta.write.{name}", value, NEEDS_TRANSACTION)
                    )
            if self.flag("mergeSchema") and run.spark.version.startswith("3."):  # It has no SQL for that.
                stack.enter_context(settings.within("spark.databricks.delta.schema.autoMerge.enabled", "true"))
            yield

    def side_table(self, run: Run, name: str) -> DeltaTarget:
        """VACUUM leaves a folder alone whose name starts with an underscore."""
        if not is_table_name(self.path):
            path = f"{self.path.rstrip('/')}/_jobgraph/{name}"
        elif self._is_in_spark_catalog(run) and not is_managed_storage(location := self._detail(run).location):
            path = f"{location}/_jobgraph/{name}"
        else:  # Another catalog may keep its tables' folders to itself.
            path = f"{self.path.replace('`', '')}_jobgraph_{name}"
        options = {"overwriteSchema": True, "mergeSchema": True, COLUMN_MAPPING: "name", AUTO_COMPACT: True}
        side = DeltaTarget(self.node, path, options=options, replace_where="true")
        side.rows = 0  # Nobody asks, and Delta would look it up.
        return side

    def last_commit(self, run: Run) -> object:
        return next((commit.version for commit in recent_changes(run, self.sql_name(run))), None)

    def has_commit(self, run: Run, tag: str) -> bool:
        return (
            not run.spark.sql(f"DESCRIBE HISTORY {self.sql_name(run)}").filter(F.col("userMetadata") == tag).isEmpty()
        )

    def _is_in_spark_catalog(self, run: Run) -> bool:
        parts = self.path.replace("`", "").lower().split(".")
        return (parts[0] if len(parts) > 2 else run.spark.catalog.currentCatalog()) == "spark_catalog"

    def sql_name(self, run: Run) -> str:
        if is_table_name(self.path):
            return table_sql(self.path)
        return f"delta.{backticked(run.paths.resolve(self.path, self.node))}"

    def _open(self, run: Run) -> DataFrame | None:
        reader = run.spark.read.format("delta")
        try:
            named = is_table_name(self.path)
            table = reader.table(self.sql_name(run)) if named else reader.load(run.paths.resolve(self.path, self.node))
            return table if table.columns else None
        except AnalysisException as error:
            absent = ("NOT_FOUND", "DOES_NOT_EXIST", "MISSING_DELTA_TABLE", "SCHEMA_NOT_SET", "MISSING_TRANSACTION_LOG")
            if (condition_of(error) or "").endswith(absent):
                return None
            raise

    def _refuse_other_data(self, run: Run) -> None:
        if is_table_name(self.path):
            database = self.sql_name(run).rpartition(".")[0]
            if not run.spark.catalog.databaseExists(database):
                is_layer = database.strip("`").lower() in WAREHOUSE_LAYERS
                remedy = "Add this job to a pipeline, whose warehouse has it" if is_layer else "Create the schema"
                raise self.error(
                    f"{self.path} reads as a table's name, but there is no schema {database}. "
                    f"{remedy}, or write ./{self.path} for a folder.",
                    "path",
                )
            if database.lower() in ("`default`", "`spark_catalog`.`default`") and forgets_tables(run):
                raise self.error(
                    f"This Spark has no metastore, so it would forget {self.path} when it stops. Use a folder's path.",
                    "path",
                )
            return
        location = run.paths.resolve(self.path, self.node).rstrip("/")
        files = files_under(run, location, self.options)
        # A first write that failed leaves data files beside an empty log.
        has_log = (
            files is not None and input_files(run, f"{escape_glob(location)}/_delta_log", self.options) is not None
        )
        for file in files or ():
            is_data = file == "_SUCCESS" or file.rpartition("/")[2].startswith("part-")
            if not is_spark_output(file) or (is_data and not has_log):
                raise self.error(
                    f"{self.path} is not a Delta table, and holds other data ({file or 'it is a file'}). "
                    "Choose an empty folder.",
                    "path",
                )

    def _partition_columns(self, run: Run) -> list[str]:
        return list(self._detail(run).partitionColumns)

    def _detail(self, run: Run) -> Row:
        return run.spark.sql(f"DESCRIBE DETAIL {self.sql_name(run)}").collect()[0]

    def _make_table_to_sign(self, run: Run, df: DataFrame) -> None:
        """An append that makes a named table takes userMetadata from the setting alone, and not from its option."""
        options = Options(self.options)
        if self.mode == "append" and options.find("userMetadata") and is_table_name(self.path) and not self.exists(run):
            empty = copy(self)
            empty.options = options.without("userMetadata", "txnAppId", "txnVersion")
            empty._write(run, df.limit(0))

    def _write(self, run: Run, df: DataFrame) -> None:
        replaces_layout = self._replaces_layout(run, df, self.table)
        if replaces_layout and self.table is not None:
            df = carry_comments(df, self.table.schema)
        writer = df.write.format("delta").mode(self.mode)
        layout = self.partition_by
        if self.table is None and names_to_map(df.schema):
            writer = writer.option(COLUMN_MAPPING, "name")
        if replaces_layout:
            writer = writer.option("overwriteSchema", True)
            layout = layout or [name for name in self._partition_columns(run) if name in df.columns]
        elif self._replaces_all and self.table is not None:
            writer = writer.option("mergeSchema", True)
        if self._replaces_all:
            writer = writer.option("partitionOverwriteMode", "static")
        elif self.replace_where is not None:
            writer = writer.option("replaceWhere", self.replace_where)
        elif self.mode == "overwrite":
            writer = writer.option("partitionOverwriteMode", "dynamic")
        writer = (writer.partitionBy(*layout) if layout else writer).options(**self.options)
        if is_table_name(self.path):
            writer.saveAsTable(self.sql_name(run))
        else:
            writer.save(run.paths.resolve(self.path, self.node))


def names_to_map(data_type: DataType) -> list[str]:
    """The names, nested ones too, that Delta stores only in a table with column mapping."""
    if isinstance(data_type, StructType):
        own = [name for name in data_type.names if re.search(r"[ ,;{}()\n\t=]", name)]
        return own + [name for column in data_type for name in names_to_map(column.dataType)]
    if isinstance(data_type, MapType):
        return names_to_map(data_type.keyType) + names_to_map(data_type.valueType)
    return names_to_map(data_type.elementType) if isinstance(data_type, ArrayType) else []
