"""What stands in for sources and destinations in a job's test."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, StructType

from ..engine.checkpoints import materialize
from ..engine.identifiers import backticked
from ..engine.json_rows import table_of
from ..engine.node import Node
from ..engine.run import Run
from ..engine.target import Target, Written
from ..writers.keyed.load import first_rows
from ..writers.merging import analyse_conditions, stage_changes
from .spelling import fields_sql, spark_json

MOST_TEST_ROWS = 10_000
WHOLE_VALUES = 2**31 - 1


def given_rows(
    node: Node, rows: str, *, schema: str | None = None, added: Mapping[str, str] | None = None
) -> DataFrame:
    """`rows` is a JSON list of objects. `added` has the types of the columns that a source adds to its data's."""
    if schema is not None:
        declared = {name.lower() for name in struct_of(node.run, schema).names}
        more = [f"{backticked(name)} {kind}" for name, kind in (added or {}).items() if name.lower() not in declared]
        return parse_rows(node, rows, ", ".join([schema, *more]))
    df = parse_rows(node, rows, None)
    absent = {name: kind for name, kind in (added or {}).items() if name.lower() not in map(str.lower, df.columns)}
    return df.select("*", *(F.lit(None).cast(kind).alias(name) for name, kind in absent.items()))


def struct_of(run: Run, schema: str) -> StructType:
    return run.spark.range(1).select(F.inline(F.from_json(F.lit("[]"), F.lit(f"ARRAY<STRUCT<{schema}>>")))).schema


def parse_rows(node: Node, rows: str, schema: str | None) -> DataFrame:
    names = list(dict.fromkeys(name for row in json.loads(rows) for name in row))
    if not names and schema is None:
        raise node.error(f'With no rows, "{node.id}" has no columns. Give it {{"schema": "…", "rows": []}}.')
    kind = F.schema_of_json(rows) if schema is None else F.lit(f"ARRAY<STRUCT<{schema}>>")
    one_row = node.run.spark.range(1, numPartitions=1)
    if schema is not None:
        rows = json.dumps(spark_json(json.loads(rows), ArrayType(struct_of(node.run, schema))))
    df = one_row.select(F.inline(F.from_json(F.lit(rows), kind, {"mode": "FAILFAST"})))
    for name in names:
        if name not in df.columns:
            raise node.error(f'The test gives "{node.id}" a column {name}, which its schema lacks. Correct it.')
    try:
        return materialize(node.run, df if schema else df.select([backticked(name) for name in names]))
    except Exception as error:
        if "MALFORMED" not in str(error) and not isinstance(error, PySparkException):
            raise
        value = first_misfit(node.run, rows, schema) if schema else None
        advice = "Correct it. Dates are written as 2026-01-31, and numbers without quotes."
        raise node.error(f'{value or "A value"} in the rows of "{node.id}" does not fit {schema}. {advice}') from None


def first_misfit(run: Run, rows: str, schema: str) -> str | None:
    """Spark does not say which value it refused, so each is parsed alone: one that does not fit leaves no value."""
    given = [{name: value} for row in json.loads(rows) for name, value in row.items() if value is not None]
    texts = F.lit(json.dumps([json.dumps(cell, ensure_ascii=False) for cell in given]))
    cells = run.spark.range(1).select(F.explode(F.from_json(texts, "ARRAY<STRING>")).alias("cell"))
    found = cells.filter(F.to_json(F.from_json("cell", f"STRUCT<{schema}>")) == "{}").first()
    return found[0][1:-1] if found else None


def report_rows_of(node: Node, df: DataFrame) -> None:
    table = table_of(df, MOST_TEST_ROWS + 1, longest=WHOLE_VALUES)
    if len(table["rows"]) > MOST_TEST_ROWS:
        raise node.error(f"A test compares up to {MOST_TEST_ROWS:,} rows, and this node has more.")
    node.run.events.emit("result", node=node.id, value=table)


def report_sample_of(node: Node, df: DataFrame, rows: int) -> None:
    """A source's first rows, for a new test."""
    with node.running():
        sample = {**table_of(df, rows, longest=WHOLE_VALUES), "schema": fields_sql(df.schema)}
    node.run.events.emit("result", node=node.id, value=sample)


@dataclass(eq=False)
class ReportedTarget(Target):
    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        analyse_conditions(self, df, None)
        return df

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        if self.is_keyed:
            return first_rows(self, stage_changes(run, self, df, None))
        if self.replace_where is not None:
            return stage_changes(run, self, df, None)
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        report_rows_of(run.node(self.node), df)
        return Written()
