"""The changes that a table's rows do not show, but that a late change must meet: deletions, above all.

They lie in a second table, and no commit spans both. So the log is written first, and the table has the last word: an
entry that it contradicts, such as the tombstone of a key that it holds, is void. After a kill between the two commits,
or a RESTORE of the table, each key therefore stands either before the batch or after it.

A property of the table names the log, so one that is dropped and made anew starts without any. A full refresh fills
the other of two slots, and notes that it holds once the table has a commit with a given tag.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from ...engine.literals import sql_value
from ...engine.run import Run
from ..schema_matching import match_columns
from .keys import names_without, same_key
from .statement import upsert_clauses

if TYPE_CHECKING:
    from ..table import TableTarget

PROPERTY = "jobgraph.changeLog"
NO_SLOT = "none"


class ChangeLog:
    def __init__(self, run: Run, target: TableTarget) -> None:
        """The target's table exists."""
        self._run, self._target = run, target
        properties = dict(map(tuple, run.spark.sql(f"SHOW TBLPROPERTIES {target.sql_name(run)}").collect()))
        self._slot, *switch = properties.get(PROPERTY, NO_SLOT).split()
        if switch:
            following, tag = switch
            self._point_at(following if target.has_commit(run, tag) else self._slot)

    def read(self, key: Sequence[str]) -> DataFrame | None:
        """None if nothing has been logged. `key` are the columns that tell the entries apart."""
        if self._slot == NO_SLOT:
            return None
        log, entries = self._table_in(self._slot), None
        with suppress(AnalysisException):  # Delta takes a missing folder inside a table for a partition.
            entries = log.reopen(self._run)
        remedy = "rebuild the table (for an incremental load, with run --full-refresh)"
        if entries is None:
            raise self._target.error(
                f"{self._target.path} keeps its deletions and past changes in {log.path}, which is gone, so a late "
                f"change could undo them. Put it back, {remedy}, or unset the table's property {PROPERTY}."
            )
        if lacking := names_without(key, entries.columns):
            raise self._target.error(
                f"{self._target.path} was loaded with another mode, key or sequence: its change log has no "
                f"{lacking[0]}. Undo that change, or {remedy}.",
                "merge_keys",
            )
        return entries

    def start(self, entries: DataFrame) -> None:
        self._point_at(self._fill_spare_slot(entries))

    def add(self, entries: DataFrame, key: Sequence[str], within: str = "true") -> None:
        """Replaces the entries that have the same key, all of which lie `within` a condition on `T`."""
        if self._slot == NO_SLOT:
            self.start(entries)
            return
        log = self._table_in(self._slot)
        if (stored := log.reopen(self._run)) is not None:
            entries = match_columns(self._run, log, entries, stored.schema, fill=True)
        log.merge(self._run, entries, f"{same_key(key)} AND {within}", upsert_clauses(entries))

    def replace(self, entries: DataFrame | None, replace_table: Callable[[str], object]) -> None:
        """The entries take the log's place exactly when the commit lands that `replace_table` makes with a tag."""
        following = NO_SLOT if entries is None else self._fill_spare_slot(entries)
        tag = f"jobgraph-refresh-{self._run.id}"
        if following != self._slot:
            self._set_property(f"{self._slot} {following} {tag}")
        replace_table(tag)
        if following != self._slot:
            with suppress(Exception):  # The table is written, and its next load will find the tag.
                self._point_at(following)

    def forget(self) -> None:
        if self._slot != NO_SLOT:
            self._point_at(NO_SLOT)

    def _table_in(self, slot: str) -> TableTarget:
        return self._target.side_table(self._run, f"changes_{slot}")

    def _fill_spare_slot(self, entries: DataFrame) -> str:
        slot = "b" if self._slot == "a" else "a"
        self._table_in(slot).commit(self._run, entries)
        return slot

    def _point_at(self, slot: str) -> None:
        self._set_property(slot)
        self._slot = slot

    def _set_property(self, value: str) -> None:
        table = self._target.sql_name(self._run)
        self._run.spark.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('{PROPERTY}' = {sql_value(value)})").collect()
