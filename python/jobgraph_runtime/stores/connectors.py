"""Stores that Spark reaches through their makers' connectors."""

from __future__ import annotations

from typing import Any

from ..engine.options import Options
from ..engine.run import Run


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
    return source, given.over({"path": run.paths.resolve(path, node)} if format == "hudi" else place)
