"""Spark settings that hold for one run, in a session that may outlive it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession

from .cleanup import Cleanup


class Settings:
    def __init__(self, spark: SparkSession, cleanup: Cleanup) -> None:
        self._conf = spark.conf
        self._cleanup = cleanup

    def set(self, key: str, value: str | None) -> None:
        """Changes a setting, or with None clears it, until the run ends."""
        before = self._conf.get(key, None)
        self._put(key, value)
        self._cleanup.defer(lambda: self._put(key, before))

    @contextmanager
    def within(self, key: str, value: str | None) -> Iterator[None]:
        """Changes a setting for one block."""
        before = self._conf.get(key, None)
        self._put(key, value)
        try:
            yield
        finally:
            self._put(key, before)

    def _put(self, key: str, value: str | None) -> None:
        if value is None:
            self._conf.unset(key)
        else:
            self._conf.set(key, value)
