"""Keeps Spark from changing text that meets a number. It would convert it, and so find `007` equal to 7.

Text that spells its number exactly is left to Spark. Any other fails the run, naming what was compared.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Union

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from .errors import JobError
from .literals import sql_value
from .sql_operands import Comparison, Operand, Use, comparisons_in

Analyse = Callable[[list[str]], Union[DataFrame, str]]
"""Puts pieces of SQL where they are to be used. For a statement it gives Spark's error, or empty text."""

Piece = tuple[int, Comparison]
"""A comparison, with the index of the text that holds it."""

WHOLE_TYPES = ("tinyint", "smallint", "int", "bigint")
WHOLE_NUMBER = r"0|-?[1-9][0-9]{0,18}"
# A fraction or a decimal meets text as a double, which tells 15 digits apart.
FITS_DOUBLE = r"(?![^1-9]*[1-9](?:\.?[0-9]){15})"
FRACTIONS: dict[Use, str] = {
    "equality": r"-?(?:0|[1-9][0-9]*)(?:\.0|\.[0-9]*[1-9])?",
    "result": r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?",
    "order": r" *[-+]?[0-9]*\.?[0-9]*(?:[eE][-+]?[0-9]+)? *",
}
TEXT_LITERAL = re.compile(r"""'([^'\\]*)'|"([^"\\]*)\"""")
NEVER_CONVERTED = re.compile(r"'[A-Za-z _]*'|(?i:null|true|false|(date|timestamp) '[^']*')")
ADVICE = "Give both one type, with a schema or a cast."


def exact_comparisons(spark: SparkSession, texts: Sequence[str], analyse: Analyse) -> list[str]:
    """The texts, with a guard around each operand that is text and meets a number. Most come back unchanged."""
    pieces = [(at, found) for at, text in enumerate(texts) for found in comparisons_in(text) if may_convert(found)]
    edits = []
    # A USING clause can hold one probe at a time.
    batches = [[piece for piece in pieces if not piece[1].using], *([piece] for piece in pieces if piece[1].using)]
    for (at, comparison), kinds in (mixed for batch in batches for mixed in mixed_types(list(texts), batch, analyse)):
        edits += [(at, *edit) for edit in guards(comparison, kinds, is_ansi=is_ansi(spark))]
    # SQL that is wrong anyway gets Spark's error about what was written.
    return edited(texts, edits) if edits and not failure_of(analyse, list(texts)) else list(texts)


def inexact_comparison(spark: SparkSession, condition: str, analyse: Analyse) -> str | None:
    """A sentence on the first comparison in it that would need a guard."""
    pieces = [(0, found) for found in comparisons_in(condition) if may_convert(found)]
    for (_, comparison), kinds in mixed_types([condition], pieces, analyse):
        if any(guards(comparison, kinds, is_ansi=is_ansi(spark))):
            text, number = first_of(comparison, kinds, "t"), first_of(comparison, kinds, "wf")
            return f"{text} is text and {number} is a number, so 007 would be taken for 7."
    return None


def first_of(comparison: Comparison, kinds: dict[str, str], wanted: str) -> str:
    return next(operand.sql for operand in comparison.operands if kinds[shape_of(operand.sql)] in wanted)


def is_ansi(spark: SparkSession) -> bool:
    return spark.conf.get("spark.sql.ansi.enabled") == "true"


def kind_of(type_name: str) -> str:
    """`t` for text, `w` for a whole number, `f` for a fraction, and `o` for any other type."""
    if type_name in WHOLE_TYPES:
        return "w"
    return "f" if re.match("float|double|decimal", type_name) else "t" if type_name.startswith("string") else "o"


def kind_sql(operand: Operand) -> str:
    """`kind_of`, for Spark to work out."""
    value = operand.sql
    if operand.column:
        index, count = operand.column
        value = f"(SELECT c{index} FROM {value} AS subquery({', '.join(column_names(count))}))"
    name = f"typeof({value})"
    whole = ", ".join(map(sql_value, WHOLE_TYPES))
    return (
        f"CASE WHEN {name} IN ({whole}) THEN 'w' WHEN {name} RLIKE '^(float|double|decimal)' THEN 'f' "
        f"WHEN {name} RLIKE '^string' THEN 't' ELSE 'o' END"
    )


def column_names(count: int) -> list[str]:
    return [f"c{index}" for index in range(count)]


def exact_text(use: Use, *, has_fraction: bool) -> str:
    """A pattern, the same in Java and Python, of the text that is exactly the number that it is read as."""
    return FITS_DOUBLE + FRACTIONS[use] if has_fraction else WHOLE_NUMBER


def may_convert(comparison: Comparison) -> bool:
    """Spares Spark the question for the commonest conditions, such as `status = 'paid'` and `qty > 0`."""
    texts = [operand.sql for operand in comparison.operands]
    if comparison.use == "order" and any(re.fullmatch(r"-?[0-9]{1,18}", text) for text in texts):
        return False
    return len({shape_of(text) for text in texts if not NEVER_CONVERTED.fullmatch(text)}) > 1


