"""The transform that passes or blocks the whole batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.node import Node
from ..engine.plan import Check
from ..engine.run import Run
from .measurement import Measurement
from .rule import Rule
from .verdicts import evaluate_rules, rules_failure


@dataclass
class GateCheck(Check):
    node: str
    measurement: Measurement

    def decide(self, run: Run) -> JobError | None:
        with self.measurement.in_progress():
            self.measurement.count_keys()
            self.measurement.measure()
            return rules_failure(evaluate_rules(self.measurement), f"the gate {self.node} blocked the batch")


def quality_gate(node: Node, df: DataFrame, rules: Sequence[Rule]) -> DataFrame:
    """Fails the run, before anything is committed, if a rule fails. It drops no row."""
    gate = GateCheck(node.id, Measurement(node.run, df, rules))
    gate.evidence = [spec.output for spec in gate.measurement.specs.values() if spec.output]
    node.run.plan.checks.append(gate)
    return df
