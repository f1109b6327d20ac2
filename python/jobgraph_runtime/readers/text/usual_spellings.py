"""Profiles long columns: one regex confirms that a row is spelled as the first were, and only others are classified."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pyspark.sql import DataFrame

from ..context import ReadContext
from .files import SAMPLE_LINES
from .profiling import WORD_START, PatternStats, TextProfile, matches_whole

COLUMNS_IN_A_REGEX = 25
"""Java's regexes recurse, and one unusual value has all of its regex's columns classified."""
WHOLE = r"-?(?:[1-9]\d{0,8}|0)"
LEAP_YEAR = r"\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00"
DAY = (
    r"(?:\d\d\d\d-(?:(?:0[1-9]|1[0-2])-(?:1\d|0[1-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
    rf"|(?:{LEAP_YEAR})-02-29)"
)
TIME = r"[ T](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,6})?Z?)?"


@dataclass
class Spelling:
    """Values among which one of the first pattern decides a column's type, whatever the rest are and how many."""

    type: str
    regex: str
    patterns: tuple[str, ...]
    witness: str = ""
    """Finds a value that decides it."""
    has_time: bool = False

    @property
    def stats(self) -> dict[str, PatternStats]:
        """A profile that leads to its type."""
        return {self.patterns[0]: PatternStats(1, 1, 0, 0, True, self.has_time, False)}

    def fits(self, values: list[str]) -> bool:
        is_shown = any(re.search(self.witness, value) for value in values)
        return is_shown and all(re.fullmatch(self.regex, value, re.ASCII) for value in values)

    def covers(self, found: dict[str, PatternStats]) -> bool:
        """Whether these other values leave the type as it is."""
        return all(
            name in self.patterns
            and not stats.has_thousands
            and (stats.fits_double or self.patterns[0] != ".")
            and (self.has_time or not stats.has_time or name == "text")
            for name, stats in found.items()
        )


INT = Spelling("int", WHOLE, ("int",))
BIGINT = Spelling("bigint", r"-?(?:[1-9]\d{0,17}|0)", ("bigint", "int"), r"\d{10}")
DOUBLE = Spelling("double", rf"(?![-.\d]{{16}}){WHOLE}(?:\.\d+)?", (".", ".?", "int"), r"\.(\d\d?|\d{4,})$")
BOOLEAN = Spelling("boolean", "(?i:true|false)", ("boolean",))
DATE = Spelling("date", DAY, ("year first",))
TIMESTAMP = Spelling("timestamp", f"{DAY}(?:{TIME})?", ("year first",), ":", has_time=True)
NUMBERS = (INT, BIGINT, DOUBLE, BOOLEAN)
WITHOUT_FORMATS = (Spelling("string", rf"{WORD_START}[^\x1f]*", ("text",)), DATE, TIMESTAMP)
"""The options dateFormat and timestampFormat could give these other patterns."""


def profile_long_columns(context: ReadContext, rows: DataFrame, columns: list[str]) -> TextProfile:
    """Leads to the same types and warnings as `TextProfile(context, rows, columns).measure()`."""
    usual = find_usual_spellings(context, rows, columns)
    flags, unusual, positions = [], list(columns), list(usual)
    for start in range(0, len(positions), COLUMNS_IN_A_REGEX):
        part = positions[start : start + COLUMNS_IN_A_REGEX]
        row = f"array_join(array({', '.join(columns[at] for at in part)}), char(31), '')"
        regex = r"\x1f".join(f"(?:{usual[at].regex})?" for at in part)
        flags.append(f"{matches_whole(row, regex)} AS _usual{start}")
        for at in part:
            unusual[at] = f"IF(_usual{start}, NULL, {columns[at]})"
    profile = TextProfile(context, rows, columns)
    profile.measure(rows.selectExpr("*", *flags), dict(enumerate(unusual)))
    surprising = {at: columns[at] for at, spelling in usual.items() if not spelling.covers(profile.columns[at])}
    for at, spelling in usual.items():
        profile.columns[at] = spelling.stats
    return profile.measure(rows, surprising)


def find_usual_spellings(context: ReadContext, rows: DataFrame, columns: list[str]) -> dict[int, Spelling]:
    spellings = NUMBERS if context.options.find("dateFormat", "timestampFormat") else NUMBERS + WITHOUT_FORMATS
    first, usual = rows.selectExpr(*columns).take(SAMPLE_LINES), {}
    for at, values in enumerate(zip(*first)):
        filled = [value for value in values if value]
        if spelling := next((spelling for spelling in spellings if spelling.fits(filled)), None):
            usual[at] = spelling
    return usual
