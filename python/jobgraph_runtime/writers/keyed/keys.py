"""How incoming rows `S` pair with stored rows `T`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...engine.identifiers import backticked
from ...engine.sql_operands import conjuncts_of
from ...engine.target import Target

# An equality of a column of each side, such as `T.day = S.day`, makes it part of the key.
FURTHER_KEY = re.compile(r"(?i)([ST])\.(?:\w+|`[^`]+`) *(?:==?|<=>) *(?!\1)[ST]\.(?:\w+|`[^`]+`)")


def same_key(names: Sequence[str]) -> str:
    """NULL keys match each other."""
    return " AND ".join(f"T.{backticked(name)} <=> S.{backticked(name)}" for name in names)


def never_matching(names: Sequence[str]) -> str:
    """An equality that is never true, since Spark would compare every pair of rows under a plain `ON false`."""
    return " = ".join(
        f"concat('{side}', hash({', '.join(f'CAST({side}.{backticked(name)} AS STRING)' for name in names)}))"
        for side in "TS"
    )


def further_keys(target: Target) -> list[str]:
    return list(filter(FURTHER_KEY.fullmatch, conjuncts_of(target.merge_condition))) if target.merge_condition else []


def whole_key(target: Target) -> list[str]:
    """The incoming columns that tell one row of the table from another."""
    further = [name for each in further_keys(target) for name in re.findall(r"(?i)(?:^|[ =>])S\.(\w+|`[^`]+`)", each)]
    names = [*target.merge_keys, *(name.strip("`") for name in further)]
    return list({name.lower(): name for name in names}.values())


def merge_match(target: Target, keys: str | None = None) -> str:
    """The condition under which two rows match. `keys` is a quicker way to compare the merge keys."""
    keys = keys or same_key(target.merge_keys)
    return f"{keys} AND ({target.merge_condition}\n)" if target.merge_condition else keys


def joined(incoming: DataFrame, stored: DataFrame, condition: str, how: str = "inner") -> DataFrame:
    return incoming.alias("S").join(stored.alias("T"), F.expr(condition), how)


def with_looked_up(df: DataFrame, other: DataFrame, key: Sequence[str], how: str = "left") -> DataFrame:
    """Adds the further columns of `other`, which has at most one row for each key."""
    added = [f"T.{backticked(name)}" for name in names_without(other.columns, key)]
    return joined(df, other, same_key(key), how).select("S.*", *added)


def names_without(names: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    return [name for name in names if name.lower() not in map(str.lower, unwanted)]


def has_column(df: DataFrame, name: str) -> bool:
    return name.lower() in map(str.lower, df.columns)


def key_text(target: Target, values: Sequence[str | None]) -> str:
    pairs = zip(target.merge_keys, values)
    return ", ".join(f"{name} = {'NULL' if value is None else value}" for name, value in pairs)
