"""A merge in a database's own SQL, from a batch that has been copied into a table there.

The transaction first marks what each change of the batch meets, and then applies the changes by their marks. So it
needs no unique index, and the marks are its counts. It starts by clearing them, since Spark may run it twice.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..stores.sql_dialects import SqlDialect

ACTION = "_jobgraph_action"
UPSERT, DELETE, DELETE_MISSING = range(3)
"""The last stands for a stored key that a snapshot lacks."""

MEETS = "_jobgraph_meets"
NOTHING, OLDER, NEWER = range(3)
"""What is stored for the change's key. A newer row or deletion makes the change late."""


@dataclass
class SqlMerge:
    """Tables and columns are given as SQL, with their quotes."""

    dialect: SqlDialect
    table: str
    batch: str
    columns: Sequence[str]
    keys: Sequence[str]
    nullable_keys: Collection[str] = ()
    sequence: str | None = None
    delete_missing: bool = False

    @staticmethod
    def create_batch(dialect: SqlDialect, batch: str, model: str, columns: Sequence[str]) -> list[str]:
        marks = ", ".join(f"ADD {column} INT NOT NULL DEFAULT 0" for column in (ACTION, MEETS))
        return [*dialect.copy_columns(batch, model, columns), f"ALTER TABLE {batch} {marks}"]

    def repeated_keys(self) -> str:
        """A query for how many keys repeat, now that they have the table's types."""
        identity = ", ".join([*self.dialect.computed_columns(self.batch, self.keys), *self.keys])
        repeated = f"SELECT 1 AS one FROM {self.batch} GROUP BY {identity} HAVING COUNT(*) > 1"
        return f"SELECT COUNT(*) AS n FROM ({repeated}) AS repeated"

    def create_tombstones(self, tombstones: str) -> list[str]:
        """The table of deleted keys, each with the sequence of its deletion."""
        return self.dialect.copy_columns(tombstones, self.table, self._tombstone_columns)

    def transaction(self, tombstones: str | None, emptying: Sequence[str] = ()) -> list[str]:
        """With statements that empty the table, it starts anew."""
        if emptying and tombstones:
            emptying = [*emptying, f"DELETE FROM {tombstones}"]
        statements = [*emptying, *self._mark(tombstones), *self._apply(tombstones)]
        return [*self.dialect.begin_alone(self.table), *statements, "COMMIT"]

    def counts(self) -> str:
        """A query for the keys that were inserted, updated, deleted and late, and for whether a snapshot is old."""
        kinds = {
            "inserted": f"{ACTION} = {UPSERT} AND {MEETS} = {NOTHING}",
            "updated": f"{ACTION} = {UPSERT} AND {MEETS} = {OLDER}",
            "deleted": f"{ACTION} <> {UPSERT} AND {MEETS} = {OLDER}",
            "late": f"{ACTION} <> {DELETE_MISSING} AND {MEETS} = {NEWER}",
        }
        counts = ", ".join(f"COUNT(CASE WHEN {condition} THEN 1 END) AS {kind}" for kind, condition in kinds.items())
        is_old = f"CASE WHEN {self._is_behind()} THEN 1 ELSE 0 END" if self.sequence and self.delete_missing else "0"
        return f"SELECT {counts}, {is_old} AS is_old FROM {self.batch}"

    @property
    def _tombstone_columns(self) -> list[str]:
        return list(dict.fromkeys([*self.keys, *filter(None, [self.sequence])]))

    def _mark(self, tombstones: str | None) -> list[str]:
        batch, sequence = self.batch, self.sequence
        statements = [
            f"DELETE FROM {batch} WHERE {ACTION} = {DELETE_MISSING}",
            f"UPDATE {batch} SET {MEETS} = {NOTHING} WHERE {MEETS} <> {NOTHING}",
        ]
        if self.delete_missing:
            statements += [self._add_missing_keys(), *self.dialect.refresh_statistics(batch)]
        statements.append(self._meet(OLDER, self.table))
        if sequence:
            statements.append(self._meet(NEWER, self.table, f"{self.table}.{sequence} > {batch}.{sequence}"))
        if sequence and tombstones:
            statements.append(self._meet_tombstones(tombstones))
        if sequence and self.delete_missing:
            statements.append(self._hold_back_old_snapshot())
        return [*statements, *self.dialect.refresh_statistics(batch)]

    def _add_missing_keys(self) -> str:
        """A snapshot stands at its highest sequence, and an empty one at the table's."""
        values = {key: f"{self.table}.{key}" for key in self.keys} | self.dialect.computed_columns(
            self.table, self.keys
        )
        if self.sequence and self.sequence not in self.keys:
            values[self.sequence] = f"COALESCE({self._highest(self.batch)}, {self._highest(self.table)})"
        return (
            f"INSERT INTO {self.batch} ({', '.join(values)}, {ACTION}) "
            f"SELECT DISTINCT {', '.join(values.values())}, {DELETE_MISSING} FROM {self.table} "
            f"WHERE NOT EXISTS (SELECT 1 FROM {self.batch} WHERE {self._joins(self.table)})"
        )

    def _meet_tombstones(self, tombstones: str) -> str:
        """A tombstone wins a tie. But a snapshot's row exists as of the snapshot, however long ago it last changed."""
        buried, changed = f"{tombstones}.{self.sequence}", f"{self.batch}.{self.sequence}"
        stays_deleted = f"{buried} > {self._highest(self.batch)}" if self.delete_missing else f"{buried} >= {changed}"
        is_late = f"CASE WHEN {self.batch}.{ACTION} = {UPSERT} THEN {stays_deleted} ELSE {buried} > {changed} END"
        return self._meet(NEWER, tombstones, f"{self.batch}.{MEETS} = {NOTHING}", is_late)

    def _hold_back_old_snapshot(self) -> str:
        """A key that only an old snapshot has was deleted since. One that brings a row up to date cannot be old."""
        is_news = f"{self.batch}.{ACTION} = {UPSERT} AND {self.batch}.{self.sequence} > {self.table}.{self.sequence}"
        news = scalar("COUNT(*)", f"{self.table} JOIN {self.batch} ON {self._joins(self.table, is_news)}")
        return (
            f"UPDATE {self.batch} SET {MEETS} = {NEWER} "
            f"WHERE {MEETS} = {NOTHING} AND {ACTION} = {UPSERT} AND {self._is_behind()} AND {news} = 0"
        )

    def _is_behind(self) -> str:
        return f"{self._highest(self.table)} > {self._highest(self.batch)}"

    def _highest(self, table: str) -> str:
        return scalar(f"MAX({self.sequence})", table)

    def _apply(self, tombstones: str | None) -> list[str]:
        dialect, table, batch = self.dialect, self.table, self.batch
        upserts, deletes = f"{batch}.{ACTION} = {UPSERT}", f"{batch}.{ACTION} <> {UPSERT}"
        stored, in_time = f"{batch}.{MEETS} = {OLDER}", f"{batch}.{MEETS} <> {NEWER}"
        statements = [dialect.delete(table, batch, self._joins(table, stored, deletes))]
        if values := {column: f"{batch}.{column}" for column in self.columns if column not in self.keys}:
            statements.append(dialect.update(table, values, batch, self._joins(table, stored, upserts)))
        statements.append(self._insert(table, self.columns, f"{batch}.{MEETS} = {NOTHING} AND {upserts}"))
        if self.sequence and tombstones:
            statements.append(dialect.delete(tombstones, batch, self._joins(tombstones, in_time)))
            statements.append(self._insert(tombstones, self._tombstone_columns, f"{in_time} AND {deletes}"))
        return statements

    def _meet(self, what: int, table: str, *conditions: str) -> str:
        return self.dialect.update(self.batch, {MEETS: str(what)}, table, self._joins(table, *conditions))

    def _joins(self, table: str, *conditions: str) -> str:
        nullable = self.keys if self.delete_missing else self.nullable_keys
        return " AND ".join([self.dialect.same_key(table, self.batch, self.keys, nullable), *conditions])

    def _insert(self, table: str, columns: Sequence[str], condition: str) -> str:
        names = ", ".join(columns)
        return f"INSERT INTO {table} ({names}) SELECT {names} FROM {self.batch} WHERE {condition}"


def scalar(aggregate: str, source: str) -> str:
    """MySQL lets a statement read the table that it changes only through a derived table."""
    return f"(SELECT found FROM (SELECT {aggregate} AS found FROM {source}) AS whole)"
