"""Joins in which text never matches a number that it does not spell."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, StructField

from ..engine.coercion import exact_comparisons
from ..engine.equality import is_comparable
from ..engine.exact_text import exact_pattern, kind_of, when_inexact
from ..engine.identifiers import backticked
from ..engine.node import Node
from ..engine.settings import is_ansi

COLUMN_PAIR = re.compile(r"(?:[lr]\.)?([a-z_]\w*)\s*[<=>!]+\s*(?:[lr]\.)?([a-z_]\w*)")


def join_on_keys(
    node: Node, left: DataFrame, right: DataFrame, keys: Sequence[str], how: str, *, right_suffix: str = ""
) -> DataFrame:
    if right_suffix:
        right = right.toDF(*suffixed_names(left.columns, right.columns, keys, right_suffix)).alias("r")
    return guard_keys(node, left, right, keys).join(guard_keys(node, right, left, keys), list(keys), how)


def join_on_condition(
    node: Node, left: DataFrame, right: DataFrame, condition: str, how: str, *, right_suffix: str = ""
) -> DataFrame:
    if not compares_like_columns(condition, [*left.schema, *right.schema]):
        (condition,) = exact_comparisons(node.run.spark, [condition], lambda sql: left.join(right, F.expr(sql[0])))
    joined = left.join(right, F.expr(node.sql("on", condition)), how)
    if not right_suffix:
        return joined
    names = zip(right.columns, suffixed_names(left.columns, right.columns, (), right_suffix))
    return joined.selectExpr(
        "l.*", *(f"r.{backticked(old)}" + ("" if new == old else f" AS {backticked(new)}") for old, new in names)
    )


def compares_like_columns(condition: str, columns: Sequence[StructField]) -> bool:
    """Whether it only compares columns of one type, as most do. Spark then need not be asked about it."""
    types: dict[str, set[DataType]] = defaultdict(set)
    for column in columns:
        types[column.name.lower()].add(column.dataType)
    pairs = [COLUMN_PAIR.fullmatch(part) for part in re.split(r"\s+and\s+", condition.strip().lower())]
    return not types.keys() & {"l", "r"} and all(
        pair and len(types[pair[1]]) == 1 and types[pair[1]] == types[pair[2]] for pair in pairs
    )


def suffixed_names(left: Sequence[str], right: Sequence[str], keys: Sequence[str], suffix: str) -> list[str]:
    """A right name that the left has too gets the suffix, and then a number from 2 until it is free."""
    repeated = {name.lower() for name in left} - {key.lower() for key in keys}
    taken = {name.lower() for name in (*left, *right)}

    def free_name(stem: str) -> str:
        name = next(name for name in chain([stem], (f"{stem}{n}" for n in count(2))) if name.lower() not in taken)
        taken.add(name.lower())
        return name

    return [free_name(name + suffix) if name.lower() in repeated else name for name in right]


def guard_keys(node: Node, df: DataFrame, other: DataFrame, keys: Sequence[str]) -> DataFrame:
    """Fails on a row whose key is text that is not exactly a number, where the other input's key is a number."""
    own, others = ({column.name.lower(): column.dataType for column in side.schema} for side in (df, other))
    for key in keys:
        if key.lower() not in own.keys() & others.keys():
            continue  # The join says so itself.
        if not is_comparable(own[key.lower()]):
            kind = own[key.lower()].simpleString()
            raise node.error(f"The key {key} is {kind}, which a join cannot compare. Join on a value in it.", "on")
        other_kind = kind_of(others[key.lower()].simpleString())
        if kind_of(own[key.lower()].simpleString()) == "t" and other_kind in "wf":
            pattern = exact_pattern("equality", has_fraction=other_kind == "f")
            number = f"{key} of the other input"
            failure = when_inexact(backticked(key), key, number, pattern, is_ansi=is_ansi(node.run.spark))
            df = df.filter(f"CASE {failure} ELSE true END")
    return df
