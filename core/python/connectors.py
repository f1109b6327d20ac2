"""Stores that Spark reaches through their makers' connectors."""

from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame

from .options import GivenOptions, Options
from .run import Run, Target, Written
from .sources import Reading


def connector_call(run: Run, node: str, format: str, path: str, given: Options) -> tuple[str, Options]:
    """The connector's name in Spark, and the options with `path` under the name that the connector gives it."""
    table = None if given.find("query") else path
    keyspace, _, name = ("", "", path) if given.find("keyspace") else path.rpartition(".")
    connectors: dict[str, tuple[str, dict[str, Any]]] = {
        "hudi": ("hudi", {}),
        "bigquery": ("bigquery", {"table": table, "viewsEnabled": None if table else True}),
        "snowflake": ("net.snowflake.spark.snowflake", {"dbtable": table}),
        "redshift": ("io.github.spark_redshift_community.spark.redshift", {"dbtable": table}),
        "mongodb": ("mongodb", {"collection": path}),
        "documentdb": ("mongodb", {"collection": path}),
        "dynamodb": ("dynamodb", {"tableName": path}),
        "cassandra": ("org.apache.spark.sql.cassandra", {"keyspace": keyspace or None, "table": name}),
        "elasticsearch": ("org.elasticsearch.spark.sql", {"es.resource": path}),
        "opensearch": ("opensearch", {"opensearch.resource": path}),
    }
    source, place = connectors[format]
    return source, given.over({"path": run.path(path, node)} if format == "hudi" else place)


def read_connector(
    run: Run, node: str, path: str, *, format: str, options: GivenOptions = None, schema: str | None = None
) -> DataFrame:
    reading = Reading(run, node, path, Options(options))
    if format == "hudi":
        run.reads(node, path)
    source, given = connector_call(run, node, format, path, reading.options)
    return reading.conform(run.spark.read.format(source).options(**given).load(), schema)


@dataclass(eq=False)
class ConnectorTarget(Target):
    """Computes every row before the store is touched. Whether the write itself is atomic is up to the connector."""

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        if self.replace_where is not None and self.replace_where.strip().lower() != "true":
            raise self.error(f"The format {self.format} is only replaced whole. Remove replace_where.", "replace_where")
        return df

    def holds_rows(self, run: Run) -> bool:
        return True  # Connectors have no common way to tell an absent table from one that cannot be read.

    def commit(self, run: Run, df: DataFrame) -> Written:
        source, given = connector_call(run, self.node, self.format, self.path, Options(self.options))
        mode = self.mode.removesuffix("ifexists")  # Connect knows only the short name.
        if self.format == "hudi":
            given = given.over({"hoodie.table.name": self.path.rstrip("/").rpartition("/")[2]})
            if mode == "overwrite":  # Under Spark's mode of that name, Hudi first deletes the folder.
                mode, given = "append", given.over({"hoodie.datasource.write.operation": "insert_overwrite_table"})
        df.write.format(source).options(**given).mode(mode).save()
        return Written(self.rows)
