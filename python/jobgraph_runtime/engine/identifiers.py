"""Names of columns and tables, as Spark SQL quotes them."""

from __future__ import annotations

import re

from pyspark.sql.types import ArrayType, DataType, MapType, StructType


def backticked(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def type_sql(type: DataType) -> str:
    """As Spark prints it, but with backticks around the names of fields that need them."""
    if isinstance(type, StructType):
        names = [name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else backticked(name) for name in type.names]
        return f"struct<{','.join(f'{name}:{type_sql(field.dataType)}' for name, field in zip(names, type))}>"
    if isinstance(type, ArrayType):
        return f"array<{type_sql(type.elementType)}>"
    if isinstance(type, MapType):
        return f"map<{type_sql(type.keyType)},{type_sql(type.valueType)}>"
    return type.simpleString()


def table_sql(name: str) -> str:
    return ".".join(backticked(part.strip("`")) for part in name.split("."))
