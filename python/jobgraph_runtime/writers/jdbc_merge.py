"""Brings a merge's rows to the database, and has it apply them there."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import (
    DateType,
    IntegralType,
    NumericType,
    StringType,
    StructField,
    TimestampNTZType,
    TimestampType,
)

from ..engine.identifiers import backticked
from ..engine.target import DELETED, Written
from ..stores.sql_dialects import SqlDialect, split_name
from .jdbc_staging import JdbcStaging
from .keyed.batch import Batch, deleted_sql, resolve_sequence
from .keyed.keys import names_without
from .keyed.merge import warn_of_old_snapshot
from .merging import analyse_conditions
from .sql_merge import ACTION, DELETE, UPSERT, SqlMerge

TOMBSTONES_SUFFIX = "_jobgraph_deleted"
LONGEST_NAME_BYTES = 63


def tombstones_name(table: str) -> str:
    """In the table's schema, and quoted if the table is."""
    schema, own = split_name(table)
    quote = own[0] if own[0] in '"`' else ""
    stem = own.strip(quote)
    if len((stem + TOMBSTONES_SUFFIX).encode()) > LONGEST_NAME_BYTES:
        start = stem.encode()[:32].decode(errors="ignore")
        stem = f"{start}_{hashlib.sha256(stem.lower().encode()).hexdigest()[:8]}"
    return f"{schema}{quote}{stem}{TOMBSTONES_SUFFIX}{quote}"


class JdbcMerge:
    _sql: SqlMerge

    def __init__(self, staging: JdbcStaging, dialect: SqlDialect) -> None:
        self._staging, self._dialect = staging, dialect
        self._run, self._target, self._connection = staging.run, staging.target, staging.connection
        self._tombstones = tombstones_name(staging.table)

    def analyse(self, df: DataFrame, table: DataFrame | None) -> None:
        target = self._target
        for field in ("merge_condition", "merge_actions"):
            if getattr(target, field):
                message = f"{field} is Spark's SQL, which a database cannot run. Remove it, or use Delta or Iceberg."
                raise target.error(message, field)
        analyse_conditions(target, df, None)
        resolve_sequence(target, df, table)
        tombstones = self._connection.open(self._tombstones) if table is not None and target.sequence_by else None
        if tombstones is not None and set(tombstones.columns) != set(self._ordering_columns):
            raise target.error(
                f"{self._tombstones} holds the deleted rows' {', '.join(tombstones.columns)}, which are not this "
                "merge's keys and sequence. Undo that change, or drop that table and let late changes revive them.",
                "merge_keys",
            )

    def stage(self, batch: Batch, model: str) -> None:
        """`model` is the table, or the one that will become it."""
        target, quote = self._target, self._connection.quote
        columns = names_without(batch.df.columns, [DELETED])
        nulls = batch.df.select([F.max(F.col(backticked(key)).isNull()) for key in target.merge_keys]).collect()[0]
        names, keys = [quote(name) for name in columns], [quote(key) for key in target.merge_keys]
        self._sql = sql = SqlMerge(
            self._dialect,
            self._staging.table,
            self._staging.create(lambda name: SqlMerge.create_batch(self._dialect, name, model, names)),
            names,
            keys,
            [key for key, has_null in zip(keys, nulls) if has_null],
            quote(target.sequence_by) if target.sequence_by else None,
            target.delete_missing,
        )
        action = F.expr(f"IF({deleted_sql(batch.df)}, {DELETE}, {UPSERT})").alias(ACTION)
        self._staging.fill(sql.batch, batch.df.select(*map(backticked, columns), action), batch.rows)
        for name in self._ordering_columns:
            self._refuse_changed_values(batch.df, batch.df.schema[name])
        self._connection.execute(*self._dialect.prepare_batch(sql.batch, keys))
        if self._connection.query(sql.repeated_keys())[0][0]:
            raise target.error(
                f"Keys that differ here are the same in the types of {sql.table}, so the merge cannot tell which row "
                "to keep. Give them one spelling in a step before the destination.",
                "merge_keys",
            )

    def commit(self) -> Written:
        sql, connection, refreshes = self._sql, self._connection, self._target.is_rebuilt
        has_tombstones = (sql.sequence or refreshes) and connection.open(self._tombstones) is not None
        if not has_tombstones and sql.sequence and (self._target.delete_when or sql.delete_missing):
            connection.execute(*sql.create_tombstones(self._tombstones))
            has_tombstones = True
        emptied = [connection.database.empty.format(table=sql.table)] if refreshes else []
        statements = sql.transaction(self._tombstones if has_tombstones else None, emptied)
        *counts, is_old = connection.execute(*statements, then=sql.counts())[0]
        if is_old:
            warn_of_old_snapshot(self._run, self._target)
        return Written(self._target.rows, *map(int, counts))

    @property
    def _ordering_columns(self) -> Sequence[str]:
        return [*self._target.merge_keys, *filter(None, [self._target.sequence_by])]

    def _refuse_changed_values(self, df: DataFrame, given: StructField) -> None:
        """A key that the table's type alters would match another's row, and a sequence would tie with a later one."""
        is_local_time = isinstance(given.dataType, TimestampNTZType)
        staged = self._connection.read(self._sql.batch, preferTimestampNTZ=is_local_time)
        kinds = given.dataType, staged.schema[given.name].dataType
        is_time = isinstance(kinds[1], (DateType, TimestampType, TimestampNTZType))
        may_round = isinstance(kinds[1], NumericType) or (is_time and not isinstance(kinds[0], StringType))
        if not may_round or all(isinstance(kind, IntegralType) for kind in kinds):
            return
        column = F.col(backticked(given.name))
        changed = df.select(column).subtract(staged.select(column.cast(given.dataType)))
        for (value,) in changed.select(column.cast("string")).take(1):
            raise self._target.error(
                f"The column {given.name} has the value {value}, which its type in {self._sql.table} would change. "
                "Widen that type, or convert the column in a step before the destination.",
                "sequence_by" if given.name == self._target.sequence_by else "merge_keys",
            )
