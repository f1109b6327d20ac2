"""The steps that look at rows to steer or explain the run."""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType, BinaryType, BooleanType, IntegralType, StringType, TimestampType

from .errors import JobError, RunSkipped
from .literals import TypedValue
from .run import Run
from .schemas import backticked
from .values import plain_text

MAX_COLLECTED_VALUES = 10_000


def collect_values(run: Run, node: str, df: DataFrame, column: str) -> list[Any]:
    """A column's distinct values but NULL, in order."""
    values = df.select(F.col(backticked(column)).alias("value"))
    kind = values.schema[0].dataType
    if not isinstance(kind, AtomicType) and kind.typeName() != "void":
        advice = "Collect a column of single values; explode an array first."
        raise JobError(f'"{column}" is of type {kind.simpleString()}. {advice}', node=node, field="column")
    if run.check_only:
        return []
    as_is = isinstance(kind, StringType | IntegralType | BooleanType | BinaryType)
    # Python's own dates and floats would bring time zones and rounding of their own.
    text = F.col("value").cast("string")
    if isinstance(kind, TimestampType):
        text = F.date_format("value", "yyyy-MM-dd HH:mm:ss.SSSSSSXXXXX")
    distinct = values.filter("value IS NOT NULL").distinct().orderBy("value").limit(MAX_COLLECTED_VALUES + 1)
    with run.working_on(node):
        found = [row[0] for row in (distinct if as_is else distinct.select(text)).collect()]
        if len(found) > MAX_COLLECTED_VALUES:
            advice = "Use a semi join in place of a variable."
            message = f'"{column}" has more than {MAX_COLLECTED_VALUES:,} different values. {advice}'
            raise JobError(message, node=node, field="column")
    if as_is:
        return [bytes(value) if isinstance(value, bytearray) else value for value in found]
    return [TypedValue(kind.simpleString(), value) for value in found]


def is_on(value: Any) -> bool:
    """False for false, 0, empty text and an empty list."""
    return bool(value) if value is None or isinstance(value, list) else bool(plain_text(value) and value)


def sql_holds(run: Run, node: str, condition: str) -> bool:
    answer = run.spark.range(1).select(F.expr(condition))
    kind = answer.schema[0].dataType
    if not isinstance(kind, BooleanType):
        message = f"This gives {kind.simpleString()}, and must give true or false. Compare it with something."
        raise JobError(message, node=node, field="skip_if_false")
    return bool(answer.collect()[0][0])


def has_rows(run: Run, node: str, df: DataFrame) -> bool:
    with run.working_on(node):
        return run.check_only or not df.isEmpty()


def stop_if_empty(run: Run, node: str, df: DataFrame, *, message: str = "") -> None:
    if not has_rows(run, node, df):
        raise RunSkipped(message or f"{node} had no rows.")


def branch_has_rows(run: Run, node: str, df: DataFrame, *, destinations: Sequence[str], message: str = "") -> bool:
    if has_rows(run, node, df):
        return True
    for destination in destinations:
        run.skip_node(destination, message or f"{node} had no rows.")
    return False


def debug_rows(
    run: Run,
    node: str,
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
        "columns": lambda: print(", ".join(df.columns)),
        "dtypes": lambda: print(", ".join(f"{name} {kind}" for name, kind in df.dtypes)),
    }
    printed = io.StringIO()
    with run.working_on(node), redirect_stdout(printed):
        for action in ["print_schema"] if run.check_only else actions:
            printers[action]()
    run.emit("debug", node=node, text="\n".join(filter(None, [label, printed.getvalue().rstrip()])))
