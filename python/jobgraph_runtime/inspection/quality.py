"""The rows that a report or a quarantine would get, from the checks that `build` has declared."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark.sql import DataFrame

from ..checks.quality import InvalidRows, RulesCheck
from ..checks.report import ReportedCheck, report_rows, reported_checks
from ..engine.execution import analyse_output
from ..engine.node import Node
from ..engine.plan import Output
from ..engine.target import Target
from .preview import preview_node


def preview_report(node: Node, limit: int, *, format: str, columns: Sequence[str] = ()) -> None:
    if checks := take_checks(node):
        for check in checks:
            check.outcomes = check.judge(node.run)
        show(node, Target(node.id, "", format, columns=columns), report_rows(node.run, checks), limit)


def preview_quarantine_valid(node: Node, limit: int, *, format: str, columns: Sequence[str] = ()) -> None:
    if check := take_rule_boxes(node):
        show(node, Target(node.id, "", format, columns=columns), check.valid_rows(), limit)


def preview_quarantine_invalid(
    node: Node,
    limit: int,
    *,
    format: str,
    columns: Sequence[str] = (),
    rules: Sequence[str] = (),
    annotate: str | None = None,
) -> None:
    if check := take_rule_boxes(node):
        invalid = InvalidRows(Target(node.id, "", format, columns=columns), rules, annotate)
        show(node, invalid.target, check.invalid_rows(invalid, check.measurement.flagged), limit)


def take_checks(node: Node) -> list[ReportedCheck]:
    """Takes them out of the plan, since no check may stop a preview."""
    checks = reported_checks(node.run)
    node.run.plan.checks.clear()
    return checks


def take_rule_boxes(node: Node) -> RulesCheck | None:
    """None where a `skip_if_false` has left them out."""
    check = next((check for check in take_checks(node) if isinstance(check, RulesCheck)), None)
    if check:
        check.measurement.flag_every_row()
    return check


def show(node: Node, target: Target, df: DataFrame, limit: int) -> None:
    output = Output(target, df, df, "evidence")
    analyse_output(node.run, output, df)
    preview_node(node, output.df, limit)
