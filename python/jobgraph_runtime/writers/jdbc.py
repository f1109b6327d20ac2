"""Tables of SQL databases. All goes through Spark's JDBC source, since only the cluster may reach the database."""

from __future__ import annotations

import re
import uuid
from contextlib import suppress
from dataclasses import dataclass, field

from pyspark.sql import DataFrame
from pyspark.sql.types import FractionalType, IntegralType

from ..engine.checkpoints import checkpoint_and_count
from ..engine.identifiers import backticked
from ..engine.options import Options
from ..engine.run import Run
from ..engine.spark_errors import is_spark_error, spark_reasons
from ..engine.target import Target, Written
from ..stores.jdbc import jdbc_options, jdbc_table, sql_database


@dataclass(eq=False)
class JdbcTarget(Target):
    """Changes the table in one transaction, and never drops it: its keys, indexes and grants stay.

    Spark's own overwrite drops the table first, and its append commits each partition apart.
    """

    table: DataFrame | None = field(default=None, init=False)
    copy: str | None = field(default=None, init=False)
    """The table that holds the new rows of an overwrite until they replace the old."""

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        if self.replace_where is not None and self.replace_where.strip().lower() != "true":
            raise self.error("A database's table can only be replaced whole. Remove replace_where.", "replace_where")
        self.table = self._open(run)
        if self.table is None:
            return df
        if self.mode in ("error", "errorifexists"):
            raise self.error(f"{self._name} already exists, and the mode is {self.mode}.", "mode")
        self.ignored = self.mode == "ignore"
        if self.mode == "overwrite":
            self._refuse_cascade(run)
        spelling = {name.lower(): name for name in self.table.columns}
        extra = [name for name in df.columns if name.lower() not in spelling]
        if extra and not self.ignored:
            raise self.error(
                f"These rows have columns that {self._name} lacks: {', '.join(extra)}. "
                "Leave them out with `columns`, or add them to the table."
            )
        return df.toDF(*(spelling.get(name.lower(), name) for name in df.columns))

    def exists(self, run: Run) -> bool:
        return self._open(run) is not None

    def wrote_nothing(self, run: Run, error: BaseException) -> bool:
        """Its one transaction is in doubt only if the answer to the commit may have been lost."""
        reasons = "\n".join(spark_reasons(error))
        return is_spark_error(error) and not re.search(r"(?i)I/O|connection|communications|socket|lost", reasons)

    def holds_rows(self, run: Run) -> bool:
        return self.table is not None and not self.table.isEmpty()

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        df, self.rows = checkpoint_and_count(run, df)
        if self.table is not None:
            self._refuse_rounding(df, self.table)
        if self.mode == "overwrite" and self.table is not None:
            self._fill_copy(run, df)
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        if self.copy is None:
            # A table that cannot be read looks absent, so only an append may find one there.
            self._insert(df.coalesce(1), self._name, "append" if self.mode == "append" else "error")
            return Written(self.rows)
        database, columns = sql_database(self.format), self._column_list(df)
        insert = f"INSERT INTO {self._name} ({columns}) SELECT {columns} FROM {self.copy}"
        statements = f"{database.empty.format(table=self._name)}; {insert}"
        self._execute(run, database.transaction.format(statements=statements))
        return Written(self.rows)

    @property
    def _name(self) -> str:
        return jdbc_table(self.node, Options(self.options).find("dbtable") or self.path)

    @property
    def _connection(self) -> Options:
        return jdbc_options(self.node, self.format, Options(self.options)).without("dbtable", "query", "truncate")

    def _open(self, run: Run) -> DataFrame | None:
        name = self._name
        try:
            table = run.spark.read.format("jdbc").options(**self._connection, dbtable=name).load()
            _ = table.schema
            return table
        except Exception:
            # Each database words a missing table in its own way; any other cause will also fail this.
            _ = self._one_row(run).schema
            return None

    def _one_row(self, run: Run, **options: str) -> DataFrame:
        connection = self._connection.without("numPartitions", "sessionInitStatement", "fetchsize")
        reader = run.spark.read.format("jdbc").options(**connection, **options)
        return reader.option("query", sql_database(self.format).one_row).load()

    def _execute(self, run: Run, sql: str) -> None:
        """Spark runs a session's first statement before it reads, which is its only way to run any SQL there."""
        several = {"allowMultiQueries": "true"} if self.format in ("mysql", "mariadb") else {}
        self._one_row(run, sessionInitStatement=sql, **several).collect()

    def _refuse_cascade(self, run: Run) -> None:
        query = sql_database(self.format).cascading_tables
        reader = run.spark.read.format("jdbc").options(**self._connection)
        for row in reader.option("query", query(self._name)).load().take(1) if query else ():
            raise self.error(
                f"Overwriting {self._name} would also change the rows of {row[0]}, whose foreign key has ON DELETE. "
                "Append, write to another table, or disable that key.",
                "mode",
            )

    def _fill_copy(self, run: Run, df: DataFrame) -> None:
        schema = re.sub(r'(?:[\w$#]+|"[^"]+"|`[^`]+`|\[[^\]]+\])$', "", self._name)
        self.copy = copy = f"{schema}jobgraph_{uuid.uuid4().hex[:16]}"

        def drop_copy() -> None:
            with suppress(Exception):  # It may never have been made, and this must not hide the run's own outcome.
                self._execute(run, f"DROP TABLE {copy}")

        run.cleanup.defer(drop_copy)
        create = sql_database(self.format).copy_columns
        try:
            self._execute(run, create.format(copy=copy, columns=self._column_list(df), table=self._name))
        except Exception as error:
            run.cancellation.raise_if_requested()
            raise self.error(
                f"An overwrite first fills a second table beside {self._name}, so that a failure loses nothing, but "
                f"could not make it: {spark_reasons(error)[-1]}. Let this user create tables there."
            ) from None
        self._insert(df, copy, "append")
        counting = run.spark.read.format("jdbc").options(**self._connection)
        copied = counting.option("query", f"SELECT COUNT(*) AS n FROM {copy}").load().collect()[0][0]
        if copied != self.rows:  # A task that Spark ran again may have committed twice.
            raise self.error(f"{copied} rows reached the database in place of {self.rows}. Run the job again.")

    def _insert(self, df: DataFrame, table: str, mode: str) -> None:
        df.write.format("jdbc").options(**self._connection, dbtable=table).mode(mode).save()

    def _column_list(self, df: DataFrame) -> str:
        opening, closing = sql_database(self.format).quotes
        return ", ".join(opening + name.replace(closing, closing * 2) + closing for name in df.columns)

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
