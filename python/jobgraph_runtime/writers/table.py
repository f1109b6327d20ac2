"""What the targets for Delta and Iceberg share."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import ClassVar

from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from ..engine.options import Options
from ..engine.run import Run
from ..engine.target import Target, Written, resolve_columns
from .keyed.batch import Batch
from .keyed.keys import merge_match
from .keyed.load import first_rows, load_by_key
from .keyed.statement import merge_sql, temporary_view
from .keyed.timeline import HISTORY_COLUMNS
from .merging import analyse_conditions, refuse_conversion, stage_batch, stage_changes
from .schema_change import added_fields, in_stored_types, required_fields
from .schema_matching import match_columns


@dataclass(eq=False)
class TableTarget(Target):
    """A table that each write changes in one commit."""

    table: DataFrame | None = field(default=None, init=False)
    batch: Batch = field(init=False, repr=False)
    """The staged rows of a merge or a history."""

    transactional = True
    counts_merges: ClassVar[bool]
    """Whether a MERGE reports how many rows it has changed."""
    tag_option: ClassVar[str]
    """The option of a write that puts a text on its commit."""

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        self.table = self._open(run)
        analyse_conditions(self, df, self._kept_table(run))
        self.partition_by = self._resolve_partitions(run, first_rows(self, df) if self.mode == "history" else df)
        if self.table is None:
            self._refuse_other_data(run)
            return df
        if self.is_keyed:
            return self._fit_changes(run, df, self.table)
        if self.mode in ("error", "errorifexists"):
            raise self.error(f"{self.path} already exists, and the mode is {self.mode}.", "mode")
        self.ignored = self.mode == "ignore"
        if self.ignored:
            return df
        if self._replaces_all:
            return self._fit_replacement(run, df, self.table)
        if self._changes_partitions(run):
            raise self.error(
                f"{self.path} is partitioned by {', '.join(self._partition_columns(run)) or 'nothing'}. "
                'Match it, or overwrite it all once with replace_where set to "true".',
                "partition_by",
            )
        return match_columns(run, self, df, self.table.schema, fill=True)

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        if not self.is_keyed:
            return self._stage_rows(run, df)
        self.batch = stage_batch(run, self, df, self._kept_table(run))
        return self.batch.df

    def commit(self, run: Run, df: DataFrame) -> Written:
        return load_by_key(run, self, self.batch) if self.is_keyed else self._commit_rows(run, df)

    def writing(self, mode: str, *, tag: str | None = None, is_preparation: bool = False) -> TableTarget:
        """The same table, for one append or an overwrite of it all. A preparation does not use up txnVersion."""
        other, options = copy(self), Options(self.options)
        other.mode, other.replace_where = mode, "true" if mode == "overwrite" else None
        options = options.without("txnAppId", "txnVersion") if is_preparation else options
        other.options = Options({self.tag_option: tag}).over(options)
        return other

    def reopen(self, run: Run) -> DataFrame | None:
        """The table as it now stands."""
        self.table = self._open(run)
        return self.table

    def sql_name(self, run: Run) -> str:
        raise NotImplementedError

    def merge(self, run: Run, df: DataFrame, match: str, clauses: Sequence[str]) -> Written:
        """One MERGE of rows that are checkpointed. With the option mergeSchema, the table gains their new columns."""
        raise NotImplementedError

    def side_table(self, run: Run, name: str) -> TableTarget:
        """A table that serves this one, and where possible lies inside its folder. Its commit defines it anew."""
        raise NotImplementedError

    def last_commit(self, run: Run) -> object:
        """Differs after any commit that has changed rows."""
        raise NotImplementedError

    def has_commit(self, run: Run, tag: str) -> bool:
        raise NotImplementedError

    def exists(self, run: Run) -> bool:
        return self._open(run) is not None

    def holds_rows(self, run: Run) -> bool:
        return self.table is not None and not self.table.isEmpty()

    @property
    def _replaces_all(self) -> bool:
        if self.replace_where is not None:
            return self.replace_where.strip().lower() == "true"
        return self.mode == "overwrite" and not self.partition_by

    def _kept_table(self, run: Run) -> DataFrame | None:
        """None where a full refresh of a merge or a history leaves nothing of it, not even its columns."""
        return None if self.is_keyed and self.is_rebuilt and not self.merge_actions else self.table

    def _fit_changes(self, run: Run, df: DataFrame, table: DataFrame) -> DataFrame:
        if self._kept_table(run) is None:
            self.writing("overwrite").analyse(run, first_rows(self, df))
            return df
        if self.mode == "history":
            own = [column for column in table.schema if column.name.lower() not in HISTORY_COLUMNS]
            return match_columns(run, self, df, StructType(own))
        df = match_columns(run, self, df, table.schema, fill=True)
        if self.merge_actions and not self.flag("mergeSchema"):
            self._analyse_actions(run, df)
        return df

    def _analyse_actions(self, run: Run, df: DataFrame) -> None:
        view = temporary_view(run, df)

        def failure_of(clauses: Sequence[str]) -> str:
            plan = run.spark.sql(f"EXPLAIN {merge_sql(self.sql_name(run), view, merge_match(self), clauses)}").collect()
            text = "\n".join(row[0] for row in plan)
            return text if text.startswith("Error") else ""

        if failure := failure_of(self.merge_actions):
            raise self.error(failure.partition("\n")[2].strip().partition("\n")[0] or failure, "merge_actions")
        refuse_conversion(self, df, "merge_actions", failure_of)

    def _stage_rows(self, run: Run, df: DataFrame) -> DataFrame:
        return stage_changes(run, self, df, self.table)

    def _commit_rows(self, run: Run, df: DataFrame) -> Written:
        raise NotImplementedError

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
