"""Runs a SQL query over DataFrames."""

from __future__ import annotations

import re
import uuid
from collections.abc import Mapping
from functools import partial

from pyspark.sql import DataFrame

from ..engine.identifiers import backticked
from ..engine.run import Run


def run_query(run: Run, query: str, views: Mapping[str, DataFrame]) -> DataFrame:
    """Runs one query, in which each name in `views` stands for its DataFrame and for nothing outside the query."""
    aliases = []
    for name, df in views.items():
        # Spark Connect looks a view up only when rows are needed, so no name may ever be used twice.
        view = f"_jobgraph_{uuid.uuid4().hex}"
        df.createTempView(view)
        run.cleanup.defer(partial(run.spark.catalog.dropTempView, view))
        aliases.append(f"{backticked(name)} AS (SELECT * FROM {view})")
    body = re.sub(r";\s*(--[^\n'\"]*\s*)?$", "", query)
    # No line comes before the body, since the source map goes by its lines.
    return run.spark.sql(f"WITH {', '.join(aliases)} ({body}\n)" if aliases else f"({body}\n)")
