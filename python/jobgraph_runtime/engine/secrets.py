"""Secrets, which are masked in all that a run prints: whole, cut short, in another letter case or encoded."""

from __future__ import annotations

import base64
import json
import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from .errors import JobError
from .literals import sql_text

FIXED_WORDS = ("type", "node", "state", "status", "severity")
"""The keys of an event whose values are never data."""

# A shorter part of a secret may as well be an ordinary word, unless it mixes letters with digits.
SHORTEST_PART = 12
SHORTEST_MIXED_PART = 6
SHORTEST_CUT_PART = 3
ELLIPSIS = re.compile(r"\.\.\.|…")


class Secrets:
    def __init__(self) -> None:
        self._values: set[str] = set()
        self._parts: set[str] = set()
        """In lower case."""

    def from_environment(self, name: str) -> str:
        value = os.environ.get(name)
        if value is None:
            raise JobError(f"The environment variable {name} is not set where the job runs. Set it and run again.")
        self.add(value)
        return value

    def add(self, value: str) -> None:
        if value and value not in self._values:
            spellings = {value, quote(value, safe=""), quote_plus(value), sql_text(value), json.dumps(value)[1:-1]}
            self._values |= spellings
            self._parts.update(part for form in (*spellings, *encodings(value)) for part in parts_of(form))

    def mask(self, value: Any) -> Any:
        """Text, or a structure of it, without the values that have been given out."""
        if not self._values:
            return value
        if isinstance(value, str):
            return masked(value, [*self._wholes_in(value), *self._parts_in(value), *self._cut_ends_in(value)])
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        if isinstance(value, dict):
            return {key: item if key in FIXED_WORDS else self.mask(item) for key, item in value.items()}
        return value

    def _wholes_in(self, text: str) -> Iterator[tuple[int, int]]:
        for value in self._values:
            if value in text:
                yield from (found.span() for found in re.finditer(re.escape(value), text))

    def _parts_in(self, text: str) -> Iterator[tuple[int, int]]:
        for start in range(len(text) - SHORTEST_MIXED_PART + 1):
            for end in (start + SHORTEST_MIXED_PART, start + SHORTEST_PART):
                if text[start:end].lower() in self._parts:
                    yield start, end

    def _cut_ends_in(self, text: str) -> Iterator[tuple[int, int]]:
        """The start of a value before an ellipsis, or its end after one, as Spark's tables and excerpts leave them."""
        for dots in ELLIPSIS.finditer(text):
            for length in range(SHORTEST_CUT_PART, SHORTEST_PART):
                before = text[max(dots.start() - length, 0) : dots.start()]
                after = text[dots.end() : dots.end() + length]
                if len(before) == length and any(value.startswith(before) for value in self._values):
                    yield dots.start() - length, dots.start()
                if len(after) == length and any(value.endswith(after) for value in self._values):
                    yield dots.end(), dots.end() + length


def encodings(value: str) -> list[str]:
    """What Spark's functions, and its way of showing bytes, make of it. Base64 depends on the bytes that come first."""
    if len(value) < SHORTEST_MIXED_PART:
        return []
    data = os.fsencode(value)
    return [value[::-1], data.hex(), data.hex(" "), *(base64.b64encode(data[skip:]).decode() for skip in range(3))]


def parts_of(form: str) -> Iterator[str]:
    """The pieces by which any longer piece of it is known."""
    for start in range(len(form)):
        long, short = form[start : start + SHORTEST_PART], form[start : start + SHORTEST_MIXED_PART]
        if len(long) == SHORTEST_PART:
            yield long.lower()
        if len(short) == SHORTEST_MIXED_PART and re.search(r"\d", short) and re.search(r"[^\W\d_]", short):
            yield short.lower()


def masked(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, position = [], -1
    for start, end in sorted(spans):
        if start > position:
            pieces += [text[max(position, 0) : start], "***"]
        position = max(position, end)
    return "".join([*pieces, text[max(position, 0) :]])
