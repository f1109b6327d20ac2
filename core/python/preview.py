"""What the `build` of a preview calls in place of writing."""

from pyspark.sql import DataFrame

from .preview_values import columns_of, table_of
from .run import Run


def report_schema(run: Run, node: str, df: DataFrame) -> None:
    run.emit("schema", node=node, columns=columns_of(df))


def sample_source(run: Run, node: str, df: DataFrame, rows: int) -> DataFrame:
    """A source's first rows, saying so if it has more."""
    with run.working_on(node):
        if df.limit(rows + 1).count() <= rows:
            return df
    run.emit("result", node=node, value={"sampled": rows})
    return df.limit(rows)


def preview_node(run: Run, node: str, df: DataFrame, limit: int) -> None:
    report_schema(run, node, df)
    with run.working_on(node):
        run.emit("result", node=node, value=table_of(df, limit))
