"""Measures, in one pass over a node's rows, all that rules are suggested from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType

from ..checks.rule_column import RuleColumn
from ..checks.value_formats import VALUE_FORMATS
from ..engine.checkpoints import materialize
from ..engine.identifiers import backticked
from ..engine.node import Node

FORMATS = ("uuid", "email", "url", "ipv4", "date", "timestamp")
MOST_LISTED_VALUES = 12
MOST_PAIRED_TIMES = 8
LONGEST_VALUE = 200
LONGEST_CODE = 32


def report_statistics(node: Node, df: DataFrame) -> None:
    """Every cell becomes a row of (column, text), and all is read off the counts of those."""
    names = [name.lower() for name in df.columns]
    columns = [
        RuleColumn(node.id, column.name, backticked(column.name), column.dataType)
        for column in df.schema
        if names.count(column.name.lower()) == 1
    ]
    times = [column for column in columns if column.is_time][:MOST_PAIRED_TIMES]
    pairs = [(first, second) for first, second in combinations(times, 2) if first.kind == second.kind]
    texts = ["''", *map(text_of, columns), *(order_of(*pair) for pair in pairs)]
    cells = ", ".join(f"named_struct('at', {at}, 'text', {text})" for at, text in enumerate(texts))
    with node.running():
        counts = materialize(node.run, df.selectExpr(f"inline(array({cells}))").groupBy("at", "text").count())
        present = counts.filter("text IS NOT NULL")
        facts = {row["at"]: row.asDict() for row in summarise(node, present, columns).collect()}
        values = values_of(present, [at for at, each in facts.items() if each["distinct"] <= MOST_LISTED_VALUES])
    value = {
        "rows": facts.get(0, {}).get("present", 0),
        "columns": [
            {"name": column.name, "type": column.kind, **facts.get(at, {}), "values": values.get(at)}
            for at, column in enumerate(columns, 1)
        ],
        "orders": [
            {"first": first.name, "second": second.name, **{each["text"]: each["rows"] for each in values.get(at, [])}}
            for at, (first, second) in enumerate(pairs, 1 + len(columns))
        ],
    }
    node.run.events.emit("result", node=node.id, value=value)


def text_of(column: RuleColumn) -> str:
    """A long text stands as its digest, which has no format. Of other types, only whether there is a value counts."""
    if column.kind == "string":
        return f"IF(length({column.sql}) > {LONGEST_VALUE}, ' ' || repeat(sha2({column.sql}, 256), 4), {column.sql})"
    return f"CAST({column.sql} AS STRING)" if column.is_number else f"IF({column.sql} IS NULL, NULL, '')"


def order_of(first: RuleColumn, second: RuleColumn) -> str:
    cases = {"<": "before", "=": "same", ">": "after"}
    return f"CASE {' '.join(f'WHEN {first.sql} {sign} {second.sql} THEN {word!r}' for sign, word in cases.items())} END"


def summarise(node: Node, present: DataFrame, columns: Sequence[RuleColumn]) -> DataFrame:
    text = RuleColumn(node.id, "text", "text", StringType())
    numbers = ", ".join(str(at) for at, column in enumerate(columns, 1) if column.is_number) or "-1"
    shape = "regexp_replace(regexp_replace(regexp_replace(text, '[A-Z]', 'A'), '[a-z]', 'a'), '[0-9]', '9')"
    measured = present.selectExpr(
        "*",
        f"at IN ({numbers}) AS is_number",
        # The number in a code such as ORD-00123 is its last run of digits.
        f"try_cast(IF(at IN ({numbers}), text, regexp_extract(text, '([0-9]+)[^0-9]*$', 1)) AS DOUBLE) AS number",
        f"IF(at NOT IN ({numbers}) AND length(text) <= {LONGEST_CODE}, {shape}, '') AS shape",
    ).selectExpr("*", "regexp_replace(shape, '9+', '9') AS loose_shape")
    formats = " ".join(
        f"WHEN every(NOT is_number AND {text.has_shape(VALUE_FORMATS[name])}) THEN '{name}'" for name in FORMATS
    )
    top = "max(struct(number, text, `count`))"
    aggregates = {
        "present": "sum(`count`)",
        "distinct": "count(1)",
        # As text, since JSON has no NaN and no infinity.
        "least": "CAST(min(number) AS STRING)",
        "greatest": "CAST(max(number) AS STRING)",
        "greatestText": f"{top}.text",
        "greatestRows": f"{top}.`count`",
        "format": f"CASE {formats} END",
        "shape": "IF(min(shape) = max(shape), min(shape), NULL)",
        "looseShape": "IF(min(loose_shape) = max(loose_shape), min(loose_shape), NULL)",
    }
    return measured.groupBy("at").agg(*(F.expr(sql).alias(name) for name, sql in aggregates.items()))


def values_of(present: DataFrame, few: Sequence[int]) -> dict[int, list[dict[str, Any]]]:
    values: dict[int, list[dict[str, Any]]] = {}
    for at, text, rows in sorted(present.filter(F.col("at").isin(list(few))).collect()):
        values.setdefault(at, []).append({"text": text, "rows": rows})
    return values
