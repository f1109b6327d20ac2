"""A workbook of one sheet, which the script builds from the rows."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, BinaryType, DataType, MapType, NumericType, StructType

from ..engine.identifiers import backticked
from ..engine.options import Options
from ..engine.run import Run
from ..stores.workbook import MAX_CELLS, SHEET_COLUMNS, SHEET_ROWS, WorkbookError, escaped, open_workbook, openpyxl
from .single_file import SingleFileTarget

CELL_CHARACTERS = 32_767
EXACT_DIGITS = 15
SHEET_NAME = r"(?!')[^\\/?*\[\]:\x00-\x1f]{1,31}(?<!')"
EXCEL_TIME = r"(?!1[0-8]|0)\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d{1,3})?)?"
"""From 1900 to 9999, and to the millisecond."""


@dataclass(eq=False)
class ExcelTarget(SingleFileTarget):
    format: str = "excel"

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        openpyxl()
        if not re.fullmatch(SHEET_NAME, self._sheet):
            raise self.error("A sheet's name has at most 31 characters, and none of \\/?*[]:. Change it.", "options")
        if len(df.columns) > SHEET_COLUMNS:
            raise self.error(f"A sheet holds {SHEET_COLUMNS:,} columns, not {len(df.columns):,}. Pick some.", "columns")
        for column in df.schema:
            if isinstance(column.dataType, (StructType, ArrayType, MapType, BinaryType)):
                cause = f"A sheet cannot hold the column {column.name} ({column.dataType.simpleString()})."
                raise self.error(f"{cause} Flatten it, or turn it into text with to_json or base64.")
        return super().analyse(run, df)

    def holds_rows(self, run: Run) -> bool:
        if not self.known_files:
            return False
        with open_workbook(self._staging.folder.read_bytes(self._name)) as book:
            return any(True for _ in book.worksheets[0].iter_rows(min_row=1 + self._has_header))

    def stages_by_writing(self, run: Run) -> bool:
        return False

    @property
    def _sheet(self) -> str:
        return Options(self.options).find("sheet") or "Sheet1"

    @property
    def _has_header(self) -> bool:
        return Options(self.options).flag("header", True)

    def _look_at_destination(self, run: Run) -> None:
        super()._look_at_destination(run)
        if not self.known_files or self.ignored:
            return
        try:
            with open_workbook(self._staging.folder.read_bytes(self._name)) as book:
                others = [name for name in book.sheetnames if name.lower() != self._sheet.lower()]
        except WorkbookError as error:
            raise self.error(f"{self.path} would be replaced, but {error}", "path") from None
        if others:
            cause = f'Overwriting {self.path} would delete its sheet "{others[0]}", since the file is written whole.'
            raise self.error(f"{cause} Move it away, or choose another path.", "path")

    def _write_staged_file(self, run: Run, df: DataFrame) -> None:
        # As text, since Python's own timestamps would be in this machine's zone, and end with the year 9999.
        texts = df.select(*(F.col(backticked(name)).cast("string") for name in df.columns))
        most = min(SHEET_ROWS - self._has_header, MAX_CELLS // len(df.columns))
        if self.rows and self.rows > most:
            limits = f"a sheet holds {SHEET_ROWS:,} rows, and at most {MAX_CELLS:,} cells are written"
            raise self.error(f"{self.rows:,} rows do not fit: {limits}. Filter them, or write CSV or Parquet.")
        self._staging.folder.write_bytes(self._staged_file, self._workbook(df.schema, texts.collect()))

    def _workbook(self, schema: StructType, rows: Sequence[Sequence[str | None]]) -> bytes:
        self._refuse_long_texts(schema, rows)
        library = openpyxl()
        book = library.Workbook(write_only=True)
        sheet = book.create_sheet(self._sheet)

        def cell(value: Any) -> Any:
            if not isinstance(value, (str, float)):
                return value
            exact = library.cell.WriteOnlyCell(sheet)
            # openpyxl would take =… for a formula and #N/A for an error, and round a number to 16 digits.
            exact._value, exact.data_type = (escaped(value), "s") if isinstance(value, str) else (repr(value), "n")
            return exact

        for at, column in enumerate(schema):
            longest = max(len(text or "") for text in (column.name, *(row[at] for row in rows[:100])))
            sheet.column_dimensions[library.utils.get_column_letter(at + 1)].width = min(max(longest, 8) + 2, 60)
        if self._has_header:
            sheet.freeze_panes = "A2"
            sheet.append([cell(name) for name in schema.names])
        types = [column.dataType for column in schema]
        for row in rows:
            sheet.append([cell(cell_value(text, type)) for text, type in zip(row, types)])
        content = io.BytesIO()
        book.save(content)
        return content.getvalue()

    def _refuse_long_texts(self, schema: StructType, rows: Iterable[Sequence[str | None]]) -> None:
        for number, row in enumerate(rows, 1):
            for name, text in zip(schema.names, row):
                if text and len(text.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
                    cause = f"In row {number:,}, {name} has more than the {CELL_CHARACTERS:,} characters of a cell."
                    raise self.error(f"{cause} Shorten it with left, or write CSV or Parquet.")


def cell_value(text: str | None, type: DataType) -> Any:
    """What Excel would change stays text: a long id, NaN, a date before 1900."""
    if text is None:
        return None
    kind = type.typeName()
    if kind == "boolean":
        return text == "true"
    if kind in ("date", "timestamp", "timestamp_ntz") and re.fullmatch(EXCEL_TIME, text):
        whole, _, fraction = text.partition(".")
        moment = datetime.fromisoformat(f"{whole}.{fraction:0<3}" if fraction else whole)
        return date.fromisoformat(text) if kind == "date" else moment
    if kind in ("float", "double"):
        return float(text) if math.isfinite(float(text)) else text
    if isinstance(type, NumericType):
        digits = "".join(map(str, Decimal(text).as_tuple().digits)).rstrip("0")
        return float(text) if len(digits) <= EXACT_DIGITS else text
    return text
