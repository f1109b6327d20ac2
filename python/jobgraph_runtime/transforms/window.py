"""Columns that are computed from the other rows of a row's group."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Window, WindowSpec
from pyspark.sql import functions as F

from ..engine.identifiers import backticked
from ..engine.node import Node

RANKS = ("row_number", "rank", "dense_rank", "percent_rank")


@dataclass
class WindowFunction:
    name: str
    column: str | None = None
    frame: str | None = None
    size: int = 1
    offset: int = 1
    buckets: int = 1


def add_window_columns(
    node: Node,
    df: DataFrame,
    columns: Mapping[str, WindowFunction],
    *,
    partition_by: Sequence[str] = (),
    order_by: Sequence[str] = (),
    descending: Sequence[str] = (),
) -> DataFrame:
    group = Window.partitionBy(*map(column_named, partition_by))
    order = [column_named(name).desc() if name in descending else column_named(name) for name in order_by]

    def computed(function: WindowFunction) -> Column:
        if function.frame == "group":
            return aggregate(function).over(group)
        if function.frame == "moving_days":
            day = day_number(node, df, order_by[0])
            days = group.orderBy(day).rangeBetween(1 - function.size, Window.currentRow)
            return F.when(day.isNotNull(), aggregate(function).over(days))
        return over_ordered_rows(function, group.orderBy(*order))

    return df.withColumns({name: computed(function) for name, function in columns.items()})


def column_named(name: str) -> Column:
    return F.col(backticked(name))


def aggregate(function: WindowFunction) -> Column:
    result: Column = getattr(F, function.name)(column_named(function.column) if function.column else F.lit(1))
    return result


def over_ordered_rows(function: WindowFunction, rows: WindowSpec) -> Column:
    name, value = function.name, column_named(function.column or "")
    so_far = rows.rowsBetween(Window.unboundedPreceding, Window.currentRow)
    if name in RANKS:
        return F.expr(f"{name}()").over(rows)
    if name == "ntile":
        return F.ntile(function.buckets).over(rows)
    if name in ("lag", "lead"):
        return (F.lag if name == "lag" else F.lead)(value, function.offset).over(rows)
    if name in ("first", "last"):
        return aggregate(function).over(rows.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))
    if name == "fill_down":
        return F.last(value, ignorenulls=True).over(so_far)
    moving = rows.rowsBetween(1 - function.size, Window.currentRow)
    return aggregate(function).over(moving if function.frame == "moving_rows" else so_far)


def day_number(node: Node, df: DataFrame, name: str) -> Column:
    kind = df.select(column_named(name)).schema[0].dataType.simpleString()
    if kind not in ("date", "timestamp", "timestamp_ntz"):
        message = f'Days are counted in the first column of "order_by", but {name} is of type {kind}.'
        raise node.error(f'{message} Cast it to a date first, or use the frame "moving_rows".', "order_by")
    return F.unix_date(column_named(name).cast("date"))
