"""The Spark session that the host keeps."""

from __future__ import annotations

import contextlib
import sys
import time
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from pyspark.sql import SparkSession

from .accelerator import require_accelerator

SWEEP_SECONDS = 300
DRAIN_SECONDS = 5


class Backend:
    spark: SparkSession
    ui: str | None = None

    def configure(self, configs: dict[str, str]) -> None:
        for key, value in configs.items():
            self.spark.conf.set(key, value)

    def tag_jobs(self, tag: str) -> None:
        """Marks the jobs that start from now on with this tag alone."""
        raise NotImplementedError

    def cancel_jobs(self, tag: str) -> None:
        raise NotImplementedError

    def keep_cancelling(self, tag: str) -> None:
        """A call that a cancelled script walked away from goes on in Spark, and may start its job much later."""
        deadline, pause = time.monotonic() + SWEEP_SECONDS, 0.1
        with contextlib.suppress(Exception):  # Spark may be gone.
            while time.monotonic() < deadline:
                self.cancel_jobs(tag)
                time.sleep(pause)
                pause = min(pause * 1.1, 5)

    def drains(self) -> bool:
        """Waits a little for running tasks to end, and says whether they have."""
        deadline = time.monotonic() + DRAIN_SECONDS
        while self.has_running_tasks():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True

    def has_running_tasks(self) -> bool:
        """A server's tasks are its own affair."""
        return False

    def is_alive(self) -> bool:
        try:
            self.probe()
        except Exception:
            return False
        return True

    def probe(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self.spark.stop()


class LocalBackend(Backend):
    def __init__(self, start: dict[str, Any]) -> None:
        # The package pyspark-client, which serves older Connect servers, has none of these.
        from pyspark import SparkConf, SparkContext
        from pyspark.java_gateway import launch_gateway

        # What the JVM is launched with shows in the process list, so secrets are handed over once it is up.
        launch: Any = launch_gateway
        gateway = launch(SparkConf().setAll(list(start["configs"].items())))
        self.context = SparkContext(gateway=gateway, conf=SparkConf().setAll(list(start["secretConfigs"].items())))
        self.spark = SparkSession.builder.getOrCreate()
        require_accelerator(self.spark)
        self.ui = self.context.uiWebUrl
        # As with --packages, Python can import what a jar carries, such as delta.tables.
        jars = map(urlparse, start["configs"].get("spark.jars", "").split(","))
        sys.path += [url2pathname(jar.path) for jar in jars if jar.scheme == "file"]

    def tag_jobs(self, tag: str) -> None:
        self.context.setLocalProperty("spark.job.tags", tag)

    def cancel_jobs(self, tag: str) -> None:
        self.context.cancelJobsWithTag(tag)

    def has_running_tasks(self) -> bool:
        # Not the status tracker, which can miss a task's start until the next heartbeat.
        counts = self.context._jsc.sc().taskScheduler().runningTasksByExecutors().values().mkString(" ")
        return any(map(int, counts.split()))

    def probe(self) -> None:
        self.context._jsc.sc().assertNotStopped()
