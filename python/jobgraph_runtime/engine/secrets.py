"""Values from the environment, which are masked in all that a run prints."""

from __future__ import annotations

import os
import re
from typing import Any
from urllib.parse import quote, quote_plus

from .errors import JobError
from .literals import sql_text

FIXED_WORDS = ("type", "node", "state", "status", "severity")
"""The keys of an event whose values are never data."""


class Secrets:
    def __init__(self) -> None:
        self._values: set[str] = set()

    def from_environment(self, name: str) -> str:
        value = os.environ.get(name)
        if value is None:
            raise JobError(f"The environment variable {name} is not set where the job runs. Set it and run again.")
        self._values |= {value, quote(value, safe=""), quote_plus(value), sql_text(value)} - {""}
        return value

    def mask(self, value: Any) -> Any:
        """Text, or a structure of it, without the values that have been given out."""
        if not self._values:
            return value
        if isinstance(value, str):
            return re.sub("|".join(map(re.escape, sorted(self._values, key=len, reverse=True))), "***", value)
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        if isinstance(value, dict):
            return {key: item if key in FIXED_WORDS else self.mask(item) for key, item in value.items()}
        return value
