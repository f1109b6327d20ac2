"""Asks Spark about values inside SQL, for which it has no call of its own.

It works out the schema of a `from_json` while it analyses, wherever that stands, and quotes one that it cannot read.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Sequence
from typing import Union

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame

Analyse = Callable[[list[str]], Union[DataFrame, str]]
"""Puts pieces of SQL where they are to be used. For a statement it gives Spark's error, or empty text."""

Edit = tuple[int, int, str]
"""A range of a text, and what takes its place."""


def probe_sql(answer: str, *, when: str = "true") -> str:
    """A condition whose analysis fails with the text that `answer` gives. Both may ask only for types."""
    return f"from_json('', IF({when}, concat('x answer_', hex({answer})), 'x int')) IS NULL"


def answer_in(failure: str) -> str | None:
    found = re.search(r"(?i)\banswer_((?:[0-9a-f]{2})+)\b", failure)
    return bytes.fromhex(found[1]).decode() if found else None


def failure_of(analyse: Analyse, texts: Sequence[str]) -> str:
    logging.disable(logging.ERROR)  # PySpark logs each error that it raises.
    try:
        analysed = analyse(list(texts))
        if isinstance(analysed, str):
            return analysed
        _ = analysed.select("*").schema  # Over Connect, a filter takes its input's schema without asking.
        return ""
    except PySparkException as error:
        return str(error)
    finally:
        logging.disable(logging.NOTSET)


def edited(texts: Sequence[str], edits: Sequence[tuple[int, Edit]]) -> list[str]:
    """Each edit comes with the index of its text."""
    results = list(texts)
    for at in {index for index, _ in edits}:
        parts, position = [], 0
        for start, end, replacement in sorted((edit for index, edit in edits if index == at), key=lambda edit: edit[0]):
            parts += [texts[at][position:start], replacement]
            position = end
        results[at] = "".join([*parts, texts[at][position:]])
    return results
