"""Reads XML. Top-level values are read as text and then typed, since Spark itself turns 00123 into 123."""

from __future__ import annotations

import re
from urllib.parse import quote

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType, StringType, StructField, StructType

from ..engine.identifiers import backticked
from ..engine.literals import sql_value
from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from ..stores.xml import invalid_xml_name
from .context import ReadContext
from .listing import Listing, file_name, list_files
from .text.declared_types import read_declared
from .text.files import TextFiles
from .text.profiling import TextProfile
from .text.type_inference import TextColumn


def read_xml(
    node: Node,
    path: str,
    *,
    options: GivenOptions = None,
    schema: str | None = None,
    file_column: str | None = None,
    listing: Listing | None = None,
) -> DataFrame:
    context = ReadContext(node, path, Options(options), file_column)
    files = TextFiles(list_files(context, "xml", listing))
    if not files.listing.files:
        return context.no_rows(schema)
    files.refuse_bad_bytes()
    given = Options({"inferSchema": False}).over(context.options.over({"mode": "FAILFAST"}))
    declared = context.parse_schema(schema) if schema else None
    if declared and (name := invalid_xml_name(declared, given)):
        raise context.error(f"The schema has the column {name!r}, which cannot be a name in XML.", "schema")
    df = files.listing.load("xml", given, declared and StructType(list(map(as_text, declared))))
    refuse_other_row_tag(files, df.columns)
    if not df.columns:
        return context.no_rows(None, f"has no element named {given.find('rowTag')}")
    # Spark 3.5's connector tells no row's file.
    file = sql_value(quote(path)) if node.run.spark.version.startswith("3.") else "_metadata.file_path"
    rows = df.selectExpr("*", f"{file} AS _file")
    if declared:
        return read_declared(context, rows, [(backticked(column.name), column) for column in declared], ",")
    texts = [column.name for column in df.schema if isinstance(column.dataType, StringType)]
    file_items = context.file_items(df.columns, "_file")
    if not texts or not context.options.flag("inferSchema", True):
        return rows.selectExpr(*map(backticked, df.columns), *file_items)
    profile = TextProfile(context, rows, list(map(backticked, texts))).measure()
    typed = {name: TextColumn(context, profile, at, name, backticked(name), ",") for at, name in enumerate(texts)}
    values = [
        f"{typed[name].inferred()} AS {backticked(name)}" if name in typed else backticked(name) for name in df.columns
    ]
    return rows.selectExpr(*values, *file_items)


def as_text(column: StructField) -> StructField:
    return StructField(column.name, StringType()) if isinstance(column.dataType, AtomicType) else column


def refuse_other_row_tag(files: TextFiles, columns: list[str]) -> None:
    """A file without the row's element has no rows, unless it has that in another letter case, or has its columns."""
    tag = files.context.options.find("rowTag") or "ROW"
    names = "|".join(re.escape(name) for name in [tag, *columns])
    attributes = "|".join(re.escape(name[1:]) for name in columns if name.startswith("_")) or "(?!)"
    has_tag = F.max(F.col("value").rlike(rf"<{re.escape(tag)}(?![^\s/>])"))
    has_rows = F.max(F.col("value").rlike(rf"(?iu)<(?:[\w.-]+:)?(?:{names})(?![^\s/>])|\s(?:{attributes})\s*="))
    found = files.text().groupBy("_file").agg((has_rows & ~has_tag).alias("is_missed"))
    for uri, _ in found.filter("is_missed").take(1):
        raise files.context.error(
            f"{file_name(uri)} has no element named {tag}, so its rows would be missed. Set the option rowTag to the "
            "element that holds one row, with the file's letter case and prefix."
        )
