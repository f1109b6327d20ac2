"""Fits rows to the columns of the data that they join."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, DecimalType, MapType, StructType

from ..engine.casts import INTEGER_DIGITS, exact_cast
from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.settings import is_ansi
from ..engine.target import DELETED, Target


def type_shape(data_type: DataType) -> object:
    """A type without what does not matter when data is matched by name: the order of fields, and nullability."""
    if isinstance(data_type, StructType):
        return {field.name.lower(): type_shape(field.dataType) for field in data_type}
    if isinstance(data_type, ArrayType):
        return [type_shape(data_type.elementType)]
    if isinstance(data_type, MapType):
        return (type_shape(data_type.keyType), type_shape(data_type.valueType))
    return data_type.simpleString()


def converts_safely(run: Run, source: DataType, wanted: DataType) -> bool:
    """Whether a cast either keeps every value or fails."""
    old, new = source.simpleString(), wanted.simpleString()
    if old in INTEGER_DIGITS and (new in INTEGER_DIGITS or isinstance(wanted, DecimalType)):
        return is_ansi(run.spark)
    if isinstance(source, DecimalType) and isinstance(wanted, DecimalType):
        return source.scale <= wanted.scale and is_ansi(run.spark)
    if new == "double":
        return old in (*INTEGER_DIGITS, "float") or (isinstance(source, DecimalType) and source.precision <= 15)
    if new == "string":
        return old != "binary" and not isinstance(source, (StructType, ArrayType, MapType))
    return old == "void" or (old == "date" and new.startswith("timestamp"))


def match_columns(run: Run, target: Target, df: DataFrame, existing: StructType, *, fill: bool = False) -> DataFrame:
    """The rows with their columns in the order and the types of the data that is already there, matched by name.

    With `fill`, the rows may lack columns. With the option mergeSchema, they may also bring new ones.
    """
    evolves = target.flag("mergeSchema")
    incoming = {field.name.lower(): field for field in df.schema}
    missing = [field.name for field in existing if field.name.lower() not in incoming]
    if missing and not (fill or evolves):
        raise target.error(f"The data at {target.path} has columns that these rows lack: {', '.join(missing)}.")
    columns = []
    for wanted in existing:
        if (field := incoming.pop(wanted.name.lower(), None)) is None:
            continue
        column = F.col(backticked(field.name))
        if type_shape(field.dataType) != type_shape(wanted.dataType):
            if converts_safely(run, field.dataType, wanted.dataType):
                column = exact_cast(field, wanted.dataType, target.path)
            elif not (evolves and isinstance(wanted.dataType, (StructType, ArrayType, MapType))):
                raise target.error(
                    f"The column {field.name} is {field.dataType.simpleString()} here but "
                    f"{wanted.dataType.simpleString()} in {target.path}, and converting it could change values. "
                    "Cast it in a step before the destination."
                )
        columns.append(column.alias(wanted.name))
    extra = [field.name for field in incoming.values()]
    unstored = [name for name in extra if name != DELETED and not target.merge_actions]
    if unstored and not evolves:
        raise target.error(
            f"These rows have columns that the data at {target.path} lacks: {', '.join(unstored)}. "
            "Leave them out with `columns`, or, where the format allows, add them with the option mergeSchema."
        )
    return df.select(*columns, *map(backticked, extra))
