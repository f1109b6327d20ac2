"""Reads CSV as its author meant it, or says why it cannot."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql.types import AtomicType, StructType

from ...engine.identifiers import backticked
from ...engine.node import Node
from ...engine.options import GivenOptions, Options
from ..context import ReadContext
from ..listing import Listing, list_files
from ..text.declared_types import read_declared
from ..text.files import TextFiles
from ..text.type_inference import TextColumn
from .inference import inferred_sql, profile_cells
from .layout import find_csv_layout
from .plain_table import expect_plain_table
from .scan import scan_lines
from .table import CsvTable
from .totals import labelled_totals_fault, report_totals

CSV_OPTIONS_REPLACED = {
    "locale": "the option decimal",
    "timeZone": "spark.sql.session.timeZone in spark.configs",
    "timestampNTZFormat": "the option timestampFormat",
}
"""Spark reads only text here, so these options of its own would be ignored."""


def read_csv(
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
    for option, remedy in CSV_OPTIONS_REPLACED.items():
        if context.options.find(option):
            raise context.error(f"The option {option} does not apply to a CSV source. In its place, set {remedy}.")
    files = TextFiles(list_files(context, "csv", listing))
    sample = files.sample()
    declared = context.parse_schema(schema) if schema else None
    layout = find_csv_layout(context, sample, skip_rows, declared.names if declared else [])
    if layout is None:
        return context.no_rows(schema)
    files.keep_to_head(sample, infers_types=not declared)
    expected = expect_plain_table(files, sample, layout, declared)
    scan = scan_lines(files, sample, layout, expected)
    if expected and (count := scan.plain_rows) is not None:
        node.run.plan.row_counters[node.id] = lambda: count
        return expected.with_declared_types(declared) if declared else expected.with_inferred_types()
    table = CsvTable(files, sample, layout, scan, skip_rows, declared.names if declared else [])
    return with_declared_types(table, declared) if declared else with_inferred_types(table)


def with_declared_types(table: CsvTable, declared: StructType) -> DataFrame:
    """The rows are parsed once, by whatever uses them, and checked on the way."""
    context, names = table.context, [*table.names, *table.partitions]
    for column in declared:
        if not isinstance(column.dataType, AtomicType):
            message = f"CSV holds no nested values. Declare {column.name} as STRING, and parse it with from_json."
            raise context.error(message, "schema")
    values = [*table.values, *(f"CAST({backticked(name)} AS STRING)" for name in table.partitions)]
    if context.options.flag("header", True):
        remedy = ", or set the option header to false and skip_rows to 1 to match the columns by position"
        values = [values[at] for at in context.find_declared(declared, names, remedy)]
    elif len(declared) not in (len(table.names), len(names)):
        counts = f"{len(declared)} columns, but the rows of {table.sample.file} have {len(table.names)} values"
        raise context.error(f"The schema has {counts}. Declare every column, in order.", "schema")
    faults = [labelled_totals_fault(context)] if context.options.find("skipTotals") is None else []
    faults += [table.malformed_fault()] if context.is_strict else []
    df = read_declared(context, table.rows, list(zip(values, declared)), table.separator, faults)
    if table.sample.is_all:
        context.run.plan.row_counters[context.node.id] = df.count
    return df


def with_inferred_types(table: CsvTable) -> DataFrame:
    """One pass checks every row and finds the types."""
    context, width = table.context, len(table.values)
    may_be_totals = "coalesce(_totals, _doubtful)" if context.options.find("skipTotals") is None else "string(NULL)"
    profile = profile_cells(table.files, table.sample, table.rows, [*table.values, "_malformed", may_be_totals])
    malformed, totals = (profile.columns.pop(at) for at in (width, width + 1))
    if totals:
        report_totals(context, profile.rows, table.cells)
    if context.is_strict:
        if malformed:
            raise table.malformed_fault().error(*profile.example(width, *malformed))
        context.run.plan.row_counters[context.node.id] = lambda: profile.row_count
    typed = []
    for at, name in enumerate(table.names):
        column = TextColumn(context, profile, at, name, table.values[at], table.separator)
        if column.patterns or name not in table.nameless:
            typed.append(f"{inferred_sql(table.files, column)} AS {backticked(name)}")
    file = context.file_items([*table.names, *table.partitions], "_file")
    return table.rows.selectExpr(*typed, *map(backticked, table.partitions), *file)
