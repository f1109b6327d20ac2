"""Finds the values that a piece of SQL compares, or brings to one type. Only Spark can tell what their types are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)|[rR]'[^']*'|[rR]"[^"]*"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:``|[^`])*`"""
    r"|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*|\w+|<=>|<<|>>>?|[<>!=]=|<>|[-=|]>|\|\||::|\S",
    re.DOTALL,
)
CLOSERS = {"(": ")", "[": "]", "CASE": "END"}
SET_OPERATORS = ("UNION", "INTERSECT", "EXCEPT", "MINUS")
# The words that a value may follow, and that are therefore neither a function's name nor an operand.
KEYWORDS = {
    *("SELECT", "DISTINCT", "FROM", "JOIN", "ON", "USING", "WHERE", "BY", "HAVING", "AS", "AND", "OR", "NOT"),
    *("WHEN", "THEN", "ELSE", "IN", "IS", "BETWEEN", "LIKE", "ILIKE", "RLIKE", "REGEXP", "ALL", *SET_OPERATORS),
}
JOIN_WORDS = {"JOIN", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "SEMI", "ANTI"}
ARITHMETIC = {"+", "-", "*", "/", "%", "DIV", "||", "&", "|", "^", "<<", ">>", ">>>", ".", "::", ":", "OVER"}
EQUALITY = {"=", "==", "!=", "<>", "<=>"}
ORDER = {"<", "<=", ">", ">="}
TYPED_LITERALS = {"DATE", "TIME", "TIMESTAMP", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "X"}
INTERVAL_WORD = re.compile(r"(YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|\w*SECOND)S?|TO|\d+")

Use = Literal["equality", "order", "result"]

# For each function, what it does with its arguments from which one on.
FUNCTIONS: dict[str, tuple[Use, int]] = {
    "NULLIF": ("equality", 0),
    "EQUAL_NULL": ("equality", 0),
    "COALESCE": ("result", 0),
    "NVL": ("result", 0),
    "IFNULL": ("result", 0),
    "ARRAY": ("result", 0),
    "IF": ("result", 1),
    "NVL2": ("result", 1),
}


@dataclass
class Term:
    """A token, a bracket or a CASE with its contents, or a whole value made of those."""

    start: int
    end: int
    key: str
    """A token in capitals, the opener of a bracket, or `value`."""
    parts: list[Term] = field(default_factory=list)


@dataclass(frozen=True)
class Operand:
    start: int
    end: int
    sql: str
    """On one line, without comments."""
    column: tuple[int, int] | None = None
    """Of the subquery after an IN: which of its columns this is, and how many it has."""


@dataclass(frozen=True)
class Comparison:
    use: Use
    operands: tuple[Operand, ...]
    using: tuple[int, int] | None = None
    """Where its USING clause lies, if the operands are the keys of one and so stand nowhere in the text."""


def comparisons_in(sql: str) -> list[Comparison]:
    """It never fails: in SQL that is not valid it finds too little, or operands that Spark refuses."""
    flat = without_comments(sql)
    return [found for found in ComparisonFinder(flat).within(values_of(nested_terms(flat))) if len(found.operands) > 1]


def conjuncts_of(condition: str) -> list[str]:
    """The parts that AND joins, without brackets around them."""
    flat = without_comments(condition).strip()
    terms = nested_terms(flat)
    if [term.key for term in terms] == ["("]:
        return conjuncts_of(flat[1:-1])
    cuts = [term for term in terms if term.key == "AND"]
    if not cuts or any(term.key == "OR" for term in terms):
        return [flat]
    spans = zip([0, *(cut.end for cut in cuts)], [*(cut.start for cut in cuts), len(flat)])
    return [part for start, end in spans for part in conjuncts_of(flat[start:end])]


def without_comments(sql: str) -> str:
    return TOKEN.sub(lambda token: " " * len(token[0]) if token["comment"] else token[0], sql)


def nested_terms(sql: str) -> list[Term]:
    open_terms = [Term(0, len(sql), "")]
    for token in TOKEN.finditer(sql):
        inner = open_terms[-1]
        is_field = bool(inner.parts) and inner.parts[-1].key == "."
        term = Term(token.start(), token.end(), "NAME" if is_field and token[0].isalpha() else token[0].upper())
        if term.key == CLOSERS.get(inner.key):
            inner.end, inner.parts = term.end, values_of(inner.parts)
            open_terms.pop()
            continue
        inner.parts.append(term)
        if term.key in CLOSERS:
            open_terms.append(term)
    return open_terms[0].parts


def values_of(terms: Sequence[Term]) -> list[Term]:
    """Joins the terms of each value, leaving keywords, commas and comparison operators between them."""
    joined: list[Term] = []
    for term in terms:
        is_operand = term.key not in KEYWORDS and re.match(r"""[\w'"`(\[]|\.\d""", term.key)
        if not (is_operand or term.key in ARITHMETIC):
            joined.append(term)
        elif joined and joined[-1].key == "value" and continues(joined[-1], term):
            joined[-1].parts.append(term)
            joined[-1].end = term.end
        else:
            joined.append(term if term.key == "*" else Term(term.start, term.end, "value", [term]))
    return joined


