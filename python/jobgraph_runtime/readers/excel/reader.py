"""Spark fetches the workbooks' bytes, from wherever it can read; the script parses them, and hands the rows back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType

from ...engine.local_rows import text_rows
from ...engine.node import Node
from ...engine.options import GivenOptions, Options
from ...stores.workbook import MAX_CELLS, MAX_FILE_BYTES, WorkbookError, column_letters, too_large
from ..context import ReadContext
from ..listing import Listing, file_name, list_files
from ..text.declared_types import changes_sql
from ..text.profiling import TextProfile
from ..text.type_inference import TextColumn
from .cell_types import cell_text, column_type, kind_of, kind_spelled_by
from .layout import SheetTable, cell_at, find_table
from .sheet import Area, parse_area, read_sheet

BINARY_COLUMNS = ("path", "modificationTime", "length", "content")
OWNER_FILE = r"/~\$[^/]*$"
"""What Excel keeps beside a workbook that is open."""


@dataclass
class SourceSheet:
    file: str
    full_path: str
    table: SheetTable
    left: int
    partitions: dict[str, Any]

    def values(self, name: str) -> list[Any]:
        """A column's cells, whatever the letter case of its name."""
        rows = self.table.rows
        if (position := self.position(name)) is not None:
            return [cell_at(row.cells, position) for row in rows]
        return [self.partitions.get(name)] * len(rows)

    def position(self, name: str) -> int | None:
        return next((at for own, at in self.table.columns.items() if own.lower() == name.lower()), None)


def read_excel(
    node: Node,
    path: str,
    *,
    options: GivenOptions = None,
    schema: str | None = None,
    file_column: str | None = None,
    listing: Listing | None = None,
) -> DataFrame:
    context = ReadContext(node, path, Options(options), file_column)
    sheets = [sheet for sheet in read_sheets(context, listing) if sheet.table.columns]
    if not sheets:
        return context.no_rows(schema)
    names = column_names(context, sheets)
    declared = context.parse_schema(schema) if schema else None
    if declared and context.options.flag("header", True):
        names = [names[at] for at in context.find_declared(declared, names)]
    elif declared and len(declared) != len(names):
        cause = f"The schema has {len(declared)} columns, and {path} has {len(names)}."
        raise context.error(f"{cause} Without a header they match by position: list all, or set range.", "schema")
    columns = [column_values(context, sheets, name) for name in names]
    places = [f"row {row.number} of {sheet.file}" for sheet in sheets for row in sheet.table.rows] if declared else []
    files = [sheet.full_path for sheet in sheets for _ in sheet.table.rows] if file_column else []
    texts = text_rows(node.run, zip(*(map(cell_text, values) for values in [*columns, *filter(None, [files, places])])))
    node.run.plan.row_counters[node.id] = lambda: len(columns[0])
    if declared:
        typed = [as_declared(context, texts, at, to.name, to.dataType) for at, to in enumerate(declared)]
    else:
        types = (inferred_type(context, sheets, name, values) for name, values in zip(names, columns))
        typed = [F.col("cells")[at].cast(type).alias(name) for at, (name, type) in enumerate(zip(names, types))]
    file_names = context.file_names(declared.names if declared else names)
    return texts.select(*typed, *(F.expr(f"cells[{len(columns)}] AS {name}") for name in file_names))


def read_sheets(context: ReadContext, listing: Listing | None) -> Iterator[SourceSheet]:
    options, cells_left, file = context.options, MAX_CELLS, context.path
    try:
        area, header_row = area_of(options)
        files = (
            list_files(context, "xlsx", listing).load("binaryFile", options).filter(~F.col("path").rlike(OWNER_FILE))
        )
        for found in sorted(files.drop("content").collect(), key=lambda row: row["path"]):
            file = file_name(found["path"]).removeprefix(f"{context.run.paths.base.rstrip('/')}/")
            if found["length"] > MAX_FILE_BYTES:
                raise too_large(f"it has more than {MAX_FILE_BYTES >> 20} MB")
            # With its length, Spark opens no other file.
            own = files.filter((F.col("length") == found["length"]) & (F.col("path") == found["path"]))
            content = bytes(own.select("content").collect()[0][0])
            partitions = {name: value for name, value in found.asDict().items() if name not in BINARY_COLUMNS}
            sheet = read_sheet(content, options.find("sheet") or None, area, cells_left)
            cells_left -= sheet.cells_seen
            if sheet.other_names and not options.find("sheet"):
                others = ", ".join(f'"{name}"' for name in sheet.other_names)
                context.warn(f'Of {file}, the sheet "{sheet.name}" is read, and not {others}. Set the option sheet.')
            yield SourceSheet(
                file, file_name(found["path"]), find_table(sheet.rows, options, header_row), area.left, partitions
            )
    except WorkbookError as error:
        raise context.error(f"{file} {error}", error.field) from None


