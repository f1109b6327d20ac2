"""Whether a write to Delta has committed: from the session, or where the cluster hides that, from the table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyspark.errors import AnalysisException
from pyspark.sql import Row

from ..engine.restrictions import is_history_refused
from ..engine.run import Run

LAST_COMMIT = "spark.databricks.delta.lastCommitVersionInSession"
USER_METADATA = "spark.databricks.delta.commitInfo.userMetadata"
KEEPING_ROWS = ("SET TBLPROPERTIES", "OPTIMIZE", "VACUUM START", "VACUUM END")


def recent_changes(run: Run, table: str) -> list[Row]:
    """The latest commits that may have changed rows, the newest first."""
    history = run.spark.sql(f"DESCRIBE HISTORY {table} LIMIT 10").select("version", "operation", "operationMetrics")
    return [commit for commit in history.collect() if commit.operation not in KEEPING_ROWS]


def shown_changes(run: Run, table: str) -> list[Row] | None:
    """None where the table keeps its history to itself."""
    try:
        return recent_changes(run, table)
    except AnalysisException as error:
        if is_history_refused(error):
            return None
        raise


def session_tells_commits(run: Run) -> bool:
    """It forgets the last one, so that the next can be seen."""
    return run.settings.prefer(LAST_COMMIT, None) and run.settings.tells(LAST_COMMIT)


class CommitWatch:
    """Made just before a write. A write whose transaction id is repeated commits nothing."""

    def __init__(self, run: Run, table: str, *, exists: Callable[[], bool]) -> None:
        self._run, self._table = run, table
        self._session_tells = session_tells_commits(run)
        self._earlier = shown_changes(run, table) if not self._session_tells and exists() else []

    @contextmanager
    def outlasting_cancellation(self) -> Iterator[None]:
        """Delta goes on working after its commit, and a cancellation that lands there has undone nothing."""
        try:
            yield
        except Exception:
            if not self._run.cancellation.requested or not self._has_committed():
                raise

    def rows_written(self, staged: int | None) -> int | None:
        """`staged` is their number, if that is known already."""
        if self._session_tells:
            version = self._run.settings.get(LAST_COMMIT)
            if version is None or staged is not None:
                return 0 if version is None else staged
            commits = [one for one in shown_changes(self._run, self._table) or [] if str(one.version) == version]
        elif (new := self._new_commits()) == []:
            return 0
        else:
            commits = new or []
        rows = (commits[0].operationMetrics or {}).get("numOutputRows") if len(commits) == 1 else None
        return staged if staged is not None or rows is None else int(rows)

    def _has_committed(self) -> bool:
        if self._session_tells:
            return self._run.settings.get(LAST_COMMIT) is not None
        with self._run.cancellation.shielded():
            return bool(self._new_commits())

    def _new_commits(self) -> list[Row] | None:
        """Another writer's are among them."""
        if self._earlier is None:
            return None
        before = max((commit.version for commit in self._earlier), default=-1)
        return [commit for commit in recent_changes(self._run, self._table) if commit.version > before]
