"""Keeps a run from replacing data because rows that it depends on are missing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pyspark.sql import DataFrame

from .errors import JobError
from .footer_count import FooterCount
from .node import Node
from .plan import ExpectedRows, Output
from .run import Run
from .signals import tagged
from .target import Target


def expect_rows(
    node: Node,
    df: DataFrame,
    *,
    needed_by: Sequence[str] = (),
    may_empty: Sequence[str] = (),
    valid_of: DataFrame | None = None,
) -> None:
    """Unless `df` has rows, these nodes replace nothing. It is a source's rows, or the valid ones of `valid_of`."""
    node.run.plan.expected_rows.append(ExpectedRows(node.id, df, needed_by, may_empty, valid_of))


def start_probing_sources(run: Run) -> None:
    """While the first write is being planned, asks the sources that answer quickly whether they have a row."""
    plan, pool = run.plan, ThreadPoolExecutor(1)
    run.cleanup.defer(partial(pool.shutdown, cancel_futures=True))
    replacing = {output.target.node for output in replacing_outputs(run)}

    def has_no_rows(expected: ExpectedRows) -> bool:
        counter = plan.row_counters[expected.node]
        with tagged(run):
            return counter() == 0 if isinstance(counter, FooterCount) else expected.df.isEmpty()

    for expected in plan.expected_rows:
        is_quick = expected.node in plan.row_counters and expected.node not in plan.counted
        if is_quick and replacing.intersection(expected.needed_by):
            expected.probe = pool.submit(has_no_rows, expected)


def refuse_erasing_with_nothing(run: Run) -> None:
    """An empty source, or a batch with no valid row, more often means a failed export than that the data is gone."""
    replacing = replacing_outputs(run)
    for expected, output in starved_outputs(run, replacing):
        target, run.current_node = output.target, output.target.node
        if (
            target.partition_by and not target.is_keyed and not target.is_rebuilt and is_empty(output)
        ) or not target.holds_rows(run):
            continue
        effect = f"and the run would replace the data in {target.path}"
        if expected.valid_of is None:
            message = (
                f"The source {expected.node} has no rows, {effect}. If that is meant, set allow_empty on the source."
            )
            raise JobError(message, node=expected.node, field="allow_empty")
        setting = "allow_empty" if target.is_keyed else 'replace_where to "true"'
        raise JobError(
            f"No row was valid at {expected.node}, {effect}. "
            f"Correct the data or the rules. If that is meant, set {setting} on {target.node}.",
            node=expected.node,
        )
    for output in replacing:
        target, run.current_node = output.target, output.target.node
        if (
            target.is_keyed
            and is_empty(output)
            and target.node not in run.plan.may_be_emptied
            and target.holds_rows(run)
        ):
            remedy = "set allow_empty" if target.delete_missing else "drop the table"
            raise target.error(
                f"No row reached {target.node}, and the run would delete every row of {target.path}. "
                f"If that is meant, {remedy}.",
                "allow_empty" if target.delete_missing else None,
            )


def replacing_outputs(run: Run) -> list[Output]:
    return [
        output
        for output in run.plan.outputs
        if output.role != "evidence" and not output.target.ignored and replaces_by_input(output.target)
    ]


def replaces_by_input(target: Target) -> bool:
    """Whether the rows that its input lacks are removed, and it does not say that all may be."""
    if target.is_keyed:
        return (target.delete_missing or target.is_rebuilt) and not target.allow_empty
    return target.is_rebuilt or (target.mode == "overwrite" and target.replace_where is None)


def starved_outputs(run: Run, outputs: list[Output]) -> Iterator[tuple[ExpectedRows, Output]]:
    has_rows = partial(frame_has_rows, run)
    for expected in run.plan.expected_rows:
        run.current_node = expected.node
        fed = [output for output in outputs if output.target.node in expected.needed_by]
        fed += [output for output in outputs if output.target.node in expected.may_empty and is_empty(output)]
        is_starved = fed and (expected.probe.result() if expected.probe else not has_rows(expected.df))
        if is_starved and (expected.valid_of is None or has_rows(expected.valid_of)):
            yield from ((expected, output) for output in fed)
    for output in outputs:
        if output.role == "valid rows" and is_empty(output) and has_rows(output.declared):
            yield ExpectedRows(output.target.node, output.df, valid_of=output.declared), output


def is_empty(output: Output) -> bool:
    return output.df.isEmpty() if output.target.rows is None else output.target.rows == 0


def frame_has_rows(run: Run, df: DataFrame) -> bool:
    """Asks Spark only if these very rows have not been counted, as a source's or while they were staged."""
    if (source := run.plan.counted_as(df)) and source.rows is not None:
        return source.rows > 0
    staged = (output for output in run.plan.outputs if output.role == "destination" and output.declared is df)
    rows = next((output.target.rows for output in staged if output.target.rows is not None), None)
    return not df.isEmpty() if rows is None else rows > 0
