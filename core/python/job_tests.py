"""What stands in for sources and destinations in a job's test."""

import json
from dataclasses import dataclass

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .errors import JobError
from .merging import analyse_conditions, refuse_unfit_rows
from .preview_values import table_of
from .run import Run, Target, Written, materialise
from .schemas import backticked

MOST_TEST_ROWS = 10_000


def given_rows(run: Run, node: str, rows: str, *, schema: str | None = None) -> DataFrame:
    """`rows` is a JSON list of objects."""
    names = list(dict.fromkeys(name for row in json.loads(rows) for name in row))
    if not names and schema is None:
        raise JobError(f'With no rows, "{node}" has no columns. Give it {{"schema": "…", "rows": []}}.', node=node)
    kind = F.schema_of_json(rows) if schema is None else F.lit(f"ARRAY<STRUCT<{schema}>>")
    items = F.from_json(F.lit(rows), kind, {"mode": "FAILFAST"})
    df = run.spark.range(1, numPartitions=1).select(F.inline(items))
    for name in names:
        if name not in df.columns:
            raise JobError(f'The test gives "{node}" a column {name}, which its schema lacks. Correct it.', node=node)
    try:
        return materialise(run, df if schema else df.select([backticked(name) for name in names]))
    except Exception as error:
        if "MALFORMED" not in str(error) and not isinstance(error, PySparkException):
            raise
        value = first_misfit(run, rows, schema) if schema else None
        advice = "Correct it. Dates are written as 2026-01-31, and numbers without quotes."
        raise JobError(
            f'{value or "A value"} in the rows of "{node}" does not fit {schema}. {advice}', node=node
        ) from None


def first_misfit(run: Run, rows: str, schema: str) -> str | None:
    """Spark does not say which value it refused, so each is parsed alone: one that does not fit leaves no value."""
    given = [{name: value} for row in json.loads(rows) for name, value in row.items() if value is not None]
    texts = F.lit(json.dumps([json.dumps(cell, ensure_ascii=False) for cell in given]))
    cells = run.spark.range(1).select(F.explode(F.from_json(texts, "ARRAY<STRING>")).alias("cell"))
    found = cells.filter(F.to_json(F.from_json("cell", f"STRUCT<{schema}>")) == "{}").first()
    return found[0][1:-1] if found else None


def report_rows_of(run: Run, node: str, df: DataFrame) -> None:
    table = table_of(df, MOST_TEST_ROWS + 1)
    if len(table["rows"]) > MOST_TEST_ROWS:
        raise JobError(f"A test compares up to {MOST_TEST_ROWS:,} rows, and this node has more.", node=node)
    run.emit("result", node=node, value=table)


@dataclass(eq=False)
class ReportedTarget(Target):
    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        analyse_conditions(self, df, None)
        return df

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        if self.mode == "merge" or self.replace_where is not None:
            refuse_unfit_rows(self, df)
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        report_rows_of(run, self.node, df)
        return Written()
