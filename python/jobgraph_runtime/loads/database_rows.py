"""A database's rows from a mark on, the same whatever the zones of the machine, the session and the database.

A driver reads a time that has no zone in the machine's, and Spark writes a filter's time in that zone too. So such
times are read as they are stored, and the filter is written here.
"""

from __future__ import annotations

from decimal import Decimal

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import TimestampNTZType, TimestampType

from ..engine.identifiers import backticked
from ..engine.options import Options
from ..stores.jdbc import jdbc_table, sql_database
from .increment import Source
from .mark_scale import MarkScale, wall_micros

TIME_LITERALS = {
    "postgresql": ("TIMESTAMP '{}'", "TIMESTAMPTZ '{}+00'"),
    "oracle": ("TIMESTAMP '{}'", "TIMESTAMP '{} +00:00'"),
    "sqlserver": ("CAST('{}' AS DATETIME2)", "CAST('{} +00:00' AS DATETIMEOFFSET)"),
}
"""Without a zone, and with one."""
IN_UTC = "SET time_zone = '+00:00'"


class DatabaseRows:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.options = Options({"preferTimestampNTZ": True}).over(source.options)
        self.stored = source.read(options=self.options, schema=None).schema
        self.is_mysql = source.format not in TIME_LITERALS

    def read(self, scale: MarkScale, floor: Decimal | None) -> DataFrame:
        # The machine's zone may lack an hour that the database has, and MySQL gives instants with no offset.
        instants = [column.name for column in self.stored if self.is_mysql and column.dataType == TimestampType()]
        wall_clocks = [column.name for column in self.stored if column.dataType == TimestampNTZType()]
        split_by = (self.options.find("partitionColumn") or "").lower()
        as_text = [name for name in [*instants, *wall_clocks] if name.lower() != split_by]
        changed = Options({"dbtable": self._query(scale, floor, as_text if self.is_mysql else [])})
        if not self.is_mysql:
            types = [self.options.find("customSchema"), *(f"{backticked(name)} STRING" for name in as_text)]
            changed |= Options({"customSchema": ", ".join(filter(None, types)) or None})
        elif instants:
            first = self.options.find("sessionInitStatement")
            changed |= {"sessionInitStatement": "; ".join(filter(None, [first, IN_UTC])), "allowMultiQueries": "true"}
        options = changed.over(self.options.without("query"))
        rows = self.source.read(options=options, schema=None)
        times = {name: time_sql(backticked(name)) for name in as_text}
        times |= {name: f"timestamp_micros({wall_micros(times[name])})" for name in instants if name in times}
        return rows.withColumns({name: F.expr(time) for name, time in times.items()}) if times else rows

    def finish(self, rows: DataFrame) -> DataFrame:
        """With the types that the source has when it is read whole."""
        names = [column.name for column in rows.schema if column.dataType == TimestampNTZType()]
        if names and not self.source.options.flag("preferTimestampNTZ"):
            rows = rows.withColumns({name: F.col(backticked(name)).cast("timestamp") for name in names})
        return self.source.context.conform(rows, self.source.schema)

    def _query(self, scale: MarkScale, floor: Decimal | None, cast_to_text: list[str]) -> str:
        """MariaDB's driver takes a time through the machine's zone even on its way to text."""
        query, quoted = self.options.find("query"), sql_database(self.source.format).quote
        table = f"({query}\n) whole" if query else self.options.find("dbtable")
        items = [
            f"CAST({quoted(name)} AS CHAR) AS {quoted(name)}" if name in cast_to_text else quoted(name)
            for name in self.stored.names
        ]
        select = f"SELECT {', '.join(items)} FROM {table or jdbc_table(self.source.node.id, self.source.path)}"
        if floor is None:
            return f"({select}) past_mark"
        name, literal = quoted(scale.column.name), scale.text(floor)
        if scale.kind != "number":
            spellings = TIME_LITERALS.get(self.source.format, ("'{}'", "'{}'"))
            literal = spellings[scale.kind == "instant"].format(literal + " 00:00:00" * scale.is_date)
        return f"({select} WHERE {name} >= {literal} OR {name} IS NULL) past_mark"


def time_sql(text: str) -> str:
    """What Spark's own reading makes of PostgreSQL's infinities, MySQL's zero date and a time of day."""
    return f"""CAST(CASE
        WHEN {text} = 'infinity' THEN '9999-12-31 23:59:59.999'
        WHEN {text} = '-infinity' THEN '0001-01-01'
        WHEN startswith({text}, '0000-00-00') THEN NULL
        WHEN {text} RLIKE '^[0-9]+:' THEN '1970-01-01 ' || {text}
        ELSE {text} END AS TIMESTAMP_NTZ)"""
