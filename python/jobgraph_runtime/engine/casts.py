"""Casts that never change a value."""

from __future__ import annotations

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, FractionalType, StructField

from .identifiers import backticked

INTEGER_DIGITS = {"tinyint": 3, "smallint": 5, "int": 10, "bigint": 19}


def exact_cast(field: StructField, wanted: DataType, place: str) -> Column:
    """A cast that fails on a value where Spark's would cut a fraction off, or round a long whole number."""
    column, old, new = F.col(backticked(field.name)), field.dataType.simpleString(), wanted.simpleString()
    cast = column.cast(wanted)
    if new in INTEGER_DIGITS and isinstance(field.dataType, FractionalType):
        changes = column % 1 != 0
    elif (old, new) == ("bigint", "double"):
        changes = cast.cast("bigint") != column
    else:
        return cast
    message = F.concat(
        F.lit(f"The column {field.name} has the value "),
        column.cast("string"),
        F.lit(f", which would change as the {new} of {place}. Use another type there, or cast it in a step."),
    )
    return F.when(changes, F.raise_error(message)).otherwise(cast)
