"""What every kind of incremental source has in common."""

from __future__ import annotations

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.node import Node
from ..engine.options import Options
from ..engine.run import Run
from ..readers.context import ReadContext


@dataclass
class Position:
    """How much of a source has been loaded."""

    text: str
    """For a person, such as "12 files"."""
    data: dict[str, Any]
    """JSON, which only its kind of increment reads. Empty where nothing has been loaded."""
    rows: DataFrame | None = None
    """What is too large for `data`."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    """Destinations whose positions have one id are level with each other."""


@dataclass
class Batch:
    rows: DataFrame
    position: Position | None
    """With these rows loaded. None where it stays, or was not asked for."""
    text: str
    is_empty: bool = False


@dataclass
class Source:
    """A reader, with its arguments."""

    node: Node
    reader: Callable[..., DataFrame]
    path: str
    arguments: Mapping[str, Any]
    merge_keys: Sequence[str] = ()
    """Those of the destinations that it feeds, where they agree."""

    @property
    def run(self) -> Run:
        return self.node.run

    @property
    def format(self) -> str:
        return str(self.arguments.get("format") or self.reader.__name__.removeprefix("read_"))

    @property
    def options(self) -> Options:
        return Options(self.arguments.get("options"))

    @property
    def schema(self) -> str | None:
        return self.arguments.get("schema")

    @property
    def context(self) -> ReadContext:
        return ReadContext(self.node, self.path, self.options, self.arguments.get("file_column"))

    def read(self, **changed: Any) -> DataFrame:
        return self.reader(self.node, self.path, **{**self.arguments, **changed})

    def error(self, message: str) -> JobError:
        return self.context.error(message, "incremental")


class Increment(ABC):
    """One way to tell a source's new data."""

    by: ClassVar[str]

    @property
    def measure(self) -> str:
        """Positions under another measure say nothing about this one."""
        return self.by

    def whole(self, source: Source) -> DataFrame:
        return source.read()

    @abstractmethod
    def batch(self, source: Source, since: Position | None, until: Position | None, *, moves: bool) -> Batch:
        """What `until` has and `since` lacks. With no `until`, all that is there. `moves` asks for its position."""

    @abstractmethod
    def furthest(self, positions: Sequence[Position]) -> Position:
        """One that has all that any of them has: where it can be, one of them."""

    @abstractmethod
    def position_at(self, source: Source, value: str | None) -> Position:
        """From what a user has typed. With None, all that is there now."""

    def lost(self, source: Source, position: Position) -> str | None:
        """What was loaded and can no longer be read, where that can be told."""
        return None
