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
    def __init__(self, layout: CsvLayout, columns: list[PlainColumn], missing: str | None) -> None:
        """`missing` is the text that stands for NULL."""
        self.separator = layout.dialect.separator
        self.start = usual_start(self.separator, layout.header[0])
        self.cells = [cell_regex(column, self.separator, missing) for column in columns]

    @property
    def java_regex(self) -> str:
        """It also matches an empty line, which Spark skips."""
        ends = [re.escape(self.separator)] * (len(self.cells) - 1) + [r"\z"]
        return rf"^(?:{self.start}{''.join(f'(?>{cell}{end})' for cell, end in zip(self.cells, ends))}|\z)"

    def match_all(self, lines: list[str]) -> bool:
        """As `java_regex` would, whose atomic groups Python has only from 3.11."""
        start = re.compile(self.start, re.ASCII)
        cells = [re.compile(cell + re.escape(self.separator), re.ASCII) for cell in self.cells]

        def is_plain(line: str) -> bool:
            at = 0
            for cell in cells:
                if not (found := cell.match(line, at)):
                    return False
                at = found.end()
            return at == len(line) and bool(start.match(line))

        return all(is_plain(line + self.separator) for line in lines)


def usual_start(separator: str, first_name: str) -> str:
    """Rules out a first cell that is blank, may label totals, or may repeat the header."""
    name = re.escape(first_name.strip().partition('"')[0])
    blank = rf'[\x00- "{separator}]|$'
    totals = rf"(?=[{FIRST_CHARACTERS}]){TOTALS_WORD}(?![A-Za-z])"
    header = rf"[\u00a0\ufeff]|(?iu:{name})(?:{blank}|[\u00a0\ufeff])"
    unusual = f"(?!{blank}|{totals}|{header})"
    return f'(?="{unusual}|{unusual})'


def cell_regex(column: PlainColumn, separator: str, missing: str | None) -> str:
    if column.regex is None:
        return rf'(?:[^{separator}"\ufffd]*|{QUOTED_TEXT})'
    is_bare = missing and not {separator, '"'} & set(missing)
    value = f"{column.regex}|{re.escape(missing or '')}" if is_bare else column.regex
    return f'(?:{value}||"(?:{value}|)")'
