"""The step that passes or blocks the whole batch."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import DataFrame

from .errors import JobError
from .measuring import Measurement
from .rule import Rule
from .run import Check, Run
from .verdicts import judge_rules, rules_failure


@dataclass
class GateCheck(Check):
    node: str
    measurement: Measurement

    def decide(self, run: Run) -> JobError | None:
        with self.measurement.in_progress():
            self.measurement.count_keys()
            self.measurement.measure()
            return rules_failure(judge_rules(self.measurement), f"the gate {self.node} blocked the batch")


def quality_gate(run: Run, node: str, df: DataFrame, rules: Sequence[Rule]) -> DataFrame:
    """Fails the run, before anything is committed, if a rule fails. It drops no row."""
    gate = GateCheck(node, Measurement(run, df, rules))
    gate.evidence = [needs.output for needs in gate.measurement.needs.values() if needs.output]
    run.checks.append(gate)
    return df
