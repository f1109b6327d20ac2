"""The rows that two DataFrames do not have in common."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, DecimalType, MapType, NumericType, StructType

from ..engine.checkpoints import materialize
from ..engine.equality import comparable_sql, is_comparable
from ..engine.identifiers import type_sql
from ..engine.json_rows import table_of
from ..engine.run import Run

SIDES = ("before", "after")
TIME_TYPES = {"date", "timestamp", "timestamp_ntz"}


@dataclass
class ColumnPair:
    """A column of either version. Its values go by names made of `place`, so that no name needs quoting."""

    place: int
    name: str
    types: dict[str, DataType]
    is_ignored: bool

    @property
    def is_compared(self) -> bool:
        return len(self.types) == 2 and not self.is_ignored

    @property
    def is_retyped(self) -> bool:
        return len({type_sql(each) for each in self.types.values()}) > 1

    @property
    def compared(self) -> str:
        return f"compared{self.place}"

    def written(self, side: str) -> str:
        return f"{side}{self.place}"

    def shown(self, side: str) -> str:
        """Most values are compared as they are, and need not be carried twice."""
        is_plain = self.is_compared and not self.is_retyped and is_comparable(self.types[side])
        return self.compared if is_plain else self.written(side)

    def compared_sql(self, side: str) -> str:
        """Of one type in both versions, and equal where the values are: 1 is 1.00, and "1"."""
        value, own, both = self.written(side), self.types[side], self.types.values()
        if not self.is_retyped:
            return comparable_sql(value, own)
        if all(isinstance(each, NumericType) for each in both):
            # A double alone would hide the digits that it cannot hold, and a decimal cannot hold every double.
            scale = max(each.scale if isinstance(each, DecimalType) else 0 for each in both)
            number = f"CAST(CAST({value} AS STRING) AS DOUBLE)" if own.typeName() == "float" else value
            return f"struct(CAST({number} AS DOUBLE), try_cast({number} AS DECIMAL(38, {scale})))"
        if {each.typeName() for each in both} <= TIME_TYPES:
            return f"CAST({value} AS TIMESTAMP)"
        if isinstance(own, (StructType, ArrayType, MapType)):
            return f"to_json({comparable_sql(value, own)})"
        return f"CAST({value} AS STRING)"


def diff_rows(
    run: Run,
    frames: dict[str, DataFrame],
    *,
    keys: Sequence[str] = (),
    order_by: str = "",
    ignore: Sequence[str] = (),
    samples: int,
) -> dict[str, Any]:
    """`frames` has one of `SIDES`, or both. Equal rows pair first; the rest by `keys`, and in a key by `order_by`."""
    columns = column_pairs(frames, {name.lower() for name in ignore} - {name.lower() for name in keys})
    compared = [column for column in columns if column.is_compared]
    key_columns = [column for key in keys for column in compared if column.name.lower() == key.lower()]
    # One query reads both versions, so that they see one snapshot of a table and one current time.
    counted = materialize(run, count_copies(frames, columns))
    totals = counted.selectExpr("sum(before)", "sum(after)", "count_if(before <> after)").collect()[0]
    counts: dict[str, int] = {}
    rows: list[dict[str, Any]] = []
    if totals[2] > 0:
        order = sorted(compared, key=lambda column: column.name.lower() != order_by.lower())
        pairs = classified(pair_rows(counted, key_columns, order), compared)
        counts = count_changes(pairs, compared)
        rows = sample_changes(pairs, columns, key_columns or compared, samples) if samples > 0 else []
    return {
        **{side: (total or 0) if side in frames else None for side, total in zip(SIDES, totals)},
        **{name: counts.get(name, 0) for name in ("added", "removed", "changed", "repeatedKeys")},
        "keys": [column.name for column in key_columns],
        "columns": [
            {
                "name": column.name,
                **{side: type_sql(column.types[side]) if side in column.types else None for side in SIDES},
                "changed": counts.get(column.compared, 0),
            }
            for column in columns
        ],
        "rows": rows,
    }


def column_pairs(frames: dict[str, DataFrame], ignored: set[str]) -> list[ColumnPair]:
    """Today's columns, and then those that went. Names match in any letter case, as they do in Spark."""
    pairs: dict[str, ColumnPair] = {}
    for side in sorted(frames, key=SIDES.index, reverse=True):
        for field in frames[side].schema:
            name = field.name.lower()
            pairs.setdefault(name, ColumnPair(len(pairs), field.name, {}, name in ignored)).types[side] = field.dataType
    return list(pairs.values())


