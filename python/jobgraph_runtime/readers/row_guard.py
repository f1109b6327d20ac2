"""Checks a source's rows while they are read, in no pass of its own."""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.literals import sql_value
from ..engine.spark_errors import spark_reasons
from .context import ReadContext
from .listing import file_name


@dataclass
class RowFault:
    condition: str
    value: str
    """SQL for the text to show."""
    error: Callable[[str, str], JobError]
    """Is given the start of that text, and its file."""


def excerpt_sql(value: str) -> str:
    """The start of a value, for a message. The regex also turns bad bytes into text that can be collected."""
    return f"regexp_extract(substring({value}, 1, 120), '(?s).*', 0)"


def guard_rows(
    context: ReadContext, rows: DataFrame, faults: Sequence[RowFault], columns: Sequence[str], file: str = "_file"
) -> DataFrame:
    """Selects `columns`. Reading a faulty row fails the run, which names its `file`."""
    if not faults:
        return rows.selectExpr(*columns)
    marker = f"Faulty row in source {uuid.uuid4().hex[:8]}: "

    def explain(error: BaseException) -> JobError | None:
        for reason in spark_reasons(error):
            if marker in reason:
                number, value, uri = json.JSONDecoder().raw_decode(reason.partition(marker)[2])[0]
                return faults[int(number) - 1].error(value, file_name(uri))
        return None

    context.run.plan.explainers.append(explain)
    # What a condition shares with a column is computed once, in a Java method of its own, as long as neither is in a
    # branch. That keeps each method short enough for the JVM to compile.
    numbers = ", ".join(f"IF({fault.condition}, {number}, NULL)" for number, fault in enumerate(faults, 1))
    row = f"struct({', '.join(columns)}) AS _row"
    shown = {f"_shown{at}": fault.value for at, fault in enumerate(faults)}
    texts = (f"{value} AS {name}" for name, value in shown.items())
    rows = rows.selectExpr(row, f"least({numbers}, NULL) AS _fault", f"{file} AS _file", *texts)
    value = excerpt_sql(f"elt(_fault, {', '.join(shown)})")
    failure = f"raise_error({sql_value(marker)} || to_json(array(string(_fault), {value}, _file)))"
    # Spark pushes no filter below the generator of its columns, so none can drop a faulty row unseen.
    return rows.selectExpr(f"inline(IF(_fault > 0, {failure}, array(_row)))")


def any_of(conditions: Sequence[str]) -> str:
    """As a balanced tree, since a wide table's chain of ORs would overflow Spark's stack."""
    half = len(conditions) // 2
    return f"({any_of(conditions[:half])} OR {any_of(conditions[half:])})" if half else f"({conditions[0]})"
