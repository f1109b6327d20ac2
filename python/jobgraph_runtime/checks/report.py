"""The one report over all of a job's rule boxes and checks."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..engine.errors import JobError
from ..engine.execution import analyse_output
from ..engine.plan import Check, Output
from ..engine.run import Run
from ..engine.target import Target
from .measurement import Measurement
from .rule import Rule, RuleResult

REPORT_COLUMNS = (
    "pipeline STRING, rule_type STRING, check_name STRING, target STRING, rule_params STRING, severity STRING, "
    "passed BOOLEAN, failed_count BIGINT, rows_read BIGINT, metric_value DOUBLE, message STRING"
)


class ReportedCheck(Check):
    """A check whose rules have lines in the report. The last of them writes it, or the first that blocks the run."""

    def __init__(self, measurement: Measurement, report: Target | None, source: str | None) -> None:
        """`source` is the node whose count is the report's `rows_read`."""
        run = measurement.run
        self.measurement, self.source = measurement, source
        self.outcomes: Mapping[Rule, RuleResult] | None = None
        self.report: Output | None = next((check.report for check in reported_checks(run) if check.report), None)
        if report and not self.report:
            # No rows stand in, for the sake of their columns, until the rules have been measured.
            self.report = run.write(report_rows(run, []), report, "evidence")
        saved = [spec.output for spec in measurement.specs.values()]
        self.evidence = [output for output in (self.report, *saved) if output]

    def judge(self, run: Run) -> Mapping[Rule, RuleResult]:
        raise NotImplementedError

    def failure(self, outcomes: Mapping[Rule, RuleResult]) -> JobError | None:
        raise NotImplementedError

    def rows_read(self, run: Run) -> int | None:
        return None if self.source is None else run.plan.rows_read(self.source)

    def decide(self, run: Run) -> JobError | None:
        self.outcomes = self.judge(run)
        failure = self.failure(self.outcomes)
        checks = reported_checks(run)
        if self.report and (failure or self is checks[-1]):
            # The rows that blocked the run may be more than a later node can take. The report then ends there.
            with suppress(Exception):
                for later in checks[checks.index(self) + 1 :]:
                    later.outcomes = later.judge(run)
            analyse_output(run, self.report, report_rows(run, checks))
        if failure:
            self.evidence = [output for check in checks if check.outcomes for output in check.evidence]
        return failure


def reported_checks(run: Run) -> list[ReportedCheck]:
    return [check for check in run.plan.checks if isinstance(check, ReportedCheck)]


def report_rows(run: Run, checks: Sequence[ReportedCheck]) -> DataFrame:
    lines = [
        {
            "pipeline": run.job.name,
            "rule_type": rule.kind,
            "check_name": rule.name,
            "target": ", ".join(rule.column_names),
            "rule_params": settings_of(rule),
            "severity": outcome.severity,
            "passed": outcome.severity != "fail",
            "failed_count": outcome.failed_count,
            "rows_read": check.rows_read(run),
            "metric_value": outcome.metric,
            "message": outcome.message,
        }
        for check in checks
        for rule, outcome in (check.outcomes or {}).items()
    ]
    # As one literal: createDataFrame would start Python on the executors.
    parsed = F.from_json(F.lit(json.dumps(run.secrets.mask(lines))), f"ARRAY<STRUCT<{REPORT_COLUMNS}>>")
    return run.spark.range(1, numPartitions=1).select(F.inline(parsed), F.current_timestamp().alias("validated_at"))


def settings_of(rule: Rule) -> str:
    """The rule's own fields that are set, as JSON."""
    left_out = ("node", "name", "column", "columns", "output", "known", "at", "repeatable")
    values = {
        field.name: getattr(rule, field.name) for field in fields(rule) if field.init and field.name not in left_out
    }
    defaults = {field.name: field.default for field in fields(rule)}
    changed = {name: value for name, value in values.items() if value != defaults[name] and value != {}}
    return json.dumps(changed, ensure_ascii=False, default=str)
