"""How marks pass each kind of node, and why traced rows did not, or came out as several."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Union

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...checks.validate_schema import FieldRule
from ...engine.checkpoints import materialize
from ...engine.identifiers import backticked
from ...engine.node import Node
from ...transforms.join import join_on_condition, join_on_keys
from .findings import Finding, examples_of, finding
from .marks import MARK, Rows, having_keys, is_true, key_of, keys_of, mark_by_keys, side_mark

Frames = Union[DataFrame, tuple[DataFrame, ...]]
Transform = Callable[..., Frames]
"""A node's own code, as a function of its inputs."""

VERDICT = "_jobgraph_trace_verdict"
ROW_ID = "_jobgraph_trace_id"


def as_list(frames: Frames) -> list[DataFrame]:
    return list(frames) if isinstance(frames, tuple) else [frames]


class Passage:
    """Through a node that keeps a column which it does not know. Its other inputs are only looked things up in."""

    def carried(self, inputs: Sequence[Rows]) -> Sequence[int]:
        """The inputs whose rows can be among those that leave."""
        return [0]

    def carry(self, node: Node, transform: Transform, inputs: Sequence[Rows]) -> list[DataFrame] | None:
        """The marked rows of each output, or None where they must be inferred."""
        return as_list(transform(inputs[0].marked, *(rows.plain for rows in inputs[1:])))

    def known_count(self, inputs: Sequence[Rows]) -> int | None:
        """Spares Spark a pass."""
        return None

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        entered, left = [inputs[index].count for index in self.carried(inputs)], outputs[0].count
        if left < max(entered):
            yield finding("fewer", max(entered), into=left)
        elif left > sum(entered):
            yield finding("more", sum(entered), into=left)


class OneForOne(Passage):
    def known_count(self, inputs: Sequence[Rows]) -> int | None:
        return inputs[0].count


class Opaque(Passage):
    def carried(self, inputs: Sequence[Rows]) -> Sequence[int]:
        return range(len(inputs))

    def carry(self, node: Node, transform: Transform, inputs: Sequence[Rows]) -> list[DataFrame] | None:
        return None


class Stacking(Opaque):
    def carry(self, node: Node, transform: Transform, inputs: Sequence[Rows]) -> list[DataFrame] | None:
        return as_list(transform(*(rows.marked for rows in inputs)))

    def known_count(self, inputs: Sequence[Rows]) -> int | None:
        return sum(rows.count for rows in inputs)


@dataclass
class Querying(Passage):
    """Through a query that has been rewritten to give the mark from those of the views in its FROM."""

    views: Sequence[int]

    def carried(self, inputs: Sequence[Rows]) -> Sequence[int]:
        return self.views

    def carry(self, node: Node, transform: Transform, inputs: Sequence[Rows]) -> list[DataFrame] | None:
        (output,) = as_list(transform(*with_side_marks(inputs, self.views)))
        return [output.drop(*map(side_mark, self.views))]


def with_side_marks(inputs: Sequence[Rows], sides: Sequence[int]) -> list[DataFrame]:
    return [
        rows.marked.withColumnRenamed(MARK, side_mark(index)) if index in sides else rows.plain
        for index, rows in enumerate(inputs)
    ]


@dataclass
class Grouping(Passage):
    """A group is traced if any of its rows is. Without `by`, the rows that are equal make a group."""

    by: Sequence[str] | None = None

    def carry(self, node: Node, transform: Transform, inputs: Sequence[Rows]) -> list[DataFrame] | None:
        (output,) = as_list(transform(inputs[0].plain))
        return [mark_by_keys(node.run, output, key_of(output, self.by), keys_of(inputs[0].traced, self.by))]

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        if self.by is not None or outputs[0].count < inputs[0].count:
            examples = examples_of(outputs[0].traced, self.by or ())
            yield finding("merged", inputs[0].count, into=outputs[0].count, examples=examples)


@dataclass
class Filtering(Passage):
    parts: Sequence[tuple[str, Sequence[str]]]
    """What AND joins in the condition, each with the names in it."""

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        if outputs[0].count == inputs[0].count:
            return
        # In order, as an earlier part may be what keeps a later one from failing.
        cases = " ".join(
            f"WHEN ({sql}\n) IS NULL THEN 'null {index}' WHEN NOT ({sql}\n) THEN 'false {index}'"
            for index, (sql, _) in enumerate(self.parts)
        )
        judged = inputs[0].traced.withColumn(VERDICT, F.expr(f"CASE {cases} END"))
        for verdict, rows in tally(judged):
            cause, part = verdict.split()
            examples = examples_of(judged.filter(F.col(VERDICT) == verdict), self.parts[int(part)][1])
            yield finding(cause, rows, part=int(part), examples=examples)


def tally(judged: DataFrame) -> list[tuple[str, int]]:
    return sorted((row[0], row[1]) for row in judged.groupBy(VERDICT).count().collect() if row[0] is not None)


