"""What the `build` of a preview calls in place of writing."""

from __future__ import annotations

from pyspark.sql import DataFrame

from ..engine.json_rows import columns_of, table_of
from ..engine.node import Node


def report_schema(node: Node, df: DataFrame) -> None:
    node.run.events.emit("schema", node=node.id, columns=columns_of(df))


def keep_to_head(node: Node, lines: int) -> None:
    """Lets a source of CSV or JSON lines, which is yet to be read, end after about so many lines."""
    node.run.plan.head_lines[node.id] = lines


def sample_source(node: Node, df: DataFrame, rows: int) -> DataFrame:
    """A source's first rows, saying so if it has more."""
    with node.running():
        if df.limit(rows + 1).count() <= rows:
            return df
    node.run.events.emit("result", node=node.id, value={"sampled": rows})
    return df.limit(rows)


def preview_node(node: Node, df: DataFrame, limit: int) -> None:
    report_schema(node, df)
    with node.running():
        node.run.events.emit("result", node=node.id, value=table_of(df, limit))
