"""What an Iceberg table is partitioned by: columns, and transforms of them such as days(at) or bucket(16, id)."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.target import Target

TRANSFORM = r"(?is)\s*(?:(year|month|day|hour)s?\s*\(|bucket\s*\(\s*([1-9]\d*)\s*,)\s*(`.+`|[^`(),]+?)\s*\)\s*"
TIMES = ("timestamp", "timestamp_ntz")


class Partition(NamedTuple):
    column: str
    transform: str = ""
    buckets: int = 0

    def __str__(self) -> str:
        """As `partition_by` spells it."""
        name = self.column if re.fullmatch(r"\w+", self.column) else backticked(self.column)
        if self.buckets:
            return f"bucket({self.buckets}, {name})"
        return f"{self.transform}({name})" if self.transform else self.column

    def for_spark(self) -> Column:
        # Spark parses the name a second time, and quotes it for that only if it has a dot.
        needs_quotes = "." not in self.column and not re.fullmatch(r"[A-Za-z_]\w*", self.column, re.ASCII)
        column = F.col(backticked(backticked(self.column) if needs_quotes else self.column))
        if not self.transform:
            return column
        function = getattr(getattr(F, "partitioning", F), self.transform)  # Spark 4 moved them there.
        transformed: Column = function(self.buckets, column) if self.buckets else function(column)
        return transformed


def parse_partition(text: str, columns: Sequence[str]) -> Partition:
    """A column whose name is the whole text wins."""
    spelling = {name.lower(): name for name in columns}
    found = None if text.lower() in spelling else re.fullmatch(TRANSFORM, text)
    if not found:
        return Partition(spelling.get(text.lower(), text))
    name = found[3][1:-1].replace("``", "`") if found[3].startswith("`") else found[3]
    transform = "bucket" if found[2] else f"{found[1].lower()}s"
    return Partition(spelling.get(name.lower(), name), transform, int(found[2] or 0))


def resolve_partitions(target: Target, df: DataFrame) -> list[Partition]:
    types = {column.name: column.dataType.typeName() for column in df.schema}
    partitions = [parse_partition(text, df.columns) for text in target.partition_by]
    for partition in partitions:
        kind = types.get(partition.column)
        if kind is None:
            message = f"There is no column {partition.column}. The columns are: {', '.join(df.columns)}."
            raise target.error(message, "partition_by")
        if partition.buckets:
            fits = kind not in ("boolean", "float", "double", "struct", "array", "map")
        else:
            fits = not partition.transform or kind in TIMES or (kind == "date" and partition.transform != "hours")
        if not fits:
            message = f"{partition} cannot partition a column of type {kind}. Cast it first, or partition otherwise."
            raise target.error(message, "partition_by")
    return partitions


def refuse_partial_replacement(run: Run, target: Target, df: DataFrame, partitions: Sequence[Partition]) -> None:
    """An overwrite replaces the partitions that it writes, so those must be units that a job can mean."""
    zone = run.settings.time_zone
    for partition in partitions:
        is_instant = partition.transform and df.schema[partition.column].dataType.typeName() == "timestamp"
        if partition.buckets:
            cause = "keep the old rows of each bucket that gets no new one"
        elif is_instant and not re.fullmatch(r"(Etc/)?(UTC|GMT)|Z|[-+]00:?00", zone):
            cause = f"replace whole {partition.transform} of UTC, which are not those of Spark's zone, {zone}"
        else:
            continue
        remedy = 'Say what to replace in "replace_where", or "true" for all.'
        raise target.error(f"An overwrite by {partition} would {cause}. {remedy}", "partition_by")
