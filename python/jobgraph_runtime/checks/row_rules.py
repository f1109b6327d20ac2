"""Rules that every row must keep."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame

from ..engine.run import Run
from .rule import MetricSpec, Rule, RuleMetrics, RuleResult, none_allowed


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
