"""Whether a run has been asked to stop, and whether it may."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class Cancellation:
    def __init__(self) -> None:
        self.requested = False
        self.deferred = False
        """Once set, a request cancels Spark's jobs but waits for the call in hand to end."""
        self.interruptible = True
        """Whether Spark's jobs may be cancelled."""

    def raise_if_requested(self) -> None:
        if self.requested:
            raise KeyboardInterrupt

    @contextmanager
    def shielded(self) -> Iterator[None]:
        """For a short record of what has happened, which even a cancelled run must leave."""
        outer, self.interruptible = self.interruptible, False
        try:
            yield
        finally:
            self.interruptible = outer

    @contextmanager
    def committing(self, *, interruptible: bool) -> Iterator[None]:
        self.interruptible = interruptible
        try:
            self.raise_if_requested()
            yield
        finally:
            self.interruptible = True
