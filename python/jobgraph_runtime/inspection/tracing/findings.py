"""What a node did to traced rows. The runner puts it into words, so that no filled-in secret is among them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame

from ...engine.identifiers import backticked
from ...engine.json_rows import table_of

Finding = dict[str, Any]

EXAMPLES = 3
LONGEST_EXAMPLE = 80


def finding(cause: str, rows: int, **facts: object) -> Finding:
    return {"cause": cause, "rows": rows, **facts}


def examples_of(df: DataFrame, names: Sequence[str]) -> dict[str, Any] | None:
    """A few rows' values, of those names that are one column each."""
    own = [name.lower() for name in df.columns]
    shown = [name for name in dict.fromkeys(map(str.lower, names)) if own.count(name) == 1]
    if not shown:
        return None
    spelled = [backticked(df.columns[own.index(name)]) for name in shown]
    return table_of(df.select(spelled), EXAMPLES, longest=LONGEST_EXAMPLE)