@dataclass
class Checking(Passage):
    annotate: str
    names: dict[str, Sequence[str]]
    """Those in each rule, by its code."""

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        if not outputs[1].count:
            return
        judged = outputs[1].traced.withColumn(VERDICT, F.explode(backticked(self.annotate)))
        for code, rows in tally(judged):
            examples = examples_of(judged.filter(F.col(VERDICT) == code), self.names[code])
            yield finding("rule", rows, code=code, examples=examples)


@dataclass
class Validating(Passage):
    rules: Sequence[FieldRule]

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        if not outputs[1].count:
            return
        invalid = outputs[1].traced
        fields = [F.when(F.expr(rule.violation(node.id, invalid)), rule.field) for rule in self.rules]
        judged = invalid.withColumn(VERDICT, F.explode(F.array_distinct(F.array(*fields))))
        for field, rows in tally(judged):
            examples = examples_of(judged.filter(F.col(VERDICT) == field), [field])
            yield finding("rule", rows, code=field, examples=examples)


@dataclass
class Deduplicating(Passage):
    keys: Sequence[str]
    order_by: Sequence[str] = ()

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        rows, kept, ranking = inputs[0], outputs[0], [*self.keys, *self.order_by]
        if kept.count < rows.count:
            beaten = keys_of(rows.traced, self.keys).exceptAll(keys_of(kept.traced, self.keys))
            winners = examples_of(having_keys(kept.plain, self.keys, beaten), ranking)
            yield finding("superseded", rows.count - kept.count, examples=winners)
        rivals = having_keys(rows.untraced, ranking, keys_of(rows.traced, ranking))
        if ties := having_keys(kept.plain, ranking, keys_of(rivals, ranking)).count():
            yield finding("tie", ties)


@dataclass
class Exploding(Passage):
    column: str
    keep_empty: bool

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        items = f"greatest(size({backticked(self.column)}), 0)"
        empty, several, into = count_copies(inputs[0].traced.selectExpr(f"{items} AS {VERDICT}"))
        if empty and not self.keep_empty:
            yield finding("empty", empty)
        if several:
            yield finding("items", several, into=into)


def count_copies(df: DataFrame) -> tuple[int, int, int]:
    """Of rows with their number of copies: those with none, those with several, and the copies of the latter."""
    none, several, copies = df.selectExpr(
        f"count_if({VERDICT} = 0)", f"count_if({VERDICT} > 1)", f"sum(IF({VERDICT} > 1, {VERDICT}, 0))"
    ).collect()[0]
    return none, several, copies


@dataclass
class Joining(Passage):
    how: str
    keys: Sequence[str] = ()
    condition: str = "true"
    names: tuple[Sequence[str], Sequence[str]] = ((), ())
    """Those in the condition that may be of each side."""

    def carried(self, inputs: Sequence[Rows]) -> Sequence[int]:
        return [0] if self.how in ("semi", "anti") else [0, 1]

    def carry(self, node: Node, transform: Transform, inputs: Sequence[Rows]) -> list[DataFrame] | None:
        sides = [side for side in self.carried(inputs) if inputs[side].count]
        (joined,) = as_list(transform(*with_side_marks(inputs, sides)))
        first, *others = (is_true(F.col(side_mark(side))) for side in sides)
        return [joined.withColumn(MARK, first | others[0] if others else first).drop(*map(side_mark, sides))]

    def explain(self, node: Node, inputs: Sequence[Rows], outputs: Sequence[Rows]) -> Iterator[Finding]:
        for side in self.carried(inputs):
            if inputs[side].count:
                yield from self._explain_side(side, inputs[side].count, self._with_matches(node, inputs, side))

    def _explain_side(self, side: int, rows: int, matched: DataFrame) -> Iterator[Finding]:
        def about(cause: str, count: int, which: str, **facts: object) -> Finding:
            examples = examples_of(matched.filter(f"{VERDICT} {which}"), self.keys or self.names[side])
            return finding(cause, count, input=side, examples=examples, **facts)

        unmatched, several, into = count_copies(matched)
        if self.how == "anti":
            if unmatched < rows:
                yield about("matched", rows - unmatched, "> 0")
            return
        if unmatched:
            yield about("padded" if self.how in ("full", ("left", "right")[side]) else "unmatched", unmatched, "= 0")
        if several and self.how != "semi":
            yield about("matches", several, "> 1", into=into)

    def _with_matches(self, node: Node, inputs: Sequence[Rows], side: int) -> DataFrame:
        """One side's traced rows, each with its number of matches."""
        rows = materialize(node.run, inputs[side].traced.withColumn(ROW_ID, F.monotonically_increasing_id()))
        left, right = (rows, inputs[1].plain) if side == 0 else (inputs[0].plain, rows)
        if self.keys:
            pairs = join_on_keys(node, left.alias("l"), right.alias("r"), self.keys, "inner")
        else:
            pairs = join_on_condition(node, left.alias("l"), right.alias("r"), self.condition, "inner")
        counts = pairs.groupBy(ROW_ID).agg(F.count(F.lit(1)).alias(VERDICT))
        return materialize(node.run, rows.join(counts, ROW_ID, "left").fillna(0, [VERDICT]))
