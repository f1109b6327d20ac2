"""What the targets for Delta and Iceberg share."""

from __future__ import annotations

from dataclasses import dataclass, field

from pyspark.sql import DataFrame

from ..engine.run import Run
from ..engine.target import Target, resolve_columns
from .merging import analyse_conditions
from .schema_change import added_fields, in_stored_types, required_fields
from .schema_matching import match_columns


@dataclass(eq=False)
class TableTarget(Target):
    """A table that each write changes in one commit."""

    table: DataFrame | None = field(default=None, init=False)

    transactional = True

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        self.partition_by = self._resolve_partitions(run, df)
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
            return self._fit_replacement(run, df, self.table)
        if self.mode != "merge" and self._changes_partitions(run):
            raise self.error(
                f"{self.path} is partitioned by {', '.join(self._partition_columns(run)) or 'nothing'}. "
                'Match it, or overwrite it all once with replace_where set to "true".',
                "partition_by",
            )
        return match_columns(run, self, df, self.table.schema, fill=True)

    def holds_rows(self, run: Run) -> bool:
        return self.table is not None and not self.table.isEmpty()

    @property
    def _replaces_all(self) -> bool:
        if self.replace_where is not None:
            return self.replace_where.strip().lower() == "true"
        return self.mode == "overwrite" and not self.partition_by

    def _changes_partitions(self, run: Run) -> bool:
        wanted = [name.lower() for name in self.partition_by]
        return bool(wanted) and wanted != [name.lower() for name in self._partition_columns(run)]

    def _replaces_layout(self, run: Run, df: DataFrame, table: DataFrame | None) -> bool:
        """Whether the write changes more of an existing table than to add columns, and so must define it anew."""
        if table is None or not self._replaces_all:
            return False
        added = added_fields(table.schema, df.schema)
        return added is None or (bool(added) and self.flag("overwriteSchema")) or self._changes_partitions(run)

    def _fit_replacement(self, run: Run, df: DataFrame, table: DataFrame) -> DataFrame:
        """Spark makes every column of a table that it defines anew nullable."""
        required = [] if self.flag("overwriteSchema") else required_fields(table.schema, df.schema)
        if required:
            df = in_stored_types(run, df, table.schema, self.path)
            if self._replaces_layout(run, df, table):
                raise self.error(
                    f"These rows drop a column of {self.path}, change a type or have other partitions. The table would "
                    f"be defined anew, and lose NOT NULL on {', '.join(required)}. Give the rows the table's columns, "
                    "change the table first, or set the option overwriteSchema to accept that.",
                    "options",
                )
        return df

    def _resolve_partitions(self, run: Run, df: DataFrame) -> list[str]:
        return resolve_columns(self, df, "partition_by")

    def _open(self, run: Run) -> DataFrame | None:
        """None if there is no such table yet."""
        raise NotImplementedError

    def _refuse_other_data(self, run: Run) -> None:
        """Refuses to make a table where something else lies."""
        raise NotImplementedError

    def _partition_columns(self, run: Run) -> list[str]:
        raise NotImplementedError
