"""Rows of a CSV file that are about its data: units under the header, and totals."""

import re

from .literals import sql_value
from .sources import Reading

CSV_NUMBER_OR_DATE = r" *[-+]?\d[\d.,/: T-]*"
MISSING_WORDS = ("", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n")
TOTALS_LABEL = r"(?:grand |sub-?)?(?:totals?|totais|totale|totaal|sum|summe|gesamt|soma)(?: geral| general)?"


def find_csv_units(reading: Reading, file: str, rows: list[list[str]]) -> list[str] | None:
    """The first row under the header, if it is to be left out as a row of units."""
    if len(rows) < 2 or not looks_like_units(rows[0], rows[1:]):
        return None
    if reading.options.find("skipUnits") is None:
        raise reading.error(
            f"The row under the header of {file} has words above columns of numbers, so it looks like a row of units: "
            f"{', '.join(filter(None, rows[0]))[:120]!r}. Set the option skipUnits: true leaves it out, and false "
            "reads it as data."
        )
    return rows[0] if reading.options.flag("skipUnits") else None


def looks_like_units(first: list[str], others: list[list[str]]) -> bool:
    def is_numeric(position: int) -> bool:
        values = [row[position] for row in others if position < len(row) and row[position].strip()]
        return bool(values) and all(re.fullmatch(CSV_NUMBER_OR_DATE, value) for value in values)

    words = {at: cell.strip() for at, cell in enumerate(first) if cell.strip().lower() not in MISSING_WORDS}
    units = [word for at, word in words.items() if is_numeric(at)]
    if not units or any(re.fullmatch(CSV_NUMBER_OR_DATE, word) for word in words.values()):
        return False
    # One odd value beside ordinary text is more likely a slip in the first row of data.
    return len(units) > 1 or len(words) == 1 or units[0].startswith(("(", "["))


def is_csv_totals(cells: list[str]) -> str:
    """SQL for whether a row starts with a word such as Total, and has only numbers after it."""
    numbers = r"(?=.*\d)(?!.*\d[-/:]\d)[\P{L}R]*"  # No date or time, and no letter but that of R$.
    regex = rf"(?s)^[\s\x1f]*(?i:{TOTALS_LABEL})(?::|\s*\x1f){numbers}\z"
    return f"concat_ws(char(31), {', '.join(cells)}) RLIKE {sql_value(regex)}"
