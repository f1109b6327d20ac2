"""A source that need not exist yet."""

from __future__ import annotations

from collections.abc import Callable

from pyspark.sql import DataFrame

from ..engine.errors import MissingSource
from ..engine.node import Node
from ..engine.options import Options
from .context import ReadContext


def or_no_rows(
    node: Node, path: str, read: Callable[[], DataFrame], *, schema: str | None = None, file_column: str | None = None
) -> DataFrame:
    try:
        return read()
    except MissingSource:
        return ReadContext(node, path, Options(), file_column).no_rows(schema, "does not exist yet")
