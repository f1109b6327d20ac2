"""Rows of a CSV file that are about its data: units under the header, and totals."""

import re

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .literals import sql_value
from .sources import Reading
from .text_files import excerpt, file_name

MISSING_WORDS = ("", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n")
TOTALS_LABEL = r"(?:grand |sub-?)?(?:totals?|totais|totale|totaal|sum|summe|gesamt|soma)(?: geral| general)?"


def find_csv_units(reading: Reading, file: str, rows: list[list[str]]) -> list[str] | None:
    """The first row under the header, if it is to be left out as a row of units."""
    missing = (*MISSING_WORDS, (reading.options.find("nullValue") or "").lower())
    filled = [{at: cell.strip() for at, cell in enumerate(row) if cell.strip().lower() not in missing} for row in rows]
    units = words_above_numbers(filled[0], filled[1:]) if filled else []
    if units and reading.options.find("skipUnits") is None:
        # One odd word among ordinary text is more likely a slip in the first row of data.
        is_alone = len(units) == len(filled[0]) < len(rows[0])
        if is_alone or len(set(units)) > 1 or units[0].startswith(("(", "[")):
            raise reading.error(
                f"The row under the header of {file} has words above columns of numbers, so it looks like a row of "
                f"units: {', '.join(filter(None, rows[0]))[:120]!r}. Set the option skipUnits: true leaves it out, "
                "and false reads it as data."
            )
    return rows[0] if units and reading.options.flag("skipUnits") else None


def words_above_numbers(first: dict[int, str], others: list[dict[int, str]]) -> list[str]:
    """There are none if the first row has a number or a date of its own. A row is its filled cells, by position."""

    def is_number(cell: str) -> bool:
        return re.match(r"R?\W*\d", cell) is not None

    if any(map(is_number, first.values())):
        return []
    below = {at: [row[at] for row in others if at in row] for at in first}
    return [word for at, word in first.items() if below[at] and all(map(is_number, below[at]))]


def is_csv_totals(cells: list[str]) -> str:
    """SQL for whether a row starts with a word such as Total, and has only numbers after it."""
    numbers = r"(?=.*\d)(?!.*\d[-/:]\d)[\P{L}R]*"  # No date or time, and no letter but that of R$.
    regex = rf"(?s)^[\s\x1f]*(?i:{TOTALS_LABEL})(?::|\s*\x1f){numbers}\z"
    return f"concat_ws(char(31), {', '.join(cells)}) RLIKE {sql_value(regex)}"


def tell_of_csv_totals(reading: Reading, rows: DataFrame, totals: str) -> None:
    """Refuses a file that ends in a row of totals. Elsewhere such a row may be data. `totals` is SQL for its text."""
    place = F.struct("_split", F.monotonically_increasing_id())
    placed = rows.select("_file", excerpt(F.expr(totals)).alias("totals"), place.alias("place"))
    files = placed.groupBy("_file").agg(F.max_by("totals", "place").alias("last"), F.max("totals").alias("some"))
    uri, last, some = files.filter("some IS NOT NULL").orderBy(F.desc_nulls_last("last")).take(1)[0]
    message = (
        f"{file_name(uri)} has what looks like a row of totals: {last or some!r}. "
        "Set the option skipTotals: true leaves such rows out, and false reads them as data."
    )
    if last:
        raise reading.error(message)
    reading.warn(message)
