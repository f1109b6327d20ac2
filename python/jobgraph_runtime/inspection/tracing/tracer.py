"""What the `build` of a trace calls around each node's own code."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import BooleanType, NullType

from ...engine.checkpoints import materialize
from ...engine.coercion import exact_comparisons
from ...engine.node import Node
from ...engine.spark_errors import root_condition_of, spark_message
from .findings import Finding, finding
from .inference import infer_marks
from .marks import MARK, Rows, is_true
from .passages import Frames, Passage, Transform, as_list

MISSING_COLUMN = ("UNRESOLVED_COLUMN", "FIELD_NOT_FOUND")
WRONG_TYPE = ("CAST_INVALID_INPUT", "USER_RAISED_EXCEPTION")
"""Two sources may each have an `id`, of which one is text. The second is how text is kept from meeting a number."""


class Tracer:
    """The script's own DataFrames have no marks: this knows the marked twin of each that holds a traced row."""

    def __init__(self, condition: str) -> None:
        self._condition = condition
        self._rows: dict[int, Rows] = {}

    def start(self, node: Node, df: DataFrame, *, repeatable: bool = True) -> DataFrame:
        """Marks the rows that match, if they have the condition's columns."""
        _ = df.schema  # Over Connect, a fault of the rows' own must not pass for the condition's.
        with node.running():
            try:
                marked = df.withColumn(MARK, is_true(self._condition_on(node, df)))
                rows = Rows.of(marked if repeatable else materialize(node.run, marked))
            except Exception as error:
                cause = root_condition_of(error) or ""
                if cause.startswith(MISSING_COLUMN):
                    node.run.events.emit("result", node=node.id, value={"lacks": df.columns})
                elif isinstance(error, AnalysisException) or cause.startswith(WRONG_TYPE):
                    node.run.events.emit("result", node=node.id, value={"misfit": spark_message(error)})
                else:
                    raise
                return df
        self._report(node, [rows], [])
        return rows.plain

    def through(
        self,
        node: Node,
        passage: Passage,
        frames: Sequence[DataFrame],
        transform: Transform,
        *,
        rewritten: Transform | None = None,
        repeatable: bool = True,
    ) -> Frames:
        """Applies a node's code. `rewritten` is the same, changed to pass the mark on or to overlook it."""
        inputs = [self._rows.get(id(df)) or Rows(df) for df in frames]
        carried = passage.carried(inputs)
        findings = [
            finding("looked up", rows.count, input=index)
            for index, rows in enumerate(inputs)
            if rows.count and index not in carried
        ]
        if not any(inputs[index].count for index in carried):
            plain = transform(*(rows.plain for rows in inputs))
            self._report(node, [Rows(df) for df in as_list(plain)], findings)
            return plain
        with node.running():
            marked = carry_faithfully(node, passage, inputs, transform, rewritten)
            if marked is None:
                outputs = infer_outputs(node, passage, inputs, transform, findings)
            else:
                fixed = [df if repeatable else materialize(node.run, df) for df in marked]
                outputs = [Rows.of(df, passage.known_count(inputs)) for df in fixed]
                findings += passage.explain(node, inputs, outputs)
        self._report(node, outputs, findings)
        return outputs[0].plain if len(outputs) == 1 else tuple(rows.plain for rows in outputs)

    def cut(self, df: DataFrame, cut: Callable[[DataFrame], DataFrame]) -> DataFrame:
        """Cuts the plan of the marked twin, if there is one."""
        if (traced := self._rows.get(id(df))) is None:
            return cut(df)
        rows = Rows.of(cut(traced.marked), traced.count)
        self._rows[id(rows.plain)] = rows
        return rows.plain

    def _condition_on(self, node: Node, df: DataFrame) -> Column:
        (exact,) = exact_comparisons(node.run.spark, [self._condition], lambda sql: df.selectExpr(*sql))
        kind = df.select(F.expr(exact)).schema[0].dataType
        if not isinstance(kind, (BooleanType, NullType)):
            raise node.error(f"The condition to trace gives {kind.simpleString()}. Compare it with something.")
        return F.expr(exact).cast("boolean")

    def _report(self, node: Node, outputs: Sequence[Rows], findings: Sequence[Finding]) -> None:
        self._rows |= {id(rows.plain): rows for rows in outputs if rows.count}
        value = {"outputs": [rows.count for rows in outputs], "findings": findings}
        node.run.events.emit("result", node=node.id, value=value)


def carry_faithfully(
    node: Node, passage: Passage, inputs: Sequence[Rows], transform: Transform, rewritten: Transform | None
) -> list[DataFrame] | None:
    """Rewritten code counts only if Spark takes it, and it gives the very columns of the node's own."""
    if rewritten is None:
        return passage.carry(node, transform, inputs)
    expected = [df.dtypes for df in as_list(transform(*(rows.plain for rows in inputs)))]
    try:
        marked = passage.carry(node, rewritten, inputs) or []
        is_faithful = [df.drop(MARK).dtypes for df in marked] == expected
    except AnalysisException:
        return None
    return marked if is_faithful and all(df.columns.count(MARK) == 1 for df in marked) else None


def infer_outputs(
    node: Node, passage: Passage, inputs: Sequence[Rows], transform: Transform, findings: list[Finding]
) -> list[Rows]:
    carried = {index: inputs[index] for index in passage.carried(inputs)}
    outputs = []
    for port, df in enumerate(as_list(transform(*(rows.plain for rows in inputs)))):
        fixed = materialize(node.run, df)
        marked, found = infer_marks(node.run, carried, fixed)
        outputs.append(Rows(fixed) if marked is None else Rows.of(marked))
        if port == 0:
            findings += found
            findings += Passage.explain(passage, node, inputs, outputs) if marked is not None else []
    return outputs
