"""Unions that change no value."""

from __future__ import annotations

from collections.abc import Iterable

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import FractionalType, NumericType, StringType, StructField

from ..engine.identifiers import backticked
from ..engine.node import Node
from ..engine.settings import is_ansi


def union_by_name(node: Node, first: DataFrame, *others: DataFrame, allow_missing_columns: bool = False) -> DataFrame:
    for number, other in enumerate(others, 2):
        place = "the second input" if number == 2 else f"input {number}"
        first = stack_by_name(node, first, other, place, allow_missing_columns=allow_missing_columns)
    return first


def stack_by_name(
    node: Node, first: DataFrame, second: DataFrame, place: str, *, allow_missing_columns: bool
) -> DataFrame:
    left, right = ({column.name.lower(): column for column in df.schema} for df in (first, second))
    lacking = [
        f"{side} lacks {', '.join(column.name for key, column in other.items() if key not in own)}"
        for side, own, other in (("the first input", left, right), (place, right, left))
        if other.keys() - own.keys()
    ]
    if lacking and not allow_missing_columns:
        advice = 'Rename the columns, or set "allow_missing_columns" to fill them with NULL.'
        raise node.error(f"The columns differ: {'; '.join(lacking)}. {advice}")
    pairs = [(column, right[key]) for key, column in left.items() if key in right]
    first, second = guard_codes(node, first, pairs), guard_codes(node, second, (pair[::-1] for pair in pairs))
    return first.unionByName(second, allowMissingColumns=allow_missing_columns)


def union_by_position(node: Node, first: DataFrame, second: DataFrame) -> DataFrame:
    pairs = list(zip(first.schema, second.schema))
    return guard_codes(node, first, pairs).union(guard_codes(node, second, (pair[::-1] for pair in pairs)))


def guard_codes(node: Node, df: DataFrame, pairs: Iterable[tuple[StructField, StructField]]) -> DataFrame:
    """Under ANSI, text that is stacked with numbers becomes numbers. This fails on text that would change, as 00123."""
    guarded = {
        own.name: unless_code(node, own.name, isinstance(other.dataType, FractionalType))
        for own, other in pairs
        if isinstance(own.dataType, StringType) and isinstance(other.dataType, NumericType)
    }
    return df.withColumns(guarded) if guarded and is_ansi(node.run.spark) else df


def unless_code(node: Node, name: str, becomes_double: bool) -> Column:
    text = F.col(backticked(name))
    code = r"^\s*(\+|-?0\d)" + (r"|\d[dDfF]\s*$|^\s*-?\d{16}" if becomes_double else "")
    message = F.concat(
        F.lit(f"In {node.id}, the column {name} is a number in one input, and in the other has the text "),
        text,
        F.lit(", which would change as a number. Give it the same type in both, with a schema or a cast."),
    )
    return F.when(text.rlike(code), F.raise_error(message)).otherwise(text)
