"""A batch's way into a history that exists: the versions that it can touch are taken apart, and made anew with it."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ...engine.checkpoints import checkpoint
from ...engine.equality import comparable_columns
from ...engine.identifiers import backticked
from ...engine.run import Run
from ...engine.target import DELETED, Written
from .batch import Batch, value_sql
from .change_log import ChangeLog
from .keys import joined, names_without, same_key, with_looked_up
from .merge import VERDICT, count_verdicts, warn_of_old_snapshot
from .statement import upsert_clauses
from .timeline import (
    AT,
    DIGEST,
    ENDED,
    FROM_BATCH,
    FROM_LOG,
    FROM_ROW,
    FROM_START,
    HISTORY_COLUMNS,
    KIND,
    ORIGIN,
    PINNED,
    Timeline,
)

if TYPE_CHECKING:
    from ..table import TableTarget

SINCE = "_jobgraph_since"
"""The earliest place at which the batch changes a key."""
LAST = "_jobgraph_last"
"""The place of a version's last change."""
ROW = "_jobgraph_row"


def load_history(run: Run, target: TableTarget, batch: Batch) -> Written:
    log, last_commit = ChangeLog(run, target), target.last_commit(run)
    table, df = with_same_columns(run.spark.table(target.sql_name(run)), batch.df)
    timeline = Timeline(target, df)
    entries = log.read(timeline.log_key)
    changes, snapshot = timeline.incoming(df), None
    if target.delete_missing:
        in_table = f"max(greatest({timeline.sequence}, valid_from, valid_to))"
        snapshot = value_sql(changes, f"max({AT})") if batch.rows else value_sql(table, in_table)
    if snapshot:
        if not table.filter(f"is_current AND greatest(valid_from, {timeline.sequence}) > {snapshot}").isEmpty():
            warn_of_old_snapshot(run, target)
        changes = checkpoint(run, stacked(changes, *implied_changes(timeline, changes, table, entries, snapshot)))

    spans = changes.groupBy(*map(backticked, timeline.keys)).agg(F.min(AT).alias(SINCE))
    reached = with_looked_up(table, spans, timeline.keys, "inner").filter(f"valid_to IS NULL OR valid_to >= {SINCE}")
    stored = checkpoint(run, reached.selectExpr("*", f"greatest(valid_from, {timeline.sequence}) AS {LAST}"))
    logged = [] if entries is None else logged_changes(timeline, entries, stored, spans)
    known = stacked(changes, *shown_changes(timeline, stored), *logged)
    arranged = checkpoint(run, timeline.arrange(one_at_each_place(timeline, known, snapshot)))

    revised = checkpoint(run, revisions(timeline, arranged, stored))
    verdicts = count_verdicts(revised)
    hidden = timeline.log_entries(arranged, snapshot)
    if earliest := value_sql(hidden, f"min({AT})"):
        log.add(hidden, timeline.log_key, f"T.{AT} >= {earliest}")
    if verdicts:
        if target.last_commit(run) != last_commit:
            raise target.error(f"Another writer changed {target.path} during this load. Run it again.")
        rows = revised.drop(VERDICT)
        target.merge(run, rows, same_key([*timeline.keys, "valid_from"]), upsert_clauses(rows))
    return Written(target.rows, verdicts["insert"], verdicts["update"], verdicts["delete"])


def stacked(*frames: DataFrame) -> DataFrame:
    return reduce(lambda first, next: first.unionByName(next, allowMissingColumns=True), frames)


def with_same_columns(table: DataFrame, df: DataFrame) -> tuple[DataFrame, DataFrame]:
    """Each gains the columns that only the other has, as NULL, and structs get one order of fields."""
    return stacked(table, df.drop(DELETED).limit(0)), stacked(table.drop(*HISTORY_COLUMNS).limit(0), df)


def valid_at(table: DataFrame, at: str) -> DataFrame:
    return table.filter(f"valid_from <= {at} AND (valid_to IS NULL OR {at} < valid_to)")


def implied_changes(
    timeline: Timeline, changes: DataFrame, table: DataFrame, entries: DataFrame | None, snapshot: str
) -> list[DataFrame]:
    """What a snapshot says beyond its rows: which keys are gone, which are back, and which a later one lacked."""
    key = same_key(timeline.keys)
    gone = joined(valid_at(table, snapshot), changes, key, "anti")

    is_newest = F.max(AT).over(timeline.by_key) == F.col(AT)
    present = changes.withColumn(LAST, is_newest).filter(f"{LAST} AND NOT {DELETED}")
    once_deleted = joined(present, table, f"{key} AND T.valid_to BETWEEN S.{AT} AND {snapshot}", "semi")
    back = joined(once_deleted, valid_at(table, snapshot), key, "anti")
    implied = [timeline.deletions(gone, FROM_BATCH, at=snapshot), timeline.changes(back, FROM_BATCH, at=snapshot)]

    later = None if entries is None else entries.filter(f"{KIND} = 'snapshot' AND {AT} > {snapshot}")
    if later is not None and (following := value_sql(later, f"min({AT})")):
        lacked = joined(present, valid_at(table, following), key, "anti")
        implied.append(timeline.deletions(lacked, FROM_BATCH, at=following))
    return implied


