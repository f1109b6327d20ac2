"""Reads the file formats other than CSV and JSON."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql.types import StringType

from ..engine.identifiers import backticked
from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from .context import ReadContext, file_pattern, load_files
from .text.files import TextFiles, drop_first_rows
from .text.profiling import TextProfile
from .text.type_inference import TextColumn


def read_files(
    node: Node, path: str, *, format: str, options: GivenOptions = None, schema: str | None = None
) -> DataFrame:
    """Reads files that carry their own types. A column that only some of them have is kept."""
    context = ReadContext(node, path, Options(options))
    source = "binaryFile" if format == "binary" else format
    df = load_files(context, file_pattern(context), source, context.options.over({"mergeSchema": True}))
    if format != "avro":
        node.run.plan.row_counters[node.id] = df.count
    return context.conform(df, schema)


def read_txt(
    node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None, skip_rows: int = 0
) -> DataFrame:
    context = ReadContext(node, path, Options(options))
    files = TextFiles(context)
    files.refuse_bad_bytes()
    lines = drop_first_rows(files.text(whole_files=context.options.flag("wholetext")), skip_rows)
    return context.conform(lines.drop("_file", "_split"), schema)


def read_xml(node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    """Reads all as text, since Spark's own inference turns 00123 into 123, then types the top-level columns."""
    context = ReadContext(node, path, Options(options))
    files = TextFiles(context)
    files.refuse_bad_bytes()
    given = Options({"inferSchema": False}).over(context.options.over({"mode": "FAILFAST"}))
    if schema:
        return files.load("xml", given, context.parse_schema(schema))
    df = files.load("xml", given)
    if not df.columns:
        context.warn(f"{path} has no element named {given.find('rowTag')}, so it has no rows. Check the option rowTag.")
    texts = [column.name for column in df.schema if isinstance(column.dataType, StringType)]
    if not texts or not context.options.flag("inferSchema", True):
        return df
    profile = TextProfile(context, df.selectExpr("*", "input_file_name() AS _file"), list(map(backticked, texts)))
    typed = {name: TextColumn(context, profile, at, name, backticked(name), ",") for at, name in enumerate(texts)}
    return df.selectExpr(
        *(
            f"{typed[name].inferred() if name in typed else backticked(name)} AS {backticked(name)}"
            for name in df.columns
        )
    )
