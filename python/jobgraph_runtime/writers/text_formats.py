"""Has CSV, JSON and XML files hold every value as other programs will read it."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql.types import FractionalType

from ..engine.casts import without_exponent
from ..engine.identifiers import backticked
from ..engine.options import Options


def write_options(format: str, given: Options, stored_columns: int) -> Options:
    usual: dict[str, object] = {}
    if format in ("csv", "json", "xml"):
        # Spark's own formats drop microseconds, and the seconds that a zone's offset had before standard time.
        usual["timestampNTZFormat"] = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"
        usual["timestampFormat"] = "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX"
    if format == "csv":
        # Left to itself, Spark trims text and escapes quotes in a way that spreadsheets do not read.
        usual |= {"header": True, "escape": '"', "ignoreLeadingWhiteSpace": False, "ignoreTrailingWhiteSpace": False}
    if format == "csv" and stored_columns == 1:
        # Spark leaves out a line with nothing on it.
        usual["nullValue"] = usual["emptyValue"] = (given.find("quote") or '"') * 2
    if format == "xml":
        usual["rowTag"] = "ROW"
    return given.over(usual)


def with_plain_numbers(df: DataFrame, partition_by: Sequence[str]) -> DataFrame:
    """For CSV. Partition columns stay, since their folders must keep the names that they have."""
    numbers = {column.name for column in df.schema if isinstance(column.dataType, FractionalType)} - set(partition_by)
    if not numbers:
        return df
    return df.selectExpr(
        *(
            f"{without_exponent(f'CAST({sql} AS STRING)')} AS {sql}" if name in numbers else sql
            for name, sql in zip(df.columns, map(backticked, df.columns))
        )
    )
