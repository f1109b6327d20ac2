"""CSV for people who open it in a spreadsheet, which would take text for a formula, a number or a date."""

from __future__ import annotations

import re

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import LongType, StringType, StructField

from ..engine.identifiers import backticked

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
SPREADSHEET_OPTIONS = {"timestampFormat": "yyyy-MM-dd HH:mm:ss", "timestampNTZFormat": "yyyy-MM-dd HH:mm:ss"}

# Both are for Python and Java alike.
FORMULA = r"^(?:\s*[-=+@]|[\t\r])"
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
VALUE = (
    rf"(?i)^(?=[-+.,:/%$() a-z0-9]{{1,255}}(?![\s\S]))(?:[-+.,$( ]*[0-9]|(?:true|false)$|(?:{MONTHS})[a-z]*[-/ ]?[0-9])"
)
"""Text that would be converted, and has no character that could end ="…", which a spreadsheet shows as that text."""


def kept_as_text(df: DataFrame) -> DataFrame:
    return df.select(*(guarded(column).alias(guarded_name(column.name)) for column in df.schema))


def guarded(column: StructField) -> Column:
    value = F.col(backticked(column.name))
    text = value.cast("string")
    quoted = F.concat(F.lit('="'), text, F.lit('"'))
    if isinstance(column.dataType, LongType):  # A spreadsheet keeps 15 digits.
        return F.when(text.rlike(r"\d{16}"), quoted).otherwise(text)
    if not isinstance(column.dataType, StringType):
        return value
    return F.when(text.rlike(VALUE), quoted).when(text.rlike(FORMULA), F.concat(F.lit("'"), text)).otherwise(text)


def guarded_name(name: str) -> str:
    return f'="{name}"' if re.match(VALUE, name) else f"'{name}" if re.match(FORMULA, name) else name
