"""Values of parameters and variables, where they are used outside SQL."""

from __future__ import annotations

import re
from datetime import date
from decimal import Decimal
from typing import Any

from .errors import JobError
from .identifiers import backticked

MOST_DECIMAL_DIGITS = 38


def plain_text(value: Any) -> str:
    """A value as it reads in a path, an option or between quotes."""
    if value is None:
        raise JobError("A parameter that has no value is used as text. Use it outside quotes, where it is NULL.")
    if isinstance(value, list):
        return ",".join(map(plain_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (float, Decimal)) and abs(Decimal(str(value)).adjusted()) < MOST_DECIMAL_DIGITS:
        return format(Decimal(str(value)), "f")  # Python would write 0.00005 as 5e-05.
    return value.isoformat() if type(value) is date else str(value)


def plain_items(value: Any) -> list[str]:
    return [plain_text(item) for item in (value if isinstance(value, list) else [value])]


def column_names(value: Any, name: str, *, may_be_none: bool = False, quoted: bool = False) -> list[str]:
    """The columns that a parameter names. With no key, a merge or a deduplication would take all rows for one."""
    items = value.split(",") if isinstance(value, str) else plain_items(value)
    names = [item.strip() for item in items if item.strip()]
    if not names and not may_be_none:
        raise JobError(f'The parameter "{name}" names columns, and is empty. Give it at least one.')
    return [backticked(each) for each in names] if quoted else names


def plain_value(value: Any) -> bool | int | float | str:
    """A value for PySpark's own functions, which take no decimal or date."""
    if isinstance(value, Decimal):
        return float(value)
    return value if isinstance(value, int) else plain_text(value)


def path_part(value: Any, name: str) -> str:
    """Refuses a value that would move a destination to a folder above the one meant."""
    text = plain_text(value)
    segments = [segment.strip() for segment in re.split(r"[/\\]", text)]
    if ".." in segments or set(segments) <= {"", "."}:
        cause = "contains .." if ".." in segments else "is empty"
        raise JobError(f'"{name}" is part of a destination\'s path, and its value {cause}. Give it a name of its own.')
    return text


def is_on(value: Any) -> bool:
    """False for false, 0, empty text and an empty list."""
    return bool(value) if value is None or isinstance(value, list) else bool(plain_text(value) and value)
