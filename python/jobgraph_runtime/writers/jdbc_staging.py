"""Tables beside a database's table, in which a write is made ready. They go with their run."""

from __future__ import annotations

import re
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from pyspark.sql import DataFrame

from ..engine.options import Options
from ..engine.run import Run
from ..engine.spark_errors import spark_reasons
from ..engine.target import Target
from ..stores.commit_lock import Owner
from ..stores.jdbc_connection import JdbcConnection
from ..stores.sql_dialects import SqlDialect, split_name
from .staging import STAGING_LIFETIME_SECONDS

STAGING_NAME = re.compile(r"jobgraph_(?P<token>[\da-f]{8}_\d+_(?P<made>\d+)_[\da-f]{8})")


@dataclass
class JdbcStaging:
    run: Run
    target: Target
    connection: JdbcConnection
    table: str

    def drop_abandoned(self, dialect: SqlDialect) -> None:
        """Those of runs that were killed. A run that is wrongly taken for dead fails, and has changed nothing."""
        owner = Owner.of_run(self.run.id)
        for (name,) in self.connection.query(dialect.tables_beside(self.table)):
            if found := STAGING_NAME.fullmatch(name):
                alive = owner.sees_alive(found["token"].replace("_", "-"))
                if alive is False or (alive is None and time.time() - int(found["made"]) > STAGING_LIFETIME_SECONDS):
                    self._drop(split_name(self.table)[0] + name)

    def create(self, statements: Callable[[str], Sequence[str]]) -> str:
        """Gives the name for which it ran `statements`."""
        with self._new_table() as name:
            self.connection.execute(*statements(name))
        return name

    def create_for(self, df: DataFrame, dialect: SqlDialect, keys: Sequence[str] = ()) -> str:
        """An empty table with these columns, which can be renamed to be the missing one."""
        typed_by_user = Options(self.target.options).find("createTableColumnTypes") or ""
        types = {
            self.connection.quote(column.name): column.dataType.simpleString()
            for column in df.schema
            if not re.search(rf"(?i)(^|,)\s*`?{re.escape(column.name)}`?\s", typed_by_user)
        }
        with self._new_table() as name:
            self.connection.insert(df.limit(0), name, "error")
            statements = dialect.widen(name, types)
            if keys:
                long_keys = [column for column, kind in types.items() if kind in ("string", "binary")]
                statements.append(dialect.add_index(name, [self.connection.quote(key) for key in keys], long_keys))
            if statements:
                self.connection.execute(*statements)
        return name

    def fill(self, name: str, df: DataFrame, rows: int) -> None:
        self.connection.insert(df, name)
        copied = self.connection.query(f"SELECT COUNT(*) AS n FROM {name}")[0][0]
        if copied != rows:  # A task that Spark ran again may have committed twice.
            raise self.target.error(f"{copied} rows reached the database in place of {rows}. Run the job again.")

    @contextmanager
    def _new_table(self) -> Iterator[str]:
        owner, schema = Owner.of_run(self.run.id), split_name(self.table)[0]
        name = f"{schema}jobgraph_{owner.machine}_{owner.process}_{int(time.time())}_{uuid.uuid4().hex[:8]}"
        self.run.cleanup.defer(lambda: self._drop(name))
        try:
            yield name
        except Exception as error:
            reason = spark_reasons(error)[-1]
            if not re.search(r"(?i)denied|privilege", reason):
                raise
            raise self.target.error(
                f"This write first makes a second table beside {self.table}, so that a failure loses nothing, but "
                f"could not: {reason}. Let this user create tables there."
            ) from None

    def _drop(self, name: str) -> None:
        exists = "IF EXISTS " if self.connection.database.dialect else ""
        with suppress(Exception):  # It may be missing or another user's, which must not decide the run's outcome.
            self.connection.execute(f"DROP TABLE {exists}{name}")
