"""The text of a MERGE, in which `T` is the table and `S` the incoming rows."""

from __future__ import annotations

import re
import uuid
from collections.abc import Sequence

from pyspark.sql import DataFrame

from ...engine.identifiers import backticked
from ...engine.run import Run
from ...engine.target import DELETED
from .keys import names_without

INSERTING = re.compile(r"(?is)(?:\s|--[^\n]*\n|/\*.*?\*/)*WHEN\s+NOT\s+MATCHED\b(?!\s+BY\s+SOURCE)")


def upsert_clauses(df: DataFrame, late: str | None = None) -> list[str]:
    """Updates the rows that match, unless `late` holds, and inserts the rest. A row marked as DELETED deletes."""
    names = [backticked(name) for name in names_without(df.columns, [DELETED])]
    matched = f"WHEN MATCHED AND NOT ({late})" if late else "WHEN MATCHED"
    update = f"{matched} THEN UPDATE SET {', '.join(f'{name} = S.{name}' for name in names)}"
    insert = f"THEN INSERT ({', '.join(names)}) VALUES ({', '.join(f'S.{name}' for name in names)})"
    if DELETED not in df.columns:
        return [update, f"WHEN NOT MATCHED {insert}"]
    return [f"{matched} AND S.{DELETED} THEN DELETE", update, f"WHEN NOT MATCHED AND NOT S.{DELETED} {insert}"]


def rebuilding_clauses(actions: Sequence[str]) -> list[str]:
    """Where no rows pair up, these leave what the actions would make of an empty table."""
    return [*filter(INSERTING.match, actions), "WHEN NOT MATCHED BY SOURCE THEN DELETE"]


def merge_sql(table: str, view: str, match: str, clauses: Sequence[str], *, evolves: bool = False) -> str:
    start = f"MERGE {'WITH SCHEMA EVOLUTION ' if evolves else ''}INTO {table} AS T USING {view} AS S ON {match}"
    return "\n".join([start, *clauses])


def temporary_view(run: Run, df: DataFrame) -> str:
    view = f"merge_source_{uuid.uuid4().hex}"
    df.createTempView(view)
    run.cleanup.defer(lambda: run.spark.catalog.dropTempView(view))
    return view
