"""The Delta commits that a notebook makes by itself: finding them, undoing them, and limiting them to a period."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pyspark.sql import DataFrame, Row

from ..engine.errors import JobError, RunSkipped
from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.target import Target
from ..stores.warehouse import load_table


def commits_of(run: Run, table: str, limit: int = 1000) -> list[Row]:
    """The newest first."""
    if not run.spark.catalog.tableExists(table):
        return []
    history: DataFrame = run.spark.sql(f"DESCRIBE HISTORY {table} LIMIT {limit}")
    return history.select("version", "operation", "operationMetrics", "userMetadata").collect()


def version_of(run: Run, table: str) -> int:
    return max((commit.version for commit in commits_of(run, table, 1)), default=-1)


def changes_rows(commit: Row) -> bool:
    return not commit.operation.startswith(("OPTIMIZE", "VACUUM"))


def undo_marked_commits(run: Run, table: str, mark: str) -> bool:
    """Puts the table back as it was before the step. True where the step made it, so that it is now merely empty."""
    commits = commits_of(run, table)
    first = min((commit.version for commit in commits if commit.userMetadata == mark), default=None)
    if first is None:
        return False
    if any(commit.version > first and commit.userMetadata != mark and changes_rows(commit) for commit in commits):
        raise JobError(
            f"The last attempt wrote to {table}, and something else has since, so a retry could double or erase rows. "
            "Check the table's history, then start a new run or reprocess the period."
        )
    run.spark.sql(f"RESTORE TABLE {table} TO VERSION AS OF {first - 1}" if first else f"DELETE FROM {table}").collect()
    return bool(first == 0)


def start_period_table(run: Run, table: str) -> str:
    """In a reprocess the notebook writes to an empty stand-in, whose rows then replace the period."""
    stand_in = f"{table}__period"
    run.cleanup.defer(partial(run.spark.sql, f"DROP TABLE IF EXISTS {stand_in}"))
    if run.spark.catalog.tableExists(table):
        partitions = run.spark.sql(f"DESCRIBE DETAIL {table}").collect()[0].partitionColumns
        layout = f"PARTITIONED BY ({', '.join(map(backticked, partitions))})" if partitions else ""
        run.spark.sql(f"CREATE OR REPLACE TABLE {stand_in} USING delta {layout} AS SELECT * FROM {table} LIMIT 0")
    elif run.spark.catalog.tableExists(stand_in):
        run.spark.sql(f"DELETE FROM {stand_in}")
    return stand_in


def finish_own_writes(run: Run, target: Target, stand_in: str | None, version_before: int, mark: str) -> None:
    commits = [commit for commit in commits_of(run, target.path) if commit.version > version_before]
    if target.replace_where and commits:
        # The guard does not see every way to write, and the stand-in would now erase the period.
        undo_marked_commits(run, target.path, mark)
        raise JobError(
            f"In a reprocess the notebook must write through TABELA_ALVO, and {target.path} was written directly."
        )
    if stand_in:
        load_table(run, run.spark.table(stand_in), target)
    elif not commits:
        raise RunSkipped(f"The notebook wrote nothing to {target.path}. Write to TABELA_ALVO, or end with a SQL cell.")
    else:
        rows = None
        with suppress(KeyError):
            rows = sum(int(commit.operationMetrics["numOutputRows"]) for commit in commits if commit.operationMetrics)
        run.events.emit("written", node=target.node, path=target.path, mode="notebook", rows=rows)
        run.events.node_state(target.node, "done")
