"""Reads databases, Kafka topics and the stores that have a connector of their own."""

from __future__ import annotations

import re

from pyspark.sql import DataFrame

from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from ..engine.spark_errors import spark_message
from ..stores.connectors import connector_call
from ..stores.jdbc import jdbc_options, jdbc_table
from ..stores.kafka import kafka_options
from .context import ReadContext
from .mongodb import schema_of_every_document

NO_SUCH_TABLE = r"""relation ".*" does not exist|Table '.*' doesn't exist|Invalid object name|ORA-00942"""


def read_jdbc(
    node: Node, path: str, *, format: str, options: GivenOptions = None, schema: str | None = None
) -> DataFrame:
    context = ReadContext(node, path, Options(options))
    given = jdbc_options(node.id, format, context.options)
    if given.find("query"):
        given = given.without("dbtable")
    elif not given.find("dbtable"):
        given["dbtable"] = jdbc_table(node.id, path)
    try:
        df = node.run.spark.read.format("jdbc").options(**given).load()
        _ = df.schema  # So that over Connect too, a failure to connect is this node's.
    except Exception as error:
        if not re.search(NO_SUCH_TABLE, spark_message(error)):
            raise
        raise context.missing(f"{spark_message(error)}\nCorrect the table's name.") from None
    return context.conform(df, schema)


def read_kafka(node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    context = ReadContext(node, path, Options(options))
    topics = None if context.options.find("subscribe", "subscribePattern", "assign") else path
    given = kafka_options(context.options).over({"subscribe": topics})
    return context.conform(node.run.spark.read.format("kafka").options(**given).load(), schema)


def read_connector(
    node: Node, path: str, *, format: str, options: GivenOptions = None, schema: str | None = None
) -> DataFrame:
    context = ReadContext(node, path, Options(options))
    if format == "hudi":
        context.register_path()
    source, given = connector_call(node.run, node.id, format, path, context.options)
    reader = node.run.spark.read.format(source).options(**given)
    if format == "mongodb" and not given.find("sampleSize"):
        reader = reader.schema(schema_of_every_document(node.run.spark, given))
    return context.conform(reader.load(), schema)
