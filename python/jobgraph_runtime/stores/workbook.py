"""Excel's .xlsx files, through openpyxl. Only the script's own Python needs that: no executor ever opens a workbook."""

from __future__ import annotations

import importlib
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ..engine.errors import JobError

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_CELLS = 10_000_000
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""Starts both an .xls file and a workbook that has a password."""


class WorkbookError(Exception):
    """Its message follows the file's name. `field` is the node's field that can mend it."""

    def __init__(self, message: str, field: str = "options") -> None:
        super().__init__(message)
        self.field = field


def openpyxl() -> Any:
    try:
        return importlib.import_module("openpyxl")
    except ModuleNotFoundError:
        raise JobError('The format excel needs openpyxl where this script runs. Run "pip install openpyxl".') from None


def too_large(what: str) -> WorkbookError:
    return WorkbookError(f"is too large to read as Excel: {what}. Split it, or export it as CSV.", "path")


@contextmanager
def open_workbook(content: bytes, *, formulas: bool = False) -> Iterator[Any]:
    """Its sheets are parsed as their rows are asked for. A formula's cell holds its last result, unless `formulas`."""
    if content.startswith(COMPOUND_FILE):
        raise WorkbookError("is an old .xls file, or has a password. Save it as .xlsx, without one.", "path")
    library = openpyxl()
    try:
        # zipfile gives no more of a member than the size that it declares.
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
            raise too_large(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and extensions that a save would drop.
            book = library.load_workbook(io.BytesIO(content), read_only=True, data_only=not formulas, keep_links=False)
            with closing(book):
                yield book
    except (WorkbookError, JobError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no one exception for a damaged file.
        cause = f"is damaged, or is no .xlsx workbook ({str(error)[:120]})."
        raise WorkbookError(f"{cause} Save it again as .xlsx, or correct the format.", "path") from None


def column_letters(position: int) -> str:
    """A for 0."""
    return (column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def escaped(text: str) -> str:
    """A workbook spells what XML cannot hold as _x000D_, which openpyxl leaves to its caller."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)", lambda at: f"_x{ord(at[0]):04X}_", text)


def unescaped(text: str) -> str:
    return re.sub(r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_", lambda at: chr(int(at[1], 16)), text)
