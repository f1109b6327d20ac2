"""A run of rule boxes, with the job's quarantines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.execution import analyse_output
from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.target import Target
from .measurement import Measurement
from .report import ReportedCheck
from .rule import Rule, RuleResult
from .verdicts import evaluate_rules, rules_failure


@dataclass
class InvalidRows:
    """The quarantine of invalid rows."""

    target: Target
    rules: Sequence[str] = ()
    """The codes of the rules that select rows; by default, all."""
    annotate: str | None = None
    """The name of a column to add, which lists the codes that each row broke."""


class RulesCheck(ReportedCheck):
    def __init__(
        self,
        measurement: Measurement,
        blocks: bool,
        report: Target | None,
        source: str | None,
        valid: Target | None,
        invalid: InvalidRows | None,
    ) -> None:
        super().__init__(measurement, report, source)
        run, flagged = measurement.run, measurement.flagged
        self.blocks, self.quarantine = blocks, invalid
        # These rows stand in, for the sake of their columns, until the rules have been measured.
        self.valid = valid and run.write(measurement.df, valid, "valid rows")
        self.invalid = invalid and run.write(self.invalid_rows(invalid, flagged), invalid.target, "evidence")
        self.evidence = [*self.evidence, *([self.invalid] if self.invalid else [])]

    def judge(self, run: Run) -> dict[Rule, RuleResult]:
        measurement = self.measurement
        with measurement.in_progress():
            measurement.count_keys()
            if self.invalid and self.quarantine:
                measurement.quarantine(self.invalid, partial(self.invalid_rows, self.quarantine))
            measurement.measure()
            outcomes = evaluate_rules(measurement)
        if self.valid and self.valid in run.plan.outputs:
            self._refuse_unmarked_failures(outcomes)
            analyse_output(run, self.valid, self.valid_rows())
        return outcomes

    def failure(self, outcomes: Mapping[Rule, RuleResult]) -> JobError | None:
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

    def valid_rows(self) -> DataFrame:
        measurement = self.measurement
        breaks = measurement.breaks(list(measurement.specs))
        return measurement.without_flags(measurement.flagged.filter(f"NOT {breaks}"))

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
            if invalid.target.format in ("csv", "text", "excel"):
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
    source: str | None = None,
    valid: Target | None = None,
    invalid: InvalidRows | None = None,
) -> DataFrame:
    """Has the rules decided before anything is committed. They change no row."""
    for code in invalid.rules if invalid else ():
        if invalid and all(rule.code != code for rule in rules):
            run.events.warn(f"No rule has the code {code}, so it selects no rows.", invalid.target.node)
    run.plan.checks.append(
        RulesCheck(Measurement(run, df, rules), on_failure == "fail", report, source, valid, invalid)
    )
    return df
