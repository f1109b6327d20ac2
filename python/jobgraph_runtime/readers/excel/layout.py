"""Which of a sheet's rows are its header, its data and its totals. core/analysis/sources/excel-header.ts agrees."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from ...engine.options import Options
from ...stores.workbook import WorkbookError
from ..csv.layout import csv_column_names
from ..csv.totals import TOTALS_WORD
from .cell_types import cell_text, is_number
from .sheet import SheetRow, is_filled

TOP_ROWS = 20


@dataclass
class SheetTable:
    columns: dict[str, int]
    """Each name, with its position in a row's cells."""
    rows: list[SheetRow]


def find_table(rows: list[SheetRow], options: Options, header_row: int | None) -> SheetTable:
    """`header_row` is the header's number, where the source says."""
    header: list[Any] = []
    if rows and options.flag("header", True):
        if header_row is None:
            refuse_doubtful_header(rows[:TOP_ROWS])
        elif rows[0].number != header_row:
            cause = f"has nothing in row {header_row}, where its header should be; row {rows[0].number} is the next."
            raise WorkbookError(f"{cause} Correct the option {'headerRow' if options.find('headerRow') else 'range'}.")
        header = rows[0].cells
        rows = [row for row in rows[1:] if row.cells != header or len(filled(row)) == 1]
    if options.flag("skipTotals"):
        rows = [row for row in (rows[:-1] if ends_in_totals(rows) else rows) if not is_labelled_total(row)]
    elif options.find("skipTotals") is None and ends_in_totals(rows):
        remedy = "Set the option skipTotals: true leaves it out, and false keeps it."
        raise WorkbookError(f"seems to end in totals, in row {rows[-1].number}. {remedy}")
    used = {at for cells in (header, *(row.cells for row in rows)) for at, cell in enumerate(cells) if is_filled(cell)}
    names = [cell_text(cell_at(header, at)) or "" for at in range(max(used, default=-1) + 1)]
    return SheetTable({name: at for at, name in enumerate(csv_column_names(names)) if at in used}, rows)


def cell_at(cells: list[Any], position: int) -> Any:
    return cells[position] if position < len(cells) else None


def filled(row: SheetRow) -> list[Any]:
    return list(filter(is_filled, row.cells))


def is_text(row: SheetRow) -> bool:
    return all(isinstance(cell, str) for cell in filled(row))


def refuse_doubtful_header(top: list[SheetRow]) -> None:
    if number := header_below_title(top):
        remedy = f"If row {number} is its header, set the option headerRow to {number}; if not, to {top[0].number}."
        raise WorkbookError(f"seems to start with a title. {remedy}")
    if top[1:] and not any(isinstance(filled(row)[0], str) for row in top[:2]):
        remedy = f"Set the option header to false; or, if that row does name the columns, headerRow to {top[0].number}."
        raise WorkbookError(f"seems to have no header, since row {top[0].number} starts like the next. {remedy}")


def header_below_title(top: list[SheetRow]) -> int | None:
    """A header is clearly wider than all above it, or is text that stands apart from them."""
    found, above = None, 0
    for at, row in enumerate(top):
        width = len(filled(row))
        follows_gap = at > 0 and row.number > top[at - 1].number + 1
        heads_values = at + 1 < len(top) and not is_text(top[at + 1])
        if is_text(row):
            is_wider = width >= 2 * above or (width > above and (follows_gap or heads_values))
            is_header = is_wider or (at == 1 and width == above and follows_gap and heads_values)
        else:
            is_header = width > 2 * above and found is None
        if at > 0 and is_header:
            found = row.number
        above = max(above, width)
    return found


def is_labelled_total(row: SheetRow) -> bool:
    label, *others = filled(row)
    is_label = isinstance(label, str) and re.fullmatch(rf"{TOTALS_WORD}:?", label.strip())
    return bool(is_label and others) and all(map(is_number, others))


def ends_in_totals(rows: list[SheetRow]) -> bool:
    """By the last row's label; or, where that is blank or such as "Total sales", by its sums."""
    if not rows or is_labelled_total(rows[-1]):
        return bool(rows)
    *above, last = rows
    first_column = min(next(at for at, cell in enumerate(row.cells) if is_filled(cell)) for row in rows)
    label = cell_at(last.cells, first_column)
    values = {at: cell for at, cell in enumerate(last.cells) if at > first_column and is_filled(cell)}
    if (is_filled(label) and not re.match(rf"\s*{TOTALS_WORD}\b", str(label))) or not all(
        map(is_number, values.values())
    ):
        return False
    terms = {at: [cell for row in above if is_number(cell := cell_at(row.cells, at)) and cell] for at in values}
    return any(len(terms[at]) > 1 and math.isclose(math.fsum(terms[at]), total) for at, total in values.items())
