"""Names of columns and tables, as Spark SQL quotes them."""

from __future__ import annotations


def backticked(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def table_sql(name: str) -> str:
    return ".".join(backticked(part.strip("`")) for part in name.split("."))
