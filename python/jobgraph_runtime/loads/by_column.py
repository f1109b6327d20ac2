"""Rows past a mark.

A position's window runs from its floor, the mark less the overlap, up to the highest value seen, and takes in NULLs.
All below the window counts as loaded, and all above it as new. Within it, a row is told by its fingerprint.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType, TimestampType

from ..engine.checkpoints import checkpoint_and_count
from ..engine.literals import sql_value
from ..engine.wording import counted
from ..readers.connectors import read_jdbc
from ..readers.nested import leaves
from .database_rows import DatabaseRows
from .fingerprints import COPY, HASH, among, fingerprinted, types_of
from .increment import Batch, Increment, Position, Source
from .mark_scale import MarkScale

VALUE = "_jobgraph_value"
TEXT_FORMATS = ("csv", "json", "xml", "excel")
"""Their times are read in the session's zone."""


def number(position: Position | None, name: str) -> Decimal | None:
    text = position.data[name] if position else None
    return None if text is None else Decimal(text)


def literal(value: Decimal) -> Column:
    return F.expr(f"{value:f}")


@dataclass
class ByColumn(Increment):
    column: str
    overlap: object = 0

    by = "column"

    @property
    def measure(self) -> str:
        return f"column {self.column.lower()}"

    def whole(self, source: Source) -> DataFrame:
        if source.reader is not read_jdbc:
            return source.read()
        rows = MarkedRows(source, self)
        return rows.finish(rows.read(None))

    def batch(self, source: Source, since: Position | None, until: Position | None, *, moves: bool) -> Batch:
        marked = MarkedRows(source, self)
        if marked.has_no_rows:
            if until:
                raise source.error(f"{source.path} is empty, so what was loaded from it cannot be read again.")
            return Batch(marked.whole, None, "no rows", is_empty=True)
        for position in filter(None, [since, until]):
            marked.refuse_unlike(position)
        recent = marked.read(number(since, "floor"))
        if moves or until:
            recent, _ = checkpoint_and_count(source.run, recent)  # The position must describe these very rows.
        new = marked.loaded(recent, until) if until else recent
        new = marked.not_loaded(new, since) if since else new
        if not moves and not until:
            text = f"the rows past {since.text}" if since else "all the rows"
            return Batch(marked.finish(new), None, text, is_empty=since is not None and new.isEmpty())
        count = new.count()
        source.run.plan.row_counters[source.node.id] = lambda: count
        moved = marked.position(recent, since) if moves and count else None
        return Batch(marked.finish(new), moved, counted(count, "new row"), is_empty=count == 0)

    def furthest(self, positions: Sequence[Position]) -> Position:
        """At one mark, the window only grows."""
        return max(positions, key=lambda own: (Decimal(own.data["mark"] or "-inf"), own.data["passes"], own.id))

    def position_at(self, source: Source, value: str | None) -> Position:
        marked = MarkedRows(source, self)
        if marked.has_no_rows:
            return Position("nothing yet", {})
        mark = None if value is None else marked.parse(value)
        rows = marked.read(None if mark is None else marked.scale.floor(mark, marked.overlap))
        if mark is not None:
            rows = rows.filter(marked.scale.value.isNull() | (marked.scale.value <= literal(mark)))
        return marked.position(checkpoint_and_count(source.run, rows)[0], None, mark)


