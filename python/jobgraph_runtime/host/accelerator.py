"""Refuses a Spark that was asked to run Comet and cannot, where Comet itself would only log a warning."""

from __future__ import annotations

from typing import Any

from pyspark.sql import SparkSession

REFUSAL = "The accelerator cannot load"
"""core/clusters/explain.ts looks for this, and adds the remedy."""


def require_accelerator(spark: SparkSession) -> None:
    settings = ("spark.comet.nativeLoadRequired", "false"), ("spark.comet.enabled", "true")
    if any(str(spark.conf.get(key, default)).lower() != "true" for key, default in settings):
        return
    jvm: Any = spark._jvm
    try:
        jvm.org.apache.comet.NativeBase.isLoaded()
    except Exception as error:
        cause = getattr(error, "java_exception", None)
        raise RuntimeError(f"{REFUSAL}: {cause.getMessage() if cause else error}") from None
    extension = getattr(jvm.org.apache.comet, "CometSparkSessionExtensions$")
    if not getattr(extension, "MODULE$").isCometLoaded(spark._jsparkSession.sessionState().conf()):
        rivals = "spark.shuffle.manager, spark.memory.offHeap.enabled or spark.sql.parquet.int96TimestampConversion"
        raise RuntimeError(f"{REFUSAL}: it does not work with the value of {rivals}")
