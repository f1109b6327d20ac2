"""Finds traced rows by their values, behind code through which no mark can be carried."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...engine.equality import comparable_columns
from ...engine.run import Run
from .findings import Finding, finding
from .marks import MARK, Rows, having_keys, key_of, keys_of, mark_by_keys, side_mark


def infer_marks(run: Run, inputs: Mapping[int, Rows], output: DataFrame) -> tuple[DataFrame | None, list[Finding]]:
    """The output with its marks, or None where the trail ends."""
    traced = {index: rows for index, rows in inputs.items() if rows.count}
    kept = {
        index: kept_columns(rows.plain, [each.plain for each in inputs.values()], output)
        for index, rows in traced.items()
    }
    if lost := [index for index, columns in kept.items() if not columns]:
        return None, [finding("lost", traced[index].count, input=index) for index in lost]
    marked, findings = output, []
    for index, rows in traced.items():
        columns, keys = kept[index], keys_of(rows.traced, kept[index])
        marked = mark_by_keys(run, marked, key_of(output, columns), keys, side_mark(index))
        findings.append(finding("inferred", rows.count, input=index, columns=columns))
        if lookalikes := having_keys(rows.untraced, columns, keys).count():
            findings.append(finding("lookalike", lookalikes, input=index))
    marks = [side_mark(index) for index in traced]
    return marked.withColumn(MARK, F.expr(" OR ".join(marks))).drop(*marks), findings


def kept_columns(input: DataFrame, inputs: Sequence[DataFrame], output: DataFrame) -> list[str]:
    """The columns that leave with the name and the type that they came with, and with no new value."""
    shared = shared_columns(input, output)
    if not shared or holds_all(input, output, shared):
        return shared
    known = reduce(lambda first, second: first.union(second), (hashes_of(df, output) for df in inputs))
    new = hashes_of(output, output).subtract(known)
    # An outer join leaves NULLs in the columns of its other side.
    changed = {row.name for row in (new.dropna() if len(inputs) > 1 else new).select("name").distinct().collect()}
    kept = [name for name in shared if name not in changed]
    return kept if kept and (len(inputs) > 1 or holds_all(input, output, kept)) else []


def shared_columns(input: DataFrame, output: DataFrame) -> list[str]:
    before, after = types_by_name(input), types_by_name(output)
    return [
        name for name in output.columns if name.lower() in after and before.get(name.lower()) == after[name.lower()]
    ]


def types_by_name(df: DataFrame) -> dict[str, str]:
    """Of the names that do not repeat."""
    names = [name.lower() for name in df.columns]
    return {name: column.dataType.simpleString() for name, column in zip(names, df.schema) if names.count(name) == 1}


def holds_all(input: DataFrame, output: DataFrame, columns: Sequence[str]) -> bool:
    return keys_of(output, columns).subtract(keys_of(input, columns)).isEmpty()


def hashes_of(df: DataFrame, output: DataFrame) -> DataFrame:
    """A row for each value in the columns that it shares with the output."""
    names = shared_columns(df, output)
    if not names:
        return df.sparkSession.range(0).selectExpr("'' AS name", "id AS hash")
    cells = [
        F.struct(F.lit(name).alias("name"), F.when(value.isNotNull(), F.xxhash64(value)).alias("hash"))
        for name, value in zip(names, comparable_columns(df, names))
    ]
    return df.select(F.inline(F.array(*cells)))
