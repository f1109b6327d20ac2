"""Leads one of Spark's errors back to its node and field. Spark is lazy, so it is seldom the node in hand."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from .errors import PythonLine
from .paths import overlaps_with
from .run import Run
from .signals import tagged, time_limit
from .source_map import MappedFrame, MappedSql
from .spark_errors import root_condition_of, spark_reasons, sql_line_of

REPLAY_SECONDS = 60


@dataclass
class Blame:
    error: BaseException
    node: str | None
    path: tuple[str | int, ...] = ()
    code: PythonLine | None = None


def blame(run: Run, error: BaseException) -> Blame:
    found = Blame(error, run.current_node)
    if isinstance(error, AnalysisException) and run.on_connect:
        found = first_unanalysable(run) or found
    if sql := run.source_map.sql_at(sql_line_of(found.error) or 0):
        return Blame(found.error, sql.node, sql.path)
    if source := source_of_file(run, found.error):
        return Blame(found.error, source)
    if code := run.source_map.python_line_of(error):
        return Blame(error, code.node, ("function",), code)
    condition = root_condition_of(error)
    if condition and not isinstance(error, AnalysisException) and not run.dry_run:
        return replay(run, condition) or found
    return found


def first_unanalysable(run: Run) -> Blame | None:
    """Connect analyses a DataFrame only when it is asked about it, or about one made from it."""
    for frame in run.source_map.frames:
        try:
            _ = frame.output.schema
        except AnalysisException as error:
            return Blame(error, frame.node)
    return None


def source_of_file(run: Run, error: BaseException) -> str | None:
    file = re.search(r"(?:while reading|in) file (\S+:/.*?)\.?(?:\s|$)", "\n".join(spark_reasons(error)))
    return next(
        (source.node for source in run.plan.sources if file and overlaps_with(unquote(file[1]), source.path)), None
    )


def replay(run: Run, condition: str) -> Blame | None:
    """Some errors, such as an unreadable date's, name no SQL. One belongs to the first node that repeats it."""
    with tagged(run), time_limit(run, REPLAY_SECONDS) as is_over:

        def failure_of(df: DataFrame) -> Exception | None:
            try:
                if not is_over():
                    df.write.format("noop").mode("overwrite").save()
            except Exception as error:
                return error if root_condition_of(error) == condition else None
            return None

        for frame in run.source_map.frames:
            if error := failure_of(frame.output):
                culprit = failing_sql(frame, failure_of)
                return Blame(error, culprit.node, culprit.path) if culprit else Blame(error, frame.node)
    return None


def failing_sql(frame: MappedFrame, failure_of: Callable[[DataFrame], Exception | None]) -> MappedSql | None:
    if len(frame.sql) == 1:
        return frame.sql[0]
    rows = frame.input
    return next((sql for sql in frame.sql if rows is not None and failure_of(rows.selectExpr(sql.text))), None)
