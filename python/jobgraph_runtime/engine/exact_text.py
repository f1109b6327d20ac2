"""Which text is exactly the number that Spark reads it as, and SQL that fails on any other."""

from __future__ import annotations

import re

from .literals import sql_value
from .sql_operands import Use

WHOLE_TYPES = ("tinyint", "smallint", "int", "bigint")
WHOLE_NUMBER = r"0|-?[1-9][0-9]{0,18}"
# A fraction or a decimal meets text as a double, which tells 15 digits apart.
FITS_DOUBLE = r"(?![^1-9]*[1-9](?:\.?[0-9]){15})"
FRACTIONS: dict[Use, str] = {
    "equality": r"-?(?:0|[1-9][0-9]*)(?:\.0|\.[0-9]*[1-9])?",
    "result": r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?",
    "order": r" *[-+]?[0-9]*\.?[0-9]*(?:[eE][-+]?[0-9]+)? *",
}
ADVICE = "Give both one type, with a schema or a cast."


def kind_of(type_name: str) -> str:
    """`t` for text, `w` for a whole number, `f` for a fraction, and `o` for any other type."""
    if type_name in WHOLE_TYPES:
        return "w"
    return "f" if re.match("float|double|decimal", type_name) else "t" if type_name.startswith("string") else "o"


def kind_sql(value: str) -> str:
    """`kind_of` a value's type, for Spark to work out."""
    name, whole = f"typeof({value})", ", ".join(map(sql_value, WHOLE_TYPES))
    return (
        f"CASE WHEN {name} IN ({whole}) THEN 'w' WHEN {name} RLIKE '^(float|double|decimal)' THEN 'f' "
        f"WHEN {name} RLIKE '^string' THEN 't' ELSE 'o' END"
    )


def exact_pattern(use: Use, *, has_fraction: bool) -> str:
    """It reads the same in Java and in Python."""
    return FITS_DOUBLE + FRACTIONS[use] if has_fraction else WHOLE_NUMBER


def when_inexact(value: str, name: str, number: str, pattern: str, *, is_ansi: bool) -> str:
    """The branch of a CASE that fails on text that is not exactly a number. Without ANSI, words are merely NULL."""
    converts = "" if is_ansi else f" AND try_cast({value} AS DOUBLE) IS NOT NULL"
    opening = sql_value(f'{name} is text and meets the number {number}, but "')
    ending = sql_value(f'" is not exactly a number, and could be taken for another. {ADVICE}')
    whole = sql_value(rf"^(?:{pattern})\z")
    return f"WHEN NOT ({value}) RLIKE {whole}{converts} THEN raise_error(concat({opening}, {value}, {ending}))"
