"""Uses each common part of Spark once, in the working folder, so that a class-data archive of the JVM holds them."""

from __future__ import annotations

import os

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F


def rehearse() -> None:
    spark = SparkSession.builder.getOrCreate()
    rows = spark.range(4).selectExpr(
        "id", "try_cast(id AS decimal(9, 2)) AS amount", "regexp_replace(string(id), '1', 'a') AS name", "now() AS at"
    )
    delta = ["delta"] if spark.conf.get("spark.sql.extensions", None) else []
    for name in ("csv", "json", "parquet", *delta):
        place = os.path.abspath(name)
        rows.write.format(name).save(place, header=True)
        read = spark.read.format(name).load(place, header=True)
        read.filter("id IS NOT NULL").limit(2).select(F.to_json(F.struct("*"))).collect()
    totals = spark.sql("SELECT name, sum(amount) AS total FROM {rows} GROUP BY name", rows=rows)
    rows.join(totals, "name").withColumn(
        "rank", F.row_number().over(Window.partitionBy("name").orderBy("id"))
    ).collect()


if __name__ == "__main__":
    rehearse()
