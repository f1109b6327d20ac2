"""A plain line is one whole row whose values are spelled as their columns expect, so no check could object to it."""

from __future__ import annotations

import re

from .layout import CsvLayout
from .plain_columns import PlainColumn
from .totals import FIRST_CHARACTERS, TOTALS_WORD

SEPARATORS = ",;\t|"
MOST_COLUMNS = 1000
"""Java's regexes recurse for each."""
QUOTED_TEXT = r'"[^"\ufffd]*(?:""[^"\ufffd]*){0,50}"'
"""They also recurse for each inner quote."""


def may_be_plain(layout: CsvLayout) -> bool:
    dialect = layout.dialect
    return (
        dialect.separator in set(SEPARATORS)
        and dialect.quote == dialect.escape == '"'
        and not (dialect.padded or layout.units or layout.has_line_breaks)
        and layout.first_line is not None
        and layout.starts_with_header
        and layout.width == len(layout.header) <= MOST_COLUMNS
    )


class PlainLines:
    def __init__(self, layout: CsvLayout, columns: list[PlainColumn], missing: str | None, *, quotes_all: bool) -> None:
        """`missing` is the text that stands for NULL. Text may be quoted, and with `quotes_all` any value."""
        self.separator = layout.dialect.separator
        self.start = usual_start(self.separator, layout.header[0])
        self.cells = [cell_spellings(column, self.separator, missing, quotes_all=quotes_all) for column in columns]

    def cell_regexes(self, last_end: str) -> list[str]:
        ends = [re.escape(self.separator)] * (len(self.cells) - 1) + [last_end]
        return ["|".join(spelling + end for spelling in cell) for cell, end in zip(self.cells, ends)]

    @property
    def java_regex(self) -> str:
        """It also matches an empty line, which Spark skips."""
        return "^(?:" + self.start + "".join(f"(?>{cell})" for cell in self.cell_regexes(r"\z")) + r"|\z)"

    def match_all(self, lines: list[str]) -> bool:
        """As `java_regex` would, whose atomic groups Python has only from 3.11."""
        start, *cells = (re.compile(regex, re.ASCII) for regex in (self.start, *self.cell_regexes(r"\Z")))

        def is_plain(line: str) -> bool:
            at = 0
            for cell in cells:
                if not (found := cell.match(line, at)):
                    return False
                at = found.end()
            return bool(start.match(line))

        return all(map(is_plain, lines))


def usual_start(separator: str, first_name: str) -> str:
    """Rules out a first cell that is blank, may label totals, or may repeat the header."""
    name = re.escape(first_name.strip().partition('"')[0])
    blank = rf'[\x00- "{separator}]|$'
    totals = rf"(?=[{FIRST_CHARACTERS}]){TOTALS_WORD}(?![A-Za-z])"
    header = rf"[\u00a0\ufeff]|(?iu:{name})(?:{blank}|[\u00a0\ufeff])"
    unusual = f"(?!{blank}|{totals}|{header})"
    return f'(?="{unusual}|{unusual})'


def cell_spellings(column: PlainColumn, separator: str, missing: str | None, *, quotes_all: bool) -> list[str]:
    if column.regex is None:
        # Where Spark skips an unused "", it takes a later quote that a separator follows for the end of that.
        return [rf'[^{separator}"\ufffd]*', f'(?!"[{separator}]){QUOTED_TEXT}']
    bare = [column.regex, ""] + ([re.escape(missing)] if missing and not {separator, '"'} & set(missing) else [])
    return bare + [f'"{spelling}"' for spelling in bare if quotes_all]
