"""The nodes that split their rows: each row leaves by exactly one port."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..engine.errors import JobError
from ..engine.identifiers import backticked
from ..engine.node import Node
from ..engine.plan import Check
from ..engine.run import Run
from ..engine.target import Target
from ..engine.wording import counted
from .measurement import Measurement
from .report import ReportedCheck
from .row_rules import Expression
from .rule import Rule, RuleResult
from .verdicts import evaluate_rules, report_ports


@dataclass
class Limit:
    """The most invalid rows that a check lets by."""

    text: str
    amount: Fraction
    is_percent: bool

    @staticmethod
    def parse(node: Node, value: object) -> Limit:
        text = str(value).strip()
        found = re.fullmatch(r"([0-9]+)|([0-9]+(?:\.[0-9]+)?)\s*%", text)
        if not found:
            raise node.error(f"{text} is no limit. Give a number of rows, or a share such as 5%.", "max_invalid")
        return Limit(text, Fraction(found[1] or found[2]), is_percent=found[1] is None)

    def is_exceeded(self, invalid: int, rows: int) -> bool:
        return invalid > (self.amount * rows / 100 if self.is_percent else self.amount)


class RoutingCheck(ReportedCheck):
    def __init__(
        self, node: Node, measurement: Measurement, limit: Limit | None, report: Target | None, source: str | None
    ) -> None:
        super().__init__(measurement, report, source)
        self.node, self.limit = node, limit

    def judge(self, run: Run) -> dict[Rule, RuleResult]:
        measurement = self.measurement
        with measurement.in_progress():
            measurement.measure()
            invalid = measurement.rows_breaking(list(measurement.specs))
            report_ports(self.node, measurement.rows - invalid, "invalid", invalid)
            return evaluate_rules(measurement, self._outcome_of)

    def failure(self, outcomes: Mapping[Rule, RuleResult]) -> JobError | None:
        if not (self.limit and self._has_too_many()):
            return None
        invalid, rows = self.measurement.rows_breaking(list(outcomes)), self.measurement.rows
        heading = (
            f"{invalid:,} of {counted(rows, 'row')} ({100 * invalid / rows:.4g}%) failed the check {self.node.id}, "
            f"which allows {self.limit.text}, so no destination was written. Correct the data, or raise max_invalid."
        )
        findings = [f"{rule.code}: {outcome.message}" for rule, outcome in outcomes.items() if outcome.failed_count]
        return self.node.error("\n".join([heading, *findings]), "max_invalid")

    def _has_too_many(self) -> bool:
        invalid = self.measurement.rows_breaking(list(self.measurement.specs))
        return self.limit is not None and self.limit.is_exceeded(invalid, self.measurement.rows)

    def _outcome_of(self, rule: Rule) -> RuleResult:
        rows = self.measurement.rows_breaking([rule])
        if not rows:
            return RuleResult("pass", 0, "No row breaks it.")
        return RuleResult("fail" if self._has_too_many() else "warn", rows, f"{counted(rows, 'row')} set aside.")


@dataclass
class SplitCount(Check):
    node: Node
    measurement: Measurement

    def decide(self, run: Run) -> None:
        with self.measurement.in_progress():
            self.measurement.measure()
        rest = self.measurement.offending_rows
        report_ports(self.node, self.measurement.rows - rest, "rest", rest)


def check_rows(
    node: Node,
    df: DataFrame,
    rules: Sequence[Rule],
    *,
    annotate: str | None = None,
    max_invalid: object = None,
    report: Target | None = None,
    source: str | None = None,
    counted: bool = True,
) -> tuple[DataFrame, DataFrame]:
    """The rows that break no rule; and the others, with the codes of the rules that they break in `annotate`."""
    if annotate and annotate.lower() in map(str.lower, df.columns):
        raise node.error(f'There is a column {annotate} already. Give "annotate" another name.', "annotate")
    limit = None if max_invalid is None else Limit.parse(node, max_invalid)
    measurement = Measurement(node.run, df, rules)
    measurement.flag_every_row()
    if counted:
        node.run.plan.checks.append(RoutingCheck(node, measurement, limit, report, source))
    reasons = [f"{measurement.codes_broken(rules)} AS {backticked(annotate)}"] if annotate else []
    node.output = valid = measurement.passing_rows()
    return valid, measurement.offending(lambda rows: rows.selectExpr("*", *reasons))


def split_rows(
    node: Node, df: DataFrame, condition: str, *, repeatable: bool = True, counted: bool = True
) -> tuple[DataFrame, DataFrame]:
    """The rows for which the condition is true, and the rest."""
    rule = Expression(node.id, condition=condition, repeatable=repeatable, null_passes=False)
    measurement = Measurement(node.run, df, [rule], expects_few=False)
    if counted:
        node.run.plan.checks.append(SplitCount(node, measurement))
    node.output = kept = measurement.passing_rows()
    return kept, measurement.offending()


def no_rows(df: DataFrame, added: Mapping[str, str] | None = None) -> DataFrame:
    """What leaves by a named port of a node that is muted or skipped. `added` has the port's own columns' types."""
    return df.limit(0).select("*", *(F.lit(None).cast(kind).alias(name) for name, kind in (added or {}).items()))
