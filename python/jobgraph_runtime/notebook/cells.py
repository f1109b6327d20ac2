"""Runs a published notebook as a pipeline's step."""

from __future__ import annotations

import linecache
import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from pyspark.sql import DataFrame

from ..engine.coercion import exact_comparisons
from ..engine.errors import JobError, RunSkipped
from ..engine.execution import execute
from ..engine.isolation import isolate_session
from ..engine.run import Run
from ..engine.spark_errors import is_spark_error, spark_message
from ..engine.target import Target
from ..engine.values import plain_text
from ..stores.warehouse import WAREHOUSE_LAYERS, Warehouse, load_table
from ..writers.delta_commits import USER_METADATA
from .commits import finish_own_writes, start_period_table, undo_marked_commits, version_of
from .databricks import NotebookExit, Widgets, databricks_variables, display_method
from .read_guard import ReadGuard
from .wrapping import wrapping
from .write_guard import WriteGuard


@dataclass
class NotebookStep:
    target: Target
    commit_tag: str
    """Every commit of the step carries it, so that a retry finds what an earlier attempt wrote."""
    is_retry: bool = False


@dataclass
class PythonCell:
    number: int
    source: str


@dataclass
class SqlStatement:
    number: int
    source: str
    line: int
    is_query: bool = False
    is_target: bool = False
    markers: Sequence[str] = ()
    """The widgets that it reads as `:name`."""


def run_notebook(
    run: Run, step: NotebookStep, cells: Sequence[PythonCell | SqlStatement], *, warehouse: Warehouse
) -> None:
    target = step.target
    compiled = {}
    for cell in cells:
        if isinstance(cell, PythonCell):
            name = f"<cell {cell.number}>"
            linecache.cache[name] = (len(cell.source), None, cell.source.splitlines(True), name)
            with blaming_cell(run, cell):
                compiled[cell.number] = compile(cell.source, name, "exec")
    if run.dry_run:
        return

    mark = step.commit_tag
    if not run.settings.prefer(USER_METADATA, mark) and step.is_retry:
        advice = "So a retry cannot find what the notebook wrote before. Check its tables, then start a new run"
        raise JobError(f"This cluster does not allow the setting {USER_METADATA}. {advice}.")
    run.settings.prefer("spark.sql.sources.default", "delta")  # Databricks' own default.
    guard = WriteGuard(run, warehouse, is_retry=step.is_retry)
    if step.is_retry:
        tables = [table for layer in WAREHOUSE_LAYERS for table in warehouse.tables_in(layer)]
        guard.emptied |= {table for table in tables if undo_marked_commits(run, table, mark)}
    writes_itself = len(compiled) == len(cells)
    table = start_period_table(run, target.path) if writes_itself and target.replace_where else target.path
    guard.read_only = target.path if table != target.path else None
    reads = ReadGuard(run, warehouse, None)
    if run.params["run_interval_start"] is not None:
        reads.table = target.path
        guard.made_anew = {table} - {target.path}
    version_before = version_of(run, target.path) if writes_itself else -1

    widgets = Widgets({name: plain_text(value) for name, value in run.params.items() if value is not None})
    variables = {**notebook_variables(run, table, dict(widgets.given)), **databricks_variables(widgets)}
    is_loaded = False
    run.accelerator.stop()
    isolate_session(run)
    run.events.node_state(target.node, "running")
    additions = [display_method(run.spark)]
    for cell in cells:
        run.cancellation.raise_if_requested()
        try:
            with blaming_cell(run, cell):
                if isinstance(cell, PythonCell):
                    with reads.watching(), guard.watching(), wrapping(additions):
                        exec(compiled[cell.number], variables)
                    continue
                statement = replace(cell, source=widgets.bind(cell.source, cell.markers))
                rows = run_statement(run, statement, reads, guard)
                if cell.is_query:
                    variables["_sqldf"] = rows
                if cell.is_target:
                    # Later cells may read the table.
                    load_table(run, rows, target)
                    execute(run)
                    run.plan.outputs, run.cancellation.deferred = [], False
                    guard.emptied.discard(target.path)
                    reads.table = None
                    is_loaded = True
        except NotebookExit as ended:
            said = f"Cell {cell.number} ended the notebook" + (f": {ended}" if str(ended) else ".")
            if not (writes_itself or is_loaded):
                raise RunSkipped(said) from None
            print(said)
            break
    if writes_itself:
        # A write of no rows empties the period, and no write at all must leave it alone.
        exists = table != target.path and run.spark.catalog.tableExists(table)
        is_written = exists and (table in guard.written or not run.spark.table(table).isEmpty())
        finish_own_writes(run, target, table if is_written else None, version_before, mark)


def run_statement(run: Run, statement: SqlStatement, reads: ReadGuard, guard: WriteGuard) -> DataFrame:
    source = exact_statement(run, statement)
    with reads.watching(), guard.watching():
        rows = run.spark.sql(source)
    if statement.is_query:
        rows = rows if source == statement.source else rows.toDF(*run.spark.sql(statement.source).columns)
        _ = rows.schema
    return rows


def exact_statement(run: Run, statement: SqlStatement) -> str:
    """Guards its comparisons of text with numbers. Spark runs any statement but a query as soon as it is given it."""
    run.settings.refuse_variables(statement.source)

    def analyse(sql: list[str]) -> DataFrame | str:
        if statement.is_query:
            return run.spark.sql(sql[0])
        plan = run.spark.sql(f"EXPLAIN {sql[0]}").collect()
        return "".join(row[0] for row in plan) if plan[0][0].startswith("Error") else ""

    return exact_comparisons(run.spark, [statement.source], analyse)[0]


def notebook_variables(run: Run, table: str, texts: dict[str, str]) -> dict[str, Any]:
    interval = {name.upper(): texts.pop(name, None) for name in ("run_id", "run_interval_start", "run_interval_end")}
    layer = table.partition(".")[0]
    return {
        "__name__": "__main__",
        "spark": run.spark,
        **{"TABELA_ALVO": table, "CAMADA": layer, "PARAMETROS": texts},
        **{"TARGET_TABLE": table, "LAYER": layer, "PARAMS": texts},
        **interval,
    }


@contextmanager
def blaming_cell(run: Run, cell: PythonCell | SqlStatement) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if run.cancellation.requested or isinstance(error, RunSkipped):
            raise
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        in_cells = [(name.strip("<>").capitalize(), line) for name, line in places if name.startswith("<cell ")]
        within = re.search(r"\bline (\d+),? pos", str(error))
        sql_line = cell.line + (int(within[1]) - 1 if within else 0) if isinstance(cell, SqlStatement) else 1
        name, line = in_cells[-1] if in_cells else (f"Cell {cell.number}", sql_line)
        if isinstance(error, JobError) or is_spark_error(error):
            reason = str(error) if isinstance(error, JobError) else spark_message(error)
        else:
            traceback.print_exc()
            reason = f"{type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError):
            reason += '. Add its package to "python_packages" in the cluster\'s profile, in jobgraph.json.'
        raise JobError(f"{name}, line {line}: {reason}") from None
