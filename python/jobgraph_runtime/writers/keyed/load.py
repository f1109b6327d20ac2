"""Commits a merge or a history: into a table that exists, as a new one, or in place of all that it holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyspark.sql import DataFrame

from ...engine.checkpoints import checkpoint_and_count
from ...engine.identifiers import backticked
from ...engine.run import Run
from ...engine.target import DELETED, Target, Written
from .batch import Batch, deleted_sql, value_sql
from .change_log import ChangeLog
from .history import load_history
from .keys import never_matching
from .merge import merge_batch, tombstones_of
from .statement import rebuilding_clauses
from .timeline import AT, Timeline

if TYPE_CHECKING:
    from ..table import TableTarget


def load_by_key(run: Run, target: TableTarget, batch: Batch) -> Written:
    table = target.reopen(run)  # An earlier destination of this run may have made or changed it.
    if target.merge_actions and table is None:
        columns = map(backticked, target.columns or batch.df.columns)
        target.writing("append", is_preparation=True).commit(run, batch.df.select(*columns).limit(0))
        return load_by_key(run, target, batch)
    if table is None or (target.is_rebuilt and not target.merge_actions):
        return start_anew(run, target, batch, exists=table is not None)
    if target.is_rebuilt:
        match, clauses = never_matching(target.merge_keys), rebuilding_clauses(target.merge_actions)
        written = target.merge(run, batch.df, match, clauses)
        ChangeLog(run, target).forget()
        return written
    return load_history(run, target, batch) if target.mode == "history" else merge_batch(run, target, batch, table)


def first_rows(target: Target, df: DataFrame) -> DataFrame:
    """What a table holds that has had these changes alone. Pass it rows that are staged."""
    if target.mode != "history":
        return df.filter(f"NOT {deleted_sql(df)}").drop(DELETED)
    timeline = Timeline(target, df)
    return timeline.versions(timeline.arrange(timeline.incoming(df)))


def first_log_entries(run: Run, target: Target, batch: Batch) -> DataFrame | None:
    if target.mode != "history":
        return tombstones_of(target, batch.df.filter(DELETED)) if target.sequence_by and batch.deletions else None
    timeline = Timeline(target, batch.df)
    changes = timeline.incoming(batch.df)
    snapshot = value_sql(changes, f"max({AT})") if target.delete_missing else None
    entries, count = checkpoint_and_count(run, timeline.log_entries(timeline.arrange(changes), snapshot))
    return entries if count else None


def start_anew(run: Run, target: TableTarget, batch: Batch, *, exists: bool) -> Written:
    rows, count = first_rows(target, batch.df), batch.rows - batch.deletions
    if target.mode == "history":
        rows, count = checkpoint_and_count(run, rows)
    entries = first_log_entries(run, target, batch)

    def replace_table(tag: str) -> None:
        replacement = target.writing("overwrite", tag=tag)
        replacement.commit(run, replacement.analyse(run, rows))

    if exists:
        ChangeLog(run, target).replace(entries, replace_table)
        return Written(target.rows, count, 0)
    if entries is not None:
        # The log must come before the rows, and only a table that exists can name one.
        target.writing("append", is_preparation=True).commit(run, rows.limit(0))
        ChangeLog(run, target).start(entries)
    target.writing("append").commit(run, rows)
    return Written(target.rows, count, 0)
