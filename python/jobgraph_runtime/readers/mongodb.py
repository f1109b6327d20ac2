"""The columns of a MongoDB collection. The connector would guess them from 1,000 documents, and lose a rare field."""

from __future__ import annotations

import json

from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

from ..engine.options import Options

DEEPEST_FIELD = 8
MOST_EXAMPLES = 100_000


def schema_of_every_document(spark: SparkSession, given: Options) -> StructType:
    """Has the server pick a document for each field and type that occurs, and the connector infer from those."""
    own = (given.find("aggregation.pipeline") or "").strip().removeprefix("[").removesuffix("]").strip()
    stages = ", ".join(filter(None, [own, *map(json.dumps, example_stages())]))
    options = Options({"aggregation.pipeline": f"[{stages}]", "sampleSize": MOST_EXAMPLES}).over(given)
    return spark.read.format("mongodb").options(**options).load().schema


def example_stages() -> list[object]:
    value, type = "$field.value", {"$type": "$field.value"}

    def each(items: object, name: str, inner: str) -> object:
        fields = {"$map": {"input": items, "in": {"path": {"$concat": ["$field.path", ".", name]}, "value": inner}}}
        return {"$cond": [{"$eq": [{"$size": [items]}, 0]}, ["$field"], fields]}

    branches = [
        {"case": {"$eq": [type, "object"]}, "then": each({"$objectToArray": value}, "$$this.k", "$$this.v")},
        {"case": {"$eq": [type, "array"]}, "then": each(value, "[]", "$$this")},
    ]
    one_level_down = [
        {"$set": {"field": {"$switch": {"branches": branches, "default": ["$field"]}}}},
        {"$unwind": "$field"},
    ]
    # A decimal's type also depends on its digits before and after the point.
    text = {"$cond": [{"$eq": [type, "decimal"]}, {"$toString": value}, ""]}
    kind = {"path": "$field.path", "type": type, "length": {"$strLenCP": text}, "point": {"$indexOfCP": [text, "."]}}
    return [
        {"$replaceWith": {"document": "$$ROOT", "field": {"path": "", "value": "$$ROOT"}}},
        *one_level_down * DEEPEST_FIELD,
        {"$group": {"_id": kind, "document": {"$first": "$document"}}},
        {"$replaceWith": "$document"},
    ]
