"""Searches the text of JSON files for what Spark's parser would drop or change without a word."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...engine.errors import JobError
from ...engine.literals import sql_value
from ..listing import file_name
from ..row_guard import excerpt_sql
from ..text.files import TextFiles, TextSample
from ..text.profiling import fits_double_sql

KEY = r'(?<!\\)"((?:[^"\\]++|\\.)*+)"\s*+:\s*+'
EMPTY_OBJECT = r"[\[\s]*+\{\s*+\}"
IN_ARRAY = ""
"""Stands for the key of a value in an array."""


@dataclass
class NumberDigits:
    fits_double: bool = True
    whole: int = 0
    scale: int = 0


@dataclass
class JsonFindings:
    """Keys, by their name alone."""

    blank: set[str] = field(default_factory=set)
    empty_object: set[str] = field(default_factory=set)
    respelled: set[str] = field(default_factory=set)
    """Declared names in another letter case."""
    numbers: dict[str, NumberDigits] = field(default_factory=lambda: defaultdict(NumberDigits))


@dataclass
class JsonScan:
    files: TextFiles
    sample: TextSample
    is_document: bool
    is_strict: bool
    """Whether each line or document must be one value."""

    @property
    def texts(self) -> DataFrame:
        return self.files.text(whole_files=self.is_document)

    def find(self, *kinds: str, declared: Sequence[str] = (), every_number: bool = False) -> JsonFindings:
        """One pass for these findings. Unless asked, it measures only numbers that may be too long for a double."""
        number = r"-?\d[\d.]" + ("*+" if every_number else "{15,}+") + r"(?:[eE][-+]?\d++)?"
        names = "|".join(map(re.escape, declared))
        # Most quotes start no key, and are spared the comparison with every name.
        respelled = rf'"(?=[^"]*"\s*:)(?!(?:{names})")(?iu:{names})"\s*:'
        # For each kind, a cheap sign of it, and its regex.
        searches = {
            "number": (r"\d" if every_number else r"[\d.]{16}", rf"(?:{KEY}|[\[,]\s*+){number}"),
            "blank": ('""', rf'(?:{KEY}|[\[,]\s*+)""'),
            "empty_object": (r"\{\s*\}", KEY + EMPTY_OBJECT),
            "respelled": (respelled, respelled),
        }
        is_checked = not self.is_strict or (self.sample.is_all and self.check_sample())
        lists = [
            f"IF({has_sign_sql(sign)}, "
            f"transform(regexp_extract_all(value, {sql_value(regex)}, 0), text -> array('{kind}', text)), array())"
            for kind, (sign, regex) in searches.items()
            if kind in kinds and (not self.sample.is_all or re.search(sign, self.sample.text))
        ]
        if not is_checked:
            second = f"array(array('second', '', {excerpt_sql('value')}, _file))"
            lists.append(f"IF({has_second_value_sql()}, {second}, array())")
        return self.summarise(f"explode(concat({', '.join(lists)})) AS found") if lists else JsonFindings()

    def summarise(self, found: str) -> JsonFindings:
        rows = self.texts.selectExpr(found).selectExpr(
            "found[0] AS kind",
            f"regexp_extract(found[1], {sql_value(KEY)}, 1) AS key",
            "regexp_extract(found[1], '[-+.0-9eE]*$', 0) AS number",
            "slice(found, 3, 2) AS place",
        )
        exponent = "coalesce(try_cast(nullif(regexp_extract(number, '[eE](.*)', 1), '') AS INT), 0)"
        measures = (
            "min(place)",
            f"bool_and({fits_double_sql('number')})",
            f"max(length(regexp_extract(number, '^-?0*([0-9]*)', 1)) + {exponent})",
            f"max(length(regexp_extract(number, '[.]([0-9]*[1-9])', 1)) - {exponent})",
        )
        findings = JsonFindings()
        for kind, key, place, *digits in rows.groupBy("kind", "key").agg(*map(F.expr, measures)).collect():
            if kind == "second":
                raise self.error(f"{file_name(place[1])} is not one valid JSON value where it starts {place[0]!r}.")
            if kind == "number":
                findings.numbers[key_name(key)] = NumberDigits(*digits)
            else:
                getattr(findings, kind).add(key_name(key))
        return findings

    def check_sample(self) -> bool:
        """Refuses invalid JSON by its line and column. False where Spark, which takes single quotes, must judge."""
        text = self.sample.text
        for line, part in enumerate([text] if self.is_document else re.split(r"\r\n|\r|\n", text)):
            try:
                json.loads(part.strip().removesuffix(",") or "{}")
            except (ValueError, RecursionError) as error:
                if not isinstance(error, json.JSONDecodeError) or "'" in part:
                    return False
                place = f"line {line + error.lineno}, column {error.colno}"
                raise self.error(f"{self.sample.file} is not valid JSON at {place}: {error.msg}.") from None
        return True

    def error(self, fault: str) -> JobError:
        context = self.files.context
        ending = ", or change the option multiLine." if context.options.find("multiLine") else "."
        return context.error(f"{fault} Save it as one array, or as one object on each line{ending}", "path")


def has_sign_sql(regex: str) -> str:
    is_literal = re.escape(regex) == regex
    return f"contains(value, {sql_value(regex)})" if is_literal else f"value RLIKE {sql_value(regex)}"


def has_second_value_sql() -> str:
    """Spark reads the first value of a line or document, and drops whatever follows it."""
    values = r"regexp_replace(regexp_replace(value, ',\\s*\\z', ''), 'NaN|Infinity', '0')"
    opens_again = "(contains(substring(value, 2), '{') OR contains(value, '['))"  # Spares flat objects the regex.
    follows_end = r"value RLIKE '[}\\]][\\s,]*[{\\[]'"
    return f"{opens_again} AND {follows_end} AND NOT json_array_length('[' || {values} || ']') <=> 1"


def key_name(key: str) -> str:
    try:
        return str(json.loads(f'"{key}"'))
    except ValueError:
        return key