def shown_changes(timeline: Timeline, stored: DataFrame) -> list[DataFrame]:
    """What each version tells: its last change, that it had its tracked values from its start, and a deletion."""
    order, values = timeline.by_key.orderBy("valid_from"), timeline.tracked_values(stored)
    goes_on = F.lag("valid_to").over(order).eqNullSafe(F.col("valid_from"))
    marked = stored.withColumns(
        {
            PINNED: goes_on & F.lag(values).over(order).eqNullSafe(values),
            ENDED: ~F.lead("valid_from").over(order).eqNullSafe(F.col("valid_to")) & F.col("valid_to").isNotNull(),
        }
    )
    starts = [
        f"valid_from AS {name}" if name.lower() == timeline.sequence.lower() else name
        for name in map(backticked, timeline.columns)
    ]
    return [
        timeline.changes(stored, FROM_ROW, at=LAST),
        marked.selectExpr(*starts, f"valid_from AS {AT}", f"false AS {DELETED}", f"{FROM_START} AS {ORIGIN}", PINNED),
        timeline.deletions(marked.filter(ENDED), FROM_ROW, at="valid_to"),
    ]


def logged_changes(timeline: Timeline, entries: DataFrame, stored: DataFrame, spans: DataFrame) -> list[DataFrame]:
    """The hidden changes that the batch may bring to light, without those that the table contradicts."""
    key = same_key(timeline.keys)
    entered = stored.filter(f"{LAST} >= {SINCE}").withColumn(DIGEST, timeline.digest(stored))
    earliest = value_sql(spans.select(SINCE).union(entered.select("valid_from")), f"min({SINCE})")
    entries = entries.filter(f"{AT} >= {earliest or 'NULL'}")

    inside = f"{key} AND S.{AT} >= T.valid_from AND S.{AT} < T.{LAST} AND S.{DIGEST} = T.{DIGEST}"
    of_version = [*timeline.tracked, *names_without(timeline.columns, entries.columns)]
    own = names_without(timeline.columns, of_version)
    changes = joined(entries.filter(f"{KIND} = 'change'"), entered, inside).select(
        f"S.{AT}", *(f"{'S' if name in own else 'T'}.{backticked(name)}" for name in timeline.columns)
    )
    deletions = joined(entries.filter(f"{KIND} = 'deletion'"), spans, f"{key} AND S.{AT} >= T.{SINCE}", "semi")
    covered = f"{key} AND T.valid_from <= S.{AT} AND (T.valid_to IS NULL OR S.{AT} < T.valid_to)"
    return [
        timeline.changes(changes, FROM_LOG, at=AT),
        timeline.deletions(joined(deletions, stored, covered, "anti"), FROM_LOG, at=AT),
    ]


def one_at_each_place(timeline: Timeline, known: DataFrame, snapshot: str | None) -> DataFrame:
    keys = list(map(backticked, timeline.keys))
    known, alike = known.repartition(*keys), Window.partitionBy(*keys, AT, DELETED)
    loses: Column = F.row_number().over(alike.orderBy(ORIGIN)) > 1
    if snapshot:  # It takes back the deletion by an earlier snapshot with the same sequence.
        is_present = F.max(F.expr(f"{ORIGIN} = {FROM_BATCH} AND NOT {DELETED}")).over(Window.partitionBy(*keys, AT))
        loses |= F.expr(f"{DELETED} AND {AT} = {snapshot}") & is_present
    marked = known.withColumns({"_jobgraph_loses": loses, PINNED: F.max(PINNED).over(alike)})
    return marked.filter("NOT _jobgraph_loses").drop("_jobgraph_loses")


def revisions(timeline: Timeline, arranged: DataFrame, stored: DataFrame) -> DataFrame:
    """The versions that are new or differ, and those that are no more, marked as DELETED."""
    identity, names = [*timeline.keys, "valid_from"], [*timeline.columns, *HISTORY_COLUMNS]
    new, old = (
        rows.withColumn(ROW, F.struct(*comparable_columns(rows, names)))
        for rows in (timeline.versions(arranged, ENDED), stored)
    )
    verdict = f"""CASE WHEN T.{ROW} IS NULL THEN 'insert'
        WHEN S.{ENDED} AND NOT S.valid_to <=> T.valid_to THEN 'delete' ELSE 'update' END"""
    differing = joined(new, old, same_key(identity), "full").filter(f"NOT S.{ROW} <=> T.{ROW}")
    return differing.selectExpr(
        *(f"coalesce(S.{name}, T.{name}) AS {name}" for name in map(backticked, identity)),
        *(f"S.{backticked(name)}" for name in names_without(names, identity)),
        f"S.{ROW} IS NULL AS {DELETED}",
        f"{verdict} AS {VERDICT}",
    )