def continues(value: Term, term: Term) -> bool:
    last = value.parts[-1].key
    if last in ARITHMETIC or last == "INTERVAL" or term.key in (*ARITHMETIC, "(", "[", "FILTER"):
        return True
    is_interval = any(part.key == "INTERVAL" for part in value.parts)
    return (last in TYPED_LITERALS and term.key[0] in "'\"") or (
        is_interval and bool(INTERVAL_WORD.fullmatch(term.key))
    )


class ComparisonFinder:
    def __init__(self, sql: str) -> None:
        self._sql = sql

    def within(self, terms: Sequence[Term]) -> Iterator[Comparison]:
        for index, term in enumerate(terms):
            if term.key == "USING":
                yield from self._join_keys(terms, index)
            if term.key == "value":
                yield from self._test(term, [other for other in terms[index + 1 : index + 7] if other.key != "NOT"])
                yield from self._inside(term)

    def _test(self, left: Term, rest: Sequence[Term]) -> Iterator[Comparison]:
        keys = [term.key for term in rest]
        if left.parts[-1].key in ("ARRAY", "MAP", "STRUCT") and keys[:1] == ["<"]:
            return  # A type, in angle brackets.
        if keys[1:2] == ["value"] and keys[0] in EQUALITY | ORDER:
            yield from self._compared("order" if keys[0] in ORDER else "equality", [left, rest[1]])
        elif keys[:4] == ["IS", "DISTINCT", "FROM", "value"]:
            yield from self._compared("equality", [left, rest[3]])
        elif keys[:4] == ["BETWEEN", "value", "AND", "value"]:
            yield from self._compared("order", [left, rest[1]])
            yield from self._compared("order", [left, rest[3]])
        elif keys[:2] == ["IN", "value"] and (items := rest[1].parts[0]).key == "(":
            if is_query(items):
                fields = fields_of(left) or [left]
                for index, value in enumerate(fields):
                    yield Comparison("equality", (self._operand(value), self._operand(items, (index, len(fields)))))
            else:
                yield from self._compared("equality", [left, *items_of(items)])

    def _inside(self, value: Term) -> Iterator[Comparison]:
        for before, part in zip([value, *value.parts], value.parts):
            if part.key == "(" and before.key in FUNCTIONS:
                use, first = FUNCTIONS[before.key]
                yield from self._compared(use, items_of(part)[first:])
            elif part.key == "CASE" and part.parts:
                if part.parts[0].key == "value":
                    yield from self._compared("equality", [part.parts[0], *values_after(part, "WHEN")])
                yield from self._compared("result", values_after(part, "THEN", "ELSE"))
            yield from self.within(part.parts)

    def _compared(self, use: Use, values: Sequence[Term]) -> Iterator[Comparison]:
        """Rows such as `(a, b)` are compared field by field."""
        rows = list(map(fields_of, values))
        for column in zip(*rows) if all(rows) else [values]:
            yield Comparison(use, tuple(map(self._operand, column)))

    def _join_keys(self, terms: Sequence[Term], at: int) -> Iterator[Comparison]:
        """The left key may be that of any relation before the JOIN, so each word there is tried as its name."""
        keys = [term.key for term in terms[:at]]
        if "JOIN" not in keys or "FROM" not in keys or at + 1 == len(terms) or not terms[at + 1].parts:
            return
        first, join = (at - 1 - keys[::-1].index(word) for word in ("FROM", "JOIN"))
        names = [term.parts[-1] for term in [*terms[first:join], terms[at - 1]] if term.key == "value"]
        usable = [self._operand(name).sql for name in names if name.key not in {"(", *JOIN_WORDS}]
        span = (terms[at].start, terms[at + 1].end)
        for key in items_of(terms[at + 1].parts[0]):
            for left in usable[:-1]:
                sides = (Operand(*span, f"{side}.{self._operand(key).sql}") for side in (left, usable[-1]))
                yield Comparison("equality", tuple(sides), using=span)

    def _operand(self, term: Term, column: tuple[int, int] | None = None) -> Operand:
        text = self._sql[term.start : term.end]
        one_line = re.sub(rf"({TOKEN.pattern})|\s+", lambda piece: piece[1] or " ", text, flags=re.DOTALL)
        return Operand(term.start, term.end, one_line, column)


def is_query(bracket: Term) -> bool:
    return any(part.key in ("SELECT", "FROM") for part in bracket.parts)


def items_of(bracket: Term) -> list[Term]:
    """The items of a list in round brackets. One that is more than a value, such as a condition, is taken whole."""
    if bracket.key != "(" or is_query(bracket):
        return []
    items: list[list[Term]] = [[]]
    for part in bracket.parts:
        if part.key == ",":
            items.append([])
        else:
            items[-1].append(part)
    return [item[0] if len(item) == 1 else Term(item[0].start, item[-1].end, "value") for item in items if item]


def fields_of(value: Term) -> list[Term]:
    """None, unless it is a row such as `(a, b)`."""
    items = items_of(value.parts[0]) if len(value.parts) == 1 else []
    return items if len(items) > 1 else []


def values_after(case: Term, *words: str) -> list[Term]:
    """The branches of a CASE that are one value each."""
    following = [*(part.key for part in case.parts[2:]), "WHEN"]
    return [
        value
        for word, value, next_key in zip(case.parts, case.parts[1:], following)
        if word.key in words and value.key == "value" and next_key in ("WHEN", "THEN", "ELSE")
    ]
