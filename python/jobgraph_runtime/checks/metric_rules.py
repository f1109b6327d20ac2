"""Rules that hold a count or a statistic against thresholds."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.run import Run
from ..engine.wording import counted
from .rule import Metric, MetricSpec, RuleMetrics, RuleResult
from .rule_column import RuleColumn
from .value_formats import VALUE_FORMATS


@dataclass(eq=False)
class RowCount(Metric):
    min: Any = None
    max: Any = None

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        finding = f"The count is {counted(measured.rows, 'row')}"
        if self.min is not None and measured.rows < float(self.min):
            return RuleResult("fail", 1, f"{finding}, but must be at least {self.min}.", measured.rows)
        if self.max is not None and measured.rows > float(self.max):
            return RuleResult("fail", 1, f"{finding}, but must be at most {self.max}.", measured.rows)
        outcome = self.grade(measured.rows, finding)
        outcome.failed_count = int(outcome.severity == "fail")
        return outcome


class DistinctCount(Metric):
    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        return MetricSpec(key=self.key_of(df))

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return self.grade(measured.distinct, f"The count of distinct values is {measured.distinct:,}")


class OffenderMetric(Metric):
    """A count of rows, or, if the rule's type ends in `percent`, their share of all rows."""

    def grade_offenders(self, offenders: int, rows: int, adjective: str) -> RuleResult:
        if not self.kind.endswith("percent"):
            return self.grade(offenders, f"The count of {adjective} values is {offenders:,}", offenders)
        share = 100 * offenders / rows if rows else 0.0
        return self.grade(
            share, f"The share of {adjective} values is {share:.6g}% ({offenders:,} of {rows:,})", offenders
        )


class DuplicateCount(OffenderMetric):
    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        return MetricSpec(key=self.key_of(df))

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return self.grade_offenders(measured.rows - measured.distinct, measured.rows, "duplicate")


class DuplicatePercent(DuplicateCount):
    pass


@dataclass(eq=False)
class MissingCount(OffenderMetric):
    missing_values: Sequence[Any] = ()

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        column = self.find_columns(df)[0]
        listed = f" OR {column.is_one_of(self.missing_values)}" if self.missing_values else ""
        return MetricSpec([f"({column.sql} IS NULL{listed})"])

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return self.grade_offenders(measured.violations, measured.rows, "missing")


class MissingPercent(MissingCount):
    pass


@dataclass(eq=False)
class InvalidCount(OffenderMetric):
    missing_values: Sequence[Any] = ()
    valid_values: Sequence[Any] | None = None
    invalid_values: Sequence[Any] = ()
    valid_regex: str | None = None
    valid_format: str | None = None
    valid_min: Any = None
    valid_max: Any = None
    valid_length: Any = None
    valid_min_length: Any = None
    valid_max_length: Any = None

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        column = self.find_columns(df)[0]
        invalid = f"({column.is_set_but_not(self._tests(column))} AND NOT {column.is_one_of(self.missing_values)})"
        return MetricSpec([invalid], patterns=[self.valid_regex] if self.valid_regex else [])

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        return self.grade_offenders(measured.violations, measured.rows, "invalid")

    def _tests(self, column: RuleColumn) -> list[str]:
        tests = [f"NOT {column.is_one_of(self.invalid_values)}", column.is_between(self.valid_min, self.valid_max)]
        if self.valid_values is not None:
            tests.append(column.is_one_of(self.valid_values))
        if self.valid_regex:
            tests.append(column.matches(self.valid_regex))
        elif self.valid_format:
            if self.valid_format.lower() not in VALUE_FORMATS:
                message = f"There is no format {self.valid_format}. The formats are: {', '.join(VALUE_FORMATS)}."
                raise JobError(message, node=self.node, field="valid_format")
            tests.append(column.has_shape(VALUE_FORMATS[self.valid_format.lower()]))
        lengths = (("=", self.valid_length), (">=", self.valid_min_length), ("<=", self.valid_max_length))
        return tests + [f"length({column.text}) {sign} {int(length)}" for sign, length in lengths if length is not None]


class InvalidPercent(InvalidCount):
    pass


class Statistic(Metric):
    """An aggregate of a column's numbers. What is not a number is left out, like NULL, and counted in the message."""

    function: ClassVar[str]

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        column = self.find_columns(df)[0]
        if column.is_time:
            message = f"The column {column.name} is {column.kind}, not a number. Use a range or freshness rule."
            raise JobError(message, node=self.node, field="column")
        # Doubles cannot overflow; but a sum of decimals should be exact where it can be.
        value = f"{self.function}(CAST({column.number} AS DOUBLE))"
        if column.kind.startswith("decimal") and self.function in ("sum", "avg"):
            value = f"coalesce(CAST(try_{self.function}({column.sql}) AS DOUBLE), {value})"
        return MetricSpec(aggregates=[value, f"count({column.sql}) - count({column.number})"])

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        value, others = measured.aggregates
        value = math.nan if value is None else value
        left_out = f" (leaving out {counted(others, 'non-numeric value')})" if others else ""
        return self.grade(value, f"The {self.kind} of {self.column_names[0]} is {value:.12g}{left_out}")


class Min(Statistic):
    function = "min"


class Max(Statistic):
    function = "max"


class Avg(Statistic):
    function = "avg"


class Mean(Statistic):
    function = "avg"


class Sum(Statistic):
    function = "sum"


class Stddev(Statistic):
    function = "stddev_samp"


class Freshness(Metric):
    is_numeric = False

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        column = self.find_columns(df)[0]
        self.is_numeric = column.is_number
        seconds = column.number if column.is_number else f"CAST({column.time} AS TIMESTAMP)"
        return MetricSpec(aggregates=[f"max(CAST({seconds} AS DOUBLE))"])

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        (newest,) = measured.aggregates
        if self.is_numeric and (newest or 0) > 1e11:  # As seconds, that is beyond the year 5000.
            remedy = "Make it a time first, as with timestamp_millis."
            return RuleResult(
                "fail", 0, f"{self.column_names[0]} reaches {newest:.0f}, so it is not in seconds. {remedy}"
            )
        age = math.inf if newest is None else time.time() - newest
        found = "infinite, since it holds no time" if newest is None else f"{age:,.0f} s"
        return self.grade(age, f"The age of the newest {self.column_names[0]} is {found}")
