"""The points at which a run consults what it remembers of earlier runs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyspark.sql import DataFrame

if TYPE_CHECKING:
    from .run import Run
    from .target import Target, Written


class Journal:
    """That of a job with no incremental source, which remembers nothing."""

    def before_analysis(self, run: Run) -> None:
        """Leaves out the targets that have nothing to take, or raises NothingNew."""

    def after_analysis(self, run: Run) -> None:
        """Refuses a target that could get rows twice."""

    def commit(self, run: Run, target: Target, df: DataFrame) -> Written:
        return target.commit(run, df)

    def after_commit(self, run: Run, target: Target) -> None:
        """Apart from `commit`, since the target has been written even if this fails."""

    def needs_another_pass(self, run: Run) -> bool:
        """Whether to build and execute the job again, because this pass only let some destinations catch up."""
        return False
