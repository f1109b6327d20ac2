"""Has Spark split CSV files of one layout into cells of text."""

from __future__ import annotations

import re
from urllib.parse import unquote

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from ...engine.identifiers import backticked
from ...engine.literals import sql_value
from ...engine.options import Options
from ..context import ReadContext
from ..listing import Listing
from ..text.files import drop_first_rows, place_items
from ..text.profiling import matches_whole
from .layout import CsvDialect, CsvLayout
from .totals import totals_sql

LONGEST_METHOD = "spark.sql.codegen.hugeMethodLimit"
PADDING = r"[ \t\r\n\u00A0\uFEFF]"


def read_records(listing: Listing, layout: CsvLayout, *, multi_line: bool) -> tuple[DataFrame, list[str]]:
    """The rows below the header, and their partition columns.

    A row has `_cell0` and so on, `_malformed`, `_file`, `_split`, and the columns of `totals_sql`.
    """
    context, dialect = listing.context, layout.dialect
    has_header = context.options.flag("header", True)
    cells = [f"_cell{position}" for position in range(layout.width)]
    is_exact = context.is_strict and not layout.titles  # A title may use quotes as prose does.
    found = {
        "ignoreLeadingWhiteSpace": dialect.padded,
        "ignoreTrailingWhiteSpace": dialect.padded and any(cell[-1:] == " " for cell in layout.header),
        "unescapedQuoteHandling": "RAISE_ERROR" if is_exact else None,
    }
    options = context.options.without("delimiter", "nullValue").over(found)
    names = names_for_spark(listing, layout, options) if has_header else None
    fixed = {**fixed_options(dialect), "header": names is not None, "multiLine": multi_line, "mode": "PERMISSIVE"}
    schema = StructType([StructField(name, StringType()) for name in [*(names or cells), "_malformed"]])
    rows = listing.load("csv", Options(fixed).over(options), schema)
    partitions = rows.columns[len(schema) :]
    rows = rows.selectExpr("*", *place_items(listing, splits=True)).toDF(
        *cells, "_malformed", *partitions, "_file", "_split"
    )
    if multi_line:  # In this mode Spark keeps the byte order mark, and the CR of mixed line ends.
        rows = rows.withColumn(cells[0], F.regexp_replace(cells[0], '^\ufeff(?:"(.*)"$)?', "$1"))
        rows = rows.withColumn(cells[-1], F.nullif(F.regexp_replace(cells[-1], r"\r\z", ""), F.lit("")))
    # These filters name every cell, and Spark would restate them for every subset of the columns that get an alias.
    context.run.settings.prefer("spark.sql.constraintPropagation.enabled", "false")
    # Spark would fuse all the work on a wide row into one method, and the JVM compiles none above 8,000 bytes.
    if context.run.settings.get(LONGEST_METHOD) is None:
        context.run.settings.prefer(LONGEST_METHOD, "8000")
    rows = rows.filter(is_filled_sql(layout, cells))
    if names is None:
        rows = drop_first_rows(rows, layout.titles + has_header)
    if has_header and len(layout.header) > 1:  # Files that were joined end to end repeat the header.
        rows = rows.filter(f"NOT ({has_cells_sql(cells, layout.header)})")
    if layout.units:
        rows = rows.filter(f"NOT ({has_cells_sql(cells, layout.units + [''] * layout.width)})")
    if context.mode == "DROPMALFORMED":
        rows = rows.filter("_malformed IS NULL")
    extra = cells[len(layout.header) :]
    kept = [*cells[: len(layout.header)], *map(backticked, partitions), "_file", "_split"]
    malformed = f"coalesce({', '.join(['_malformed', *extra])}) AS _malformed"
    return rows.selectExpr(*kept, malformed, *totals_sql(cells, dialect.separator)), partitions


def fixed_options(dialect: CsvDialect) -> dict[str, object]:
    return {
        "sep": dialect.separator.replace("\\", "\\\\"),
        "escape": dialect.escape,
        "columnNameOfCorruptRecord": "_malformed",
        "enforceSchema": True,
    }


def names_for_spark(listing: Listing, layout: CsvLayout, options: Options) -> list[str] | None:
    """The header as Spark will see it, if it can skip that itself. It logs a warning wherever the names differ."""
    names = [cell.rstrip() if options.flag("ignoreTrailingWhiteSpace") else cell for cell in layout.header]
    folded = {name.lower() for name in names}
    folders = {name.lower() for file in listing.files for name in re.findall(r"([^/=]+)=", unquote(file))}
    is_usable = len(folded) == layout.width and not folded & {*folders, "_malformed", "_metadata"}
    return names if layout.starts_with_header and is_usable else None


def is_filled_sql(layout: CsvLayout, cells: list[str]) -> str:
    """Whether a record is a row. It needs every cell, so that Spark cannot overlook a fault in unused columns."""
    dialect, listed = layout.dialect, ", ".join(cells)
    has_content = sql_value(rf"[^\s\uFEFF{re.escape(dialect.separator + dialect.quote)}]")
    # Spark itself skips blank lines, and in one column a pair of quotes is the only way to write NULL.
    is_null = " OR _malformed IS NULL" if len(cells) == 1 and not layout.titles else ""
    has_text = f"ascii(coalesce({listed})) > 32 OR concat_ws('', {listed}) RLIKE '\\\\S'"
    return f"{has_text} OR _malformed RLIKE {has_content}{is_null}"


def has_cells_sql(cells: list[str], texts: list[str]) -> str:
    """Whether a row starts with these cells, in any letter case and padding."""
    wanted = [text.strip().lower() for text in texts[: len(cells)]]
    at = next((at for at, text in enumerate(wanted) if text), 0)
    # It spares other rows lower(), which is slow to load.
    is_possible = matches_whole(
        f"coalesce({cells[at]}, '')", f"(?iu){PADDING}*{re.escape(texts[at].strip())}{PADDING}*"
    )
    own = f"array_join(array({', '.join(cells[: len(wanted)])}), char(31), '')"
    padding = sql_value(rf"(?<![^\x1f]){PADDING}++|(?<!{PADDING}){PADDING}++(?![^\x1f])")
    return f"{is_possible} AND lower(regexp_replace({own}, {padding}, '')) = {sql_value(chr(31).join(wanted))}"


def value_sql(context: ReadContext, cell: str) -> str:
    missing = context.options.find("nullValue")
    return f"nullif({cell}, {sql_value(missing)})" if missing else cell
