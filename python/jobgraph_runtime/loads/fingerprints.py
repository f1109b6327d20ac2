"""Tells rows by all their values, so that two equal rows are still two."""

from __future__ import annotations

from collections.abc import Mapping

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ..engine.identifiers import backticked, type_sql

HASH, COPY = "_jobgraph_hash", "_jobgraph_copy"
EXACT_JSON = {
    "timeZone": "UTC",
    "timestampFormat": "yyyy-MM-dd HH:mm:ss.SSSSSS",
    "timestampNTZFormat": "yyyy-MM-dd HH:mm:ss.SSSSSS",
}


def types_of(df: DataFrame) -> dict[str, str]:
    return {column.name: type_sql(column.dataType) for column in df.schema}


def in_types(df: DataFrame, types: Mapping[str, str]) -> list[Column]:
    """The rows as they would be with those columns, since a source may gain one, or widen a type."""
    own = {name.lower(): type for name, type in types_of(df).items()}
    columns = []
    for name, type in types.items():
        value = backticked(name) if name.lower() in own else "NULL"
        columns.append(F.expr(value if own.get(name.lower()) == type else f"try_cast({value} AS {type})").alias(name))
    return columns


def fingerprinted(df: DataFrame, types: Mapping[str, str]) -> DataFrame:
    """Adds HASH, and COPY, which numbers the rows that share it."""
    hashed = df.withColumn(HASH, F.unhex(F.sha2(F.to_json(F.struct(*in_types(df, types)), EXACT_JSON), 224)))
    return hashed.withColumn(COPY, F.row_number().over(Window.partitionBy(HASH).orderBy(HASH)))


def among(df: DataFrame, prints: DataFrame, types: Mapping[str, str], *, are_in: bool) -> DataFrame:
    """The rows that `prints` has, or those that it lacks."""
    joined = fingerprinted(df, types).join(prints.select(HASH, COPY), [HASH, COPY], "semi" if are_in else "anti")
    return joined.drop(HASH, COPY)


def without(df: DataFrame, other: DataFrame) -> DataFrame:
    """As exceptAll, which refuses maps."""
    return among(df, fingerprinted(other, types_of(df)), types_of(df), are_in=False)
