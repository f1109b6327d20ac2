"""Reads CSV as its author meant it, or says why it cannot."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from ...engine.identifiers import backticked
from ...engine.literals import sql_value
from ...engine.node import Node
from ...engine.options import GivenOptions, Options
from ..context import ReadContext
from ..text.files import (
    FILE_AND_SPLIT,
    TextFiles,
    TextSample,
    drop_first_rows,
    excerpt,
    file_name,
    no_rows,
    number_rows,
)
from ..text.profiling import TextProfile
from ..text.type_inference import TextColumn, keep_fitting_rows
from .layout import CsvLayout, csv_column_names, find_csv_layout
from .totals import CsvTotals

CSV_OPTIONS_REPLACED = {
    "locale": "the option decimal",
    "timeZone": "spark.sql.session.timeZone in spark.configs",
    "timestampNTZFormat": "the option timestampFormat",
}
"""Spark reads only text here, so these options of its own would be ignored."""


def read_csv(
    node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None, skip_rows: int = 0
) -> DataFrame:
    """Finds the layout in a sample, then checks every row and chooses the types in one pass."""
    context = ReadContext(node, path, Options(options))
    for option, remedy in CSV_OPTIONS_REPLACED.items():
        if context.options.find(option):
            raise context.error(f"The option {option} does not apply to a CSV source. In its place, set {remedy}.")
    files = TextFiles(context)
    sample = files.sample()
    layout = find_csv_layout(context, sample, skip_rows)
    if layout is None:
        return no_rows(context, schema)
    table = CsvTable(files, sample, layout)
    infers = context.options.flag("inferSchema", True)
    with table.explaining_quotes():
        rows, values = table.rows(), table.values()
        profiled = rows.coalesce(1) if sample.is_all else rows  # Saves the shuffle.
        profile = table.profile(profiled, classify=infers or bool(schema))

    names = csv_column_names(layout.header)
    separator = layout.dialect.separator
    columns = [TextColumn(context, profile, at, name, values[at], separator) for at, name in enumerate(names)]
    folders = enumerate(rows.columns[layout.width + 1 : -2], layout.width + 1)
    partitions = {name: at for at, name in folders if name.lower() not in map(str.lower, names)}
    if not schema:
        kept = [c for c in columns if c.patterns or layout.header[c.position].strip() or not table.has_header]
        typed = [f"{column.inferred() if infers else column.value} AS {backticked(column.name)}" for column in kept]
        return rows.selectExpr(*typed, *map(backticked, partitions))

    declared = context.parse_schema(schema)
    for name, at in partitions.items():
        columns.append(TextColumn(context, profile, at, name, table.partition_value(name), separator))
    if table.has_header:
        remedy = ", or set the option header to false and skip_rows to 1 to match the columns by position"
        columns = [columns[at] for at in context.find_declared(declared, [*names, *partitions], remedy)]
    elif len(declared) not in (len(names), len(columns)):
        message = f"The schema has {len(declared)} columns, but the rows of {sample.file} have {len(names)} values."
        raise context.error(f"{message} Declare every column, in order.", "schema")
    pairs = list(zip(columns, declared))
    typed = [f"{column.declared(to.dataType)} AS {backticked(to.name)}" for column, to in pairs]
    return keep_fitting_rows(context, rows, pairs).selectExpr(*typed)


class CsvTable:
    """A source's files, as cells of text."""

    def __init__(self, files: TextFiles, sample: TextSample, layout: CsvLayout) -> None:
        self.files = files
        self.context = files.context
        self.sample = sample
        self.layout = layout
        self.cells = [f"_cell{position}" for position in range(layout.width)]
        self.has_header = self.context.options.flag("header", True)
        self.multi_line = self.needs_multi_line()
        self.totals = CsvTotals(self.context, self.cells, layout.dialect.separator)

    def needs_multi_line(self) -> bool:
        """Only a quoted line break, anywhere in the files, is worth giving up reading each in parallel."""
        dialect, options = self.layout.dialect, self.context.options
        if self.files.is_wide:
            return True
        found = self.layout.has_line_breaks
        if not self.sample.is_all and dialect.quote:
            quote, separator = re.escape(dialect.quote), re.escape(dialect.separator)
            line = F.col("value")
            if dialect.escape != dialect.quote:
                line = F.regexp_replace(line, f"{re.escape(dialect.escape)}.", "")
            is_odd = (F.octet_length(line) - F.octet_length(F.replace(line, F.lit(dialect.quote)))) % 2 == 1
            opens = line.rlike(f"(?:^|{separator}) *{quote}[^{quote}]*+(?:{quote}{quote}[^{quote}]*+)*+$")
            closes = line.rlike(f"{quote} *(?:{separator}|$)")
            odd_lines = self.files.text().filter(is_odd & (opens | closes)).select("_file", opens.alias("opens"))
            opened = odd_lines.groupBy("_file").agg(F.count("*").alias("lines"), F.max("opens").alias("opens"))
            count, unclosed = (
                opened.filter("opens").selectExpr("count(1)", "min(IF(lines % 2 = 1, _file, NULL))").head(1)[0]
            )
            if unclosed and self.context.is_strict:
                raise self.quoting_error(file_name(unclosed))
            found = count > 0
        if found and not options.flag("multiLine", True) and self.context.is_strict:
            message = f"{self.context.path} has line breaks inside quoted values. Remove the option multiLine."
            raise self.context.error(message)
        return options.flag("multiLine", found)

    def records(self, *, without_first: bool) -> DataFrame:
        """Each record that is not empty: its cells, `_malformed`, any partition columns, `_file` and `_split`."""
        dialect, context = self.layout.dialect, self.context
        is_exact = context.is_strict and not self.layout.titles  # A title may use quotes as prose does.
        found = {
            "ignoreLeadingWhiteSpace": dialect.padded,
            "ignoreTrailingWhiteSpace": dialect.padded and any(cell[-1:] == " " for cell in self.layout.header),
            "unescapedQuoteHandling": "RAISE_ERROR" if is_exact else None,
        }
        fixed = {
            "sep": dialect.separator.replace("\\", "\\\\"),
            "escape": dialect.escape,
            "header": without_first,
            "multiLine": self.multi_line,
            "mode": "PERMISSIVE",
            "columnNameOfCorruptRecord": "_malformed",
            "enforceSchema": True,
        }
        options = Options(fixed).over(context.options.without("delimiter", "nullValue").over(found))
        schema = StructType([StructField(name, StringType()) for name in [*self.cells, "_malformed"]])
        records = self.files.load("csv", options, schema).selectExpr("*", *FILE_AND_SPLIT)
        if self.multi_line:  # In this mode Spark keeps the byte order mark, and the CR of mixed line ends.
            first, last = self.cells[0], self.cells[-1]
            records = records.withColumn(first, F.regexp_replace(first, '^\ufeff(?:"(.*)"$)?', "$1"))
            records = records.withColumn(last, F.nullif(F.regexp_replace(last, r"\r\z", ""), F.lit("")))
        # This filter also needs every cell, so that Spark cannot overlook a fault in columns that the job leaves out.
        has_content = sql_value(rf"[^\s\uFEFF{re.escape(dialect.separator + dialect.quote)}]")
        return records.filter(f"concat_ws('', {', '.join(self.cells)}) RLIKE '\\\\S' OR _malformed RLIKE {has_content}")

    def rows(self) -> DataFrame:
        """The records below the header."""
        layout = self.layout
        if self.has_header and not self.sample.is_alone:
            self.refuse_other_headers()
        if layout.starts_at_top:
            rows = self.records(without_first=self.has_header)
        else:
            rows = drop_first_rows(self.records(without_first=False), layout.titles + self.has_header)
        if self.has_header and len(layout.header) > 1:  # Files that were joined end to end repeat the header.
            rows = rows.filter(f"NOT ({self.has_cells(layout.header)})")
        if layout.units:
            rows = rows.filter(f"NOT ({self.has_cells(layout.units + [''] * layout.width)})")
        if self.context.options.flag("skipTotals"):
            rows = self.totals.leave_out(rows)
        return rows.filter("_malformed IS NULL") if self.context.mode == "DROPMALFORMED" else rows

    def has_cells(self, texts: list[str]) -> str:
        """SQL for whether a row starts with these cells, in any letter case and padding."""
        wanted = [sql_value(text.strip().lower()) for text in texts[: len(self.cells)]]
        cells = [f"lower(btrim(coalesce({cell}, ''), ' \\t\\r\\n\\u00A0\\uFEFF'))" for cell in self.cells]
        return f"{cells[0]} = {wanted[0]} AND array({', '.join(cells[: len(wanted)])}) = array({', '.join(wanted)})"

    def refuse_other_headers(self) -> None:
        headers = number_rows(self.records(without_first=False)).filter(f"_row = {self.layout.titles + 1}")
        separator = self.layout.dialect.separator
        text = F.coalesce("_malformed", F.concat_ws(separator, *self.cells))
        others = headers.filter(f"NOT ({self.has_cells(self.layout.header)})")
        for header, uri in others.select(excerpt(text), "_file").take(1):
            raise self.context.error(
                f"The header of {file_name(uri)} is {header.strip()!r}, but that of {self.sample.file} is "
                f"{separator.join(self.layout.header)[:120]!r}. Narrow the path to files with the same columns in "
                "the same order, and stack the others with a second source and a union.",
                "path",
            )

    def values(self) -> list[str]:
        missing = self.context.options.find("nullValue")
        return [f"nullif({cell}, {sql_value(missing)})" if missing else cell for cell in self.cells]

    def partition_value(self, name: str) -> str:
        return f"CAST({backticked(name)} AS STRING)"

    def profile(self, rows: DataFrame, *, classify: bool) -> TextProfile:
        """Profiles the cells, and refuses totals, and what does not fit the header or the encoding."""
        width, named = self.layout.width, len(self.layout.header)
        partitions = map(self.partition_value, rows.columns[width + 1 : -2])
        malformed = "_malformed" if named == width else f"coalesce(_malformed, {self.cells[-1]})"
        columns = [*self.values(), malformed, *partitions]
        suspicion_at, count_at = len(columns), len(columns) + 1
        profile = TextProfile(self.context, rows, [*columns, self.totals.suspicion(), "'1'"], classify=classify)
        if any("damaged" in patterns for patterns in profile.columns.values()):
            self.files.refuse_bad_bytes()
        if profile.columns[suspicion_at]:
            self.totals.report(rows)
        if profile.columns[width] and self.context.is_strict:
            row, file = profile.example(width, *profile.columns[width])
            raise self.context.error(
                f"A row of {file} does not have the {named} values of the {'header' if self.has_header else 'first'}: "
                f"{row!r}. Correct the file, or set the option sep if {self.layout.dialect.separator!r} is not its "
                "separator. To go on regardless, set the option mode: DROPMALFORMED leaves such rows out, and "
                "PERMISSIVE keeps the values that fit."
            )
        if self.context.is_strict:
            count = sum(pattern.count for pattern in profile.columns[count_at].values())
            self.context.run.plan.row_counters[self.context.node.id] = lambda: count
        return profile

    @contextmanager
    def explaining_quotes(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if "Unescaped quote character" not in str(error):
                raise
            place = re.search(r"reading file (\S+?)\.?\s", str(error))
            raise self.quoting_error(file_name(place[1]) if place else self.context.path) from None

    def quoting_error(self, file: str) -> Exception:
        return self.context.error(
            f"{file} has a quoted value that does not end at a separator. Correct the file; or set the option escape "
            "to the character that comes before its inner quotes, or quote to empty text if quotes mean nothing in it."
        )
