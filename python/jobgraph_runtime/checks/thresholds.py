"""Conditions on a metric, such as `< 5%`, `between 1 and 10` or `<= 2h`."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from decimal import Decimal

from ..engine.errors import JobError

SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "!=": operator.ne,
    "<>": operator.ne,
    "=": operator.eq,
    "==": operator.eq,
}


def parse_threshold(text: str, node: str, field: str) -> Callable[[float], bool]:
    """The test that a metric's value must pass. NaN, the value of no rows, passes only `!=` and `not between`."""
    amount = r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([%smhdw]?)"

    def value_of(number: str, unit: str) -> float:
        return float(Decimal(number) * SECONDS_IN.get(unit, 1))

    words = text.strip().lower()
    if span := re.fullmatch(rf"(not\s+)?between\s+{amount}\s+and\s+{amount}", words):
        low, high, inside = value_of(span[2], span[3]), value_of(span[4], span[5]), not span[1]
        return lambda value: (low <= value <= high) == inside
    if comparison := re.fullmatch(rf"([<>!=]=|<>|[<>=])?\s*{amount}", words):
        compare, limit = COMPARISONS[comparison[1] or "="], value_of(comparison[2], comparison[3])
        return lambda value: compare(value, limit)
    raise JobError(
        f'"{text}" is not a threshold. Write one such as "> 0", "<= 5%", "< 2h" or "between 1 and 10".',
        node=node,
        field=field,
    )
