"""What every rule has in common. A rule says what to measure, in SQL, so that all can be measured together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pyspark.sql import DataFrame

from ..engine.equality import comparable_sql
from ..engine.errors import JobError
from ..engine.plan import Output
from ..engine.run import Run
from ..engine.wording import counted
from .rule_column import RuleColumn, find_column
from .thresholds import parse_threshold


@dataclass
class Lookup:
    """Rows that lend their columns to a rule's conditions. At most one may match any row."""

    rows: DataFrame
    columns: Sequence[str]
    condition: str


@dataclass
class MetricSpec:
    """What a rule needs measured."""

    violations: Sequence[str] = ()
    """Conditions, never NULL, that are true for a row that breaks it."""
    aggregates: Sequence[str] = ()
    key: str | None = None
    """An expression whose distinct values are to be counted."""
    repeats_are_violations: bool = False
    patterns: Sequence[str] = ()
    """The user's regular expressions among the above."""
    failing_rows: DataFrame | None = None
    """Of a rule that finds them by itself."""
    output: Output | None = None
    lookup: Lookup | None = None
    repeatable: bool = True
    """Whether the conditions give a row the same verdict each time."""


@dataclass
class RuleMetrics:
    rows: int
    violations: int
    """Summed over the rule's conditions."""
    aggregates: Sequence[Any]
    distinct: int


@dataclass
class RuleResult:
    severity: Literal["pass", "warn", "fail"]
    failed_count: int
    message: str
    metric: float | None = None


@dataclass(eq=False)
class Rule:
    node: str
    code: str = ""
    name: str = ""
    column: str | None = None
    columns: Sequence[str] = ()

    @property
    def kind(self) -> str:
        """The rule's type in the job file: `not_null` for NotNull."""
        return re.sub(r"(?<=.)([A-Z])", r"_\1", type(self).__name__).lower()

    @property
    def column_names(self) -> list[str]:
        return list(self.columns) or ([self.column] if self.column else [])

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        return MetricSpec()

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        raise NotImplementedError

    def find_columns(self, df: DataFrame) -> list[RuleColumn]:
        field_name = "columns" if self.columns else "column"
        if not self.column_names:
            raise JobError(f"The {self.kind} rule needs a column.", node=self.node, field=field_name)
        return [find_column(df, name, self.node, field_name) for name in self.column_names]

    def key_of(self, df: DataFrame) -> str:
        """The rule's columns, or else all, as one value in which NULL equals NULL."""
        columns = (
            self.find_columns(df)
            if self.column_names
            else [find_column(df, name, self.node, "columns") for name in df.columns]
        )
        values = [comparable_sql(column.sql, column.type) for column in columns]
        return f"struct({', '.join(f'{value} AS key_{index}' for index, value in enumerate(values))})"


@dataclass(eq=False)
class Metric(Rule):
    """A rule that holds one number against thresholds."""

    must_be: str | None = None
    warn: str | None = None

    def __post_init__(self) -> None:
        self.grade(0, "")  # A threshold that cannot be read stops the run before any work.

    def grade(self, value: float, finding: str, offenders: int = 0) -> RuleResult:
        holds = {
            name: parse_threshold(str(text), self.node, name)(value)
            for name, text in (("must_be", self.must_be), ("warn", self.warn))
            if text is not None
        }
        if not holds.get("must_be", True):
            return RuleResult("fail", offenders, f"{finding}, but must be {self.must_be}.", value)
        if not holds.get("warn", True):
            return RuleResult("warn", offenders, f"{finding}, but should be {self.warn}.", value)
        return RuleResult("pass", 0, f"{finding}.", value)


def none_allowed(offenders: int, noun: str, fault: str) -> RuleResult:
    """The outcome of a rule that one offender fails."""
    return RuleResult("fail" if offenders else "pass", offenders, f"{counted(offenders, noun)} {fault}.")
