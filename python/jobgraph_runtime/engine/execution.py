"""What follows `build`: analyse every output, decide every check, stage every output, and only then commit."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .empty_guard import refuse_erasing_with_nothing, start_probing_sources
from .errors import NothingNew, RunSkipped
from .identifiers import backticked
from .journal import Journal
from .options import Options
from .plan import Output, Plan
from .run import Run
from .signals import cancel_jobs, tagged
from .streaming_options import refuse_streaming_options
from .target import DELETED, Target, resolve_columns


def analyse_output(run: Run, output: Output, df: DataFrame) -> None:
    """Makes `df` the output's rows, if its target can take them."""
    target, outer = output.target, run.current_node
    if target.ignored:
        return
    run.current_node = target.node
    refuse_streaming_options(target.node, Options(target.options))
    if not df.columns:
        raise target.error("There are no columns to write. Keep at least one before the destination.")
    df = rows_for(run, target, df)
    names = [name.lower() for name in df.columns]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise target.error(f"Two columns are named {repeated}. Rename or drop one before the destination.")
    output.df = target.analyse(run, df)
    run.current_node = outer


def rows_for(run: Run, target: Target, df: DataFrame) -> DataFrame:
    """The target's `columns`. Its `delete_when` and `merge_actions` may use the others too."""
    resolve_columns(target, df, "columns")
    if target.delete_when is not None and DELETED not in df.columns:
        deletes = run.node(target.node, input=df).expr("delete_when", target.delete_when)
        df = df.select("*", F.when(deletes, True).otherwise(False).alias(DELETED))
    if not target.columns or target.merge_actions:
        return df
    return df.select([*map(backticked, target.columns), *([DELETED] if DELETED in df.columns else [])])


def stage_output(run: Run, output: Output) -> None:
    if output.staged or output.target.ignored:
        return
    run.cancellation.raise_if_requested()
    outer, run.current_node = run.current_node, output.target.node
    run.events.node_state(run.current_node, "running")
    output.df = output.target.stage(run, output.df)
    output.staged = True
    run.current_node = outer


def stage_side_by_side(run: Run, long: Output, short: Output) -> None:
    """For two that stage by writing. One is planned, and takes the cores that are idle, while the other is written."""

    def stage_long() -> DataFrame:
        with tagged(run):
            return long.target.stage(run, long.df)

    run.events.node_state(long.target.node, "running")
    with ThreadPoolExecutor(1) as pool:
        staging = pool.submit(stage_long)
        try:
            stage_output(run, short)
        except Exception:
            while wait([staging], timeout=0.1).not_done:
                cancel_jobs(run)
            raise
        with run.node(long.target.node):
            long.df, long.staged = staging.result(), True


def commit_outputs(run: Run, journal: Journal) -> None:
    for output in run.plan.outputs:
        stage_output(run, output)
    for output in run.plan.outputs:
        target = output.target
        if target.ignored:
            run.events.node_state(target.node, "skipped")
            continue
        run.current_node = target.node
        with run.cancellation.committing(interruptible=target.transactional):
            run.plan.unfinished = None if target.transactional else target
            written = journal.commit(run, target, output.df)
            run.plan.written.append(target)
            run.plan.unfinished = None
            run.events.emit("written", node=target.node, path=target.path, mode=target.mode, **asdict(written))
        journal.after_commit(run, target)
        run.events.node_state(target.node, "done")
    run.current_node = None


def start_counting_sources(run: Run) -> None:
    """Counts sources from their metadata in the background, while Spark is planning the first write."""
    counters = run.plan.row_counters
    waiting = [node for node, source in run.plan.counted.items() if source.rows is None and node in counters]
    if not waiting:
        return

    def count(counter: Callable[[], int]) -> int:
        with tagged(run):
            return counter()

    pool = ThreadPoolExecutor(1)
    run.cleanup.defer(pool.shutdown)
    for node in waiting:
        counters[node] = pool.submit(count, counters[node]).result


def report_rows_read(run: Run) -> None:
    """Only where that takes no pass of its own."""
    for node, source in run.plan.counted.items():
        run.current_node = node
        if source.rows is None:
            staged = (output for output in run.plan.outputs if output.declared is source.df and output.staged)
            source.rows = next((output.target.rows for output in staged if output.role == "destination"), None)
        if source.rows is not None or node in run.plan.row_counters:
            run.events.emit("read", node=node, rows=run.plan.rows_read(node))


def build_and_execute(run: Run, build: Callable[[Run], None]) -> None:
    """One pass, unless a destination of an incremental source must first catch up with the others."""
    while True:
        skipped = None
        try:
            run_pass(run, build)
        except RunSkipped as reason:
            skipped = reason
        if not run.journal.needs_another_pass(run):
            break
        run.plan = Plan(written=run.plan.written, written_before=run.plan.written_before)
    if skipped and not run.plan.written:
        raise skipped


def run_pass(run: Run, build: Callable[[Run], None]) -> None:
    try:
        build(run)
        skip_reason = None if any(output.role == "destination" for output in run.plan.outputs) else run.plan.skip_reason
    except NothingNew:
        raise
    except RunSkipped as skipped:
        skip_reason = str(skipped)
    execute(run, skip_reason)


def execute(run: Run, skip_reason: str | None = None) -> None:
    """Carries out what has been declared. A run that is to be skipped still fails on a check that it has reached."""
    # The sort is stable: destinations keep the file's order, and the first of them commits before all else.
    run.plan.outputs.sort(key=lambda output: output.role != "destination")
    if skip_reason is not None:
        run.plan.outputs = [output for output in run.plan.outputs if output.role == "evidence"]
    run.journal.before_analysis(run)
    for output in run.plan.outputs:
        analyse_output(run, output, output.df)
    run.journal.after_analysis(run)
    if run.dry_run:
        return
    run.cancellation.deferred = True
    if run.plan.outputs:
        start_counting_sources(run)
        start_probing_sources(run)
    for check in run.plan.checks:
        if failure := check.decide(run):
            run.plan.outputs = [output for output in run.plan.outputs if output in check.evidence]
            if run.plan.outputs:
                report_rows_read(run)
                commit_outputs(run, Journal())
            raise failure
    if skip_reason is not None:
        raise RunSkipped(skip_reason)
    for output in run.plan.outputs:
        stage_output(run, output)
    report_rows_read(run)
    refuse_erasing_with_nothing(run)
    commit_outputs(run, run.journal)
