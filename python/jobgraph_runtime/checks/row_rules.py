"""Rules that every row must keep."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import BooleanType, IntegralType, NullType

from ..engine.coercion import exact_comparisons
from ..engine.errors import JobError
from ..engine.literals import sql_value
from ..engine.run import Run
from .rule import Lookup, MetricSpec, Rule, RuleMetrics, RuleResult, none_allowed
from .rule_column import RuleColumn, find_column

PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"


class NotNull(Rule):
    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        return MetricSpec([f"({column.sql} IS NULL)" for column in self.find_columns(df)])

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return none_allowed(measured.violations, "NULL", f"in {', '.join(self.column_names)}")


class Unique(Rule):
    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        return MetricSpec(key=self.key_of(df), repeats_are_violations=True)

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return none_allowed(measured.rows - measured.distinct, "repeat", f"of {', '.join(self.column_names)}")


@dataclass(eq=False)
class Range(Rule):
    min: Any = None
    max: Any = None

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        column = self.find_columns(df)[0]
        return MetricSpec([column.is_set_but_not([column.is_between(self.min, self.max)])])

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        low, high = ("*" if bound is None else bound for bound in (self.min, self.max))
        return none_allowed(measured.violations, "value", f"of {self.column_names[0]} outside {low} to {high}")


@dataclass(eq=False)
class Regex(Rule):
    pattern: str = ""

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        matches = self.find_columns(df)[0].matches(self.pattern)
        return MetricSpec([f"(NOT coalesce({matches}, false))"], patterns=[self.pattern])

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return none_allowed(measured.violations, "value", f"of {self.column_names[0]} not matching {self.pattern}")


@dataclass(eq=False)
class Expression(Rule):
    condition: str = "true"
    at: tuple[str | int, ...] = ()
    """The way from the node to the rule."""
    repeatable: bool = True
    null_passes: bool = True

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        (exact,) = exact_comparisons(run.spark, [self.condition], lambda sql: df.selectExpr(*sql))
        condition = run.node(self.node).sql((*self.at, "condition"), exact)
        kind = df.select(F.expr(condition)).schema[0].dataType
        if not isinstance(kind, (BooleanType, NullType)):
            message = f"This gives {kind.simpleString()}, and must give true or false: {self.condition}"
            raise JobError(message, node=self.node, field="rules" if self.at[:1] == ("rules",) else "condition")
        violation = f"(NOT coalesce(({condition}\n), {sql_value(self.null_passes)}))"
        return MetricSpec([violation], repeatable=self.repeatable)

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return none_allowed(measured.violations, "row", f"for which {' '.join(self.condition.split())} is false")


@dataclass(eq=False)
class References(Rule):
    known: DataFrame | None = None
    keys: Sequence[str] = ()

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        if self.known is None:
            raise JobError("The references rule needs the rows that hold the known keys.", node=self.node, field="in")
        own = self.find_columns(df)
        keys = [find_column(self.known, name, self.node, "keys") for name in self.keys or self.column_names]
        values = [as_key(column, key) for column, key in zip(own, keys)]
        known = self.known.selectExpr(*(as_key(key, column) for column, key in zip(own, keys)))
        names = [f"_known_{uuid.uuid4().hex}" for _ in keys]
        # The keys are made distinct in the type in which they are compared, so that no row finds two.
        types = [column.dataType for column in df.selectExpr(*values).union(known).schema]
        typed = known.toDF(*names).select([F.col(name).cast(kind).alias(name) for name, kind in zip(names, types)])
        lookup = Lookup(
            typed.distinct(), names, " AND ".join(f"{name} = {value}" for name, value in zip(names, values))
        )
        is_set = [f"{column.sql} IS NOT NULL" for column in own]
        return MetricSpec([f"({' AND '.join(is_set)} AND {names[0]} IS NULL)"], lookup=lookup)

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return none_allowed(measured.violations, "unknown key", f"in {', '.join(self.column_names)}")


def as_key(column: RuleColumn, other: RuleColumn) -> str:
    """The column, to be compared with the other. Text never fails to convert, and 007 is not the number 7."""
    if column.kind != "string":
        return column.text if isinstance(column.type, IntegralType) and other.kind == "string" else column.sql
    if other.kind == "string" or isinstance(other.type, IntegralType):
        return column.sql
    if not other.is_number:
        return f"try_cast({column.sql} AS {other.kind})"
    # A decimal's own scale would round the text to a match.
    kind = "DECIMAL(38, 18)" if other.kind.startswith("decimal") else other.kind
    return f"IF({column.has_shape(PLAIN_NUMBER)}, try_cast({column.sql} AS {kind}), NULL)"
