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


def without_exponent(text: str) -> str:
    """SQL for a number's text in plain digits. Spark writes 0.0005 as 5.0E-4, and 12345678.9 as 1.23456789E7."""
    digits = f"regexp_replace({text}, '^-|([.]0)?E.*|[.]', '')"
    power = f"CAST(substring_index({text}, 'E', -1) AS INT)"
    small = f"concat('0.', repeat('0', -{power} - 1), {digits})"
    large = f"overlay(rpad({digits}, greatest(length({digits}), {power} + 2), '0'), '.', {power} + 2, 0)"
    plain = f"concat(IF(startswith({text}, '-'), '-', ''), IF({power} < 0, {small}, {large}))"
    return f"IF(contains({text}, 'E'), {plain}, {text})"