def area_of(options: Options) -> tuple[Area, int | None]:
    """The cells to read, and the number of the header's row if the options give one."""
    cells, header_row = options.find("range"), (options.find("headerRow") or "").strip()
    area = parse_area(cells) if cells else Area()
    if not header_row:
        return area, area.top if re.match(r"[^:]*\d", cells or "") else None
    if not header_row.isdecimal() or not area.top <= int(header_row) <= area.bottom:
        raise WorkbookError(f'has no row "{header_row}" to read. Set headerRow from {area.top} to {area.bottom}.')
    return area._replace(top=int(header_row)), int(header_row)


def column_names(context: ReadContext, sheets: list[SourceSheet]) -> list[str]:
    """Those of all the files, in the order and spelling in which they first appear."""
    names: dict[str, str] = {}
    for sheet in sheets:
        if names and not any(name.lower() in names for name in sheet.table.columns):
            cause = f"The header of {sheet.file} shares no name with that of {sheets[0].file}."
            raise context.error(f"{cause} Narrow the path to the files of one table.", "path")
        names |= {name.lower(): name for name in sheet.table.columns if name.lower() not in names}
    for sheet in sheets:
        if lacking := [name for name in names.values() if sheet.position(name) is None]:
            context.warn(f"{sheet.file} has no column {' or '.join(lacking)}, so its rows have NULL there.")
    return [*names.values(), *(name for name in sheets[0].partitions if name.lower() not in names)]


def column_values(context: ReadContext, sheets: list[SourceSheet], name: str) -> list[Any]:
    missing = context.options.find("nullValue")
    return [None if value == missing else value for sheet in sheets for value in sheet.values(name)]


def inferred_type(context: ReadContext, sheets: list[SourceSheet], name: str, values: list[Any]) -> str:
    if not context.options.flag("inferSchema", True):
        return "string"
    present = [value for value in values if value is not None]
    kinds = Counter(map(kind_of, present))
    if len(kinds) > 1:
        usual = kinds.most_common(1)[0][0]
        odd = next(at for at, value in enumerate(values) if value is not None and kind_of(value) != usual)
        sheet, row = [(sheet, row) for sheet in sheets for row in sheet.table.rows][odd]
        place = f"{column_letters(sheet.left + (sheet.position(name) or 0))}{row.number} of {sheet.file}"
        context.warn(
            f"The column {name} is read as text: it has {usual}, but {place} has {str(cell_text(values[odd]))[:60]!r}. "
            "Declare a schema, set nullValue if that stands for no value, or set range if it is no part of the table."
        )
    elif kind := kind_spelled_by(present):
        context.warn(
            f"The column {name} of {context.path} is read as text: its {kind}, such as {present[0]!r}, are stored as "
            "text. Declare its type in a schema, or convert it in a step."
        )
    return column_type(present)


def as_declared(context: ReadContext, texts: DataFrame, position: int, name: str, type: DataType) -> Column:
    """A value that is not of the type stops the run. The text of a fraction is no whole number, so none is cut."""
    text, place = F.col("cells")[position], F.element_at("cells", -1)
    fits = F.expr(f"try_cast(cells[{position}] AS {type.simpleString()})").isNotNull()
    remedy = f", which is no {type.simpleString().upper()}. Correct the cell or the schema, or set nullValue."
    failure = F.raise_error(F.concat(F.lit(f"The column {name} has '"), text, F.lit("' in "), place, F.lit(remedy)))
    value = F.when(text.isNull() | fits, text.cast(type)).otherwise(failure)
    column = TextColumn(context, TextProfile(context, texts, []), position, name, f"cells[{position}]", ",")
    if context.options.flag("exactTypes") and (changes := changes_sql(column, type)):
        value = F.when(F.expr(changes), context.changed_value_failure(name, text, type)).otherwise(value)
    return value.alias(name)
