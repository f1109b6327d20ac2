"""How a run ends early."""

from __future__ import annotations


class JobError(Exception):
    """A fault whose message names the cause and the remedy, on the node and field to change."""

    def __init__(self, message: str, *, node: str | None = None, field: str | None = None) -> None:
        super().__init__(message)
        self.node = node
        self.field = field


class RunSkipped(Exception):
    """Ends the run as skipped, with nothing written. Its message is the reason."""
