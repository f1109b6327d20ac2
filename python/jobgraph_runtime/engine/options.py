"""The `options` of a source or destination."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Optional

GivenOptions = Optional[Mapping[str, Any]]


class Options(dict[str, str]):
    """Options as Spark takes them: values are text, and names match in any letter case."""

    def __init__(self, given: GivenOptions = None) -> None:
        for name, value in (given or {}).items():
            if value is not None:
                self[name] = str(value).lower() if isinstance(value, bool) else str(value)

    def find(self, *names: str) -> str | None:
        """The value under any of these names."""
        wanted = [name.lower() for name in names]
        return next((value for name, value in self.items() if name.lower() in wanted), None)

    def flag(self, name: str, default: bool = False) -> bool:
        return (self.find(name) or str(default)).lower() == "true"

    def without(self, *names: str) -> Options:
        unwanted = [name.lower() for name in names]
        return Options({name: value for name, value in self.items() if name.lower() not in unwanted})

    def over(self, defaults: Mapping[str, Any]) -> Options:
        """These options, and the defaults that they do not replace."""
        return Options({**Options(defaults).without(*self), **self})
