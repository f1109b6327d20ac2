"""Looks through the lines of CSV files, without parsing them, for what decides how they can be parsed."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from pyspark.sql import Column
from pyspark.sql import functions as F

from ..listing import file_name
from ..text.files import TextFiles, TextSample, holds, number_rows
from .layout import CsvDialect, CsvLayout, quoting_error
from .plain_table import PlainTable

HEAD_LINES = 30
"""How much is looked at, below `skip_rows`, of a file whose header is not that of the first."""


@dataclass
class LineScan:
    has_line_breaks: bool
    """Whether a quoted value holds one."""
    alike: list[str]
    """The files that start like the sample."""
    others: list[str]
    plain_rows: int | None
    """How many there are, if all the lines below each header are plain."""


def scan_lines(files: TextFiles, sample: TextSample, layout: CsvLayout, expected: PlainTable | None) -> LineScan:
    if sample.is_all:
        return LineScan(layout.has_line_breaks, files.listing.files, [], expected.sampled_rows if expected else None)
    has_header, head = files.context.options.flag("header", True), list(filter(None, files.fetched_lines))
    if expected and head and head[0] == layout.first_line and expected.lines.match_all(head[has_header:]):
        return LineScan(False, files.listing.files, [], len(head) - has_header)
    line, is_start = F.col("value"), F.expr("false" if sample.is_alone else "_split = 0")
    is_odd, opens = odd_quotes(line, layout.dialect)
    is_plain = line.rlike(expected.lines.java_regex) if expected else F.lit(False)
    lines = files.text(splits=not sample.is_alone).select(
        line, "_file", F.when(is_start, F.monotonically_increasing_id()).alias("place"), (~is_plain).alias("is_unusual")
    )
    place, is_unusual = F.col("place"), F.col("is_unusual")
    lines = lines.withColumn("is_odd", is_unusual & is_odd)
    measures = (
        F.max(is_unusual & files.has_bad_bytes(line)),
        F.count_if("is_odd"),
        F.max(F.col("is_odd") & opens),
        F.min(F.when(line == F.lit(layout.first_line), place)) == F.min(place),
        F.count_if(is_unusual),
        F.count_if(~is_unusual & (line != F.lit(""))),
    )
    found = lines.groupBy("_file").agg(*measures).collect()
    has_grown = len(found) > len(files.listing.files)
    scan = LineScan(False, [], [], 0 if expected and not has_grown else None)
    for uri, is_damaged, odd_lines, is_opened, starts_alike, unusual, plain in found:
        if is_damaged:
            raise files.encoding_error(file_name(uri))
        if is_opened and odd_lines % 2 and files.context.is_strict:
            raise quoting_error(files.context, file_name(uri))
        scan.has_line_breaks |= bool(is_opened)
        is_alike = starts_alike or sample.is_alone or (layout.first_line and not has_header)
        (scan.alike if is_alike else scan.others).append(uri)
        is_all_plain = is_alike and unusual == has_header
        scan.plain_rows = scan.plain_rows + plain if is_all_plain and scan.plain_rows is not None else None
    return scan if scan.others else replace(scan, alike=files.listing.files)


def odd_quotes(line: Column, dialect: CsvDialect) -> tuple[Column, Column]:
    """Whether a line opens or closes a quoted value without doing the other, and whether it opens one."""
    if not dialect.quote:
        return F.lit(False), F.lit(False)
    quote, separator = re.escape(dialect.quote), re.escape(dialect.separator)
    has_quote = holds(line, dialect.quote)
    if dialect.escape != dialect.quote:
        line = F.regexp_replace(line, f"{re.escape(dialect.escape)}.", "")
    is_odd = (F.octet_length(line) - F.octet_length(F.replace(line, F.lit(dialect.quote)))) % 2 == 1
    opens = line.rlike(f"(?:^|{separator}) *{quote}[^{quote}]*+(?:{quote}{quote}[^{quote}]*+)*+$")
    return has_quote & is_odd & (opens | line.rlike(f"{quote} *(?:{separator}|$)")), opens


def sample_each(files: TextFiles, uris: list[str], skip_rows: int) -> dict[str, TextSample]:
    if not uris:
        return {}
    count, heads = skip_rows + HEAD_LINES, defaultdict(list)
    first_lines = number_rows(files.only(uris).text(splits=True).filter("_split = 0")).filter(f"_row <= {count:d}")
    for uri, _, line in sorted(first_lines.select("_file", "_row", "value").collect()):
        heads[uri].append(line + (files.context.options.find("lineSep") or "\n"))
    return {uri: TextSample(file_name(uri), "".join(lines), len(lines) < count, False) for uri, lines in heads.items()}
