"""The benchmark's job as an engineer would write it: one aggregate for all the rules, then plain overwrites."""

from functools import reduce
from operator import or_
from typing import Any

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F


def violation(rule: dict[str, Any]) -> Column:
    column = F.col(rule.get("column") or rule["columns"][0])
    if rule["type"] == "range":
        return ~column.between(rule["min"], rule["max"])
    if rule["type"] == "regex":
        return column.isNull() | ~column.rlike(rule["pattern"])
    return column.isNull()


def run_handwritten(spark: SparkSession, data: str, out: str, rules: list[dict[str, Any]]) -> None:
    orders = spark.read.parquet(data).filter("status <> 'cancelled'")
    orders = orders.selectExpr("*", "amount * quantity AS total", "substring_index(email, '@', -1) AS domain")
    if rules:
        broken = {f"R{index:02}": violation(rule) for index, rule in enumerate(rules) if rule["type"] != "avg"}
        averages = [F.avg(rule["column"]) for rule in rules if rule["type"] == "avg"]
        metrics = orders.agg(F.count("*"), *map(F.count_if, broken.values()), *averages).collect()[0]
        report = spark.range(1, numPartitions=1).select(F.posexplode(F.lit([float(value) for value in metrics])))
        report.write.mode("overwrite").parquet(f"{out}/report")
        codes = F.array_compact(F.array(*(F.when(condition, code) for code, condition in broken.items())))
        invalid = orders.filter(reduce(or_, broken.values())).withColumn("dq_codes", codes)
        invalid.write.mode("overwrite").parquet(f"{out}/invalid")
    orders.write.mode("overwrite").parquet(f"{out}/full")
