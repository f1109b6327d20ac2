"""A session on a Spark Connect server, which gives up on a server that has gone."""

from __future__ import annotations

import os
import time
from typing import Any

from pyspark.sql.connect.client import DefaultChannelBuilder
from pyspark.sql.connect.client.retries import DefaultPolicy
from pyspark.sql.connect.session import SparkSession

from .backends import Backend
from .connect_interceptor import CancellationInterceptor

OUTAGE_SECONDS = 10

# Finds a connection that died in silence. Servers hang up on a client that asks more often than every five minutes.
KEEPALIVE = [("grpc.keepalive_time_ms", 330_000), ("grpc.http2.max_pings_without_data", 0)]


class OutagePolicy(DefaultPolicy):
    """Rides out a short outage. The default tries for ten minutes, and again for each call that tidies up."""

    def __init__(self) -> None:
        super().__init__(max_retries=60, max_backoff=1000)
        self.first_failure = self.last_failure = float("-inf")

    def can_retry(self, e: BaseException) -> bool:
        if not super().can_retry(e):
            return False
        now = time.monotonic()
        if now - self.last_failure > OUTAGE_SECONDS:
            self.first_failure = now
        self.last_failure = now
        return now - self.first_failure < OUTAGE_SECONDS


class ConnectBackend(Backend):
    def __init__(self, start: dict[str, Any]) -> None:
        channel = DefaultChannelBuilder(start["url"], channelOptions=[*KEEPALIVE])
        channel.add_interceptor(CancellationInterceptor())
        session: Any = SparkSession.builder.channelBuilder(channel).getOrCreate()
        self.spark = session
        # With these, a script's own `getOrCreate` and its functions find this session.
        os.environ.update(SPARK_REMOTE=start["url"], SPARK_CONNECT_MODE_ENABLED="1")
        session.client.set_retry_policies([DefaultPolicy(max_retries=3)])
        self.probe()
        session.client.set_retry_policies([OutagePolicy()])
        self.configure(start["configs"] | start["secretConfigs"])
        for package in start["packages"]:
            try:
                session.sql(f"ADD JAR 'ivy://{package}'")
            except Exception as error:
                raise RuntimeError(f"ADD JAR {package}: {error}") from None

    def tag_jobs(self, tag: str) -> None:
        self.spark.clearTags()
        self.spark.addTag(tag)

    def cancel_jobs(self, tag: str) -> None:
        self.spark.interruptTag(tag)

    def probe(self) -> None:
        self.spark.conf.get("spark.sql.session.timeZone")  # No service hides it, as the client needs it too.
