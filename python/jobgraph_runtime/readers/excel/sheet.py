"""The values in a sheet's cells."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from ...stores.workbook import (
    MAX_CELLS,
    SHEET_COLUMNS,
    SHEET_ROWS,
    WorkbookError,
    open_workbook,
    too_large,
    unescaped,
)


class Area(NamedTuple):
    """Rows count from 1 and columns from 0. The last of each is included."""

    top: int = 1
    left: int = 0
    bottom: int = SHEET_ROWS
    right: int = SHEET_COLUMNS - 1


class SheetRow(NamedTuple):
    number: int
    cells: list[Any]
    """From the area's left, up to the last that has a value."""


@dataclass
class Sheet:
    name: str
    rows: list[SheetRow]
    """Only those that show something."""
    cells_seen: int
    other_names: list[str]


def parse_area(text: str) -> Area:
    """B3:F20, B3:F or B:F."""
    found = re.fullmatch(r"([A-Z]{1,3})([1-9]\d{0,6})?:([A-Z]{1,3})([1-9]\d{0,6})?", re.sub(r"[$\s]", "", text.upper()))
    area = found and Area(int(found[2] or 1), position_of(found[1]), int(found[4] or SHEET_ROWS), position_of(found[3]))
    if not area or area.top > area.bottom or area.left > area.right:
        raise WorkbookError(f'has no range "{text}". Write it as B3:F20, or as B3:F to read to the last row.')
    return area


def position_of(letters: str) -> int:
    return reduce(lambda total, letter: total * 26 + ord(letter) - ord("A") + 1, letters, 0) - 1


def read_sheet(content: bytes, wanted: str | None, area: Area, cells_left: int = MAX_CELLS) -> Sheet:
    with open_workbook(content) as book:
        cells = find_sheet(book, wanted)
        others = [each.title for each in book.worksheets if each is not cells and each.sheet_state == "visible"]
        sheet = Sheet(cells.title, [], 0, others)
        valueless: set[tuple[int, int]] = set()
        cells.reset_dimensions()  # Some programs state too few rows, and openpyxl would believe them.
        for number, row in enumerate(cells.iter_rows(), 1):
            if number > area.bottom:
                break
            sheet.cells_seen += len(row)
            if sheet.cells_seen > cells_left:
                raise too_large(f"the source has more than {MAX_CELLS:,} cells")
            inside = row[area.left : area.right + 1] if number >= area.top else ()
            valueless.update((cell.row, cell.column) for cell in inside if is_valueless(cell))
            values = [value_of(cell) for cell in inside]
            while values and values[-1] is None:
                values.pop()
            if any(map(is_filled, values)):
                sheet.rows.append(SheetRow(number, values))
    if valueless:
        refuse_uncomputed_formulas(content, sheet.name, valueless)
    return sheet


def find_sheet(book: Any, wanted: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if wanted is None:
        return next((sheet for sheet in sheets.values() if sheet.sheet_state == "visible"), book.worksheets[0])
    if name := wanted if wanted in sheets else {fold(name): name for name in sheets}.get(fold(wanted)):
        return sheets[name]
    meant = difflib.get_close_matches(wanted, sheets, 1)
    listed = ", ".join(f'"{name}"' for name in sheets)
    remedy = f'"{meant[0]}"' if meant else "one of those"
    raise WorkbookError(f'has no sheet "{wanted}", only {listed}. Set the option sheet to {remedy}.')


def fold(name: str) -> str:
    return name.strip().lower()


def value_of(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return unescaped(value) or None
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # Excel has one kind of number.
    if type(value) is int and value >= 0 and re.fullmatch(r"0{2,}", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # A code, such as a postcode shown as 00123.
    return value


def is_valueless(cell: Any) -> bool:
    """Not so a formula that gave empty text, nor what openpyxl fills a gap with."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "row")


def is_filled(value: Any) -> bool:
    return value is not None and not (isinstance(value, str) and value.isspace())


def refuse_uncomputed_formulas(content: bytes, name: str, valueless: set[tuple[int, int]]) -> None:
    """A program may save a formula without its result, and the cell then looks like one that has only a style."""
    with open_workbook(content, formulas=True) as book:
        cells = book[name]
        cells.reset_dimensions()
        for row in cells.iter_rows(max_row=max(valueless)[0]):
            for cell in row:
                if cell.data_type == "f" and (cell.row, cell.column) in valueless:
                    cause = f'has a formula in {cell.coordinate} of the sheet "{name}" that was never computed.'
                    raise WorkbookError(f"{cause} Open the workbook in a spreadsheet program, and save it.", "path")
