"""Reads dates and times from text, without letting the session's time zone change them."""

from __future__ import annotations

import re

from ...engine.literals import sql_value
from ..context import ReadContext
from .profiling import parse_date_sql

FIXED_ZONE = r"UTC?|GMT|Z|Etc/.*|(UTC|GMT)?[-+][\d:]+"
ENDS_IN_TIME = r"[ T]\d\d?:[\d:.]+$"


def parse_times_sql(
    context: ReadContext, name: str, text: str, orders: list[str], type: str, *, is_known: bool = False
) -> str:
    """`text` is SQL for the column `name`. It is read by the source's formats, or else in one of these orders.

    Where every value `is_known` to be read so, a single order needs no regex to tell it.
    """
    type = type.upper()
    # Each way gives a value of the type, and, where the text has no offset, the time as it is written.
    ways: list[tuple[str, str | None]] = []
    for format in filter(None, map(context.options.find, ("dateFormat", "timestampFormat"))):
        parsed = f"try_to_timestamp({text}, {sql_value(format)})"
        written = f"IF({parsed} IS NULL, NULL, to_timestamp_ntz({text}, {sql_value(format)}))"
        letters = re.sub("'[^']*'", "", format)
        is_local = "m" in letters and not re.search("[XxZzVO]", letters)
        as_type = written if is_local and type == "TIMESTAMP_NTZ" else f"CAST({parsed} AS {type})"
        ways.append((as_type, written if is_local else None))
    is_known = is_known and not ways and len(orders) == 1
    for order in orders:
        written = f"IF({text} RLIKE {sql_value(ENDS_IN_TIME)}, {parse_date_sql(text, order, 'TIMESTAMP_NTZ')}, NULL)"
        ways.append((parse_date_sql(text, order, type, is_known=is_known), written))

    values = [value for value, _ in ways]
    zone = context.run.settings.time_zone if type == "TIMESTAMP" else None
    if zone and not re.fullmatch(FIXED_ZONE, zone):
        failure = skipped_time_failure(context, name, text, zone)
        values = [
            f"IF(CAST({value} AS TIMESTAMP_NTZ) <> {written}, {failure}, {value})" if written else value
            for value, written in ways
        ]
    return f"coalesce({', '.join([*values, f'CAST(NULL AS {type})'])})"


def skipped_time_failure(context: ReadContext, name: str, text: str, zone: str) -> str:
    """Spark would move such a time on by an hour."""
    before = f"The column {name} of {context.path} has the time "
    after = (
        f", which the clocks skip in {zone}. Set spark.sql.session.timeZone in spark.configs to the data's zone, "
        "or declare the column as TIMESTAMP_NTZ."
    )
    return f"raise_error(concat({sql_value(before)}, {text}, {sql_value(after)}))"
