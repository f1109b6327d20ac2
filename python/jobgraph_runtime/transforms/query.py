"""Runs a SQL query over DataFrames."""

from __future__ import annotations

import re
import uuid
from collections.abc import Mapping
from functools import partial

from pyspark.sql import DataFrame

from ..engine.coercion import exact_comparisons
from ..engine.identifiers import backticked
from ..engine.run import Run


def temporary_view(run: Run, df: DataFrame) -> str:
    """The name of a view of the rows, which lasts as long as the run."""
    # Spark Connect looks a view up only when rows are needed, so no name may ever be used twice.
    view = f"_jobgraph_{uuid.uuid4().hex}"
    df.createTempView(view)
    run.cleanup.defer(partial(run.spark.catalog.dropTempView, view))
    return view


def run_query(run: Run, query: str, views: Mapping[str, DataFrame]) -> DataFrame:
    """Runs one query, in which each name in `views` stands for its DataFrame and for nothing outside the query."""
    aliases = [f"{backticked(name)} AS (SELECT * FROM {temporary_view(run, df)})" for name, df in views.items()]
    body = re.sub(r";\s*(--[^\n'\"]*\s*)?$", "", query)
    # No line comes before the body, since the source map goes by its lines.
    return exact_query(run, f"WITH {', '.join(aliases)} ({body}\n)" if aliases else f"({body}\n)")


def exact_query(run: Run, query: str) -> DataFrame:
    """A query whose comparisons of text with numbers are guarded, under the names that its columns would have had."""
    run.settings.refuse_variables(query)
    (exact,) = exact_comparisons(run.spark, [query], lambda sql: run.spark.sql(sql[0]))
    rows = run.spark.sql(query) if exact == query else run.spark.sql(exact).toDF(*run.spark.sql(query).columns)
    return run.accelerator.screen(rows)
