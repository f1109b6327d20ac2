"""A source's CSV files as one table of text, with their columns matched by name."""

from __future__ import annotations

import re
from functools import reduce

from pyspark.sql import DataFrame

from ...engine.errors import JobError
from ..listing import file_name
from ..row_guard import RowFault
from ..text.files import TextFiles, TextSample
from .layout import CsvLayout, csv_column_names, find_csv_layout, quoting_error
from .records import read_records, value_sql
from .scan import LineScan, sample_each
from .totals import without_totals


class CsvTable:
    def __init__(
        self,
        files: TextFiles,
        sample: TextSample,
        layout: CsvLayout,
        scan: LineScan,
        skip_rows: int,
        declared: list[str],
    ) -> None:
        self.files = files
        self.context = context = files.context
        self.sample = sample
        self.layout = layout
        context.run.plan.explainers.append(self.explain_quotes)
        has_line_breaks, groups = scan.has_line_breaks, [(layout, list(scan.alike))]
        for uri, head in sample_each(files, scan.others, skip_rows).items():
            if own := find_csv_layout(context, head, skip_rows, declared):
                has_line_breaks |= own.has_line_breaks
                if not any(own == known for known, _ in groups):
                    groups.append((own, []))
                next(uris for known, uris in groups if own == known).append(uri)
        groups = sorted((group for group in groups if group[1]), key=lambda group: min(group[1]))

        self.separator = ";" if any(own.dialect.separator == ";" for own, _ in groups) else layout.dialect.separator
        self.names = self.match_names(groups, declared)
        self.nameless: set[str] = set()
        self.cells = [f"_cell{position}" for position in range(len(self.names))]
        self.values = [value_sql(context, cell) for cell in self.cells]
        """SQL over `rows` for each of `names`."""
        multi_line = self.needs_multi_line(has_line_breaks)
        parts = [self.read_group(own, uris, multi_line) for own, uris in groups]
        rows = reduce(lambda all, part: all.unionByName(part, allowMissingColumns=True), parts)
        self.rows = without_totals(context, rows, self.cells) if context.options.flag("skipTotals") else rows

    def match_names(self, groups: list[tuple[CsvLayout, list[str]]], declared: list[str]) -> list[str]:
        """The columns of all the files, in the order and spelling in which they first appear."""
        headers = {file_name(min(uris)): csv_column_names(layout.header) for layout, uris in groups}
        names: dict[str, str] = {}
        for file, header in headers.items():
            if names and not any(name.lower() in names for name in header):
                raise self.context.error(
                    f"The header of {file}, {', '.join(header)[:120]!r}, shares no name with that of "
                    f"{next(iter(headers))}. Narrow the path to the files of one table, each with its header.",
                    "path",
                )
            names |= {name.lower(): name for name in header if name.lower() not in names}
        wanted = names.keys() & map(str.lower, declared or names)
        for file, header in headers.items():
            if lacking := sorted(names[name] for name in wanted - set(map(str.lower, header))):
                self.context.warn(f"{file} has no column {' or '.join(lacking)}, so its rows have NULL there.")
        return list(names.values())

    def needs_multi_line(self, has_line_breaks: bool) -> bool:
        """Only a quoted line break, anywhere in the files, is worth giving up reading each in parallel."""
        context = self.context
        if has_line_breaks and not context.options.flag("multiLine", True) and context.is_strict:
            raise context.error(f"{context.path} has line breaks inside quoted values. Remove the option multiLine.")
        return self.files.is_wide or context.options.flag("multiLine", has_line_breaks)

    def read_group(self, layout: CsvLayout, uris: list[str], multi_line: bool) -> DataFrame:
        rows, partitions = read_records(self.files.listing.only(uris), layout, multi_line=multi_line)
        folded, own = [name.lower() for name in self.names], csv_column_names(layout.header)
        self.partitions = [name for name in partitions if name.lower() not in folded]
        if self.context.options.flag("header", True):
            self.nameless |= {name for name, cell in zip(own, layout.header) if not cell.strip()}
        return rows.toDF(*(self.cells[folded.index(name.lower())] for name in own), *rows.columns[len(own) :])

    def malformed_fault(self) -> RowFault:
        def error(row: str, file: str) -> JobError:
            model = "its header" if self.context.options.flag("header", True) else "the first row"
            return self.context.error(
                f"A row of {file} does not have as many values as {model}: {row!r}. Correct the file, or set the "
                f"option sep if {self.layout.dialect.separator!r} is not its separator. To go on regardless, set the "
                "option mode: DROPMALFORMED leaves such rows out, and PERMISSIVE keeps the values that fit."
            )

        return RowFault("_malformed IS NOT NULL", "_malformed", error)

    def explain_quotes(self, error: BaseException) -> JobError | None:
        place = re.search(r"reading file (\S+?)\.?\s", str(error))
        file = file_name(place[1]) if place else self.context.path
        is_own = not place or file in map(file_name, self.files.listing.files)
        return quoting_error(self.context, file) if is_own and "Unescaped quote character" in str(error) else None
