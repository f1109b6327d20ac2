"""Runs queries over Parquet files of awkward values, with Comet and without it, in one Spark."""

from __future__ import annotations

import re
from collections import Counter

from pyspark.sql import SparkSession

from jobgraph_runtime import Run
from jobgraph_runtime.engine.session import apply_configs
from jobgraph_runtime.engine.spark_errors import root_condition_of

# Each column's values repeat until the table is full, so that lists of different lengths meet in many pairs.
COLUMNS = {
    "i INT": "0|1|-1|2147483647|-2147483648|7|15|25|-25|100|NULL",
    "l BIGINT": "0|-1|9223372036854775807|-9223372036854775808|9007199254740993|3|NULL",
    "d DOUBLE": "0.0|-0.0|NaN|Infinity|-Infinity|0.1|2.5|-2.5|1.005|1e7|1e-4|4.9e-324|1.7976931348623157e308|"
    "123456789.125|0.285|1e22|NULL",
    "f FLOAT": "0.0|-0.0|NaN|0.1|16777217|3.4028235e38|-1.5|NULL",
    "m DECIMAL(10,2)": "0|0.05|-0.05|2.50|-2.50|99999999.99|-99999999.99|1.15|NULL",
    "w DECIMAL(38,10)": "0|0.0000000001|9999999999999999999999999999.9999999999|-1.5|3.3333333333|NULL",
    "s STRING": "|a|A| a |ß|İstanbul|ǆ|ΟΔΟΣ|é|e\u0301|😀x|a\nb|a.b,c|%_|١٢|12| 12 |1.5|1e3|+7|1d|true|NaN|0x1F|\t1|"
    "2147483648|2024-02-29|2024-2-3|2023-02-29|2024-03-10 02:30:00|2024-01-01T00:00:00Z|0001-01-01|"
    '{"a": [1, 2.50]}|a\u00a0|99999999.995|12:30|NULL',
    "day DATE": "0001-01-01|1582-10-04|1582-10-10|1899-12-31|1969-12-31|2018-11-04|2020-12-31|2024-02-29|"
    "2021-01-03|2150-07-01|9999-12-31|2024-01-31|NULL",
    "t TIMESTAMP": "0001-01-02 00:00:00Z|1500-06-01 12:00:00Z|1883-11-18 12:00:00Z|1969-12-31 23:59:59.999999Z|"
    "2018-11-04 03:00:00Z|2024-03-10 07:00:00Z|2024-11-03 05:30:00Z|2024-11-03 06:30:00Z|2150-07-01 04:30:00Z|"
    "2026-12-01 07:30:00Z|9999-07-30 04:30:00Z|1930-07-01 00:00:00Z|2024-02-29 23:59:59.5Z|2262-04-12 00:00:00Z|"
    "2025-07-01 03:30:00Z|1970-01-01 00:00:00Z|2038-01-19 03:14:08Z|2000-01-01 00:00:00.001Z|NULL",
}
ROWS = 111


def write_edges(spark: SparkSession, folder: str) -> None:
    """Makes the views `edges` and `bytes`."""
    lists = [[None if value == "NULL" else value for value in values.split("|")] for values in COLUMNS.values()]
    rows = [[str(row), *(values[row % len(values)] for values in lists)] for row in range(ROWS)]
    types = dict(column.split(" ") for column in ["id INT", *COLUMNS])
    texts = spark.createDataFrame(rows, ", ".join(f"{name} STRING" for name in types))
    typed = texts.selectExpr(*(f"CAST({name} AS {type}) AS {name}" for name, type in types.items()))
    typed.coalesce(1).write.parquet(f"{folder}/edges")
    spark.read.parquet(f"{folder}/edges").createOrReplaceTempView("edges")
    spark.sql("SELECT X'FF61' AS bytes").write.parquet(f"{folder}/bytes")
    spark.read.parquet(f"{folder}/bytes").createOrReplaceTempView("bytes")


def outcome(run: Run, query: str) -> tuple[list[str], str]:
    """The rows as Java prints them, which tells -0.0 from 0.0, or the error's name. And the engine that gave them."""
    frame = run.accelerator.screen(run.spark.sql(query))._jdf
    try:
        rows = sorted(frame.collectAsList().toString()[2:-2].split("], ["))
    except Exception as error:
        return [f"fails: {root_condition_of(error)}"], "rerun" if run.accelerator.has_raised(error) else "spark"
    plan = frame.queryExecution().executedPlan().toString().partition("== Initial Plan ==")[0]
    return rows, "comet" if re.search(r"Comet(Project|Filter|\w*Aggregate|\w+Join|Take|Explode)", plan) else "spark"


def compare(run: Run, query: str, zone: str) -> dict[str, object]:
    """A query may be only what follows SELECT. Rows that differ do not count where the job would be run again."""
    query = query if query.startswith("SELECT") else f"SELECT id, {query} FROM edges"
    try:
        apply_configs(run, {"spark.sql.datetime.java8API.enabled": "true", "spark.sql.session.timeZone": zone})
        with run.accelerator.paused():
            plain = Counter(outcome(run, query)[0])
        rows, engine = outcome(run, query)
    finally:
        run.cleanup.run_all()
    native = plain if engine == "rerun" else Counter(rows)
    return {"onlySpark": list(plain - native), "onlyComet": list(native - plain), "engine": engine}
