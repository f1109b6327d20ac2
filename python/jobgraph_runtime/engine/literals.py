"""Values as SQL literals, so that they are data and never syntax."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from .errors import JobError
from .values import plain_text


@dataclass
class TypedValue:
    """A collected value that only its Spark type describes exactly."""

    type: str
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass
class CollectedTime(TypedValue):
    on_machine: Callable[[], Mapping[str, datetime]]
    """Gives each collected time in the zone of Spark's machine. Only a database's query needs to ask."""


@dataclass
class NotCollected:
    """A variable whose collect step was skipped."""

    name: str

    def __str__(self) -> str:
        raise JobError(f"{{{{{self.name}}}}} has no value, because its collect step was skipped. Skip this step too.")


def sql_text(value: Any) -> str:
    """For use between quotes of either kind. Spark would expand ${…} even there."""
    return re.sub(r"""[\\'"]""", r"\\\g<0>", plain_text(value)).replace("$", "\\u0024")


def sql_backticked(value: Any) -> str:
    return plain_text(value).replace("`", "``")


def sql_value(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, list):
        return ", ".join(map(sql_value, value)) or "NULL"
    if isinstance(value, TypedValue):
        return f"CAST('{sql_text(value)}' AS {value.type})"
    if isinstance(value, bytes):
        return f"X'{value.hex()}'"
    if isinstance(value, date):
        return f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} '{value}'"
    if isinstance(value, (int, Decimal)):
        # After a minus sign, a second one would start a comment.
        return plain_text(value).upper() if value >= 0 else f" {value}"
    return f"'{sql_text(value)}'"


def sql_count(value: Any) -> str:
    """For where SQL takes a number and no text, as after LIMIT. A notebook's parameters are all text."""
    is_digits = isinstance(value, str) and re.fullmatch(r" *[0-9]+(\.[0-9]+)? *", value)
    return value.strip() if is_digits else sql_value(value)


def sql_items(*values: Any, before: str = "", after: str = "") -> str:
    """Items of a SQL list, with the commas that join them to its other items. Empty lists leave nothing."""
    items = ", ".join(sql_value(value) for value in values if value != [])
    return f"{before}{items}{after}" if items else ""


def sql_in_list(*values: Any) -> str:
    """All that is in `IN (…)`. With no values, IN is false and NOT IN is true."""
    return sql_items(*values) or "SELECT NULL WHERE FALSE"


def database_text(value: Any, database: str) -> str:
    """For use between single quotes in a query that a database runs."""
    if isinstance(value, list):
        return ",".join(database_text(item, database) for item in value)
    if isinstance(value, CollectedTime):
        # A column with no zone ignores the offset, and its driver read it in the machine's zone.
        time = value.on_machine()[value.text]
        return (time.replace(tzinfo=None) if database in ("mysql", "mariadb") else time).isoformat(" ", "microseconds")
    text = plain_text(value)
    if database in ("mysql", "mariadb", "snowflake", "redshift", "bigquery"):
        text = text.replace("\\", "\\\\")
    return text.replace("'", "\\'" if database == "bigquery" else "''")


def database_value(value: Any, database: str, *, may_be_name: bool = True) -> str:
    """A single value that is a plain name stays one, since a database has no IDENTIFIER()."""
    if isinstance(value, list):
        return ", ".join(database_value(item, database, may_be_name=False) for item in value) or "NULL"
    if value is None or isinstance(value, (int, Decimal)):
        return sql_value(value)
    text = plain_text(value)
    is_name = may_be_name and re.fullmatch(r"[A-Za-z_]\w*(\.\w+)*", text)
    return text if is_name else f"'{database_text(value, database)}'"
