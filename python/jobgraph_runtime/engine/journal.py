"""The points at which a run consults what it remembers of earlier runs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .run import Run
    from .target import Target


class Journal:
    """That of a job with no incremental source, which remembers nothing."""

    def before_analysis(self, run: Run) -> None:
        """Leaves out the targets that have nothing to take, or raises NothingNew."""

    def after_analysis(self, run: Run) -> None:
        """Refuses a target that could get rows twice."""

    @contextmanager
    def committing(self, run: Run, target: Target) -> Iterator[None]:
        """Surrounds each commit of a run whose checks have passed."""
        yield

    def needs_another_pass(self, run: Run) -> bool:
        """Whether to build and execute the job again, because this pass only let some destinations catch up."""
        return False
