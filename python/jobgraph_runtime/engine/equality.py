"""Stand-ins for the values that Spark cannot compare: maps and variants, however deep they lie."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from .identifiers import backticked


def is_comparable(data_type: DataType) -> bool:
    return comparable_sql("value", data_type) == "value"


def comparable_columns(df: DataFrame, names: Sequence[str]) -> list[Column]:
    columns = df.select(*map(backticked, names)).schema
    return [F.expr(comparable_sql(backticked(column.name), column.dataType)) for column in columns]


def comparable_sql(value: str, data_type: DataType) -> str:
    """SQL that is equal for two values exactly when they are. The order of a map's entries does not count."""
    if isinstance(data_type, MapType):
        entry = StructType().add("key", data_type.keyType).add("value", data_type.valueType)
        return f"sort_array({comparable_sql(f'map_entries({value})', ArrayType(entry))})"
    if isinstance(data_type, ArrayType) and not is_comparable(data_type.elementType):
        return f"transform({value}, item -> {comparable_sql('item', data_type.elementType)})"
    if isinstance(data_type, StructType) and not all(is_comparable(field.dataType) for field in data_type):
        fields = (comparable_sql(f"{value}.{backticked(field.name)}", field.dataType) for field in data_type)
        return f"IF({value} IS NULL, NULL, struct({', '.join(fields)}))"
    return f"to_json({value})" if data_type.typeName() == "variant" else value
