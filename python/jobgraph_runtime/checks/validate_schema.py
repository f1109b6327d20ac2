"""The transform that checks each row's fields, and drops, keeps or fails on the rows that offend."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.node import Node
from ..engine.plan import Check
from ..engine.run import Run
from ..engine.wording import counted
from .measurement import Measurement, any_of
from .rule import MetricSpec, Rule
from .rule_column import find_column
from .value_formats import UUID_SHAPE
from .verdicts import report_ports, send_failing_rows


@dataclass
class FieldRule:
    field: str
    type: str = "string"
    required: bool = False
    max_length: Any = None
    min_value: Any = None
    max_value: Any = None

    def violation(self, node: str, df: DataFrame) -> str:
        """A value has a type if it is stored as one or is text that reads as one. NULL breaks only `required`."""
        column = find_column(df, self.field, node, "rules")
        has_type = {
            "string": "true",
            "number": f"{column.number} IS NOT NULL",
            "boolean": f"try_cast({column.text} AS BOOLEAN) IS NOT NULL",
            "date": f"{column.time} IS NOT NULL",
            "uuid": column.has_shape(UUID_SHAPE),
        }
        tests = [has_type[self.type], column.is_between(self.min_value, self.max_value)]
        if self.max_length is not None:
            tests.append(f"length({column.text}) <= {int(self.max_length)}")
        offends = column.is_set_but_not(tests)
        return f"({column.sql} IS NULL OR {offends})" if self.required else offends


@dataclass(eq=False)
class FieldOffence(Rule):
    """All that can be wrong with one field, as a rule to measure."""

    condition: str = "false"

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        return MetricSpec([self.condition])


@dataclass
class FieldsCheck(Check):
    node: Node
    measurement: Measurement
    on_error: str

    def decide(self, run: Run) -> JobError | None:
        measurement = self.measurement
        with measurement.in_progress():
            measurement.measure()
            counts = {rule.code: measurement.measured(rule).violations for rule in measurement.specs}
            run.events.emit("offenders", node=self.node.id, fields=counts, rows=measurement.offending_rows)
            send_failing_rows(measurement, [rule for rule in measurement.specs if counts[rule.code]])
        dropped = measurement.offending_rows if self.on_error == "drop" else 0
        report_ports(self.node, measurement.rows - dropped, "invalid", measurement.offending_rows)
        if not (self.on_error == "fail" and measurement.offending_rows):
            return None
        by_field = ", ".join(f"{field} ({count:,})" for field, count in counts.items() if count)
        return JobError(
            f"{counted(measurement.offending_rows, 'row')} broke the schema, in {by_field}, so nothing was written. "
            "Correct the data, or set on_error to drop.",
            node=self.node.id,
        )


def validate_schema(
    node: Node, df: DataFrame, rules: Sequence[FieldRule], *, on_error: str = "drop", counted: bool = True
) -> tuple[DataFrame, DataFrame]:
    """The rows that go on, and those that break a rule."""
    by_field: dict[str, list[str]] = {}
    for rule in rules:
        by_field.setdefault(rule.field, []).append(rule.violation(node.id, df))
    offences = [
        FieldOffence(node.id, code=field, condition=any_of(conditions)) for field, conditions in by_field.items()
    ]
    measurement = Measurement(node.run, df, offences)
    if counted:
        node.run.plan.checks.append(FieldsCheck(node, measurement, on_error))
    node.output = rows = measurement.passing_rows() if on_error == "drop" else df
    return rows, measurement.offending()
