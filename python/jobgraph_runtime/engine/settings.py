"""The one way to Spark's settings. A change holds for one run, in a session that may outlive it.

A managed service refuses most settings, and even to tell their values. So each change says whether the rows depend on
it: `set` and `within` then stop the run, while `prefer` and `preferring` go on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from pyspark.sql import SparkSession

from .cleanup import Cleanup
from .errors import JobError
from .restrictions import OTHER_COMPUTE, is_setting_refused

ANSI = "spark.sql.ansi.enabled"
SUBSTITUTE_VARIABLES = "spark.sql.variable.substitute"


class SettingRefused(JobError):
    """`advice` says what needs the setting, and how to do without."""

    def __init__(self, key: str, advice: str = "") -> None:
        advice = advice or "The job needs it"
        super().__init__(f"This cluster does not allow the setting {key}. {advice}. {OTHER_COMPUTE}")


def effective_setting(spark: SparkSession, key: str) -> str | None:
    """Its value, or else Spark's default. None where the cluster does not tell."""
    try:
        return spark.conf.get(key)
    except Exception as error:
        if is_setting_refused(error):
            return None
        raise


def is_ansi(spark: SparkSession) -> bool:
    return (effective_setting(spark, ANSI) or "true").lower() == "true"


class Settings:
    def __init__(self, spark: SparkSession, cleanup: Cleanup) -> None:
        self._spark = spark
        self._cleanup = cleanup
        self._hidden: set[str] = set()
        self._refused: set[str] = set()

    def get(self, key: str) -> str | None:
        """None where nobody has set it, or the cluster does not tell."""
        try:
            return None if key in self._hidden else self._spark.conf.get(key, None)
        except Exception as error:
            if not is_setting_refused(error):
                raise
            self._hidden.add(key)
            return None

    def tells(self, key: str) -> bool:
        self.get(key)
        return key not in self._hidden

    def has_refused(self, key: str) -> bool:
        return key in self._refused

    def effective(self, key: str) -> str | None:
        return effective_setting(self._spark, key)

    @property
    def time_zone(self) -> str:
        zone = self.effective("spark.sql.session.timeZone")
        return zone or str(self._spark.sql("SELECT current_timezone()").collect()[0][0])

    def set(self, key: str, value: str | None, advice: str = "") -> None:
        """Changes a setting, or with None clears it, until the run ends."""
        if not self.prefer(key, value):
            raise SettingRefused(key, advice)

    def prefer(self, key: str, value: str | None) -> bool:
        """Whether it now has that value."""
        return self._change(key, value, self._cleanup.defer)

    @contextmanager
    def within(self, key: str, value: str | None, advice: str = "") -> Iterator[None]:
        """Changes a setting for one block."""
        with self.preferring(key, value) as holds:
            if not holds:
                raise SettingRefused(key, advice)
            yield

    @contextmanager
    def preferring(self, key: str, value: str | None) -> Iterator[bool]:
        with ExitStack() as undoing:
            yield self._change(key, value, undoing.callback)

    def refuse_variables(self, sql: str) -> None:
        """Unless it is told not to, Spark drops a ${…} even from between quotes."""
        if "${" in sql and self.has_refused(SUBSTITUTE_VARIABLES):
            raise SettingRefused(
                SUBSTITUTE_VARIABLES, "Spark would take the ${…} in this SQL for a variable. In a text, write \\u0024{"
            )

    def undo_others_at_end(self) -> None:
        """Has the run also take back what a user's own code sets from now on."""

        def restore(earlier: dict[str, str]) -> None:
            for key, value in self._listed().items():
                if value != earlier.get(key):
                    self._put(key, earlier.get(key))

        self._cleanup.defer(partial(restore, self._listed()))

    def _listed(self) -> dict[str, str]:
        return {row.key: row.value for row in self._spark.sql("SET").collect()}

    def _change(self, key: str, value: str | None, defer: Callable[[Callable[[], object]], object]) -> bool:
        before = self.get(key)
        if value is not None and value == before:
            return True
        if key not in self._refused and self._put(key, value):
            defer(lambda: self._put(key, before))
            return True
        if key in self._hidden:
            return False
        return before is None if value is None else self._defaults_to(key, value)

    def _defaults_to(self, key: str, value: str) -> bool:
        try:
            return (self.effective(key) or "").lower() == value.lower()
        except Exception as error:
            if "SQL_CONF_NOT_FOUND" in str(error):
                return False
            raise

    def _put(self, key: str, value: str | None) -> bool:
        try:
            if value is None:
                self._spark.conf.unset(key)
            else:
                self._spark.conf.set(key, value)
        except Exception as error:
            if not is_setting_refused(error):
                raise
            self._refused.add(key)
            return False
        return True
