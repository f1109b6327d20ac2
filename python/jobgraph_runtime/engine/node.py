"""A node of the job, while `build` declares it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from .coercion import exact_comparisons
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
        self._may_read_tables = False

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
        self._rows = self.run.accelerator.screen(df) if self._may_read_tables else df

    def sql(self, field: FieldPath, text: str) -> str:
        """The SQL of one of the node's fields."""
        if "${" in text:
            self.run.settings.refuse_variables(text)
        self._may_read_tables |= bool(re.search(r"(?i)\b(from|table)\b", text))
        return self.run.source_map.add_sql(self.id, field, text)

    def expr(self, field: FieldPath, text: str) -> Column:
        """A value of each of the node's rows."""
        if (rows := self._rows) is not None:
            # A sort, like a filter, may still use a column that was dropped.
            (text,) = exact_comparisons(self.run.spark, [text], lambda sql: rows.orderBy(F.expr(sql[0])))
        return F.expr(self.sql(field, text))

    def exprs(self, field: FieldPath, texts: Sequence[str]) -> list[Column]:
        """The items of a field that is a SELECT list."""
        rows = self._rows
        exact = texts if rows is None else exact_comparisons(self.run.spark, texts, lambda sql: rows.selectExpr(*sql))
        columns = [F.expr(self.sql((*as_path(field), index), text)) for index, text in enumerate(exact)]
        for index, text in enumerate(texts):
            if rows is not None and exact[index] != text:
                with suppress(AnalysisException):  # An item that needs the others has an alias.
                    if (name := names_of(rows, [text])) != names_of(rows, [exact[index]]):
                        columns[index] = columns[index].alias(*name)  # Spark would name it after its guard.
        return columns

    def member(self, id: str) -> Node:
        """An earlier node whose edits of columns are made in this one's statement."""
        return Node(self.run, id, self._rows)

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


def names_of(df: DataFrame, items: Sequence[str]) -> list[str]:
    return df.selectExpr(*items).columns
