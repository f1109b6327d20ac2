"""A row of units under the header of a CSV file."""

from __future__ import annotations

import re

from ..context import ReadContext

MISSING_WORDS = ("", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n")


def find_csv_units(context: ReadContext, file: str, rows: list[list[str]]) -> list[str] | None:
    """The first row under the header, if it is to be left out as a row of units."""
    missing = (*MISSING_WORDS, (context.options.find("nullValue") or "").lower())
    filled = [{at: cell.strip() for at, cell in enumerate(row) if cell.strip().lower() not in missing} for row in rows]
    units = words_above_numbers(filled[0], filled[1:]) if filled else []
    if units and context.options.find("skipUnits") is None:
        # One odd word among ordinary text is more likely a slip in the first row of data.
        is_alone = len(units) == len(filled[0]) < len(rows[0])
        if is_alone or len(set(units)) > 1 or units[0].startswith(("(", "[")):
            raise context.error(
                f"The row under the header of {file} has words above columns of numbers, so it looks like a row of "
                f"units: {', '.join(filter(None, rows[0]))[:120]!r}. Set the option skipUnits: true leaves it out, "
                "and false reads it as data."
            )
    return rows[0] if units and context.options.flag("skipUnits") else None


def words_above_numbers(first: dict[int, str], others: list[dict[int, str]]) -> list[str]:
    """There are none if the first row has a number or a date of its own. A row is its filled cells, by position."""

    def is_number(cell: str) -> bool:
        return re.match(r"R?\W*\d", cell) is not None

    if any(map(is_number, first.values())):
        return []
    below = {at: [row[at] for row in others if at in row] for at in first}
    return [word for at, word in first.items() if below[at] and all(map(is_number, below[at]))]