def count_copies(frames: dict[str, DataFrame], columns: list[ColumnPair]) -> DataFrame:
    """Each distinct row, with how often it comes `before` and `after`. Grouping takes NULL and NaN as themselves."""
    by_name = {column.name.lower(): column for column in columns}
    compared = [column for column in columns if column.is_compared]
    carried = {
        side: [c.written(side) for c in columns if side in c.types and c.shown(side) != c.compared] for side in frames
    }

    def tagged(side: str) -> DataFrame:
        df = frames[side].toDF(*(by_name[name.lower()].written(side) for name in frames[side].columns))
        # With no column in common, no row is like any other.
        values = [f"{column.compared_sql(side)} AS {column.compared}" for column in compared]
        alone = f"named_struct('side', '{side}', 'row', monotonically_increasing_id()) AS identity"
        return df.selectExpr(f"'{side}' AS side", *(values or [alone]), *carried[side])

    both = reduce(lambda first, second: first.unionByName(second, allowMissingColumns=True), map(tagged, frames))
    return both.groupBy(*([column.compared for column in compared] or ["identity"])).agg(
        *(F.expr(f"count_if(side = '{side}') AS {side}") for side in SIDES),
        *(F.first(name, ignorenulls=True).alias(name) for names in carried.values() for name in names),
    )


def pair_rows(counted: DataFrame, keys: list[ColumnPair], order: list[ColumnPair]) -> DataFrame:
    """The rows that one version has more often, as the structs `old` and `new`, of which one may be NULL."""
    surplus = counted.where("before <> after").selectExpr(
        "before > after AS went", "abs(before - after) AS copies", "struct(*) AS row"
    )
    old, new = F.expr("IF(went, row, NULL)"), F.expr("IF(went, NULL, row)")
    if not keys:
        return surplus.select(old.alias("old"), new.alias("new"), "copies", F.lit(1).alias("position"))
    key = [F.col(f"row.{column.compared}") for column in keys]
    within_key = Window.partitionBy("went", *key).orderBy(*(f"row.{column.compared}" for column in order))
    return (
        surplus.withColumn("copy", F.expr("explode(sequence(1, copies))"))
        .withColumn("position", F.row_number().over(within_key))
        .groupBy("position", *key)
        .agg(F.first(old, ignorenulls=True).alias("old"), F.first(new, ignorenulls=True).alias("new"))
        .select("old", "new", F.lit(1).alias("copies"), "position")
    )


def classified(pairs: DataFrame, compared: list[ColumnPair]) -> DataFrame:
    """Adds `change`, and in `differing` the places of the columns that changed."""
    places = "".join(f"IF(old.{c.compared} <=> new.{c.compared}, NULL, {c.place}), " for c in compared)
    differing = f"filter(array({places}CAST(NULL AS INT)), place -> place IS NOT NULL)"
    return pairs.selectExpr(
        "*",
        "CASE WHEN old IS NULL THEN 'added' WHEN new IS NULL THEN 'removed' ELSE 'changed' END AS change",
        f"IF(old IS NULL OR new IS NULL, array(), {differing}) AS differing",
    )


def count_changes(pairs: DataFrame, compared: list[ColumnPair]) -> dict[str, int]:
    counts = pairs.selectExpr(
        *(f"sum(IF(change = '{change}', copies, 0)) AS {change}" for change in ("added", "removed", "changed")),
        "count_if(position = 2) AS repeatedKeys",
        *(f"count_if(array_contains(differing, {column.place})) AS {column.compared}" for column in compared),
    )
    return counts.collect()[0].asDict()


def sample_changes(
    pairs: DataFrame, columns: list[ColumnPair], order: list[ColumnPair], limit: int
) -> list[dict[str, Any]]:
    """Takes turns among the sets of columns that changed, so that a rare change is shown beside a common one."""
    by_value = [F.coalesce(f"new.{column.compared}", f"old.{column.compared}") for column in order] + [F.col("copies")]
    turn = F.row_number().over(Window.partitionBy("change", "differing").orderBy(*by_value))
    rank = F.row_number().over(Window.partitionBy("change").orderBy("turn", *by_value))
    chosen = pairs.withColumn("turn", turn).where(f"turn <= {limit}").withColumn("rank", rank).where(f"rank <= {limit}")

    def cells(side: str, struct: str) -> list[Column]:
        return [F.col(f"{struct}.{c.shown(side)}") if side in c.types else F.lit(None) for c in columns]

    shown = chosen.orderBy("change", *by_value).select(
        "change", "differing", *cells("before", "old"), *cells("after", "new")
    )
    return [
        {
            "before": None if change == "added" else values[: len(columns)],
            "after": None if change == "removed" else values[len(columns) :],
            "differing": differing,
        }
        for change, differing, *values in table_of(shown, 3 * limit)["rows"]
    ]
