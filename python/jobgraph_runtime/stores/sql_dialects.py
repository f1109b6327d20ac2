"""How PostgreSQL and MySQL each word what it takes to create a table and to merge into one."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence

KEY_HASH = "_jobgraph_key"
LOCK_WAIT_SECONDS = 365 * 24 * 3600


def split_name(table: str) -> tuple[str, str]:
    """A table's schema with its dot, or "", and its own name. Both keep their quotes."""
    schema = re.sub(r'(?:[\w$#]+|"[^"]+"|`[^`]+`|\[[^\]]+\])$', "", table)
    return schema, table[len(schema) :]


def text_literal(text: str) -> str:
    """For a table's name, in which `jdbc_table` allows no backslash."""
    return "'" + text.replace("'", "''") + "'"


class SqlDialect(ABC):
    """Tables and columns are given as SQL, with their quotes. `batch` is the table that holds a merge's rows."""

    @abstractmethod
    def tables_beside(self, table: str) -> str:
        """A query for the names of the tables in this one's schema."""

    def engine_without_transactions(self, table: str) -> str | None:
        """A query for the table's storage engine, if that cannot undo a change."""
        return None

    def widen(self, table: str, types: Mapping[str, str]) -> list[str]:
        """Mends the columns that Spark made too narrow for their values. `types` are Spark's."""
        return []

    @abstractmethod
    def add_index(self, table: str, keys: Sequence[str], long_keys: Collection[str]) -> str:
        """`long_keys` are text or bytes of any length."""

    @abstractmethod
    def rename(self, table: str, name: str) -> str: ...

    @abstractmethod
    def copy_columns(self, copy: str, table: str, columns: Sequence[str]) -> list[str]:
        """Makes an empty table, unless it exists, whose columns have the same types but take NULL."""

    def computed_columns(self, table: str, keys: Sequence[str]) -> dict[str, str]:
        """The columns that `prepare_batch` adds, with their values for a row of this table."""
        return {}

    @abstractmethod
    def prepare_batch(self, batch: str, keys: Sequence[str]) -> list[str]:
        """Lets the batch be joined in linear time to a table that has no index."""

    def refresh_statistics(self, batch: str) -> list[str]:
        """Within a transaction."""
        return []

    @abstractmethod
    def same_key(self, table: str, batch: str, keys: Sequence[str], nullable: Collection[str]) -> str:
        """NULL matches NULL. Only the keys in `nullable` are NULL anywhere in the batch."""

    @abstractmethod
    def begin_alone(self, table: str) -> list[str]:
        """Starts a transaction once no other merge into this table has one."""

    @abstractmethod
    def update(self, table: str, values: Mapping[str, str], other: str, condition: str) -> str: ...

    @abstractmethod
    def delete(self, table: str, other: str, condition: str) -> str: ...


class PostgresDialect(SqlDialect):
    def tables_beside(self, table: str) -> str:
        schema = split_name(table)[0].removesuffix(".")
        namespace = text_literal(schema) if schema else "quote_ident(current_schema())"
        return f"SELECT relname::text FROM pg_class WHERE relkind = 'r' AND relnamespace = to_regnamespace({namespace})"

    def add_index(self, table: str, keys: Sequence[str], long_keys: Collection[str]) -> str:
        return f"CREATE INDEX ON {table} ({', '.join(keys)})"

    def rename(self, table: str, name: str) -> str:
        return f"ALTER TABLE {table} RENAME TO {split_name(name)[1]}"

    def copy_columns(self, copy: str, table: str, columns: Sequence[str]) -> list[str]:
        return [
            f"CREATE TABLE IF NOT EXISTS {copy} AS SELECT {', '.join(columns)} FROM {table} WITH NO DATA",
            # In a database that publishes all of its tables, one with no key cannot otherwise be changed.
            f"ALTER TABLE {copy} REPLICA IDENTITY FULL",
        ]

    def prepare_batch(self, batch: str, keys: Sequence[str]) -> list[str]:
        return self.refresh_statistics(batch)

    def refresh_statistics(self, batch: str) -> list[str]:
        return [f"ANALYZE {batch}"]

    def same_key(self, table: str, batch: str, keys: Sequence[str], nullable: Collection[str]) -> str:
        # IS NOT DISTINCT FROM would compare every pair of rows. Arrays find NULLs equal too, and can be hashed.
        return " AND ".join(
            f"ARRAY[{table}.{key}] = ARRAY[{batch}.{key}]" if key in nullable else f"{table}.{key} = {batch}.{key}"
            for key in keys
        )

    def begin_alone(self, table: str) -> list[str]:
        lock = f"SELECT pg_advisory_xact_lock({text_literal(table)}::regclass::oid::bigint)"
        return ["BEGIN ISOLATION LEVEL READ COMMITTED", lock]

    def update(self, table: str, values: Mapping[str, str], other: str, condition: str) -> str:
        assignments = ", ".join(f"{column} = {value}" for column, value in values.items())
        return f"UPDATE {table} SET {assignments} FROM {other} WHERE {condition}"

    def delete(self, table: str, other: str, condition: str) -> str:
        return f"DELETE FROM {table} USING {other} WHERE {condition}"


