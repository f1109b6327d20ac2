"""One pass over columns of text that finds the ways in which each spells its values."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...engine.literals import sql_value
from ..context import ReadContext
from ..listing import file_name
from ..row_guard import excerpt_sql

THOUSANDS_SPACES = "' \u00a0\u202f"
MONTH_NAMES = (
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?", "aug(?:ust)?"),
    *("sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
)
BOOLEAN = "(?i)true|false"
"""Not by lower(), whose first call in a JVM takes two seconds to build a table of all Unicode."""
MONTH_REGEX = f"((?i){'|'.join(MONTH_NAMES)})"
WORD_START = (
    r"(?!(?i:true|false)|R[^A-Za-z]|[ADFJMNOSadfjmnos][A-Za-z]{2,8} \d\d?,? \d)[A-Za-z\u00c0-\u052f\u3040-\u9fff]"
)
"""A letter that starts no boolean, amount or date."""
TIME_OF_DAY = r"([ T]\d\d?:\d\d(?::\d\d(?:\.\d{1,6}0{0,3})?(?:Z|[-+]\d\d(?::?\d\d){0,2})?)?)?"
DATE_ORDERS = {
    "year first": (r"(\d{4})[-/](\d\d?)[-/](\d\d?)", "'$1-$2-$3$4'"),
    "dotted": (r"(\d\d?)\.(\d\d?)\.((?:19|20|99)\d\d)", "'$3-$2-$1$4'"),
    "day first": (r"(\d\d?)[-/](\d\d?)[-/]((?:19|20|99)\d\d)", "'$3-$2-$1$4'"),
    "month first": (r"(\d\d?)[-/](\d\d?)[-/]((?:19|20|99)\d\d)", "'$3-$1-$2$4'"),
    "day, month name": (rf"(\d\d?)[- ]{MONTH_REGEX}[- ](\d{{4}})", "concat('$3-', MONTH, '-$1$4')"),
    "month name, day": (rf"{MONTH_REGEX} (\d\d?),? (\d{{4}})", "concat('$3-', MONTH, '-$2$4')"),
}
"""Each order's regex, and the replacement that gives the ISO form."""


@dataclass
class PatternStats:
    """The values of one column that are spelled in one way."""

    count: int
    whole_digits: int
    least_scale: int
    scale: int
    fits_double: bool
    has_time: bool
    has_thousands: bool


def matches_whole(value: str, regex: str) -> str:
    return f"{value} RLIKE " + sql_value(rf"^(?:{regex})\z")


def fits_double_sql(number: str) -> str:
    """SQL for whether a double keeps every digit of a number that is written with a point."""

    def digits(text: str) -> str:
        return f"btrim(translate(substring_index(replace({text}, 'e', 'E'), 'E', 1), '-+.', ''), '0')"

    return f"(length({number}) < 16 OR {digits(number)} <=> {digits(f'CAST(try_cast({number} AS DOUBLE) AS STRING)')})"


def parse_date_sql(value: str, order: str, type: str = "DATE", *, is_known: bool = False) -> str:
    """SQL that reads a date in one of `DATE_ORDERS`, and NULL for anything else, unless it `is_known` to be one."""
    regex, iso = DATE_ORDERS[order]
    months = ", ".join(f"'{name[:3]}'" for name in MONTH_NAMES)
    iso = iso.replace("MONTH", f"array_position(array({months}), lower(regexp_extract({value}, '[A-Za-z]{{3}}', 0)))")
    rewritten = f"regexp_replace({value}, {sql_value(regex + TIME_OF_DAY)}, {iso})"
    if order == "year first":  # The usual order is spared a second regex.
        rewritten = f"replace({value}, '/', '-')"
    if is_known:
        return f"CAST({rewritten} AS {type})"
    return f"IF({matches_whole(value, regex + TIME_OF_DAY)}, try_cast({rewritten} AS {type}), NULL)"


def shortcuts_sql() -> list[tuple[str, str]]:
    """The commonest values, which these spare the regexes of all the other patterns."""
    return [
        ("text", f"v RLIKE {sql_value('^' + WORD_START)}"),
        (".", matches_whole("v", r"-?(?:0|[1-9]\d*+)\.(?:\d\d?|\d{4,})")),
        ("year first", f"{parse_date_sql('v', 'year first', 'TIMESTAMP')} IS NOT NULL"),
    ]


