"""A mark as a number that no time zone changes: the column's own, or microseconds since 1970."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.types import DateType, NumericType, StructField, TimestampNTZType, TimestampType

from ..engine.identifiers import backticked

SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
DAY = Decimal(86400 * 10**6)


def wall_micros(time: str) -> str:
    """By way of text, since timestampdiff would take the time through the session's zone, which may lack its hour."""
    return f"unix_micros(CAST(CAST(CAST({time} AS TIMESTAMP_NTZ) AS STRING) || 'Z' AS TIMESTAMP))"


@dataclass
class MarkScale:
    column: StructField

    @property
    def kind(self) -> str | None:
        """Marks of one kind can be compared. None where the type has no order to rely on."""
        type = self.column.dataType
        if isinstance(type, (DateType, TimestampNTZType)):
            return "wall clock"
        return "instant" if isinstance(type, TimestampType) else "number" if isinstance(type, NumericType) else None

    @property
    def is_date(self) -> bool:
        return isinstance(self.column.dataType, DateType)

    @property
    def value(self) -> Column:
        return self.measured(backticked(self.column.name))

    def measured(self, sql: str) -> Column:
        if self.kind == "number":
            return F.expr(sql)
        return F.expr(f"unix_micros(CAST({sql} AS TIMESTAMP))" if self.kind == "instant" else wall_micros(sql))

    @property
    def is_plausible(self) -> Column:
        """A mark at one mistyped year would pass over all the rows that come after it."""
        return ~F.isnan(self.value) if self.kind == "number" else self.value <= self.measured("current_timestamp()")

    def parse_overlap(self, overlap: object) -> Decimal | None:
        """None if it does not suit the column."""
        text = str(overlap).strip().lower()
        if self.kind == "number" or text == "0":
            return Decimal(text) if re.fullmatch(r"\d+(\.\d+)?", text) else None
        found = re.fullmatch(rf"(\d+(?:\.\d+)?) *({'|'.join(SECONDS_IN)})s?", text)
        return (Decimal(found[1]) * SECONDS_IN[found[2]] * 10**6).to_integral() if found else None

    def floor(self, mark: Decimal, overlap: Decimal) -> Decimal:
        floor = mark - overlap
        return floor - (floor % DAY + DAY) % DAY if self.is_date else floor

    def text(self, mark: Decimal) -> str:
        """As SQL spells it. An instant is in UTC."""
        if self.kind == "number":
            return f"{mark:f}"
        time = datetime(1970, 1, 1) + timedelta(microseconds=int(mark))
        return time.date().isoformat() if self.is_date else time.isoformat(" ")

    def shown(self, mark: Decimal) -> str:
        return f"{self.column.name} {self.text(mark)}{'Z' * (self.kind == 'instant')}"

    def at_least(self, floor: Decimal) -> Column:
        """In the column's own type, so that a store can skip what lies below."""
        name, text = backticked(self.column.name), self.text(floor)
        type = self.column.dataType.simpleString()
        literal = text if self.kind == "number" else f"{type} '{text}{'Z' * (self.kind == 'instant')}'"
        return F.expr(f"{name} >= {literal} OR {name} IS NULL")
