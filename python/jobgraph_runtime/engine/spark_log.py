"""Keeps out of classic Spark's log what the runtime provokes on purpose."""

from __future__ import annotations

from pyspark.sql import SparkSession

LOG4J = "org.apache.logging.log4j"


def silence(spark: SparkSession, logger: str) -> None:
    # Py4J asks the JVM about each part of a dotted path, but only once about a whole name.
    configurator, level = (getattr(spark._jvm, f"{LOG4J}.{name}") for name in ("core.config.Configurator", "Level"))
    configurator.setLevel(logger, level.FATAL)
