"""Gives columns of text their types, without changing a value."""

from __future__ import annotations

from ...engine.literals import sql_value
from ..context import ReadContext
from .profiling import DATE_ORDERS, THOUSANDS_SPACES, PatternStats, TextProfile
from .times import parse_times_sql

NUMBER_PATTERNS = {
    ".": {"int", "bigint", ".", ".?", ",?", ", thousands", "spaced thousands", "exponent"},
    ",": {"int", "bigint", ",", ",?", ".?", ". thousands", "spaced thousands"},
}
"""The patterns that are numbers under each decimal mark."""
DATE_PATTERNS = {*DATE_ORDERS, "day or month first", "dateFormat", "timestampFormat"}


class TextColumn:
    """One profiled column. Its methods give SQL over `value`."""

    def __init__(
        self, context: ReadContext, profile: TextProfile, position: int, name: str, value: str, separator: str
    ) -> None:
        self.context = context
        self.profile = profile
        self.position = position
        self.name = name
        self.value = value
        self.separator = separator
        self.trimmed = f"nullif(trim({value}), '')"
        self.patterns = profile.columns[position]

    def inferred(self) -> str:
        found = set(self.patterns)
        if not found:
            return self.value
        if found == {"boolean"} or found <= {"int", "bigint"}:
            return f"CAST({self.trimmed} AS {'bigint' if 'bigint' in found else found.pop()})"
        if any(found <= patterns for patterns in NUMBER_PATTERNS.values()):
            return self.inferred_number() or self.value
        if found <= DATE_PATTERNS:
            return self.inferred_date() or self.value
        if "amount" in found and found - {"amount"} <= NUMBER_PATTERNS["."] | NUMBER_PATTERNS[","]:
            self.stays_text(["amount"], "To have a number, take its sign off in a step, as with regexp_replace.")
            return self.value
        others = found - NUMBER_PATTERNS["."] - NUMBER_PATTERNS[","] - DATE_PATTERNS - {"code"}
        counts = [(name in others, pattern.count) for name, pattern in self.patterns.items()]
        if others and "code" not in found and sum(-count if odd else count for odd, count in counts) > 0:
            self.stays_text(sorted(others), "If that means a missing value, set the option nullValue.")
        return self.value

    def inferred_number(self) -> str | None:
        mark, found = self.decimal_mark(), self.patterns
        if mark is None and set(found) <= {"int", "bigint", ".?"}:
            raise self.unclear_number()
        if mark is None or not set(found) <= NUMBER_PATTERNS[mark]:
            self.stays_text(sorted(set(found) - {"int", "bigint"}), "If that is a number, set the option decimal.")
            return None
        fractions = [pattern for name, pattern in found.items() if name in (mark, f"{mark}?", "exponent")]
        type = fraction_type(found) if fractions else "BIGINT"
        if type is None and "exponent" in found:
            self.stays_text(["exponent"], "Others have more digits than a double keeps. Declare its type in a schema.")
        if type == "BIGINT" and any(pattern.whole_digits > 23 for pattern in found.values()):
            return None
        return type and f"CAST({self.plain_number(mark)} AS {type})"

    def decimal_mark(self) -> str | None:
        """A mark is taken to separate thousands only where the option, or the column itself, shows the other."""
        found = set(self.patterns)
        if declared := self.context.options.find("decimal"):
            if declared not in NUMBER_PATTERNS:
                raise self.context.error(f"The option decimal is {declared!r}. Set it to a point or a comma.")
            return declared
        if found & {".", "exponent"}:
            return "."
        if "," in found:
            return "," if self.shows_mark(self.patterns, ",") else None
        columns = self.profile.columns.values()
        marks = {mark for mark in ".," for column in columns if self.shows_mark(column, mark)}
        marks = marks or {"," if self.separator == ";" else "."}
        if not found & {".?", ",?", ". thousands", ", thousands", "spaced thousands"}:
            return max(marks)
        return (
            max(marks) if len(marks) == 1 and found - {"text", "code", "int", "bigint"} == {f"{max(marks)}?"} else None
        )

    def shows_mark(self, column: dict[str, PatternStats], mark: str) -> bool:
        if mark not in column or not set(column) <= NUMBER_PATTERNS[mark]:
            return False
        # Between commas, "1,2" is as likely to be a list, but not "1,20" in every row.
        return mark != self.separator or column[mark].least_scale == column[mark].scale == 2

    def plain_number(self, mark: str) -> str:
        is_plain = set(self.patterns) <= {"int", "bigint", ".", ".?", "exponent"}
        if mark == "." and is_plain and not any(pattern.has_thousands for pattern in self.patterns.values()):
            return self.trimmed
        return without_marks_sql(self.trimmed, mark)

    def unclear_number(self) -> Exception:
        example = self.describe(*(set(self.patterns) - {"int", "bigint", "text", "code"}))
        return self.context.error(
            f"{example}, which is a different number with a decimal point and with a decimal comma. "
            "Set the option decimal to the mark that the file uses."
        )

    def inferred_date(self) -> str | None:
        found = self.patterns
        timed = "timestampFormat" in found or any(pattern.has_time for pattern in found.values())
        orders = self.date_orders()
        if orders is None:
            unclear = sorted(set(found) & {"day or month first", "day first", "month first"})
            self.stays_text(unclear, "Set the option dateFormat to say which is the day, as in dd/MM/yyyy.")
            return None
        type = "TIMESTAMP" if timed else "DATE"
        return parse_times_sql(self.context, self.name, self.trimmed, orders, type, is_known=True)

    def date_orders(self) -> list[str] | None:
        """None unless the column, or else the other columns of dates, show whether the day or the month comes first."""
        found, orders = set(self.patterns), {"day first", "month first"}
        shown = found & orders
        if "day or month first" in found and not shown:
            others = [column for column in self.profile.columns.values() if set(column) <= DATE_PATTERNS]
            shown = {order for column in others for order in orders.intersection(column)} or orders
        return None if len(shown) > 1 else [order for order in DATE_ORDERS if order in found | shown]

    def describe(self, *patterns: str) -> str:
        value, file = self.profile.example(self.position, *patterns)
        return f"The column {self.name} of {file} has the value {value!r}"

    def stays_text(self, patterns: list[str], remedy: str) -> None:
        self.context.warn(f"{self.describe(*patterns)}, so it is read as text. {remedy}")


def without_marks_sql(number: str, mark: str) -> str:
    marks = mark + ("," if mark == "." else ".") + THOUSANDS_SPACES
    return f"translate({number}, {sql_value(marks)}, '.')"


def fraction_type(found: dict[str, PatternStats]) -> str | None:
    """The type that holds these numbers exactly, if any does."""
    patterns = [pattern for name, pattern in found.items() if name != "exponent"]
    if all(pattern.fits_double for pattern in patterns):
        return "DOUBLE"
    if "exponent" in found:
        return None
    scale = max(pattern.scale for pattern in patterns)
    return f"DECIMAL(38, {scale})" if scale + max(pattern.whole_digits for pattern in patterns) <= 38 else None
