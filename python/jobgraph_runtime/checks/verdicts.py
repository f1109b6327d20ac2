"""Judges measured rules, and tells the runner what they found."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from ..engine.errors import JobError
from ..engine.json_rows import table_of
from ..engine.literals import sql_value
from ..engine.node import Node
from .measurement import Measurement
from .rule import Rule, RuleResult

SAMPLE_ROWS = 10


def evaluate_rules(
    measurement: Measurement, judge: Callable[[Rule], RuleResult] | None = None
) -> dict[Rule, RuleResult]:
    """Without `judge`, each rule judges itself."""
    run, outcomes = measurement.run, {}
    for rule in measurement.specs:
        run.current_node = rule.node
        outcome = outcomes[rule] = judge(rule) if judge else rule.evaluate(run, measurement.measured(rule))
        run.events.emit(
            "rule",
            node=rule.node,
            code=rule.code,
            rule=rule.kind,
            target=", ".join(rule.column_names),
            severity=outcome.severity,
            passed=outcome.severity != "fail",
            failedCount=outcome.failed_count,
            metricValue=outcome.metric if outcome.metric is not None and math.isfinite(outcome.metric) else None,
            message=outcome.message,
        )
    send_failing_rows(measurement, [rule for rule, outcome in outcomes.items() if outcome.severity != "pass"])
    return outcomes


def rules_failure(outcomes: Mapping[Rule, RuleResult], consequence: str) -> JobError | None:
    failed = [rule for rule, outcome in outcomes.items() if outcome.severity == "fail"]
    if not failed:
        return None
    findings = [f"{rule.code}: {outcomes[rule].message}" for rule in failed]
    heading = f"{len(failed)} of {len(outcomes)} rules failed" if len(outcomes) > 1 else "The rule failed"
    return JobError("\n".join([f"{heading}, so {consequence}.", *findings]), node=failed[0].node)


def send_failing_rows(measurement: Measurement, broken: Sequence[Rule]) -> None:
    """A few rows for each node. A search stops at the first rows that it finds, which mostly serve every node."""
    run = measurement.run
    waiting = [rule for rule in broken if run.wants_samples and measurement.breaks([rule]) != "false"]
    while waiting:
        nodes = {rule.node: [other for other in waiting if other.node == rule.node] for rule in waiting}
        hits = ", ".join(measurement.breaks(rules) for rules in nodes.values())
        codes = measurement.codes_broken(list(measurement.specs))
        rows = measurement.offenders(measurement.flagged, waiting)
        found = table_of(
            measurement.without_flags(rows.selectExpr("*", f"{codes} AS broken_rules", f"array({hits})")), 200
        )
        if not found["rows"]:
            break
        for index, node in enumerate(nodes):
            if sample := [row[:-1] for row in found["rows"] if row[-1][index]][:SAMPLE_ROWS]:
                run.events.emit("failing-rows", node=node, sample={"columns": found["columns"][:-1], "rows": sample})
                waiting = [rule for rule in waiting if rule.node != node]
    for rule in broken:
        own_rows = measurement.specs[rule].failing_rows
        if run.wants_samples and own_rows is not None:
            table = table_of(own_rows.selectExpr("*", f"array({sql_value(rule.code)}) AS broken_rules"), SAMPLE_ROWS)
            run.events.emit("failing-rows", node=rule.node, sample=table)


def report_ports(node: Node, rows: int, port: str, port_rows: int) -> None:
    """Tells how many rows went on, and how many left by the named port."""
    node.run.events.emit("port", node=node.id, rows=rows)
    node.run.events.emit("port", node=node.id, port=port, rows=port_rows)
