"""An Iceberg table, by its location or its name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from ..engine.identifiers import backticked, type_sql
from ..engine.options import Options
from ..engine.paths import is_table_name
from ..engine.run import Run
from ..engine.target import DELETED, Written
from ..stores.file_system import files_under
from ..stores.iceberg import iceberg_table, open_iceberg
from .iceberg_partitions import parse_partition, refuse_partial_replacement, resolve_partitions
from .keyed.keys import has_column, never_matching
from .keyed.statement import merge_sql, temporary_view
from .schema_change import added_fields, carry_comments
from .table import TableTarget

TAG = "jobgraph.tag"


@dataclass(eq=False)
class IcebergTarget(TableTarget):
    """Every mode changes the rows in one Iceberg commit."""

    format: str = "iceberg"
    name: str = field(default="", init=False)

    counts_merges = False
    tag_option = f"snapshot-property.{TAG}"

    def _resolve_partitions(self, run: Run, df: DataFrame) -> list[str]:
        partitions = resolve_partitions(self, df)
        if self.mode == "overwrite" and self.replace_where is None:
            refuse_partial_replacement(run, self, df, partitions)
        return list(map(str, partitions))

    def _open(self, run: Run) -> DataFrame | None:
        self.name = iceberg_table(run, self.node, self.path, Options(self.options))
        return open_iceberg(run, self.name, Options())

    def sql_name(self, run: Run) -> str:
        return self.name

    def merge(self, run: Run, df: DataFrame, match: str, clauses: Sequence[str]) -> Written:
        if self.flag("mergeSchema"):
            stored = (
                df.select(*map(backticked, self.columns)) if self.merge_actions and self.columns else df.drop(DELETED)
            )
            shared = [column for column in run.spark.table(self.name).schema if has_column(stored, column.name)]
            self._add_columns(run, stored, StructType(shared))
        run.spark.sql(merge_sql(self.name, temporary_view(run, df), match, clauses)).collect()
        return Written(self.rows)

    def side_table(self, run: Run, name: str) -> IcebergTarget:
        """Iceberg's removal of orphan files leaves a folder alone whose name starts with an underscore."""
        named = is_table_name(self.path)
        path = f"{self.path.replace('`', '')}_jobgraph_{name}" if named else f"{self.path.rstrip('/')}/_jobgraph/{name}"
        options = Options({"warehouse": Options(self.options).find("warehouse"), "mergeSchema": True})
        side = IcebergTarget(self.node, path, options=options, replace_where="true")
        side.name = iceberg_table(run, self.node, path, options)
        return side

    def last_commit(self, run: Run) -> object:
        return run.spark.sql(f"SELECT snapshot_id FROM {self.name}.refs WHERE name = 'main'").collect()

    def has_commit(self, run: Run, tag: str) -> bool:
        return not run.spark.table(f"{self.name}.snapshots").filter(F.col("summary")[TAG] == tag).isEmpty()

    def _commit_rows(self, run: Run, df: DataFrame) -> Written:
        table = open_iceberg(run, self.name, Options())  # An earlier destination of this run may have made it.
        if table is None or self._replaces_layout(run, df, table):
            df = df if table is None else carry_comments(df, table.schema)
            texts = self.partition_by or ([] if table is None else self._partition_columns(run))
            layout = [each for text in texts if (each := parse_partition(text, df.columns)).column in df.columns]
            writer = self._writer(df).using("iceberg")
            writer = writer.partitionedBy(*(partition.for_spark() for partition in layout)) if layout else writer
            (writer.create if table is None else writer.replace)()
            return Written(self.rows)

        present = {name.lower() for name in df.columns}
        absent = [column for column in table.schema if column.name.lower() not in present]
        df = df.select("*", *(F.lit(None).cast(column.dataType).alias(column.name) for column in absent))
        if self._replaces_all:
            self._add_columns(run, df, table.schema)
            self._writer(df).overwrite(F.lit(True))
        elif self.replace_where is not None:
            self._replace_matching_rows(run, df)
        elif self.mode == "overwrite":
            self._writer(df).overwritePartitions()
        elif Options(self.options).find("isolation-level"):
            self._writer(df).overwrite(F.lit(False))  # An append that Iceberg holds to that level.
        else:
            self._writer(df).append()
        return Written(self.rows)

    def _writer(self, df: DataFrame) -> Any:
        return df.writeTo(self.name).options(**Options(self.options).without("warehouse", "overwriteSchema"))

    def _add_columns(self, run: Run, df: DataFrame, stored: StructType) -> None:
        """A commit of its own, which changes no row."""
        added = added_fields(stored, df.schema) or {}
        columns = [f"{'.'.join(map(backticked, names))} {type_sql(type)}" for names, type in added.items()]
        if columns:
            run.spark.sql(f"ALTER TABLE {self.name} ADD COLUMNS ({', '.join(columns)})").collect()

    def _replace_matching_rows(self, run: Run, df: DataFrame) -> None:
        """Iceberg's own overwrite removes only whole files, so this is a merge in which no rows pair up."""
        clauses = [
            "WHEN NOT MATCHED THEN INSERT *",
            f"WHEN NOT MATCHED BY SOURCE AND ({self.replace_where}\n) THEN DELETE",
        ]
        run.spark.sql(merge_sql(self.name, temporary_view(run, df), never_matching(df.columns), clauses)).collect()

    def _partition_columns(self, run: Run) -> list[str]:
        """Columns' names, or transforms such as days(at)."""
        rows = run.spark.sql(f"DESCRIBE TABLE {self.name}").collect()
        section = list(takewhile(lambda row: row[0], dropwhile(lambda row: not row[0].startswith("# Part"), rows)))
        cell = 1 if section and section[0][0] == "# Partitioning" else 0
        texts = [row[cell] for row in section[1:] if row[0] != "# col_name"]
        return [text.strip("`") if text.startswith("`") else str(parse_partition(text, [])) for text in texts]

    def _refuse_other_data(self, run: Run) -> None:
        files = (
            None
            if is_table_name(self.path)
            else files_under(run, run.paths.resolve(self.path, self.node), self.options)
        )
        for file in files or ():
            if not file.startswith(("data/", "metadata/", ".")) or file.endswith(".metadata.json"):
                raise self.error(
                    f"{self.path} holds other data ({file or 'it is a file'}). "
                    "Choose an empty folder; or, for a table that belongs to a catalog, write its name.",
                    "path",
                )
