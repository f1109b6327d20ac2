"""Guards the text columns that UNION, INTERSECT and EXCEPT pair with numbers. Without ANSI, Spark makes both text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .exact_text import exact_pattern, kind_of, when_inexact
from .identifiers import backticked
from .sql_operands import SET_OPERATORS, Term, Use, is_query, nested_terms, values_of, without_comments
from .sql_probes import Edit, probe_sql

ENDS_QUERY = {"ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET"}
Branch = tuple[int, int]


class SetOperation:
    def __init__(self, sql: str, branches: Sequence[Branch], use: Use) -> None:
        self._sql, self._branches, self._use = sql, branches, use

    def probe(self) -> list[Edit]:
        """Edits that make Spark give the columns of each branch."""
        rows = (f"typeof((SELECT struct(*) FROM ({self._sql[start:end]})))" for start, end in self._branches)
        start, end = self._branches[0]
        answer = f"concat_ws(chr(0), {', '.join(rows)})"
        return [(start, start, " SELECT * FROM ("), (end, end, f") WHERE {probe_sql(answer)} ")]

    def guards(self, answer: str) -> Iterator[Edit]:
        tables = list(map(columns_in, answer.split("\0")))
        kinds = ["".join(kind for _, kind in column) for column in zip(*tables)]
        for (start, end), columns in zip(self._branches, tables):
            names = [f"c{index}" for index in range(len(columns))]
            failures = [
                when_inexact(value, name, "of another SELECT", self._pattern(paired), is_ansi=True)
                for value, (name, kind), paired in zip(names, columns, kinds)
                if kind == "t" and re.search("[wf]", paired)
            ]
            if failures:
                items = ", ".join(f"{value} AS {backticked(name)}" for value, (name, _) in zip(names, columns))
                yield start, start, f" SELECT {items} FROM ("
                yield end, end, f") AS branch({', '.join(names)}) WHERE CASE {' '.join(failures)} ELSE true END "

    def _pattern(self, kinds: str) -> str:
        return exact_pattern(self._use, has_fraction="f" in kinds)


def columns_in(struct_type: str) -> list[tuple[str, str]]:
    """Each field's name and kind. Spark puts no quotes around the names."""
    fields, nested = struct_type[len("struct<") : -1], 1
    while nested:
        fields, nested = re.subn(r"(?:array|map|struct)<[^<>]*>", "nested", fields)
    found = re.findall(r"(?s)(.*?):([a-z][\w ]*(?:\(\d+(?:,\d+)?\))?)(?:,|$)", fields)
    return [(name, kind_of(type_name)) for name, type_name in found]


def set_operations_in(sql: str) -> list[SetOperation]:
    if not re.search("|".join(SET_OPERATORS), sql, re.IGNORECASE):
        return []
    flat = without_comments(sql)
    return list(operations_within(flat, values_of(nested_terms(flat))))


def operations_within(sql: str, terms: Sequence[Term]) -> Iterator[SetOperation]:
    kept = [term for term in terms if term.key not in ("ALL", "DISTINCT")]
    # The EXCEPT after a star is followed by names.
    cuts = [at for at, term in enumerate(kept[:-1]) if at and term.key in SET_OPERATORS and starts_query(kept[at + 1])]
    if cuts:
        first = next((term for term in kept[: cuts[0]] if term.key == "SELECT"), kept[cuts[0] - 1])
        stop = next((at for at in range(cuts[-1] + 2, len(kept)) if ends_query(kept[at : at + 2])), len(kept))
        starts = [first.start, *(kept[at + 1].start for at in cuts)]
        branches = list(zip(starts, (kept[at - 1].end for at in [*cuts, stop])))
        yield SetOperation(sql, branches, "result" if all(kept[at].key == "UNION" for at in cuts) else "equality")
    for term in terms:
        yield from operations_within(sql, term.parts)


def starts_query(term: Term) -> bool:
    return term.key == "SELECT" or (term.key == "value" and (is_query(term.parts[0]) or term.parts[0].key == "VALUES"))


def ends_query(terms: Sequence[Term]) -> bool:
    """A word such as `order` or `offset` may also be a column."""
    word, *rest = terms
    return word.key == "value" and word.parts[0].key in ENDS_QUERY and any(term.key in ("BY", "value") for term in rest)
