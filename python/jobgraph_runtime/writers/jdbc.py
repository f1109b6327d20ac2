"""Tables of SQL databases."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from pyspark.sql import DataFrame
from pyspark.sql.types import FractionalType, IntegralType

from ..engine.checkpoints import checkpoint_and_count
from ..engine.identifiers import backticked
from ..engine.options import Options
from ..engine.run import Run
from ..engine.spark_errors import is_spark_error, spark_reasons
from ..engine.target import DELETED, Target, Written
from ..stores.jdbc import jdbc_table, sql_database
from ..stores.jdbc_connection import JdbcConnection
from .jdbc_merge import JdbcMerge, tombstones_name
from .jdbc_staging import JdbcStaging
from .keyed.keys import names_without
from .merging import stage_batch


@dataclass(eq=False)
class JdbcTarget(Target):
    """Changes the table in one transaction, and never drops it: its keys, indexes and grants stay.

    Spark's own overwrite drops the table first, and its append commits each partition apart.
    """

    table: DataFrame | None = field(default=None, init=False)
    copy: str | None = field(default=None, init=False)
    """The table that holds the new rows of an overwrite until they replace the old."""
    new_table: str | None = field(default=None, init=False)
    """The empty table that will take the name of a missing one."""
    merge: JdbcMerge | None = field(default=None, init=False)

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        self._refuse_unsupported(run, df)
        self.table = self._connection(run).open(self._name)
        if self.table is not None:
            if self.mode in ("error", "errorifexists"):
                raise self.error(f"{self._name} already exists, and the mode is {self.mode}.", "mode")
            self.ignored = self.mode == "ignore"
            if self.ignored:
                return df
            self._refuse_unsafe_table(run)
            df = self._spelled_as_in(self.table, df)
        if self.mode == "merge" and (dialect := sql_database(self.format).dialect):
            self.merge = JdbcMerge(self._staging(run), dialect)
            self.merge.analyse(df, self.table)
        return df

    def exists(self, run: Run) -> bool:
        return self._connection(run).open(self._name) is not None

    def wrote_nothing(self, run: Run, error: BaseException) -> bool:
        """Its one transaction is in doubt only if the answer to the commit may have been lost."""
        reasons = "\n".join(spark_reasons(error))
        return is_spark_error(error) and not re.search(r"(?i)I/O|connection|communications|socket|lost", reasons)

    def holds_rows(self, run: Run) -> bool:
        return self.table is not None and not self.table.isEmpty()

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        staging, dialect = self._staging(run), sql_database(self.format).dialect
        batch = stage_batch(run, self, df, None) if self.merge else None
        df, self.rows = (batch.df, self.rows) if batch else checkpoint_and_count(run, df)
        if dialect:
            staging.drop_abandoned(dialect)
        if self.table is not None:
            self._refuse_rounding(df, self.table)
        elif dialect:
            self.new_table = staging.create_for(df.drop(DELETED), dialect, self.merge_keys if self.merge else ())
        if self.merge and batch:
            self.merge.stage(batch, self.new_table or self._name)
        elif self.mode == "overwrite" and self.table is not None:
            create, columns = sql_database(self.format).copy_columns, self._column_list(run, df)
            self.copy = staging.create(lambda name: [create.format(copy=name, columns=columns, table=self._name)])
            staging.fill(self.copy, df, self.rows or 0)
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        connection, database = self._connection(run), sql_database(self.format)
        # A table that cannot be read looks absent, so only a mode that keeps rows may find one there.
        keeps_rows = self.mode in ("append", "merge")
        if self.new_table and database.dialect and not (keeps_rows and self.exists(run)):
            forget = f"DROP TABLE IF EXISTS {tombstones_name(self._name)}"  # Those of an earlier table of this name.
            connection.transact(database.dialect.rename(self.new_table, self._name), forget)
        if self.merge:
            return self.merge.commit()
        if self.copy:
            columns = self._column_list(run, df)
            insert = f"INSERT INTO {self._name} ({columns}) SELECT {columns} FROM {self.copy}"
            connection.transact(database.empty.format(table=self._name), insert)
        else:
            connection.insert(df.coalesce(1), self._name, "append" if keeps_rows or self.new_table else "error")
        return Written(self.rows)

    @property
    def _name(self) -> str:
        return jdbc_table(self.node, Options(self.options).find("dbtable") or self.path)

    def _connection(self, run: Run) -> JdbcConnection:
        return JdbcConnection(run.spark, self.node, self.format, Options(self.options))

    def _staging(self, run: Run) -> JdbcStaging:
        return JdbcStaging(run, self, self._connection(run), self._name)

    def _column_list(self, run: Run, df: DataFrame) -> str:
        return ", ".join(map(self._connection(run).quote, df.columns))

    def _spelled_as_in(self, table: DataFrame, df: DataFrame) -> DataFrame:
        if extra := names_without(df.columns, [*table.columns, DELETED]):
            raise self.error(
                f"These rows have columns that {self._name} lacks: {', '.join(extra)}. "
                "Leave them out with `columns`, or add them to the table."
            )
        spelling = {name.lower(): name for name in table.columns}
        return df.toDF(*(spelling.get(name.lower(), name) for name in df.columns))

    def _refuse_unsupported(self, run: Run, df: DataFrame) -> None:
        database = sql_database(self.format)
        if self.replace_where is not None and self.replace_where.strip().lower() != "true":
            raise self.error("A database's table can only be replaced whole. Remove replace_where.", "replace_where")
        if self.mode == "history" or (self.mode == "merge" and not database.dialect):
            raise self.error(f"The format {self.format} has no mode {self.mode}. Use Delta or Iceberg.", "mode")
        # Spark used to put a name between quotes without doubling those in it, so a file's header could bring SQL.
        unquotable = [name for name in df.columns if '"' in name or database.quotes[1] in name]
        if unquotable and run.spark.version < "4.1":
            raise self.error(f"This Spark cannot send a database the name {unquotable[0]!r}. Rename that column.")

    def _refuse_unsafe_table(self, run: Run) -> None:
        connection, database = self._connection(run), sql_database(self.format)
        if self.mode == "overwrite" and database.cascading_tables:
            for (other,) in connection.query(database.cascading_tables(self._name)):
                raise self.error(
                    f"Overwriting {self._name} would also change the rows of {other}, whose foreign key has ON DELETE. "
                    "Append, write to another table, or disable that key.",
                    "mode",
                )
        query = database.dialect and database.dialect.engine_without_transactions(self._name)
        for (engine,) in connection.query(query) if query and self.mode != "append" else ():
            raise self.error(
                f"{self._name} is stored by {engine}, which has no transactions, so a failed {self.mode} would lose "
                "rows. Change its engine to InnoDB, or append.",
                "mode",
            )

    def _refuse_rounding(self, df: DataFrame, table: DataFrame) -> None:
        """A database rounds 1.5 into a column of whole numbers without a word."""
        whole = {column.name for column in table.schema if isinstance(column.dataType, IntegralType)}
        for column in df.schema:
            if column.name in whole and isinstance(column.dataType, FractionalType):
                for row in df.select(backticked(column.name)).filter(f"{backticked(column.name)} % 1 <> 0").take(1):
                    message = (
                        f"The column {column.name} has the value {row[0]}, but holds whole numbers in {self._name}."
                    )
                    raise self.error(f"{message} Round it in a step before the destination.")
