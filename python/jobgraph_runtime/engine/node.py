"""A node of the job, while `build` declares it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from .errors import JobError
from .source_map import FieldPath, as_path

if TYPE_CHECKING:
    from .run import Run


class Node:
    """Within `with run.node(id)`, what fails is that node's. Its SQL and its output are known as its own ever after."""

    def __init__(self, run: Run, id: str, input: DataFrame | None = None) -> None:
        self.run = run
        self.id = id
        self._rows = input
        self._outer: str | None = None

    def __enter__(self) -> Node:
        self._outer, self.run.current_node = self.run.current_node, self.id
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.run.current_node = self._outer

    @property
    def output(self) -> DataFrame | None:
        return self._rows

    @output.setter
    def output(self, df: DataFrame) -> None:
        self.run.source_map.add_frame(self.id, self._rows, df)
        self._rows = df

    def sql(self, field: FieldPath, text: str) -> str:
        """The SQL of one of the node's fields."""
        return self.run.source_map.add_sql(self.id, field, text)

    def expr(self, field: FieldPath, text: str) -> Column:
        return F.expr(self.sql(field, text))

    def exprs(self, field: FieldPath, texts: Sequence[str]) -> list[Column]:
        """The items of a field that is a list."""
        return [self.expr((*as_path(field), index), text) for index, text in enumerate(texts)]

    def error(self, message: str, field: str | None = None) -> JobError:
        return JobError(message, node=self.id, field=field)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Shows the node as running, for one that makes Spark compute rows."""
        self.run.cancellation.raise_if_requested()
        self.run.events.node_state(self.id, "running")
        with self.run.node(self.id):
            yield
        self.run.events.node_state(self.id, "done")
