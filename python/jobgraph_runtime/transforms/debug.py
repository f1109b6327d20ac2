"""Prints rows, their schema or their plan during a run."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout

from pyspark.sql import DataFrame

from ..engine.node import Node

SCAN_FACT = re.compile(r"\(\d+\) \w*Scan|Location:|ReadSchema:|Pushed\w+:|\w+Filters:|.*\bfilters=")


def debug_rows(
    node: Node,
    df: DataFrame,
    actions: Sequence[str],
    *,
    label: str = "",
    show_rows: int = 20,
    truncate: bool | int = True,
    vertical: bool = False,
    extended: bool = False,
) -> None:
    printers: dict[str, Callable[[], None]] = {
        "show": lambda: df.show(show_rows, truncate, vertical),
        "print_schema": lambda: df.printSchema(),
        "count": lambda: print(f"{df.count():,} rows"),
        "explain": lambda: df.explain(extended),
        "pushdown": lambda: print(describe_scans(df)),
        "columns": lambda: print(", ".join(df.columns)),
        "dtypes": lambda: print(", ".join(f"{name} {kind}" for name, kind in df.dtypes)),
    }
    printed = io.StringIO()
    with node.running(), redirect_stdout(printed):
        for action in ["print_schema"] if node.run.dry_run else actions:
            printers[action]()
    node.run.events.emit("debug", node=node.id, text="\n".join(filter(None, [label, printed.getvalue().rstrip()])))


def describe_scans(df: DataFrame) -> str:
    plan = io.StringIO()
    with redirect_stdout(plan):
        df.explain("formatted")
    return "\n".join(filter(SCAN_FACT.match, plan.getvalue().splitlines())) or "The plan reads no source."