class MysqlDialect(SqlDialect):
    """MariaDB's too. Keys are also compared by a hash of their bytes, since the usual collations find a equal to Á."""

    def tables_beside(self, table: str) -> str:
        return f"SELECT table_name FROM information_schema.tables WHERE table_schema = {self._schema_of(table)}"

    def engine_without_transactions(self, table: str) -> str:
        name = text_literal(split_name(table)[1].strip("`"))
        return (
            f"SELECT engine FROM information_schema.tables WHERE table_schema = {self._schema_of(table)} "
            f"AND table_name = {name} "
            "AND engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'NO')"
        )

    def widen(self, table: str, types: Mapping[str, str]) -> list[str]:
        # Spark's TIMESTAMP and DATETIME keep whole seconds, the first only from 1970 to 2038, and its BLOB 64 kB.
        wider = {"timestamp": "DATETIME(6)", "timestamp_ntz": "DATETIME(6)", "binary": "LONGBLOB"}
        changes = [f"MODIFY {column} {wider[kind]}" for column, kind in types.items() if kind in wider]
        return [f"ALTER TABLE {table} {', '.join(changes)}"] if changes else []

    def add_index(self, table: str, keys: Sequence[str], long_keys: Collection[str]) -> str:
        return f"ALTER TABLE {table} ADD INDEX ({', '.join(f'{key}(64)' if key in long_keys else key for key in keys)})"

    def rename(self, table: str, name: str) -> str:
        return f"RENAME TABLE {table} TO {name}"

    def copy_columns(self, copy: str, table: str, columns: Sequence[str]) -> list[str]:
        # The union sheds NOT NULL, and ON UPDATE CURRENT_TIMESTAMP, which would replace the batch's times.
        return [
            f"CREATE TABLE IF NOT EXISTS {copy} ENGINE = InnoDB AS SELECT {', '.join(columns)} FROM {table} "
            f"WHERE 1 = 0 UNION ALL SELECT {', '.join('NULL' for _ in columns)} FROM DUAL WHERE 1 = 0"
        ]

    def computed_columns(self, table: str, keys: Sequence[str]) -> dict[str, str]:
        # A copy also sheds ZEROFILL. The keys themselves still tell 007 from 7.
        spellings = (f"TRIM(LEADING '0' FROM CAST({table}.{key} AS BINARY))" for key in keys)
        parts = ", ".join(f"COALESCE(HEX({spelling}), '-')" for spelling in spellings)
        return {KEY_HASH: f"UNHEX(SHA2(CONCAT_WS(',', {parts}), 256))"}

    def prepare_batch(self, batch: str, keys: Sequence[str]) -> list[str]:
        return [
            f"ALTER TABLE {batch} ADD {KEY_HASH} BINARY(32)",
            f"UPDATE {batch} SET {KEY_HASH} = {self.computed_columns(batch, keys)[KEY_HASH]}",
            f"ALTER TABLE {batch} ADD INDEX ({KEY_HASH})",
            f"ANALYZE TABLE {batch}",
        ]

    def same_key(self, table: str, batch: str, keys: Sequence[str], nullable: Collection[str]) -> str:
        # Either side can then be looked up from the other: the table by its own index, or the batch by the hash.
        same_hash = f"{batch}.{KEY_HASH} = {self.computed_columns(table, keys)[KEY_HASH]}"
        return " AND ".join([same_hash, *(f"{table}.{key} <=> {batch}.{key}" for key in keys)])

    def begin_alone(self, table: str) -> list[str]:
        name = f"LOWER(CONCAT({self._schema_of(table)}, '.', {text_literal(split_name(table)[1].strip('`'))}))"
        return [f"DO GET_LOCK(SHA2({name}, 256), {LOCK_WAIT_SECONDS})", "BEGIN"]

    def update(self, table: str, values: Mapping[str, str], other: str, condition: str) -> str:
        assignments = ", ".join(f"{table}.{column} = {value}" for column, value in values.items())
        return f"UPDATE {table} JOIN {other} ON {condition} SET {assignments}"

    def delete(self, table: str, other: str, condition: str) -> str:
        return f"DELETE {table} FROM {table} JOIN {other} ON {condition}"

    def _schema_of(self, table: str) -> str:
        schema = split_name(table)[0].removesuffix(".")
        return text_literal(schema.strip("`")) if schema else "DATABASE()"
