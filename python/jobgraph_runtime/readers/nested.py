"""The leaves of a type: the plain values inside its structs, arrays and maps."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, MapType, StructField, StructType

from ..engine.identifiers import backticked

FieldNames = tuple[str, ...]
"""The fields that lead to a value. Arrays and maps add no name."""
Conversion = Callable[[Column], Column]


def leaves(type: DataType, path: FieldNames = ()) -> Iterator[tuple[FieldNames, DataType]]:
    if isinstance(type, StructType):
        for field in type:
            yield from leaves(field.dataType, (*path, field.name))
    elif isinstance(type, (ArrayType, MapType)):
        yield from leaves(type.elementType if isinstance(type, ArrayType) else type.valueType, path)
    else:
        yield path, type


def with_leaf_types(schema: StructType, types: dict[FieldNames, DataType]) -> StructType:
    def changed(type: DataType, path: FieldNames) -> DataType:
        if isinstance(type, StructType):
            return StructType([StructField(field.name, changed(field.dataType, (*path, field.name))) for field in type])
        if isinstance(type, ArrayType):
            return ArrayType(changed(type.elementType, path))
        if isinstance(type, MapType):
            return MapType(type.keyType, changed(type.valueType, path))
        return types.get(path, type)

    return StructType([StructField(field.name, changed(field.dataType, (field.name,))) for field in schema])


def convert_leaves(df: DataFrame, conversions: dict[FieldNames, Conversion]) -> DataFrame:
    def converted(value: Column, type: DataType, path: FieldNames) -> Column:
        if not any(leaf[: len(path)] == path for leaf in conversions):
            return value
        if isinstance(type, StructType):
            fields = [converted(value[own.name], own.dataType, (*path, own.name)).alias(own.name) for own in type]
            return F.when(value.isNotNull(), F.struct(*fields))
        if isinstance(type, ArrayType):
            return F.transform(value, lambda item: converted(item, type.elementType, path))
        if isinstance(type, MapType):
            return F.transform_values(value, lambda _, item: converted(item, type.valueType, path))
        return conversions[path](value)

    if not conversions:
        return df
    return df.select(*(converted(F.col(backticked(c.name)), c.dataType, (c.name,)).alias(c.name) for c in df.schema))
