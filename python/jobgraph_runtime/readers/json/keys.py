"""The keys of JSON objects that Spark's schema would lose."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, StringType, StructField, StructType

from ...engine.literals import sql_value
from ..context import ReadContext
from ..nested import FieldNames, leaves
from .scan import EMPTY_OBJECT, KEY

CASE_SENSITIVE = "spark.sql.caseSensitive"
MOST_EXAMPLES = 200


def key_paths(schema: StructType) -> Iterator[FieldNames]:
    """Of objects too, and outermost first."""
    return (path[: end + 1] for path, _ in leaves(schema) for end in range(len(path)))


def refuse_other_case(context: ReadContext, found: StructType, declared: StructType | None) -> None:
    """Spark matches keys exactly but columns in any letter case, so it would lose the values of one spelling."""
    known: dict[str, FieldNames] = {}
    for path in key_paths(declared or found):
        known.setdefault(repr(path).lower(), path)
    spellings = set(key_paths(found))
    for path in sorted(spellings):
        other = known.get(repr(path).lower(), path)
        if other != path and (context.run.settings.get(CASE_SENSITIVE) or "").lower() != "true":
            one, two = ".".join(other), ".".join(path)
            if other not in spellings:
                message = f"The schema has the column {one}, but {context.path} spells it {two}."
                raise context.error(f"{message} Spell it so in the schema.", "schema")
            raise context.error(
                f"{context.path} has both the keys {one} and {two}, which Spark takes for one column. Spell them alike "
                "in the files; or set spark.sql.caseSensitive to true in spark.configs, to have a column for each.",
                "path",
            )


def with_empty_objects(schema: StructType, texts: DataFrame, keys: set[str]) -> StructType:
    """Spark leaves out a key that only ever holds {}. It is added as text."""
    lost = keys - {path[-1] for path in key_paths(schema)}
    if not lost:
        return schema
    spelled = "|".join(re.escape(json.dumps(key, ensure_ascii=only)) for key in lost for only in (True, False))
    shape = F.expr(f"hash(array_distinct(regexp_extract_all(value, {sql_value(KEY)}, 1)))")
    holders = texts.filter(F.col("value").rlike(rf"(?:{spelled})\s*:{EMPTY_OBJECT}"))
    whole: DataType | None = schema
    for _, text in holders.groupBy(shape).agg(F.min("value")).take(MOST_EXAMPLES):
        with suppress(ValueError):  # A line that only Spark can parse.
            records = json.loads(text.strip().removesuffix(","))
            for record in records if isinstance(records, list) else [records]:
                whole = with_keys_of(whole, record)
    assert isinstance(whole, StructType)
    return whole


def with_keys_of(type: DataType | None, value: Any) -> DataType | None:
    """`type`, or None for a key that it lacks, with the keys of `value` added."""
    if isinstance(value, list) and (type is None or isinstance(type, ArrayType)):
        element = type.elementType if type else None
        for item in value:
            element = with_keys_of(element, item)
        return ArrayType(element or StringType())
    if isinstance(value, dict) and value and (type is None or isinstance(type, StructType)):
        fields: dict[str, DataType | None] = {field.name: field.dataType for field in type or []}
        fields |= {key: with_keys_of(fields.get(key), item) for key, item in value.items() if key}
        return StructType([StructField(key, fields[key] or StringType()) for key in sorted(fields)])
    return type
