"""What an overwrite with other columns must keep of a table's own: NOT NULL, and comments."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, StructField, StructType

from ..engine.casts import exact_cast
from ..engine.identifiers import backticked
from ..engine.run import Run
from .schema_matching import converts_safely, type_shape

FieldNames = tuple[str, ...]


def fields_by_name(schema: StructType) -> dict[str, StructField]:
    return {field.name.lower(): field for field in schema}


def added_fields(stored: StructType, incoming: StructType) -> dict[FieldNames, DataType] | None:
    """The fields that the rows add, nested ones too. None if they also lack one, or give it another type."""
    remaining = fields_by_name(incoming)
    added: dict[FieldNames, DataType] = {}
    for old in stored:
        new = remaining.pop(old.name.lower(), None)
        if new and isinstance(old.dataType, StructType) and isinstance(new.dataType, StructType):
            inner = added_fields(old.dataType, new.dataType)
            if inner is None:
                return None
            added |= {(old.name, *names): type for names, type in inner.items()}
        elif not new or type_shape(old.dataType) != type_shape(new.dataType):
            return None
    return added | {(field.name,): field.dataType for field in remaining.values()}


def required_fields(stored: DataType, incoming: DataType) -> list[str]:
    """The table's NOT NULL fields that the rows have too."""
    if not (isinstance(stored, StructType) and isinstance(incoming, StructType)):
        return []
    names, new = [], fields_by_name(incoming)
    for old in stored:
        if kept := new.get(old.name.lower()):
            names += [] if old.nullable else [old.name]
            names += [f"{old.name}.{inner}" for inner in required_fields(old.dataType, kept.dataType)]
    return names


def in_stored_types(run: Run, df: DataFrame, stored: StructType, place: str) -> DataFrame:
    """Converts the columns that can take the table's type with no change of a value."""
    columns, old = [], fields_by_name(stored)
    for field in df.schema:
        wanted = old.get(field.name.lower(), field).dataType
        converts = wanted != field.dataType and converts_safely(run, field.dataType, wanted)
        columns.append(
            exact_cast(field, wanted, place).alias(field.name) if converts else F.col(backticked(field.name))
        )
    return df.select(columns)


def with_comments(stored: StructType, incoming: StructType) -> StructType:
    fields, old = [], fields_by_name(stored)
    for field in incoming:
        before, type = old.get(field.name.lower(), field), field.dataType
        if isinstance(before.dataType, StructType) and isinstance(type, StructType):
            type = with_comments(before.dataType, type)
        comment = {key: value for key, value in before.metadata.items() if key == "comment"}
        fields.append(StructField(field.name, type, field.nullable, {**field.metadata, **comment}))
    return StructType(fields)


def carry_comments(df: DataFrame, stored: StructType) -> DataFrame:
    commented = with_comments(stored, df.schema)
    return df if commented == df.schema else df.to(commented)
