"""Rules about the table as a whole: a query over it, and its columns."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pyspark.sql import DataFrame
from pyspark.sql.types import BooleanType, NullType, NumericType, StructType

from ..engine.checkpoints import checkpoint_and_count
from ..engine.errors import JobError
from ..engine.execution import analyse_output
from ..engine.plan import Output
from ..engine.run import Run
from ..engine.target import Target
from ..transforms.query import run_query
from .rule import MetricSpec, Rule, RuleMetrics, RuleResult, none_allowed

TYPE_ALIASES = {
    "integer": "int",
    "long": "bigint",
    "short": "smallint",
    "byte": "tinyint",
    "str": "string",
    "text": "string",
    "bool": "boolean",
}


@dataclass(eq=False)
class Sql(Rule):
    query: str | None = None
    failed_rows: str | None = None
    view_name: str = "_validation_df"
    error_message: str | None = None
    output: Target | None = None
    _answer: DataFrame = field(init=False)
    _saved: Output | None = field(default=None, init=False)

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        self._answer = run_query(run, self.failed_rows or self.query or "", {self.view_name: df})
        first = self._answer.schema[0].dataType
        if not self.failed_rows and not isinstance(first, (BooleanType, NumericType, NullType)):
            message = f"The rule's query gives {first.simpleString()}. It must give a boolean or a number first."
            raise JobError(message, node=self.node, field="query")
        if self.failed_rows and self.output:
            self._saved = run.write(self._answer, self.output, "evidence")
        return MetricSpec(output=self._saved, failing_rows=self._answer if self.failed_rows else None)

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        outcome = self._evaluate_rows(run) if self.failed_rows else self._evaluate_first_cell()
        if outcome.severity == "fail" and self.error_message:
            outcome.message = self.error_message
        return outcome

    def _evaluate_first_cell(self) -> RuleResult:
        row = self._answer.first()
        if row is None:
            message = "The rule's query gave no row. It should give one, whose first value says whether the rule holds."
            raise JobError(message, node=self.node, field="query")
        holds = bool(row[0]) and not math.isnan(row[0])
        return RuleResult("pass" if holds else "fail", int(not holds), f"The query gave {row[0]}.")

    def _evaluate_rows(self, run: Run) -> RuleResult:
        if self._saved:
            checkpointed, rows = checkpoint_and_count(run, self._answer)
            analyse_output(run, self._saved, checkpointed)
            self._saved.target.ignored |= rows == 0
        else:
            rows = self._answer.count()
        outcome = none_allowed(rows, "row", "returned by failed_rows")
        outcome.metric = rows
        return outcome


@dataclass(eq=False)
class Schema(Rule):
    required_columns: Sequence[str] = ()
    forbidden_columns: Sequence[str] = ()
    column_types: Mapping[str, str] = field(default_factory=dict)
    _types: dict[str, str] = field(init=False)

    def metric_spec(self, run: Run, df: DataFrame) -> MetricSpec:
        self._types = types_by_path(df.schema)
        return MetricSpec()

    def evaluate(self, run: Run, measured: RuleMetrics) -> RuleResult:
        def plain(type_name: str) -> str:
            bare = re.sub(r"\([\d, ]*\)|\s", "", type_name.lower())
            return re.sub(r"\w+(?![\w:])", lambda word: TYPE_ALIASES.get(word[0], word[0]), bare)

        wanted = dict.fromkeys([*self.required_columns, *self.column_types])
        problems = [f"{name} is missing" for name in wanted if name not in self._types]
        problems += [f"{name} is forbidden" for name in self.forbidden_columns if name in self._types]
        problems += [
            f"{name} is {self._types[name]}, not {type_name}"
            for name, type_name in self.column_types.items()
            if name in self._types and plain(self._types[name]) != plain(type_name)
        ]
        if problems:
            return RuleResult("fail", len(problems), f"{'; '.join(problems)}.")
        return RuleResult("pass", 0, "The columns are as expected.")


def types_by_path(struct: StructType) -> dict[str, str]:
    """Each column's type, and that of each field within one, as `a.b`."""
    nested = {
        f"{column.name}.{path}": kind
        for column in struct
        if isinstance(column.dataType, StructType)
        for path, kind in types_by_path(column.dataType).items()
    }
    return nested | {column.name: column.dataType.simpleString() for column in struct}
