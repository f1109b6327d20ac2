"""Keeps Spark from changing text that meets a number. It would convert it, and so find `007` equal to 7.

Text that spells its number exactly is left to Spark. Any other fails the run, naming what was compared.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pyspark.sql import SparkSession

from .errors import JobError
from .exact_text import ADVICE, exact_pattern, kind_sql, when_inexact
from .set_operations import set_operations_in
from .settings import is_ansi
from .sql_operands import Comparison, Operand, comparisons_in
from .sql_probes import Analyse, Edit, answer_in, edited, failure_of, probe_sql

Piece = tuple[int, Comparison]
"""A comparison, with the index of the text that holds it."""

Kinds = dict[str, str]
"""The `kind_of` each `shape_of` operand in a comparison."""

TEXT_LITERAL = re.compile(r"""'([^'\\]*)'|"([^"\\]*)\"""")
NEVER_CONVERTED = re.compile(r"'[A-Za-z _]*'|(?i:null|true|false|(date|timestamp) '[^']*')")


def exact_comparisons(spark: SparkSession, texts: Sequence[str], analyse: Analyse) -> list[str]:
    """The texts, with a guard around each operand that is text and meets a number. Most come back unchanged."""
    # Where an operand ends its branch, its guard must close first.
    edits = [
        (at, edit)
        for (at, comparison), kinds in mixed_comparisons(texts, analyse)
        for edit in guards(comparison, kinds, is_ansi=is_ansi(spark))
    ]
    for at, text in enumerate(texts):
        for operation in set_operations_in(text):
            answer = answer_in(failure_of(analyse, edited(texts, [(at, edit) for edit in operation.probe()])))
            if answer and is_ansi(spark):
                edits += [(at, edit) for edit in operation.guards(answer)]
    return edited(texts, edits)


def inexact_comparison(spark: SparkSession, condition: str, analyse: Analyse) -> str | None:
    """A sentence on the first comparison in it that would need a guard."""
    for (_, comparison), kinds in mixed_comparisons([condition], analyse):
        if any(guards(comparison, kinds, is_ansi=is_ansi(spark))):
            text, number = first_of(comparison, kinds, "t"), first_of(comparison, kinds, "wf")
            return f"{text} is text and {number} is a number, so 007 would be taken for 7."
    return None


def mixed_comparisons(texts: Sequence[str], analyse: Analyse) -> Iterator[tuple[Piece, Kinds]]:
    pieces = [(at, found) for at, text in enumerate(texts) for found in comparisons_in(text) if may_convert(found)]
    # A USING clause can hold one probe at a time.
    for batch in [[piece for piece in pieces if not piece[1].using], *([piece] for piece in pieces if piece[1].using)]:
        yield from mixed_among(batch, texts, analyse)


def mixed_among(pieces: list[Piece], texts: Sequence[str], analyse: Analyse) -> Iterator[tuple[Piece, Kinds]]:
    """One analysis settles all that are not mixed, and each that is takes one more."""
    while pieces:
        probes = [(at, edit) for number, (at, found) in enumerate(pieces) for edit in probe(number, found)]
        failure = failure_of(analyse, edited(texts, probes))
        if answer := answer_in(failure):
            number, kinds = answer.split()
            piece = pieces.pop(int(number))
            yield piece, dict(zip(operands_by_shape(piece[1]), kinds))
            continue
        # What only looked like a comparison, as the assignment after SET does, must not hide the others.
        if failure and len(pieces) > 1 and not re.search("PARSE_SYNTAX|UNRESOLVED_", failure_of(analyse, texts)):
            yield from mixed_among(pieces[: len(pieces) // 2], texts, analyse)
            yield from mixed_among(pieces[len(pieces) // 2 :], texts, analyse)
        return


def may_convert(comparison: Comparison) -> bool:
    """Spares Spark the question for the commonest conditions, such as `status = 'paid'` and `qty > 0`."""
    texts = [operand.sql for operand in comparison.operands]
    if comparison.use == "order" and any(shape_of(text) == "0" for text in texts):
        return False
    return len({shape_of(text) for text in texts if not NEVER_CONVERTED.fullmatch(text)}) > 1


def shape_of(sql: str) -> str:
    """The same for literals of one type, of which a list may hold thousands."""
    if re.fullmatch(r"-?[0-9]{1,18}", sql):
        return "0"
    if re.match(r"'|CAST\('", sql):
        return re.sub(r"'(?:\\.|[^'\\])*'", "''", sql)
    return re.sub(r"^-?[0-9.]+$", "0.0", sql)


def operands_by_shape(comparison: Comparison) -> dict[str, Operand]:
    return {shape_of(operand.sql): operand for operand in comparison.operands}


def first_of(comparison: Comparison, kinds: Kinds, wanted: str) -> str:
    return next(operand.sql for operand in comparison.operands if kinds[shape_of(operand.sql)] in wanted)


def probe(number: int, comparison: Comparison) -> list[Edit]:
    """Edits that make Spark give this number and the operands' kinds, if text meets a number."""
    kinds = f"concat({', '.join(kind_sql(value_of(operand)) for operand in operands_by_shape(comparison).values())})"
    test = probe_sql(f"concat('{number} ', {kinds})", when=f"{kinds} RLIKE 't.*[wf]|[wf].*t'")
    if comparison.using:
        return [(*comparison.using, f" ON {test}")]
    first = comparison.operands[0]
    return [(first.start, first.start, f" IF({test}, NULL, "), (first.end, first.end, ")")]


def value_of(operand: Operand) -> str:
    if not operand.column:
        return operand.sql
    index, count = operand.column
    return f"(SELECT c{index} FROM {operand.sql} AS subquery({', '.join(column_names(count))}))"


def column_names(count: int) -> list[str]:
    return [f"c{index}" for index in range(count)]


def guards(comparison: Comparison, kinds: Kinds, *, is_ansi: bool) -> Iterator[Edit]:
    has_fraction = "f" in kinds.values()
    # Text is put in order with whole numbers exactly, and without ANSI a result is made text.
    if (comparison.use == "order" and not has_fraction) or (comparison.use == "result" and not is_ansi):
        return
    pattern, number = exact_pattern(comparison.use, has_fraction=has_fraction), first_of(comparison, kinds, "wf")
    has_failing_literal = False  # One is enough, in a list of thousands.
    for operand in comparison.operands:
        literal = TEXT_LITERAL.fullmatch(operand.sql)
        if kinds[shape_of(operand.sql)] != "t":
            continue
        if literal and (has_failing_literal or re.fullmatch(pattern, literal[1] or literal[2] or "")):
            continue
        if comparison.using:
            raise JobError(f"In this join {operand.sql} is text, and {number} is a number. {ADVICE}")
        value = f"c{operand.column[0]}" if operand.column else operand.sql
        guard = f" CASE {when_inexact(value, operand.sql, number, pattern, is_ansi=is_ansi)} ELSE "
        before, after = guard, " END "
        if operand.column:
            names = column_names(operand.column[1])
            items = ", ".join(f"{guard}{name} END" if name == value else name for name in names)
            before, after = f"(SELECT {items} FROM ", f" AS subquery({', '.join(names)}))"
        yield operand.start, operand.start, before
        yield operand.end, operand.end, after
        has_failing_literal |= bool(literal) and is_ansi
