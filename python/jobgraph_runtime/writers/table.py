"""What the targets for Delta and Iceberg share."""

from __future__ import annotations

from dataclasses import dataclass, field

from pyspark.sql import DataFrame

from ..engine.run import Run
from ..engine.target import Target, resolve_columns
from .merging import analyse_conditions
from .schema_matching import match_columns, type_shape


@dataclass(eq=False)
class TableTarget(Target):
    """A table that each write changes in one commit."""

    table: DataFrame | None = field(default=None, init=False)

    transactional = True

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        self.partition_by = resolve_columns(self, df, "partition_by")
        self.table = self._open(run)
        analyse_conditions(self, df, self.table)
        if self.table is None:
            self._refuse_other_data(run)
            return df
        if self.mode in ("error", "errorifexists"):
            raise self.error(f"{self.path} already exists, and the mode is {self.mode}.", "mode")
        self.ignored = self.mode == "ignore"
        if self.ignored or self._replaces_all:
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

    @property
    def _replaces_all(self) -> bool:
        if self.replace_where is not None:
            return self.replace_where.strip().lower() == "true"
        return self.mode == "overwrite" and not self.partition_by

    def _replaces_layout(self, df: DataFrame, table: DataFrame | None) -> bool:
        """Whether the write gives an existing table other columns or partitions."""
        if table is None or not self._replaces_all:
            return False
        return bool(self.partition_by) or type_shape(df.schema) != type_shape(table.schema)

    def _open(self, run: Run) -> DataFrame | None:
        """None if there is no such table yet."""
        raise NotImplementedError

    def _refuse_other_data(self, run: Run) -> None:
        """Refuses to make a table where something else lies."""
        raise NotImplementedError

    def _partition_columns(self, run: Run) -> list[str]:
        raise NotImplementedError