def pattern_sql(context: ReadContext) -> str:
    """SQL that names the pattern of `v`. A `?` marks a number such as 1.234, whose mark may separate thousands."""
    whole, group = r"-?(?:0|[1-9]\d*)", r"-?[1-9]\d{0,2}"
    patterns = [
        ("int", matches_whole("v", r"-?(?:0|[1-9]\d{0,8})")),
        ("boolean", matches_whole("v", BOOLEAN)),
        ("text", "length(v) > 60 OR NOT v RLIKE '[0-9]'"),
        ("bigint", matches_whole("v", whole) + " AND try_cast(v AS BIGINT) IS NOT NULL"),
        ("code", matches_whole("v", r"[-+]?\d+|[+0]\d+[.,]\d+")),
    ]
    for mark, other in (".", ","), (",", "."):
        grouped = rf"{group}(?:[{other}{THOUSANDS_SPACES}]\d{{3}})+"
        patterns += [
            (f"{mark}?", matches_whole("v", rf"{group}[{mark}]\d{{3}}")),
            (mark, matches_whole("v", rf"(?:{whole}|{grouped})[{mark}]\d+" + (r"|-?\.\d+" if mark == "." else ""))),
            (f"{mark} thousands", matches_whole("v", rf"{group}(?:[{mark}]\d{{3}}){{2,}}")),
        ]
    patterns += [
        ("spaced thousands", matches_whole("v", rf"{group}(?:[{THOUSANDS_SPACES}]\d{{3}})+")),
        ("exponent", matches_whole("v", r"-?\d(?:\.\d{1,18}[eE][-+]?|[eE][-+])[0-2]?\d\d?")),
        ("amount", matches_whole("v", r"-?(?:R?\p{Sc}\h?-?\d[\d.,]*|\d[\d.,]*\h?[\p{Sc}%])")),
    ]
    formats = {name: format for name in ("dateFormat", "timestampFormat") if (format := context.options.find(name))}
    for name, format in formats.items():
        patterns.append((name, f"try_to_timestamp(v, {sql_value(format)}) IS NOT NULL"))
    dates = {order: f"{parse_date_sql('v', order, 'TIMESTAMP')} IS NOT NULL" for order in DATE_ORDERS}
    patterns.append(("year first", dates.pop("year first")))
    if formats:
        context.run.settings.set("spark.sql.legacy.timeParserPolicy", "CORRECTED")
        # A format for dates also settles the order in those with a time, and the other way round.
        for start, orders in (r"d+\WMM?\W", ("dotted", "day first")), (r"MM?\Wd", ("month first",)):
            if all(re.match(start, format) for format in formats.values()):
                patterns += [(order, dates[order]) for order in orders]
    else:
        patterns += [("day or month first", f"{dates['day first']} AND {dates['month first']}"), *dates.items()]
        patterns[1:1] = shortcuts_sql()
    return "CASE " + " ".join(f"WHEN {test} THEN '{name}'" for name, test in patterns) + " ELSE 'text' END"


class TextProfile:
    """Its plan and its result stay the same size however many rows there are."""

    def __init__(self, context: ReadContext, rows: DataFrame, columns: list[str], *, classify: bool = True) -> None:
        """`columns` are SQL expressions over `rows`, which also have `_file`. They are unknown until measured."""
        self.context = context
        self.rows = rows
        self.values = columns
        self.classify = classify
        self.columns: dict[int, dict[str, PatternStats]] = defaultdict(dict)
        self.row_count = 0

    def cells(self, rows: DataFrame, values: list[str]) -> DataFrame:
        """A row for each value that is not blank, and after them an empty one that stands for their row."""
        pattern = pattern_sql(self.context) if self.classify else "'text'"
        # Spark generates no code for a lambda. This one's would be too long for the JVM to compile, with all around it.
        pattern = f"IF(position < {len(values)}, transform(array(v), v -> {pattern})[0], 'text')"
        return (
            rows.selectExpr("_file", f"posexplode(array({', '.join(values)}, '')) AS (position, value)")
            .selectExpr("_file", "position", "trim(value) AS v")
            .filter(f"v <> '' OR position = {len(values)}")
            .selectExpr("*", f"{pattern} AS pattern")
        )

    def measure(self, rows: DataFrame | None = None, values: dict[int, str] | None = None) -> TextProfile:
        """One pass: over its own columns, or over `values` of `rows`, which stand for those at their positions."""
        values = dict(enumerate(self.values)) if values is None else values
        if not values:
            return self
        plain = f"translate(v, IF(pattern = '.', ',', '.') || {sql_value(THOUSANDS_SPACES)}, '')"
        number = f"replace({plain}, ',', '.')"
        measured = self.cells(self.rows if rows is None else rows, list(values.values())).selectExpr(
            "*",
            "CASE WHEN pattern IN ('.', '.?') THEN length(substring_index(v, '.', -1)) "
            "WHEN pattern IN (',', ',?') THEN length(substring_index(v, ',', -1)) ELSE 0 END AS scale",
        )
        measures = [
            "count(1)",
            "max(length(v) - scale)",
            "min(scale)",
            "max(scale)",
            f"bool_and(length(v) < 16 OR (pattern IN ('.', ',') AND {fits_double_sql(number)}))",
            "bool_or(contains(v, ':'))",
            f"bool_or(pattern = '.' AND v RLIKE {sql_value(f'[,{THOUSANDS_SPACES}]')})",
        ]
        positions = list(values)
        self.columns.update({position: {} for position in positions})
        for at, name, *found in measured.groupBy("position", "pattern").agg(*map(F.expr, measures)).collect():
            if at < len(positions):
                self.columns[positions[at]][name] = PatternStats(*found)
            else:
                self.row_count = found[0]
        return self

    def example(self, position: int, *patterns: str) -> tuple[str, str]:
        """A value so spelled, and its file."""
        found = self.cells(self.rows, [self.values[position]]).filter("position = 0")
        value, uri = found.filter(F.col("pattern").isin(*patterns)).selectExpr(excerpt_sql("v"), "_file").take(1)[0]
        return value, file_name(uri)
