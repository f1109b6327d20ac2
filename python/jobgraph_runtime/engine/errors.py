"""How a run ends early."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class PythonLine:
    """A line of a file that a `python` node runs."""

    node: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class JobError(Exception):
    """A fault whose message names the cause and the remedy, on the node and field to change."""

    def __init__(
        self, message: str, *, node: str | None = None, field: str | None = None, code: PythonLine | None = None
    ) -> None:
        super().__init__(message)
        self.node = node
        self.field = field
        self.code = code


class RunSkipped(Exception):
    """Ends the run as skipped, with nothing written. Its message is the reason."""


class NothingNew(RunSkipped):
    """No incremental source has a batch, so there are no rows to check either."""


class MissingSource(JobError):
    """The path or table that a source names does not exist."""
