"""SQL for a database. All goes through Spark's JDBC source, since only the cluster may reach the database."""

from __future__ import annotations

from pyspark.sql import DataFrame, Row, SparkSession

from ..engine.options import Options
from .jdbc import jdbc_options, sql_database


class JdbcConnection:
    """Each call is a session of its own."""

    def __init__(self, spark: SparkSession, node: str, format: str, given: Options) -> None:
        self.spark, self.database = spark, sql_database(format)
        given = given.without("dbtable", "query", "truncate")
        self._options = jdbc_options(node, format, given)
        for_scripts = jdbc_options(node, format, Options(self.database.script_settings).over(given))
        self._script_options = for_scripts.without("numPartitions", "sessionInitStatement", "fetchsize")

    def read(self, table: str, **options: object) -> DataFrame:
        return self._load(Options(options).over(self._options), dbtable=table)

    def open(self, table: str) -> DataFrame | None:
        """None if the table cannot be read, as when it is missing."""
        try:
            rows = self.read(table)
            _ = rows.schema
            return rows
        except Exception:
            # Each database words a missing table in its own way; any other cause will also fail this.
            _ = self._load(self._options, query=self.database.one_row).schema
            return None

    def query(self, sql: str) -> list[Row]:
        return self._load(self._options, query=sql).collect()

    def execute(self, *statements: str, then: str | None = None) -> list[Row]:
        """Spark runs a session's first statement before it reads, which is its only way to run any SQL there.

        The query `then` must be valid before them too, since Spark first asks for its columns.
        """
        script, query = "; ".join(statements), then or self.database.one_row
        return self._load(self._script_options, sessionInitStatement=script, query=query).collect()

    def transact(self, *statements: str) -> None:
        self.execute(self.database.transaction.format(statements="; ".join(statements)))

    def insert(self, df: DataFrame, table: str, mode: str = "append") -> None:
        """One transaction for each of the rows' partitions."""
        df.write.format("jdbc").options(**self._options, dbtable=table).mode(mode).save()

    def quote(self, column: str) -> str:
        return self.database.quote(column)

    def _load(self, options: Options, **more: str) -> DataFrame:
        return self.spark.read.format("jdbc").options(**options, **more).load()
