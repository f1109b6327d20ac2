"""A DataFrame's first rows as JSON, for a grid."""

from __future__ import annotations

import json
import math
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from .identifiers import type_sql

LONGEST_SHOWN_TEXT = 10_000


def columns_of(df: DataFrame) -> list[dict[str, str]]:
    return [{"name": column.name, "type": type_sql(column.dataType)} for column in df.schema]


def table_of(df: DataFrame, limit: int, *, longest: int = LONGEST_SHOWN_TEXT) -> dict[str, Any]:
    """At most `limit` rows, each as a list in the order of the columns, whose names may repeat."""
    types = [column.dataType for column in df.schema]
    names = [f"c{index}" for index in range(len(types))]
    shown = [shown_as(name, data_type, longest) for name, data_type in zip(names, types)]
    plain = df if shown == names else df.toDF(*names).selectExpr(*shown)
    rows = [[shown_value(*cell, longest) for cell in zip(row, types)] for row in plain.limit(limit).collect()]
    return {"columns": columns_of(df), "rows": rows}


def shown_as(name: str, data_type: DataType, longest: int) -> str:
    """Spark prints what Python would change: it moves times to its own zone, and cannot hold every date."""
    if isinstance(data_type, (StructType, ArrayType, MapType)):
        time = "'yyyy-MM-dd HH:mm:ss.SSSSSS'"
        options = f"map('ignoreNullFields', 'false', 'timestampFormat', {time}, 'timestampNTZFormat', {time})"
        return f"to_json({name}, {options})"
    if data_type.typeName() == "binary":
        return f"hex(substring({name}, 1, {longest}))"
    exact = ("string", "boolean", "byte", "short", "integer", "long", "double")
    return name if data_type.typeName() in exact else f"CAST({name} AS STRING)"


def shown_value(value: Any, data_type: DataType, longest: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return exact_integer(value)
    if data_type.typeName() in ("float", "double"):
        number = float(value)
        return number if math.isfinite(number) else json.dumps(number)
    if len(value) > longest:
        return f"{value[:longest]}…"
    if isinstance(data_type, (StructType, ArrayType, MapType)):
        return json.loads(value, parse_int=exact_integer, parse_float=exact_fraction)
    return value


def exact_integer(value: int | str) -> int | str:
    """JavaScript would round a larger one."""
    return int(value) if abs(int(value)) < 2**53 else str(value)


def exact_fraction(text: str) -> float | str:
    digits = text.lower().partition("e")[0].replace(".", "").strip("-0")
    return float(text) if len(digits) <= 15 or repr(float(text)) == text else text