class MarkedRows:
    def __init__(self, source: Source, increment: ByColumn) -> None:
        self.source = source
        self.database = DatabaseRows(source) if source.reader is read_jdbc else None
        if not self.database:
            self.whole = source.read()
            source.run.plan.row_counters.pop(source.node.id, None)
        columns = self.database.stored if self.database else self.whole.schema
        self.scale = self._scale_of(columns, increment.column)
        # An empty file shows no types.
        self.has_no_rows = not self.database and self.scale.kind is None and self.whole.isEmpty()
        if self.has_no_rows:
            return
        if not self.scale.column.name:
            raise source.error(f"There is no column {increment.column}. The columns are: {', '.join(columns.names)}.")
        if self.scale.kind is None:
            remedy = "Cast it in the option query" if self.database else "Declare its type in the schema"
            raise source.error(
                f"The column {increment.column} is {self.scale.column.dataType.simpleString()}, and only a number, a "
                f"date or a time can be a mark. {remedy}, or choose another."
            )
        overlap = self.scale.parse_overlap(increment.overlap)
        if overlap is None:
            wanted = "a number, such as 100" if self.scale.kind == "number" else 'a duration, such as "10 minutes"'
            raise source.error(f"For the column {increment.column}, the overlap must be {wanted}.")
        self.overlap = overlap

    @staticmethod
    def _scale_of(columns: StructType, name: str) -> MarkScale:
        absent = StructType().add("", "void")[0]
        return MarkScale(next((column for column in columns if column.name.lower() == name.lower()), absent))

    @property
    def zone(self) -> str | None:
        is_zoned = self.source.format in TEXT_FORMATS and any(
            type == TimestampType() for _, type in leaves(self.whole.schema)
        )
        return self.source.run.settings.time_zone if is_zoned else None

    def read(self, floor: Decimal | None) -> DataFrame:
        if self.database:
            return self.database.read(self.scale, floor)
        return self.whole if floor is None else self.whole.filter(self.scale.at_least(floor))

    def finish(self, rows: DataFrame) -> DataFrame:
        return self.database.finish(rows) if self.database else rows

    def parse(self, value: str) -> Decimal:
        """An instant that is typed with no offset is in the session's zone, as in SQL."""
        type = "DECIMAL(38, 9)" if self.scale.kind == "number" else self.scale.column.dataType.simpleString()
        measured = self.scale.measured(f"try_cast({sql_value(value)} AS {type})")
        try:
            return Decimal(str(self.source.run.spark.range(1).select(measured).collect()[0][0])).normalize()
        except InvalidOperation:
            message = f"{value!r} is no value of {self.scale.column.name}, which is {type.partition('(')[0].lower()}."
            raise self.source.error(f"{message} Give one, or now, or start.") from None

    def refuse_unlike(self, position: Position) -> None:
        """The rows of the window would not be recognised."""
        way_out = "set the mark anew with jobgraph state --set, or rebuild with run --full-refresh"
        own = {name.lower() for name in (self.database.stored if self.database else self.whole.schema).names}
        if gone := [name for name in position.data["types"] if name.lower() not in own]:
            raise self.source.error(f"{self.source.path} no longer has {', '.join(gone)}. Put that back, {way_out}.")
        if position.data["kind"] != self.scale.kind:
            change = f"The mark is a {position.data['kind']}, but {self.scale.column.name} now holds another type."
            raise self.source.error(f"{change} Declare the earlier one in the schema, {way_out}.")
        if not same_zone(position.data["zone"], self.zone):
            raise self.source.error(
                f"The times of {self.source.path} were loaded in the zone {position.data['zone']}, and would now be "
                f"read in {self.zone}. Put the first in spark.configs as spark.sql.session.timeZone, {way_out}."
            )

    def _below(self, position: Position) -> Column:
        floor = number(position, "floor")
        return F.lit(False) if floor is None else F.coalesce(self.scale.value < literal(floor), F.lit(False))

    def _above(self, position: Position) -> Column:
        top, value = number(position, "top"), self.scale.value
        return value.isNotNull() if top is None else F.coalesce(value > literal(top), F.lit(False))

    def _in_window(self, rows: DataFrame, position: Position, *, are_in: bool) -> DataFrame:
        assert position.rows is not None
        window = rows.filter(~self._below(position) & ~self._above(position))
        return among(window, position.rows, position.data["types"], are_in=are_in)

    def loaded(self, rows: DataFrame, position: Position) -> DataFrame:
        return rows.filter(self._below(position)).unionByName(self._in_window(rows, position, are_in=True))

    def not_loaded(self, rows: DataFrame, position: Position) -> DataFrame:
        return rows.filter(self._above(position)).unionByName(self._in_window(rows, position, are_in=False))

    def position(self, recent: DataFrame, since: Position | None, mark: Decimal | None = None) -> Position:
        """With all of `recent` loaded. The floor never falls, since nothing is known of the rows below it."""

        def highest(*values: object) -> Decimal | None:
            return max((Decimal(str(value)) for value in values if value is not None), default=None)

        value = self.scale.value
        is_number = ~F.isnan(value) if self.scale.kind == "number" else F.lit(True)
        plausible, top = recent.agg(*(F.max(F.when(it, value)) for it in (self.scale.is_plausible, is_number))).take(1)[
            0
        ]
        mark, top = highest(mark, plausible, number(since, "mark")), highest(mark, top, number(since, "top"))
        floor = highest(None if mark is None else self.scale.floor(mark, self.overlap), number(since, "floor"))
        types = types_of(recent.drop(self.source.arguments.get("file_column") or HASH))
        marks = {"mark": mark, "floor": floor, "top": top}
        data = {name: None if own is None else f"{own:f}" for name, own in marks.items()}
        position = Position(
            f"no {self.scale.column.name} yet" if mark is None else self.scale.shown(mark),
            {**data, "kind": self.scale.kind, "zone": self.zone, "types": types},
        )
        position.data["passes"] = since.data["passes"] + 1 if since else 1
        window = fingerprinted(recent.filter(~self._below(position)), types)
        position.rows = window.select(HASH, COPY, value.cast("double").alias(VALUE))
        if since and since.rows is not None and since.data["types"] == types:
            # A row that the source lacks for now may come back.
            kept = (
                since.rows if floor is None else since.rows.filter(f"{VALUE} IS NULL OR {VALUE} >= {float(floor)!r}D")
            )
            position.rows = position.rows.unionByName(kept).dropDuplicates([HASH, COPY])
        return position


def same_zone(first: str | None, second: str | None) -> bool:
    return None in (first, second) or first == second or {first, second} <= {"UTC", "Etc/UTC", "GMT", "Z"}
