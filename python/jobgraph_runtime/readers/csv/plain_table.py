"""CSV files whose lines are all plain, which Spark's own reader gets right with no check of each row."""

from __future__ import annotations

import re

from pyspark.sql import DataFrame
from pyspark.sql.types import BooleanType, DoubleType, IntegerType, LongType, StringType, StructField, StructType

from ...engine.identifiers import backticked
from ...engine.options import Options
from ..text.files import TextFiles, TextSample, place_items
from ..text.times import parse_times_sql
from ..text.type_inference import TextColumn
from ..text.usual_spellings import DOUBLE
from .inference import inferred_sql, profile_cells
from .layout import CsvLayout, csv_column_names
from .plain_columns import PlainColumn, declared_column, inferred_column
from .plain_lines import PlainLines, may_be_plain
from .records import fixed_options, names_for_spark, value_sql

HARMLESS_OPTIONS = (
    *("sep", "delimiter", "quote", "escape", "header", "encoding", "charset", "nullValue", "mode"),
    *("inferSchema", "exactTypes", "skipTotals", "skipUnits"),
    *("pathGlobFilter", "recursiveFileLookup", "basePath", "modifiedBefore", "modifiedAfter"),
)
"""Any other might change how Spark splits a plain line or converts a value."""
PARSED_BY_SPARK = {type.simpleString(): type for type in (IntegerType(), LongType(), DoubleType(), BooleanType())}


def expect_plain_table(
    files: TextFiles, sample: TextSample, layout: CsvLayout, declared: StructType | None
) -> PlainTable | None:
    """What the files are if they go on as the sample starts, which only `scan_lines` can tell."""
    context = files.context
    if files.is_wide or context.options.without(*HARMLESS_OPTIONS) or not may_be_plain(layout):
        return None
    has_header, missing = context.options.flag("header", True), context.options.find("nullValue")
    lines = list(filter(None, re.split(r"\r\n|\r|\n", sample.text)[has_header:]))
    records = [record.cells for record in layout.dialect.parse("\n".join(lines))[0]]
    if any(len(cells) != layout.width for cells in records):
        return None
    values = [[row[at] for row in records if row[at] not in ("", missing)] for at in range(layout.width)]
    columns = (
        declared_columns(files, layout, values, declared)
        if declared
        else inferred_columns(files, sample, layout, values)
    )
    if columns is None:
        return None
    every = [columns.get(at, PlainColumn()) for at in range(layout.width)]
    expected = PlainLines(layout, every, missing, quotes_all=any('"' in line for line in lines))
    # The scan counts on the header being the one line that is not plain.
    if not expected.match_all(lines) or (has_header and expected.match_all([layout.first_line or ""])):
        return None
    return PlainTable(files, sample, layout, columns, expected, len(lines))


def declared_columns(
    files: TextFiles, layout: CsvLayout, values: list[list[str]], declared: StructType
) -> dict[int, PlainColumn] | None:
    """By position in the file, and in the schema's order."""
    options, names = files.context.options, [name.lower() for name in csv_column_names(layout.header)]
    if not options.flag("header", True):
        names = [name.lower() for name in declared.names] if len(declared) == layout.width else []
    columns = {}
    for field in declared:
        if field.name.lower() in names:
            at, is_exact = names.index(field.name.lower()), options.flag("exactTypes")
            if column := declared_column(field.dataType, values[at], layout.dialect.separator, is_exact=is_exact):
                columns[at] = column
    return columns if len(columns) == len(declared) else None


def inferred_columns(
    files: TextFiles, sample: TextSample, layout: CsvLayout, values: list[list[str]]
) -> dict[int, PlainColumn]:
    """By position, those whose first values settle their type."""
    if not files.context.options.flag("inferSchema", True):
        return {at: PlainColumn() for at, name in enumerate(layout.header) if any(map(str.strip, [name, *values[at]]))}
    names, texts = csv_column_names(layout.header), files.listing.earlier_texts
    found = {at: inferred_column(values[at], are_all=sample.is_all) for at in range(layout.width)}
    return {at: column for at, column in found.items() if column and not (column.regex and names[at].lower() in texts)}


class PlainTable:
    def __init__(
        self,
        files: TextFiles,
        sample: TextSample,
        layout: CsvLayout,
        columns: dict[int, PlainColumn],
        lines: PlainLines,
        sampled_rows: int,
    ) -> None:
        self.files = files
        self.context = files.context
        self.sample = sample
        self.layout = layout
        self.columns = columns
        self.lines = lines
        self.sampled_rows = sampled_rows
        self.names = csv_column_names(layout.header)
        self.values = [value_sql(self.context, f"_cell{at}") for at in range(layout.width)]
        self.rows, self.partitions = self.load()

    def load(self) -> tuple[DataFrame, list[str]]:
        """Comes before the scan, so that the rows are of no file that arrived too late for that."""
        listing, options = self.files.listing, self.context.options.without("delimiter", "nullValue")
        # Spark Connect lists a folder again for each query, and a whole sample stands in for the scan.
        if (self.context.run.on_connect or self.sample.is_all) and not listing.is_one_file:
            listing = listing.named(listing.files)
        cells, has_header = [f"_cell{at}" for at in range(self.layout.width)], options.flag("header", True)
        names = (has_header and names_for_spark(listing, self.layout, options)) or cells
        typed = {} if self.context.options.find("nullValue") else self.columns
        types = [PARSED_BY_SPARK.get(typed.get(at, PlainColumn()).type, StringType()) for at in range(len(cells))]
        fixed = {**fixed_options(self.layout.dialect), "header": has_header, "mode": "FAILFAST"}
        rows = listing.load("csv", Options(fixed).over(options), StructType(list(map(StructField, names, types))))
        partitions, folded = rows.columns[len(cells) :], [name.lower() for name in self.names]
        return rows.toDF(*cells, *partitions), [name for name in partitions if name.lower() not in folded]

    def with_declared_types(self, declared: StructType) -> DataFrame:
        named = [f"{self.typed(at, name)} AS {backticked(name)}" for at, name in zip(self.columns, declared.names)]
        return self.rows.selectExpr(*named, *self.context.file_items(declared.names))

    def with_inferred_types(self) -> DataFrame:
        context, typed = self.context, {at: self.typed(at, self.names[at]) for at in self.columns}
        unsettled = [at for at in range(self.layout.width) if at not in typed]
        rows = self.rows.selectExpr("*", *place_items(self.files.listing, splits=False))
        profile = profile_cells(self.files, self.sample, rows, [self.values[at] for at in unsettled])
        if any(column.type == DOUBLE.type for column in self.columns.values()):
            profile.columns[len(unsettled)] = DOUBLE.stats  # It shows the others the decimal mark.
        for position, at in enumerate(unsettled):
            name, separator = self.names[at], self.layout.dialect.separator
            column = TextColumn(context, profile, position, name, self.values[at], separator)
            if column.patterns or self.layout.header[at].strip() or not context.options.flag("header", True):
                typed[at] = inferred_sql(self.files, column)
        named = [f"{typed[at]} AS {backticked(self.names[at])}" for at in sorted(typed)]
        file = context.file_items([*self.names, *self.partitions])
        return self.rows.selectExpr(*named, *map(backticked, self.partitions), *file)

    def typed(self, at: int, name: str) -> str:
        type = self.columns[at].type
        if type.startswith(("date", "timestamp")):
            return parse_times_sql(self.context, name, self.values[at], ["year first"], type, is_known=True)
        return f"CAST({self.values[at]} AS {type})"
