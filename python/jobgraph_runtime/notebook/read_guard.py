"""In a reprocess, keeps a notebook from building on its own table, whose rows would be doubled or lost."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote

from pyspark.errors import PySparkException

from ..engine.errors import JobError
from ..engine.paths import relative_parts
from ..engine.run import Run
from ..stores.warehouse import Warehouse
from .wrapping import Wrapper, wrapping


class ReadGuard:
    """It asks Spark what each DataFrame and statement reads, so no computed name, view or path escapes it."""

    def __init__(self, run: Run, warehouse: Warehouse, table: str | None) -> None:
        self._run, self._warehouse = run, warehouse
        self._folder: str | None = None
        self.table = table
        """The table that must not be read for now."""

    @contextmanager
    def watching(self) -> Iterator[None]:
        session, reader = type(self._run.spark), type(self._run.spark.read)
        delta_table = getattr(sys.modules.get("delta.tables"), "DeltaTable", object)
        wrappers: list[Wrapper] = [
            (session, "sql", self._sql),
            (session, "table", self._frame),
            (delta_table, "toDF", self._frame),
            *((reader, name, self._frame) for name in ("table", "load", "parquet")),
        ]
        if self.table and not self._folder:
            self._folder = self._folder_of(self.table)
        with wrapping(wrappers if self.table else []):
            yield

    def _folder_of(self, table: str) -> str | None:
        if self._warehouse.root:
            return f"{self._warehouse.root}/{table.replace('.', '/')}"
        if not self._run.spark.catalog.tableExists(table):
            return None
        return unquote(self._run.spark.sql(f"DESCRIBE DETAIL {table}").collect()[0].location)

    def _frame(self, original: Callable[..., Any], *args: Any, **named: Any) -> Any:
        df = original(*args, **named)
        if self._folder and any(relative_parts(self._folder, unquote(file)) for file in df.inputFiles()):
            raise self._refusal()
        return df

    def _sql(self, original: Callable[..., Any], session: Any, *args: Any, **named: Any) -> Any:
        statement = args[0] if args else named.pop("sqlQuery")
        plan = ""
        with suppress(PySparkException):  # Some statements have no plan, and one that is wrong will say so itself.
            plan = original(session, f"EXPLAIN EXTENDED {statement}", *args[1:], **named).collect()[0][0]
        layer, name = map(re.escape, str(self.table).split("."))
        catalog = re.escape(self._warehouse.catalog)
        scan = rf"SubqueryAlias (?:`?{catalog}`?\.{layer}\.{name}|spark_catalog\.\w+\.`.*/{layer}(\.db)?/{name}/?`)$"
        if re.search(scan, plan, re.IGNORECASE | re.MULTILINE):
            raise self._refusal()
        return original(session, statement, *args[1:], **named)

    def _refusal(self) -> JobError:
        return JobError(
            f"The notebook reads its own table, {self.table}, so a reprocess could double or lose rows. "
            "Make it from its inputs alone."
        )
