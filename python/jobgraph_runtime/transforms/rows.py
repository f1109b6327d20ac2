"""The transforms that take more than one call of PySpark."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import FractionalType, IntegralType, MapType

from ..engine.equality import comparable_columns, is_comparable
from ..engine.identifiers import backticked
from ..engine.node import Node


def row_limit(node: Node, text: str, field: str = "count") -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise node.error(f'The number of rows must be a whole number, not "{text}".', field)
    return int(text)


def partition_count(node: Node, text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text.strip()):
        raise node.error(f'The number of partitions must be a whole number from 1, not "{text}".', "num_partitions")
    return int(text)


def explode_items(df: DataFrame, column: str, *, into: str | None = None, keep_empty: bool = True) -> DataFrame:
    items = F.col(backticked(column))
    if isinstance(df.select(items).schema[0].dataType, MapType):
        items = F.map_entries(items)
    return df.withColumn(into or column, F.explode_outer(items) if keep_empty else F.explode(items))


def fill_nulls(df: DataFrame, value: Any, columns: Sequence[str] = ()) -> DataFrame:
    """As `fillna`, which would however put 0 for 0.5 into columns of whole numbers."""
    if not has_fraction(value):
        return df.fillna(value, list(map(backticked, columns)) or None)
    chosen = df.select(*map(backticked, columns)).schema if columns else df.schema
    fitting = [backticked(column.name) for column in chosen if isinstance(column.dataType, FractionalType)]
    return df.fillna(value, fitting) if fitting else df


def fill_each(node: Node, df: DataFrame, values: Mapping[str, Any]) -> DataFrame:
    """As `fillna` with a dict. Over Spark Connect, that ignores a single entry of another type than its column's."""
    filled = {}
    for column, value in zip(df.select(*map(backticked, values)).schema, values.values()):
        if has_fraction(value) and isinstance(column.dataType, IntegralType):
            message = f"The column {column.name} holds whole numbers, so it cannot take {value}. Cast it first."
            raise node.error(message, "value")
        name = next(name for name in df.columns if name.lower() == column.name.lower())
        present = F.col(backticked(name))
        if column.dataType.typeName() in ("double", "float"):
            present = F.when(~F.isnan(present), present)
        filled[name] = F.coalesce(present, F.lit(value).cast(column.dataType))
    return df.withColumns(filled)


def has_fraction(value: Any) -> bool:
    return isinstance(value, float) and not value.is_integer()


def unpivot_columns(node: Node, df: DataFrame, columns: Sequence[str], name: str, value: str) -> DataFrame:
    turned = {column.lower() for column in columns}
    kept = [column for column in df.columns if column.lower() not in turned]
    if repeated := next((column for column in kept if kept.count(column) > 1), None):
        raise node.error(f"Two columns are named {repeated}. Rename or drop one first.")
    for key, wanted in (("name_column", name), ("value_column", value)):
        if wanted.lower() in map(str.lower, kept):
            raise node.error(f'There is a column "{wanted}" already. Set "{key}" to another name.', key)
    return df.unpivot([F.col(backticked(c)) for c in kept], [F.col(backticked(c)) for c in columns], name, value)


def keep_latest_rows(df: DataFrame, *, keys: Sequence[str], order_by: Sequence[str]) -> DataFrame:
    newest_first = [F.col(backticked(column)).desc_nulls_last() for column in order_by]
    rank = F.row_number().over(Window.partitionBy(*comparable_columns(df, keys)).orderBy(*newest_first))
    return df.withColumn("_jobgraph_rank", rank).filter("_jobgraph_rank = 1").drop("_jobgraph_rank")


def distinct_rows(df: DataFrame, keys: Sequence[str] = ()) -> DataFrame:
    """As `dropDuplicates`, which refuses to compare maps and variants."""
    if all(is_comparable(column.dataType) for column in df.schema):
        return df.dropDuplicates(list(keys)) if keys else df.distinct()
    key = F.struct(*comparable_columns(df, keys or df.columns))
    rank = F.row_number().over(Window.partitionBy(key).orderBy(F.lit(0)))
    return df.withColumn("_jobgraph_rank", rank).filter("_jobgraph_rank = 1").drop("_jobgraph_rank")
