"""Finds the Parquet files whose dates and times Comet would get wrong.

It takes every file to be in today's calendar. Spark 2, and a later one on request, wrote the Julian, whose 0001-01-01
it would read as 0000-12-30.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from .footer_count import hadoop_path, parquet_reader

CALENDAR_SETTINGS = [
    f"spark.sql.parquet.{kind}RebaseModeIn{way}" for kind in ("datetime", "int96") for way in ("Read", "Write")
]
MOST_FOOTERS = 1_000
FOOTER_THREADS = 16


class ParquetCalendars:
    def __init__(self) -> None:
        self._seen: set[str] = set()

    def doubt_about(self, jvm: Any, relation: Any, types: set[str]) -> str | None:
        """Why Comet may not read it, if so. A TIMESTAMP_NTZ is newer than the change of calendars."""
        if not types & {"date", "timestamp"}:
            return None
        files = list(relation.inputFiles())
        if files and "array of timestamp" in types:
            return f"{files[0]} has a list of times, which it misreads in some layouts"
        if re.search(r"(?i)rebasemode -> (?!corrected)", relation.options().toString()):
            return "it would not heed the calendar in a source's options"
        writes = {write_of(uri): uri for uri in files}
        unseen = [uri for write, uri in writes.items() if write not in self._seen]
        if len(unseen) > MOST_FOOTERS:
            return f"the calendar of over {MOST_FOOTERS:,} files would have to be looked up"
        self._seen |= writes.keys()
        hadoop = relation.sparkSession().sessionState().newHadoopConfWithOptions(relation.options())
        with ThreadPoolExecutor(FOOTER_THREADS) as pool:
            spread = pool.map if len(unseen) > 1 else map
            verdicts = spread(lambda uri: may_be_julian(jvm, hadoop, uri), unseen)
            old = next((uri for uri, is_old in zip(unseen, verdicts) if is_old), None)
        return old and f"{old} may be in the calendar of Spark 2, which it would misread"


def write_of(uri: str) -> str:
    """The same for the files of one write of Spark's, which share their schema and their calendar."""
    write = re.search(r"/part-\d+-([\da-f-]{36})[^/]*$", uri)
    return write[1] if write else uri


def parquet_relations(df: DataFrame) -> Iterator[Any]:
    """Those that Comet would read, which a Delta table's are not."""
    plan: Any = df._jdf.queryExecution().analyzed()
    for part in (plan, *items_of(plan.subqueriesAll())):
        for leaf in items_of(part.collectLeaves().distinct()):
            is_files = leaf.nodeName() == "LogicalRelation" and class_of(leaf.relation()) == "HadoopFsRelation"
            if is_files and class_of(leaf.relation().fileFormat()) == "ParquetFileFormat":
                yield leaf.relation()


def class_of(value: Any) -> str:
    return str(value.getClass().getSimpleName())


def items_of(sequence: Any) -> list[Any]:
    return [sequence.apply(index) for index in range(sequence.size())]


def leaf_types(relation: Any) -> set[str]:
    """Such as `date`. One within an array is also there as `array of date`."""

    def names_in(type: DataType) -> set[str]:
        if isinstance(type, StructType):
            return {name for field in type for name in names_in(field.dataType)}
        if isinstance(type, MapType):
            return names_in(type.keyType) | names_in(type.valueType)
        if isinstance(type, ArrayType):
            return {kind for name in names_in(type.elementType) for kind in (name, f"array of {name}")}
        return {type.typeName()}

    return names_in(StructType.fromJson(json.loads(relation.dataSchema().json())))


def may_be_julian(jvm: Any, hadoop: Any, uri: str) -> bool:
    """By the marks in the footer that Spark's own reader goes by."""
    no_row_groups = getattr(jvm, "org.apache.parquet.format.converter.ParquetMetadataConverter").SKIP_ROW_GROUPS
    try:
        footer = parquet_reader(jvm).readFooter(hadoop, hadoop_path(jvm, uri), no_row_groups)
    except Exception:
        return True  # Spark's reader will say what is wrong with it.
    marks = footer.getFileMetaData().getKeyValueMetaData()
    is_marked = any(marks.containsKey(f"org.apache.spark.legacy{kind}") for kind in ("DateTime", "INT96"))
    return is_marked or (marks.get("org.apache.spark.version") or "4") < "3.1"
