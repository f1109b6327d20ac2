"""How a job's test spells types and values, so that Spark reads back exactly what was written."""

from __future__ import annotations

import base64
import re
from typing import Any

from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from ..engine.identifiers import backticked


def fields_sql(struct: StructType, separator: str = " ") -> str:
    return ", ".join(f"{name_sql(field.name)}{separator}{type_sql(field.dataType)}" for field in struct)


def name_sql(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else backticked(name)


def type_sql(data_type: DataType) -> str:
    """Spark's own `simpleString` leaves nested names unquoted."""
    if isinstance(data_type, StructType):
        return f"struct<{fields_sql(data_type, ': ')}>"
    if isinstance(data_type, MapType):
        return f"map<{type_sql(data_type.keyType)}, {type_sql(data_type.valueType)}>"
    return f"array<{type_sql(data_type.elementType)}>" if isinstance(data_type, ArrayType) else data_type.simpleString()


def spark_json(value: Any, data_type: DataType) -> Any:
    """A test writes as text the numbers that JavaScript would round, and bytes as X'00FF'. Spark's JSON has neither."""
    if isinstance(value, dict) and isinstance(data_type, StructType):
        types = {field.name: field.dataType for field in data_type}
        return {name: spark_json(item, types[name]) if name in types else item for name, item in value.items()}
    if isinstance(value, dict) and isinstance(data_type, MapType):
        return {key: spark_json(item, data_type.valueType) for key, item in value.items()}
    if isinstance(value, list) and isinstance(data_type, ArrayType):
        return [spark_json(item, data_type.elementType) for item in value]
    if not isinstance(value, str):
        return value
    kind = data_type.typeName()
    if kind == "long" and re.fullmatch(r"-?\d+", value):
        return int(value)
    if kind in ("float", "double") and re.fullmatch(r"-?\d+(\.\d+)?([eE][+-]?\d+)?", value):
        return float(value)
    if kind == "binary" and re.fullmatch(r"[xX]'([\da-fA-F]{2})*'", value):
        return base64.b64encode(bytes.fromhex(value[2:-1])).decode()
    return value
