"""A merge into a table that exists. With `sequence_by`, each deleted key leaves a tombstone: its last sequence."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...engine.checkpoints import checkpoint
from ...engine.identifiers import backticked
from ...engine.run import Run
from ...engine.target import DELETED, Target, Written
from .batch import Batch, deleted_sql, sequence_sql, survey, value_sql
from .change_log import ChangeLog
from .keys import has_column, joined, merge_match, same_key, whole_key, with_looked_up
from .statement import upsert_clauses

if TYPE_CHECKING:
    from ..table import TableTarget

HELD, STORED, BURIED, VERDICT = (f"_jobgraph_{name}" for name in ("held", "stored", "buried", "verdict"))
APPLIED = ("insert", "update", "delete")


def merge_batch(run: Run, target: TableTarget, batch: Batch, table: DataFrame) -> Written:
    log = ChangeLog(run, target) if target.sequence_by else None
    tombstones = log.read([*whole_key(target), BURIED]) if log else None
    snapshot = snapshot_sequence(target, batch, table) if target.delete_missing else None
    if target.delete_missing:
        batch = survey(run, target, with_missing_keys(target, batch.df, table, snapshot))
    match = merge_match(target, batch.key_match)
    if log and (batch.deletions or tombstones is not None or snapshot or target.merge_actions):
        judged = checkpoint(run, judge(target, batch.df, table, match, tombstones, snapshot))
        judged = hold_back_old_snapshot(run, target, judged, snapshot) if snapshot else judged
        return merge_judged(run, target, judged, table, match, log)
    return merge_plainly(run, target, batch, table, match)


def merge_plainly(run: Run, target: TableTarget, batch: Batch, table: DataFrame, match: str) -> Written:
    """With no tombstone to meet or to leave, the MERGE decides all by itself."""
    late = is_late(target, table)
    counted = None if target.counts_merges or target.merge_actions else count_matches(target, batch, table, match)
    reported = target.merge(run, batch.df, match, target.merge_actions or upsert_clauses(batch.df, late))
    written = counted or reported
    if target.sequence_by and written.inserted is not None and written.updated is not None:
        written.late = max(0, batch.rows - written.inserted - written.updated)
    return written


def count_matches(target: Target, batch: Batch, table: DataFrame, match: str) -> Written:
    late, deleted = is_late(target, table) or "false", deleted_sql(batch.df)
    counts = [f"count_if(NOT {deleted})", f"count_if({late})", f"count_if({deleted})"]
    upserts, ignored, deletions = joined(batch.df, table, match).selectExpr(*counts).collect()[0]
    return Written(target.rows, max(0, batch.rows - batch.deletions - upserts), upserts - ignored, deletions)


def merge_judged(
    run: Run, target: TableTarget, judged: DataFrame, table: DataFrame, match: str, log: ChangeLog
) -> Written:
    verdicts = count_verdicts(judged)
    if verdicts["delete"] or verdicts["bury"]:
        log.add(tombstones_of(target, judged.filter(F.col(VERDICT).isin("delete", "bury"))), whole_key(target))
    df = judged.filter(F.col(VERDICT).isin(*APPLIED)).drop(HELD, STORED, BURIED, VERDICT)
    if target.merge_actions:  # They commit even with no rows, since that commit is an incremental load's receipt.
        return replace(target.merge(run, df, match, target.merge_actions), late=verdicts["late"])
    if any(verdicts[verdict] for verdict in APPLIED):
        target.merge(run, df, match, upsert_clauses(df, is_late(target, table)))
    return Written(target.rows, verdicts["insert"], verdicts["update"], verdicts["delete"], verdicts["late"])


def tombstones_of(target: Target, deletions: DataFrame) -> DataFrame:
    return deletions.selectExpr(*map(backticked, whole_key(target)), f"{sequence_sql(target)} AS {BURIED}")


def is_late(target: Target, table: DataFrame) -> str | None:
    """The condition under which the table's row `T` is newer than the change `S`, if it can be."""
    if target.sequence_by is None or not has_column(table, target.sequence_by):
        return None
    return f"(S.{sequence_sql(target)} < T.{sequence_sql(target)}) <=> true"


