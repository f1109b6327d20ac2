"""A key's changes in order, and the versions that they make: a slowly changing dimension of type 2.

A version is a run of changes with the same tracked values. Its row shows the last of them, and `valid_to` shows the
deletion that ends it. All other changes are hidden, and go to the change log, since a late one may fall among them.
"""

from __future__ import annotations

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ...engine.equality import comparable_columns
from ...engine.identifiers import backticked
from ...engine.target import DELETED, Target
from .batch import deleted_sql, sequence_sql
from .keys import names_without

HISTORY_COLUMNS = ("valid_from", "valid_to", "is_current")

AT = "_jobgraph_at"
"""A change's place in its key's order."""
ORIGIN = "_jobgraph_origin"
"""Where a change is known from. Of two at one place, the lower wins."""
FROM_BATCH, FROM_ROW, FROM_LOG, FROM_START = range(4)
PINNED = "_jobgraph_pinned"
"""A change that opens a version whatever its values, because it did when more columns were tracked."""
SHOWN, ENDED = "_jobgraph_shown", "_jobgraph_ended"

KIND, DIGEST = "_jobgraph_kind", "_jobgraph_digest"
"""In the change log. A hidden change has the tracked values of its version, so a hash of them is enough."""


class Timeline:
    def __init__(self, target: Target, df: DataFrame) -> None:
        """`df` has the columns of the table, but for HISTORY_COLUMNS."""
        self.keys = list(target.merge_keys)
        self.sequence = sequence_sql(target)
        self.columns = names_without(df.columns, [DELETED])
        self.tracked = list(target.track) or names_without(self.columns, [*self.keys, target.sequence_by or ""])
        self.untracked = names_without(self.columns, [*self.keys, *self.tracked])
        self.log_key = [*self.keys, AT, KIND]
        self.by_key = Window.partitionBy(*map(backticked, self.keys))

    def changes(self, df: DataFrame, origin: int, *, at: str, deleted: str = "false") -> DataFrame:
        marks = [f"{at} AS {AT}", f"{deleted} AS {DELETED}", f"{origin} AS {ORIGIN}"]
        return df.selectExpr(*map(backticked, self.columns), *marks)

    def incoming(self, df: DataFrame) -> DataFrame:
        return self.changes(df, FROM_BATCH, at=self.sequence, deleted=deleted_sql(df))

    def deletions(self, df: DataFrame, origin: int, *, at: str) -> DataFrame:
        marks = [f"{at} AS {AT}", f"true AS {DELETED}", f"{origin} AS {ORIGIN}"]
        return df.selectExpr(*map(backticked, self.keys), *marks)

    def tracked_values(self, df: DataFrame) -> Column:
        values = zip(self.tracked, comparable_columns(df, self.tracked))
        named = sorted(((name.lower(), value) for name, value in values), key=lambda pair: pair[0])
        return F.struct(F.lit(0).alias("_jobgraph"), *(value.alias(name) for name, value in named))

    def digest(self, df: DataFrame) -> Column:
        """Of JSON, which stays the same when a column is added or a whole number's type widened."""
        micros = "yyyy-MM-dd HH:mm:ss.SSSSSS"
        spelling = {"timeZone": "UTC", "timestampFormat": micros, "timestampNTZFormat": micros}
        return F.xxhash64(F.to_json(self.tracked_values(df), spelling))

    def arrange(self, changes: DataFrame) -> DataFrame:
        """Adds each change's interval, and whether the table shows it. No two changes may share a place."""
        order = self.by_key.orderBy(AT, DELETED)  # A deletion follows a change with the same sequence.
        deleted, values = F.col(DELETED), self.tracked_values(changes)
        follows_gap = F.lag(deleted, 1, True).over(order)
        pinned = F.col(PINNED).eqNullSafe(True) if PINNED in changes.columns else F.lit(False)
        breaks = deleted | follows_gap | pinned | ~F.lag(values).over(order).eqNullSafe(values)
        marked = changes.withColumns({"_jobgraph_breaks": breaks, "_jobgraph_gap": follows_gap})
        so_far = order.rowsBetween(Window.unboundedPreceding, Window.currentRow)
        return marked.withColumns(
            {
                "valid_from": F.max(F.when(F.col("_jobgraph_breaks"), F.col(AT))).over(so_far),
                "valid_to": F.lead(AT).over(order),
                SHOWN: F.when(deleted, ~F.col("_jobgraph_gap")).otherwise(
                    F.lead("_jobgraph_breaks", 1, True).over(order)
                ),
                ENDED: F.lead(deleted, 1, False).over(order),
            }
        )

    def versions(self, arranged: DataFrame, *more: str) -> DataFrame:
        intervals = ["valid_from", "valid_to", "valid_to IS NULL AS is_current"]
        shown = arranged.filter(f"{SHOWN} AND NOT {DELETED}")
        return shown.selectExpr(*map(backticked, self.columns), *intervals, *more)

    def log_entries(self, arranged: DataFrame, snapshot: str | None) -> DataFrame:
        """The hidden changes that the log may lack, and a mark of the snapshot."""
        hidden, kept = arranged.filter(f"NOT {SHOWN} AND {ORIGIN} <= {FROM_ROW}"), ~F.col(DELETED)
        entries = hidden.select(
            AT,  # Tables keep statistics of their first columns only.
            F.when(kept, "change").otherwise("deletion").alias(KIND),
            F.when(kept, self.digest(hidden)).alias(DIGEST),
            *map(backticked, self.keys),
            *(F.when(kept, F.col(backticked(name))).alias(name) for name in self.untracked),
        )
        if snapshot is None:
            return entries
        mark = arranged.sparkSession.sql(f"SELECT {snapshot} AS {AT}, 'snapshot' AS {KIND}")
        return entries.unionByName(mark, allowMissingColumns=True)