def shape_of(sql: str) -> str:
    """The same for literals of one type, of which a list may hold thousands."""
    if re.fullmatch(r"-?[0-9]{1,18}", sql):
        return "0"
    return (
        re.sub(r"'(?:\\.|[^'\\])*'", "''", sql) if re.match(r"'|CAST\('", sql) else re.sub(r"^-?[0-9.]+$", "0.0", sql)
    )


def distinct_operands(comparison: Comparison) -> list[Operand]:
    return list({shape_of(operand.sql): operand for operand in comparison.operands}.values())


def mixed_types(texts: list[str], pieces: list[Piece], analyse: Analyse) -> Iterator[tuple[Piece, dict[str, str]]]:
    """The comparisons of text with numbers, each with the kind of every shape of operand in it."""
    while pieces:
        probes = [(at, *edit) for number, (at, found) in enumerate(pieces) for edit in probe(number, found)]
        failure = failure_of(analyse, edited(texts, probes))
        found = re.search(r"(?i)mixed_(\d+)_([twfo]+)\b", failure)
        if not found:
            break
        piece = pieces.pop(int(found[1]))
        yield piece, dict(zip((shape_of(operand.sql) for operand in distinct_operands(piece[1])), found[2].lower()))
    else:
        return
    # What only looked like a comparison, as the assignment after SET does, must not hide the others.
    if failure and len(pieces) > 1 and not failure_of(analyse, texts):
        yield from mixed_types(texts, pieces[: len(pieces) // 2], analyse)
        yield from mixed_types(texts, pieces[len(pieces) // 2 :], analyse)


def probe(number: int, comparison: Comparison) -> list[tuple[int, int, str]]:
    """Edits that make the analysis fail, naming the operands' kinds, if text meets a number.

    Spark has no call that gives the type of a value inside a query. But it works out the schema of `from_json` while
    it analyses, and quotes one that it cannot read.
    """
    kinds = f"concat({', '.join(map(kind_sql, distinct_operands(comparison)))})"
    schema = f"IF({kinds} RLIKE 't.*[wf]|[wf].*t', concat('x mixed_', '{number}_', {kinds}), 'x int')"
    test, first = f"from_json('', {schema}) IS NULL", comparison.operands[0]
    if comparison.using:
        return [(*comparison.using, f" ON {test}")]
    return [(first.start, first.start, f" IF({test}, NULL, "), (first.end, first.end, ")")]


def failure_of(analyse: Analyse, texts: list[str]) -> str:
    logging.disable(logging.ERROR)  # PySpark logs each error that it raises.
    try:
        answer = analyse(texts)
        if isinstance(answer, str):
            return answer
        _ = answer.select("*").schema  # Over Connect, a filter's own schema is its input's, and is never asked for.
        return ""
    except PySparkException as error:
        return str(error)
    finally:
        logging.disable(logging.NOTSET)


def guards(comparison: Comparison, kinds: dict[str, str], *, is_ansi: bool) -> Iterator[tuple[int, int, str]]:
    has_fraction = "f" in kinds.values()
    # Text is put in order with whole numbers exactly, and without ANSI a result is made text.
    if (comparison.use == "order" and not has_fraction) or (comparison.use == "result" and not is_ansi):
        return
    pattern = exact_text(comparison.use, has_fraction=has_fraction)
    number = first_of(comparison, kinds, "wf")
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
        if operand.column:
            names = column_names(operand.column[1])
            items = ", ".join(f"{guard}{name} END" if name == value else name for name in names)
            yield operand.start, operand.start, f"(SELECT {items} FROM "
            yield operand.end, operand.end, f" AS subquery({', '.join(names)}))"
        else:
            yield operand.start, operand.start, guard
            yield operand.end, operand.end, " END "
        has_failing_literal |= bool(literal) and is_ansi


def when_inexact(value: str, name: str, number: str, pattern: str, *, is_ansi: bool) -> str:
    """The branch of a CASE that fails on text that is not exactly a number. Without ANSI, words are merely NULL."""
    converts = "" if is_ansi else f" AND try_cast({value} AS DOUBLE) IS NOT NULL"
    opening = sql_value(f'{name} is text and meets the number {number}, but "')
    ending = sql_value(f'" is not exactly a number, and could be taken for another. {ADVICE}')
    whole = sql_value(rf"^(?:{pattern})\z")
    return f"WHEN NOT ({value}) RLIKE {whole}{converts} THEN raise_error(concat({opening}, {value}, {ending}))"


def edited(texts: Sequence[str], edits: Sequence[tuple[int, int, int, str]]) -> list[str]:
    """Each edit is a text's index, a range in it and what takes its place."""
    results = list(texts)
    for at in {edit[0] for edit in edits}:
        parts, position = [], 0
        for _, start, end, replacement in sorted((edit for edit in edits if edit[0] == at), key=lambda edit: edit[1]):
            parts += [texts[at][position:start], replacement]
            position = end
        results[at] = "".join([*parts, texts[at][position:]])
    return results