def snapshot_sequence(target: Target, batch: Batch, table: DataFrame) -> str | None:
    """A snapshot stands at its highest sequence, and an empty one at the table's."""
    rows = batch.df if batch.rows else table
    if target.sequence_by is None or not has_column(rows, target.sequence_by):
        return None
    return value_sql(rows, f"max({sequence_sql(target)})")


def with_missing_keys(target: Target, df: DataFrame, table: DataFrame, snapshot: str | None) -> DataFrame:
    """The snapshot, with a deletion for each key that only the table has."""
    keys = table.select(*map(backticked, target.merge_keys))
    missing = joined(keys, df, same_key(target.merge_keys), "anti").distinct().withColumn(DELETED, F.lit(True))
    if snapshot and target.sequence_by not in target.merge_keys:
        missing = missing.selectExpr("*", f"{snapshot} AS {sequence_sql(target)}")
    return df.withColumn(DELETED, F.expr(deleted_sql(df))).unionByName(missing, allowMissingColumns=True)


def judge(
    target: Target, df: DataFrame, table: DataFrame, match: str, tombstones: DataFrame | None, snapshot: str | None
) -> DataFrame:
    """Adds what becomes of each change. A tie goes to the change against a row, but to a tombstone against a change."""
    key, sequence, deleted = whole_key(target), sequence_sql(target), deleted_sql(df)
    stored = f"max(T.{sequence})" if is_late(target, table) else "max(NULL)"
    pairs = joined(df, table, match).groupBy(*(f"S.{backticked(name)}" for name in key))
    df = with_looked_up(df, pairs.agg(F.expr(f"count(*) AS {HELD}"), F.expr(f"{stored} AS {STORED}")), key)
    if tombstones is None:
        df = df.withColumn(BURIED, F.lit(None))
    else:
        newest = tombstones.groupBy(*map(backticked, key)).agg(F.max(BURIED).alias(BURIED))
        df = with_looked_up(df, newest, key)
    # A row of a snapshot exists as of the snapshot, however long ago it last changed.
    stays_deleted = f"{snapshot} < {BURIED}" if snapshot else f"{sequence} <= {BURIED}"
    verdict = f"""CASE
        WHEN {sequence} < {STORED} THEN 'late'
        WHEN {HELD} IS NOT NULL THEN IF({deleted}, 'delete', 'update')
        WHEN {deleted} AND {sequence} = {BURIED} THEN 'known'
        WHEN {deleted} THEN IF({sequence} < {BURIED}, 'late', 'bury')
        WHEN {stays_deleted} THEN 'late'
        ELSE 'insert' END"""
    return df.withColumn(VERDICT, F.expr(verdict))


def hold_back_old_snapshot(run: Run, target: Target, judged: DataFrame, snapshot: str) -> DataFrame:
    """A key that only an old snapshot has was deleted since. One that brings a row up to date cannot be old."""
    is_behind, has_news = judged.selectExpr(
        f"bool_or({STORED} > {snapshot})", f"bool_or({sequence_sql(target)} > {STORED} AND NOT {DELETED})"
    ).collect()[0]
    if is_behind:
        warn_of_old_snapshot(run, target)
    return judged.replace("insert", "late", [VERDICT]) if is_behind and not has_news else judged


def warn_of_old_snapshot(run: Run, target: Target) -> None:
    message = (
        f"{target.path} has a higher {target.sequence_by} than any in this snapshot, which so counts as an older one "
        "and deletes no newer row. A snapshot with a later change will."
    )
    run.events.warn(message, target.node)


def count_verdicts(judged: DataFrame) -> Counter[str]:
    return Counter(dict(map(tuple, judged.groupBy(VERDICT).count().collect())))
