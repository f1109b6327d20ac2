"""Rules that every row must keep."""

from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame

from .rule import Measured, Needs, Outcome, Rule, none_allowed
from .run import Run


class NotNull(Rule):
    def needs(self, run: Run, df: DataFrame) -> Needs:
        return Needs([f"({column.sql} IS NULL)" for column in self.find_columns(df)])

    def judge(self, run: Run, measured: Measured) -> Outcome:
        return none_allowed(measured.violations, "NULL", f"in {', '.join(self.column_names)}")


class Unique(Rule):
    def needs(self, run: Run, df: DataFrame) -> Needs:
        return Needs(key=self.key_of(df), repeats_are_violations=True)

    def judge(self, run: Run, measured: Measured) -> Outcome:
        return none_allowed(measured.rows - measured.distinct, "repeat", f"of {', '.join(self.column_names)}")


@dataclass(eq=False, kw_only=True)
class Range(Rule):
    min: Any = None
    max: Any = None

    def needs(self, run: Run, df: DataFrame) -> Needs:
        column = self.find_columns(df)[0]
        return Needs([column.is_set_but_not([column.is_between(self.min, self.max)])])

    def judge(self, run: Run, measured: Measured) -> Outcome:
        low, high = ("*" if bound is None else bound for bound in (self.min, self.max))
        return none_allowed(measured.violations, "value", f"of {self.column_names[0]} outside {low} to {high}")


@dataclass(eq=False, kw_only=True)
class Regex(Rule):
    pattern: str

    def needs(self, run: Run, df: DataFrame) -> Needs:
        matches = self.find_columns(df)[0].matches(self.pattern)
        return Needs([f"(NOT coalesce({matches}, false))"], patterns=[self.pattern])

    def judge(self, run: Run, measured: Measured) -> Outcome:
        return none_allowed(measured.violations, "value", f"of {self.column_names[0]} not matching {self.pattern}")
