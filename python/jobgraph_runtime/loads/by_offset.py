"""Kafka's new messages. A position has, for each topic and partition, the first offset loaded and the next to load."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..engine.checkpoints import checkpoint_and_count
from ..engine.options import Options
from ..engine.spark_errors import spark_reasons
from ..engine.wording import counted
from .increment import Batch, Increment, Position, Source

Offsets = dict[str, int]
"""By a partition's name, as in orders-0."""
EARLIEST = -2
PARTITION = "concat(topic, '-', partition)"
STARTS = ("startingOffsets", "startingOffsetsByTimestamp", "startingTimestamp")


def offsets_in(position: Position | None, name: str = "next") -> Offsets:
    return dict(position.data[name]) if position else {}


def position_of(first: Offsets, following: Offsets) -> Position:
    shown = [f"{partition} at {offset}" for partition, offset in sorted(following.items()) if offset >= 0]
    text = ", ".join(shown[:4]) + (f" and {len(shown) - 4} more" if len(shown) > 4 else "")
    return Position(text or "nothing yet", {"first": first, "next": following})


def for_spark(offsets: Offsets) -> str:
    topics: dict[str, Offsets] = {}
    for name, offset in offsets.items():
        topic, _, partition = name.rpartition("-")
        topics.setdefault(topic, {})[partition] = offset
    return json.dumps(topics)


def read_from(source: Source, start: Offsets) -> DataFrame:
    """The source's own start holds only for its first load. What a transaction may yet abort is never read."""
    options = source.options.over({"kafka.isolation.level": "read_committed"})
    options = Options({"startingOffsets": for_spark(start)}).over(options.without(*STARTS)) if start else options
    return source.read(options=options, schema=None)


def assigned(source: Source, start: Offsets) -> Offsets:
    """Spark wants an offset for every partition, and names them all only when it refuses others."""
    try:
        if start:
            read_from(source, start).limit(1).collect()
        return start
    except Exception as error:
        found = re.search(r"Assigned: \w*[(\[](.*?)[)\]]", "\n".join(spark_reasons(error)))
        if not found:
            raise
        return {name: start.get(name, EARLIEST) for name in found[1].split(", ")}


def spans(rows: DataFrame) -> tuple[Offsets, Offsets]:
    found = rows.groupBy(F.expr(PARTITION)).agg(F.min("offset"), F.max("offset") + 1).collect()
    return {name: first for name, first, _ in found}, {name: following for name, _, following in found}


@dataclass
class ByOffset(Increment):
    by = "offset"

    def batch(self, source: Source, since: Position | None, until: Position | None, *, moves: bool) -> Batch:
        start = assigned(source, offsets_in(since))
        rows = read_from(source, start)
        if until:
            ends = F.create_map(*(F.lit(part) for pair in offsets_in(until).items() for part in pair))
            rows = rows.filter(F.col("offset") < F.try_element_at(ends, F.expr(PARTITION)))
        if not moves and not until:
            text = "the new messages" if since else "all the messages"
            return Batch(source.context.conform(rows, source.schema), None, text, is_empty=rows.isEmpty())
        rows, count = checkpoint_and_count(source.run, rows)
        source.run.plan.row_counters[source.node.id] = lambda: count
        moved = None
        if moves and count:
            first, following = spans(rows)
            start = start or self._idle_partitions(source, following)
            moved = position_of({**first, **offsets_in(since, "first")}, {**start, **following})
        return Batch(source.context.conform(rows, source.schema), moved, counted(count, "new message"), count == 0)

    def _idle_partitions(self, source: Source, read: Offsets) -> Offsets:
        """A first load that started late has left out messages, also in the partitions that it read nothing from."""
        if (source.options.find(*STARTS) or "earliest").lower() == "earliest":
            return {}
        everything = source.read(options=source.options.without(*STARTS), schema=None)
        by_offset, by_time = source.options.find(STARTS[0]), source.options.find(*STARTS[1:])
        if by_offset and not by_time:
            return parse_offsets(source, by_offset)
        left_out = everything.join(read_from(source, {}), ["topic", "partition", "offset"], "anti")
        return {name: offset for name, offset in spans(left_out)[1].items() if name not in read}

    def furthest(self, positions: Sequence[Position]) -> Position:
        following: Offsets = {}
        for name, offset in (pair for position in positions for pair in offsets_in(position).items()):
            following[name] = max(offset, following.get(name, offset))
        whole = (own for own in sorted(positions, key=lambda own: own.id) if offsets_in(own) == following)
        return next(whole, None) or position_of(offsets_in(positions[0], "first"), following)

    def position_at(self, source: Source, value: str | None) -> Position:
        if value is None:
            return position_of(*spans(source.read(options=source.options.without(*STARTS), schema=None)))
        return position_of({}, parse_offsets(source, value))

    def lost(self, source: Source, position: Position) -> str | None:
        kept, _ = spans(read_from(source, {}))
        expired = [name for name, first in offsets_in(position, "first").items() if kept.get(name, first + 1) > first]
        return f"Kafka no longer has the oldest messages of {', '.join(sorted(expired))}" if expired else None


def parse_offsets(source: Source, text: str) -> Offsets:
    try:
        topics = json.loads(text).items()
        return {f"{topic}-{int(number)}": int(offset) for topic, own in topics for number, offset in own.items()}
    except (ValueError, AttributeError, TypeError):
        example = json.dumps({source.path: {"0": 120, "1": 87}})
        raise source.error(f"Give each partition's next offset, as in {example}; or now, or start.") from None
