"""SQL that tests a column's values, whatever its type, and never fails on a bad one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql.types import DataType, FractionalType, NumericType

from ..engine.casts import without_exponent
from ..engine.errors import JobError
from ..engine.identifiers import backticked
from ..engine.literals import sql_value
from ..engine.values import plain_text

NUMBER_PATTERN = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
LIST_OF_WORDS = r"\^\((?:\?:)?([A-Za-z0-9_ |-]+)\)\$"


@dataclass
class RuleColumn:
    node: str
    name: str
    sql: str
    type: DataType

    @property
    def kind(self) -> str:
        return self.type.simpleString()

    @property
    def is_number(self) -> bool:
        return isinstance(self.type, NumericType)

    @property
    def is_time(self) -> bool:
        return self.kind.startswith(("date", "timestamp"))

    @property
    def text(self) -> str:
        if isinstance(self.type, FractionalType):
            return without_exponent(f"CAST({self.sql} AS STRING)")
        return self.sql if self.kind == "string" else f"CAST({self.sql} AS STRING)"

    @property
    def number(self) -> str:
        """The value as a number; NULL if it is none. Spark's own cast would take `12D` and `NaN` for numbers."""
        if self.kind in ("float", "double"):
            return f"IF(isnan({self.sql}), NULL, {self.sql})"
        if self.is_number:
            return self.sql
        return f"IF({self.has_shape(f' *{NUMBER_PATTERN} *')}, try_cast({self.text} AS DOUBLE), NULL)"

    @property
    def time(self) -> str:
        """The value as a date or a time; NULL if it is none. Spark's own cast would take `2026` and `12:30`."""
        if self.is_time:
            return self.sql
        return f"IF({self.matches('^ *[0-9]{4}-[0-9]{1,2}-[0-9]')}, try_cast({self.text} AS TIMESTAMP), NULL)"

    def matches(self, pattern: str) -> str:
        test = f"{self.text} RLIKE {sql_value(pattern)}"
        if listed := re.fullmatch(LIST_OF_WORDS, pattern):  # Most values are then found without decoding them.
            test = f"{self.text} IN ({', '.join(map(sql_value, listed[1].split('|')))}) OR {test}"
        return f"({test})"

    def has_shape(self, pattern: str) -> str:
        """Whether the whole text matches. `$` would let a final line break through."""
        # Among fractions, 10 is stored as 10.0.
        ending = r"(?:\.0+)?" if isinstance(self.type, FractionalType) else ""
        return self.matches(rf"^(?:{pattern}){ending}\z")

    def is_one_of(self, values: Sequence[Any]) -> str:
        """Compares as text, and in a column of numbers also as numbers, so that 1 is found among 1.0 and 2.0."""
        texts = [plain_text(value) for value in values if value is not None]
        if not texts:
            return "false"
        as_text = f"{self.text} IN ({', '.join(map(sql_value, texts))})"
        numbers = [self._number_literal(text) for text in texts if re.fullmatch(NUMBER_PATTERN, text)]
        return f"({self.sql} IN ({', '.join(numbers)}) OR {as_text})" if numbers and self.is_number else f"({as_text})"

    def is_between(self, low: Any, high: Any) -> str:
        """Inclusive. The bounds decide how text is compared: as numbers, as times or as text."""
        bounds = {sign: str(bound) for sign, bound in ((">=", low), ("<=", high)) if bound is not None}
        if not bounds:
            return "true"
        if not self.is_time and all(re.fullmatch(NUMBER_PATTERN, bound) for bound in bounds.values()):
            tests = [f"{self.number} {sign} {self._number_literal(bound)}" for sign, bound in bounds.items()]
        elif not self.is_number and all(re.match(r"\d{4}-\d\d-\d\d", bound) for bound in bounds.values()):
            kind = "TIMESTAMP_NTZ" if self.kind == "timestamp_ntz" else "TIMESTAMP"
            tests = [f"{self.time} {sign} CAST({sql_value(bound)} AS {kind})" for sign, bound in bounds.items()]
        elif not self.is_number and not self.is_time:
            tests = [f"{self.text} {sign} {sql_value(bound)}" for sign, bound in bounds.items()]
        else:
            example = "dates such as 2026-01-31" if self.is_time else "numbers"
            raise JobError(f"The column {self.name} is {self.kind}, so its bounds must be {example}.", node=self.node)
        return f"({' AND '.join(tests)})"

    def is_set_but_not(self, tests: Sequence[str]) -> str:
        """True for a value that is there and fails any of the tests, or that one of them cannot judge."""
        return f"({self.sql} IS NOT NULL AND NOT coalesce({' AND '.join(tests) or 'true'}, false))"

    def _number_literal(self, digits: str) -> str:
        return f"CAST({digits} AS FLOAT)" if self.kind == "float" else digits


def find_column(df: DataFrame, name: str, node: str, field: str) -> RuleColumn:
    """The column of that name; failing that, the field that the name is a path to, as in `address.city`."""
    named = [column for column in df.schema if column.name.lower() == name.lower()]
    if len(named) == 1:
        return RuleColumn(node, name, backticked(named[0].name), named[0].dataType)
    if named:
        raise JobError(f"Two columns are named {name}. Rename or drop one first.", node=node, field=field)
    path = ".".join(map(backticked, name.split(".")))
    try:
        return RuleColumn(node, name, path, df.selectExpr(path).schema[0].dataType)
    except AnalysisException:
        message = f"There is no column {name}. The columns are: {', '.join(df.columns)}."
        raise JobError(message, node=node, field=field) from None
