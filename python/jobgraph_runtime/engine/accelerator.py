"""Keeps a run under Apache DataFusion Comet to the rows and the verdict that Spark's own engine would give."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from pyspark.sql import DataFrame

from .parquet_calendar import CALENDAR_SETTINGS, ParquetCalendars, leaf_types, parquet_relations

if TYPE_CHECKING:
    from .run import Run

ENABLED = "spark.comet.enabled"
SPARK_ALONE = {ENABLED: "false", "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold": "0"}
"""For the second try at a run. A hash join cannot spill, so it may be what the first had no memory for."""
FIXED_OFFSET = re.compile(r"(Etc/)?(UTC|GMT|Z)?([+-][\d:]+)?")
USE_TIME_ZONE = ("Cast", "ToPrettyString", "Hour", "Minute", "Second", "UnixTimestamp", "ToUnixTimestamp")
"""Comet has its own table of zones, in which summer time ends with the year 2099."""


class Accelerator:
    """Does nothing in a Spark that was not started with `accelerate`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._is_on = False
        self._calendars = ParquetCalendars()

    def review_settings(self) -> None:
        """Whenever a job may have changed them."""
        settings = self._run.settings
        if self._run.on_connect or settings.get("spark.comet.nativeLoadRequired") != "true":
            return
        self._is_on = (settings.get(ENABLED) or "true").lower() == "true"
        for key in CALENDAR_SETTINGS:
            if (settings.effective(key) or "").upper() != "CORRECTED":
                self.stop(f"it would not heed {key}")
        if self._is_on and not FIXED_OFFSET.fullmatch(settings.time_zone):
            self._leave_to_spark(*USE_TIME_ZONE)

    def screen(self, df: DataFrame) -> DataFrame:
        """Looks at the Parquet files that it reads. To be called before any of its rows are computed."""
        for relation in parquet_relations(df) if self._is_on else ():
            types = leaf_types(relation)
            if "binary" in types:
                self._leave_to_spark("Cast")  # As text, its bytes that are not UTF-8 would be replaced.
            if doubt := self._calendars.doubt_about(self._run.spark._jvm, relation, types):
                self.stop(doubt)
                break
        return df

    def stop(self, reason: str | None = None) -> None:
        """For the rest of the run. Comet has one switch for all sources."""
        if not self._is_on:
            return
        self._is_on = False
        self._run.settings.set(ENABLED, "false")
        if reason:
            message = f"This run does without the accelerator, since {reason}."
            self._run.events.warn(message, self._run.current_node or self._run.job.name)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a user's own code, which may read files that are never screened."""
        if not self._is_on:
            yield
            return
        with self._run.settings.within(ENABLED, "false"):
            yield
        self.review_settings()

    def has_raised(self, error: BaseException | None) -> bool:
        """Comet also fails where Spark does not: it computes both sides of `n <> 0 AND 1 / n > 1` for every row."""
        while self._is_on and error:
            with suppress(Exception):  # Describing an error asks Spark, which may be gone.
                if "at org.apache.comet." in (getattr(error, "_stackTrace", None) or str(error)):
                    return True
            error = error.__context__
        return False

    def _leave_to_spark(self, *expressions: str) -> None:
        for name in expressions:
            self._run.settings.set(f"spark.comet.expression.{name}.enabled", "false")
