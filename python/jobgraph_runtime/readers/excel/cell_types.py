"""The Spark type of a column of cells, and each cell as text that Spark casts to it without loss."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

SPELLINGS = {
    "dates": r"(\d{1,4}([-/.])\d{1,2}\2(\d\d){1,2}|\d{1,2}[- ]\w{3,9}[- ]\d{4}|\w{3,9} \d{1,2}, \d{4})([ T][\d:.]+)?",
    "numbers": r"-?(R?\$|[€£])? ?(?!0\d)\d{1,15}([.,\s]\d{3})*([.,]\d+)? ?[%€]?",
}
"""No code such as 00123 is a number."""


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def kind_of(value: Any) -> str:
    if is_number(value):
        return "numbers"
    return "booleans" if isinstance(value, bool) else "dates" if isinstance(value, date) else "text"


def kind_spelled_by(values: Sequence[Any]) -> str | None:
    """What a column of text cells holds, if all read as dates or as numbers."""
    for kind, spelling in SPELLINGS.items():
        if values and all(isinstance(value, str) and re.fullmatch(spelling, value.strip()) for value in values):
            return kind
    return None


def has_time(value: date) -> bool:
    return isinstance(value, datetime) and value.time() != time()


def column_type(values: Sequence[Any]) -> str:
    """Of values that are not None. Where they are of several kinds, only text holds them all."""
    kinds = set(map(kind_of, values))
    if kinds == {"booleans"}:
        return "boolean"
    if kinds == {"dates"}:
        return "timestamp_ntz" if any(map(has_time, values)) else "date"
    if kinds != {"numbers"}:
        return "string"
    largest_whole = max((abs(value) for value in values if isinstance(value, int)), default=0)
    if all(isinstance(value, int) for value in values) and largest_whole < 2**63:
        return "int" if largest_whole < 10**9 else "bigint"
    return "double" if largest_whole <= 2**53 else "string"


def cell_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and not has_time(value):
        return value.date().isoformat()
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value < timedelta() else ''}{hours:02}:{str(rest).partition(':')[2]}"
    return str(value)
