"""Which node made each DataFrame, which field holds each piece of SQL, and which node runs each file of Python."""

from __future__ import annotations

import re
import traceback
from dataclasses import dataclass
from typing import Union

from pyspark.sql import DataFrame

from .errors import PythonLine

FieldPath = Union[str, tuple[Union[str, int], ...]]
"""A field's name, or the way from a node down to a value, as in `("columns", "total")`."""

# Earlier lines are left to SQL that is no field of a node's, such as the runtime's own.
FIRST_MAPPED_LINE = 501


@dataclass
class MappedSql:
    node: str
    path: tuple[str | int, ...]
    text: str
    lines: range


@dataclass
class MappedFrame:
    node: str
    input: DataFrame | None
    output: DataFrame
    sql: list[MappedSql]
    """What was evaluated to make the one from the other."""


class SourceMap:
    """Spark names the line of the SQL that failed, however much later that is, and whatever it has rewritten.

    So each piece is put on lines of its own, as though all of a job's SQL stood in one file.
    """

    def __init__(self) -> None:
        self.frames: list[MappedFrame] = []
        self._sql: list[MappedSql] = []
        self._python: dict[str, tuple[str, str]] = {}
        self._sql_of_next_frame: list[MappedSql] = []

    def add_sql(self, node: str, field: FieldPath, text: str) -> str:
        """Gives the text to hand to Spark."""
        if re.fullmatch(r"\w+|`[^`]*`", text):
            return text  # A bare name cannot fail on a row, and a wide table's select has thousands.
        start = self._sql[-1].lines.stop if self._sql else FIRST_MAPPED_LINE
        # One line more, since Spark reports a query that ends too soon below its last line.
        mapped = MappedSql(node, as_path(field), text, range(start, start + text.count("\n") + 2))
        self._sql.append(mapped)
        self._sql_of_next_frame.append(mapped)
        return "\n" * (start - 1) + text

    def add_frame(self, node: str, input: DataFrame | None, output: DataFrame) -> None:
        sql, self._sql_of_next_frame = self._sql_of_next_frame, []
        if not self.frames or self.frames[-1].output is not output:
            self.frames.append(MappedFrame(node, input, output, sql))

    def sql_at(self, line: int) -> MappedSql | None:
        return next((mapped for mapped in self._sql if line in mapped.lines), None)

    @property
    def has_python(self) -> bool:
        return bool(self._python)

    def add_python(self, node: str, file: str) -> str:
        """Gives the name to compile the file under, which an executor's traceback repeats."""
        label = f"{file} in {node}"
        self._python[label] = node, file
        return label

    def python_line_of(self, error: BaseException) -> PythonLine | None:
        """The innermost line of a user's file: in the traceback of a UDF, or else in the driver's."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        places += [(label, int(line)) for label, line in re.findall(r'File "(.*)", line (\d+)', str(error))]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        found = [PythonLine(*self._python[label], line) for label, line in places if label in self._python]
        return found[-1] if found else None


def as_path(field: FieldPath) -> tuple[str | int, ...]:
    return (field,) if isinstance(field, str) else field


def without_padding(message: str) -> str:
    """Spark quotes a text that it cannot parse in whole."""
    return re.sub(rf"\n{{{FIRST_MAPPED_LINE - 1},}}", "\n", message)
