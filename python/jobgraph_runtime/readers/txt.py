"""Reads files as lines of text."""

from __future__ import annotations

from pyspark.sql import DataFrame

from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from .context import ReadContext
from .listing import Listing, list_files
from .text.files import TextFiles, drop_first_rows


def read_txt(
    node: Node,
    path: str,
    *,
    options: GivenOptions = None,
    schema: str | None = None,
    skip_rows: int = 0,
    file_column: str | None = None,
    listing: Listing | None = None,
) -> DataFrame:
    context = ReadContext(node, path, Options(options), file_column)
    files = TextFiles(list_files(context, "txt", listing))
    files.refuse_bad_bytes()
    lines = drop_first_rows(files.text(whole_files=context.options.flag("wholetext"), splits=skip_rows > 0), skip_rows)
    lines = lines.selectExpr("*", *context.file_items(lines.columns, "_file"))
    return context.conform(lines.drop("_file", "_split"), schema)
