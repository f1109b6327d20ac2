"""Hands rows from the script to Spark."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, cast

from pyspark.sql import DataFrame

from .run import Run

BATCH_ROWS = 1_000


def text_rows(run: Run, rows: Iterable[Sequence[str | None]]) -> DataFrame:
    """Each row as an array in the column `cells`, in order."""
    remaining = iter(rows)
    batches = [json.dumps(batch) for batch in iter(lambda: list(islice(remaining, BATCH_ROWS)), [])]
    if run.on_connect:
        df = run.spark.createDataFrame([(batch,) for batch in batches], "value string")
    else:
        # createDataFrame would start Python on the executors, where it must be of the driver's very version.
        encoder = cast(Any, run.spark._jvm).org.apache.spark.sql.Encoders.STRING()
        df = DataFrame(run.spark._jsparkSession.createDataset(batches, encoder).toDF(), run.spark)
    return df.selectExpr("explode(from_json(value, 'array<array<string>>')) AS cells")
