"""Samples that depend on the rows' values alone. Spark's own depend on their order and partitions too."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ..engine.identifiers import backticked
from ..engine.node import Node
from .rows import row_limit

DRAW = "_jobgraph_draw"
DRAWS = 2**40

TIME = "yyyy-MM-dd HH:mm:ss.SSSSSS"
SAME_EVERYWHERE = {"timeZone": "UTC", "timestampFormat": TIME, "timestampNTZFormat": TIME}


def sample_rows(
    node: Node,
    df: DataFrame,
    *,
    fraction: float | str = 1,
    rows: int | str | None = None,
    by: Sequence[str] = (),
    seed: int | str = 0,
) -> DataFrame:
    if by:
        key = F.struct(*(F.col(backticked(name)).alias(f"key{at}") for at, name in enumerate(by)))
        drawn = df.withColumn(DRAW, hash_of(key, seed))
    else:
        # Each copy of a row has a chance of its own.
        copy = F.row_number().over(Window.partitionBy(DRAW).orderBy(DRAW))
        drawn = df.withColumn(DRAW, hash_of(F.struct("*"), seed)).withColumn(DRAW, F.xxhash64(DRAW, copy))
    if rows is not None:
        return drawn.orderBy(DRAW).limit(row_limit(node, str(rows), "rows")).drop(DRAW)
    return drawn.filter(F.pmod(F.col(DRAW), F.lit(DRAWS)) < round(chance(node, fraction) * DRAWS)).drop(DRAW)


def hash_of(values: Column, seed: int | str) -> Column:
    """Through JSON, since Spark hashes no map, and would hash 1 as an INT and as a BIGINT differently."""
    return F.xxhash64(F.lit(str(seed)), F.to_json(values, SAME_EVERYWHERE))


def chance(node: Node, fraction: float | str) -> float:
    if isinstance(fraction, str) and not re.fullmatch(
        r"0|0?\.\d+|1(\.0*)?|\d(\.\d+)?[eE]-0*[1-9]\d*", fraction.strip()
    ):
        raise node.error(f'The fraction must lie between 0 and 1, as 0.1 does, and is "{fraction}".', "fraction")
    return float(fraction)
