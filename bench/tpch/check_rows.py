"""`check_rows.py FOLDER QUERY RESULT…` fails unless each result holds DuckDB's rows for the query, in its order."""

import math
import sys
from pathlib import Path
from typing import Any

import duckdb


def is_same(theirs: Any, ours: Any) -> bool:
    # DuckDB divides decimals as floats, where Spark keeps six places.
    return math.isclose(theirs, ours, rel_tol=0, abs_tol=1e-6) if isinstance(theirs, float) else bool(theirs == ours)


def main(folder: str, query: str, *results: str) -> None:
    for table in Path(folder).glob("*.parquet"):
        duckdb.read_parquet(str(table)).create_view(table.stem)
    expected = duckdb.sql(Path(query).read_text()).fetchall()
    for result in results:
        rows = duckdb.read_parquet([str(file) for file in sorted(Path(result).glob("*.parquet"))]).fetchall()
        pairs = (pair for theirs, ours in zip(expected, rows) for pair in zip(theirs, ours))
        if [*map(len, rows)] != [*map(len, expected)] or not rows or not all(is_same(*pair) for pair in pairs):
            raise SystemExit(f"{result} has {rows[:3]} of {len(rows)}, and DuckDB {expected[:3]} of {len(expected)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
