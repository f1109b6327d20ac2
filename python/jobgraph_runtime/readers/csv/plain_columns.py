"""The type that each column of a CSV file is expected to have, and the spellings that a bare cast reads as meant."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pyspark.sql.types import DataType, DecimalType

from ..text.profiling import WORD_START
from ..text.usual_spellings import BIGINT, BOOLEAN, DATE, DOUBLE, INT, TIMESTAMP, Spelling

WORD = re.compile(rf"{WORD_START}|[0-9]+[A-DF-Za-df-z]")
"""Starts no number, date, amount or boolean."""
FRACTION = r"-?\d+(?:\.\d+(?:[eE][-+]?\d+)?)?"
WHOLE_DIGITS = {"tinyint": 2, "smallint": 4}


@dataclass
class PlainColumn:
    type: str = "string"
    regex: str | None = None
    """None for any text."""


def inferred_column(values: list[str], *, are_all: bool) -> PlainColumn | None:
    """None where these, the column's first values, leave its type open."""
    for spelling in INT, BIGINT, DOUBLE, BOOLEAN, DATE, TIMESTAMP:
        if spelling.fits(values):
            return PlainColumn(spelling.type, spelling.regex)
    words = list(filter(WORD.match, values))
    # A single word may stand for missing values, above numbers that would call for a warning.
    is_text = len(words) * 2 > len(values) and (are_all or len(set(words)) > 1)
    return PlainColumn() if is_text else None


def declared_column(type: DataType, values: list[str], separator: str, *, is_exact: bool) -> PlainColumn | None:
    """None for a type, or a decimal mark, that needs a closer look."""
    name = type.simpleString()
    spellings: list[Spelling] = [INT, BIGINT, BOOLEAN, DATE, TIMESTAMP]
    regexes = {spelling.type: spelling.regex for spelling in spellings} | {"timestamp_ntz": TIMESTAMP.regex}
    regexes |= {name: whole_number(digits) for name, digits in WHOLE_DIGITS.items()}
    # Between semicolons, a point may separate thousands.
    if separator != ";" or DOUBLE.fits(values):
        regexes |= dict.fromkeys(["float", "double"], DOUBLE.regex if is_exact else FRACTION)
        if isinstance(type, DecimalType):
            fraction = rf"(?:\.\d{{1,{type.scale}}})?" if type.scale else ""
            regexes[name] = whole_number(type.precision - type.scale) + fraction
    return PlainColumn(name, regexes.get(name)) if name in {*regexes, "string"} else None


def whole_number(digits: int) -> str:
    return rf"-?(?:[1-9]\d{{0,{digits - 1}}}|0)" if digits else "-?0"
