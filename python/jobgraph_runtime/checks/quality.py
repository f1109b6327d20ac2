"""A job's rules, with their report and quarantines."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..engine.errors import JobError
from ..engine.execution import analyse_output
from ..engine.identifiers import backticked
from ..engine.plan import Check
from ..engine.run import Run
from ..engine.target import Target
from .measurement import Measurement
from .rule import Rule, RuleResult
from .verdicts import evaluate_rules, rules_failure

REPORT_COLUMNS = (
    "pipeline STRING, rule_type STRING, check_name STRING, target STRING, rule_params STRING, severity STRING, "
    "passed BOOLEAN, failed_count BIGINT, rows_read BIGINT, metric_value DOUBLE, message STRING"
)


@dataclass
class InvalidRows:
    """The quarantine of invalid rows."""

    target: Target
    rules: Sequence[str] = ()
    """The codes of the rules that select rows; by default, all."""
    annotate: str | None = None
    """The name of a column to add, which lists the codes that each row broke."""


class RulesCheck(Check):
    def __init__(
        self,
        measurement: Measurement,
        blocks: bool,
        report: Target | None,
        valid: Target | None,
        invalid: InvalidRows | None,
    ) -> None:
        run, flagged = measurement.run, measurement.flagged
        self.measurement, self.blocks, self.quarantine = measurement, blocks, invalid
        # These rows stand in, for the sake of their columns, until the rules have been measured.
        self.report = report and run.write(report_rows(run, {}, None), report, "evidence")
        self.valid = valid and run.write(measurement.df, valid, "valid rows")
        self.invalid = invalid and run.write(self.invalid_rows(invalid, flagged), invalid.target, "evidence")
        saved = [spec.output for spec in measurement.specs.values()]
        self.evidence = [output for output in (self.report, self.invalid, *saved) if output]

    def decide(self, run: Run) -> JobError | None:
        measurement, rules = self.measurement, list(self.measurement.specs)
        with measurement.in_progress():
            measurement.count_keys()
            if self.invalid and self.quarantine:
                measurement.quarantine(self.invalid, partial(self.invalid_rows, self.quarantine))
            measurement.measure()
            outcomes = evaluate_rules(measurement)
        if self.valid and self.valid in run.plan.outputs:
            self._refuse_unmarked_failures(outcomes)
            valid_rows = measurement.flagged.filter(f"NOT {measurement.breaks(rules)}")
            analyse_output(run, self.valid, measurement.without_flags(valid_rows))
        if run.plan.main and run.plan.main.df is measurement.df:
            run.plan.main.rows = measurement.rows
        if self.report:
            analyse_output(run, self.report, report_rows(run, outcomes, run.plan.rows_read()))
        return rules_failure(outcomes, "no destination was written") if self.blocks else None

    def _refuse_unmarked_failures(self, outcomes: Mapping[Rule, RuleResult]) -> None:
        """A query's rows cannot be traced back to the input's, so they would stay among the valid ones."""
        for rule, spec in self.measurement.specs.items():
            if spec.failing_rows is not None and outcomes[rule].failed_count and not self.blocks:
                raise JobError(
                    "The rows that failed_rows found would be written among the valid rows, so nothing was written. "
                    "Write the check as an expression rule, which marks the rows that break it.",
                    node=rule.node,
                    field="failed_rows",
                )

    def invalid_rows(self, invalid: InvalidRows, flagged: DataFrame) -> DataFrame:
        measurement = self.measurement
        rules = [rule for rule in measurement.specs if not invalid.rules or rule.code in invalid.rules]
        rows = measurement.offenders(flagged, rules)
        if invalid.annotate:
            if invalid.annotate.lower() in map(str.lower, measurement.df.columns):
                raise invalid.target.error(
                    f"There is a column {invalid.annotate} already. Choose another name.", "annotate"
                )
            codes = measurement.codes_broken(rules)
            if invalid.target.format in ("csv", "text"):
                codes = f"to_json({codes})"  # These formats hold no arrays.
            rows = rows.selectExpr("*", f"{codes} AS {backticked(invalid.annotate)}")
        return measurement.without_flags(rows)


def check_rules(
    run: Run,
    df: DataFrame,
    rules: Sequence[Rule],
    *,
    on_failure: str = "fail",
    report: Target | None = None,
    valid: Target | None = None,
    invalid: InvalidRows | None = None,
) -> DataFrame:
    """Has the rules decided before anything is committed. They change no row."""
    for code in invalid.rules if invalid else ():
        if invalid and all(rule.code != code for rule in rules):
            run.events.warn(f"No rule has the code {code}, so it selects no rows.", invalid.target.node)
    run.plan.checks.append(RulesCheck(Measurement(run, df, rules), on_failure == "fail", report, valid, invalid))
    return df


def report_rows(run: Run, outcomes: Mapping[Rule, RuleResult], rows_read: int | None) -> DataFrame:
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
            "rows_read": rows_read,
            "metric_value": outcome.metric,
            "message": outcome.message,
        }
        for rule, outcome in outcomes.items()
    ]
    # As one literal: createDataFrame would start Python on the executors.
    parsed = F.from_json(F.lit(json.dumps(run.secrets.mask(lines))), f"ARRAY<STRUCT<{REPORT_COLUMNS}>>")
    return run.spark.range(1, numPartitions=1).select(F.inline(parsed), F.current_timestamp().alias("validated_at"))


def settings_of(rule: Rule) -> str:
    """The rule's own fields that are set, as JSON."""
    left_out = ("node", "name", "column", "columns", "output")
    values = {
        field.name: getattr(rule, field.name) for field in fields(rule) if field.init and field.name not in left_out
    }
    defaults = {field.name: field.default for field in fields(rule)}
    changed = {name: value for name, value in values.items() if value != defaults[name] and value != {}}
    return json.dumps(changed, ensure_ascii=False, default=str)
