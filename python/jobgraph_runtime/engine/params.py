"""Parameters: their declarations, and reading their values from the command line."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from .errors import JobError
from .values import path_part, plain_text


@dataclass
class Param:
    name: str
    type: str | None = None
    default: Any = None
    required: bool = True
    in_path: bool = False
    """Whether it is part of a destination's path."""
    secret: bool = False


def read_params(declared: Sequence[Param], texts: Sequence[str], given: Mapping[str, Any]) -> dict[str, Any]:
    """Each parameter's typed value: from a `name=value` text, else from `given`, else its default."""
    if not isinstance(given, Mapping):
        raise JobError('The file of parameters must hold one JSON object, such as {"day": "2026-01-31"}.')
    for text in texts:
        if "=" not in text:
            raise JobError(f'Write a parameter as name=value, not "{text}".')
    typed_in = {name.strip(): value for name, _, value in (text.partition("=") for text in texts)}
    names = [param.name for param in declared]
    for name in typed_in.keys() - names:
        raise JobError(f'The job has no parameter "{name}". It has: {", ".join(names) or "none"}.')
    values = {}
    for param in declared:
        value = typed_in.get(param.name, given.get(param.name))
        value = param.default if value is None else value
        if value is None and (param.required or param.in_path):
            raise JobError(f'The parameter "{param.name}" has no value. Give it one, or declare a default.')
        values[param.name] = None if value is None else param_value(param, value, guess=param.name in typed_in)
        if param.in_path:
            path_part(values[param.name], param.name)
    return values


def param_value(param: Param, value: Any, *, guess: bool) -> Any:
    """`guess` says that the value was typed on a command line, where everything is text."""
    kind = param.type or type_of_value(value if param.default is None else param.default)
    if guess and param.type is None and param.default is None:
        return read_list(value, None) if re.fullmatch(r"\[.*\]", value) else guess_value(value)
    readers: dict[str, tuple[Callable[[str], Any], str]] = {
        "string": (str, "text"),
        "integer": (int, "a whole number"),
        "number": (read_number, "a number such as 1.5"),
        "boolean": (lambda text: {"true": True, "1": True, "false": False, "0": False}[text.lower()], "true or false"),
        "date": (lambda text: datetime.strptime(text, "%Y-%m-%d").date(), "a date written like 2026-01-31"),
        "timestamp": (lambda text: datetime.fromisoformat(text.replace("Z", "+00:00")), "like 2026-01-31 23:59:00"),
    }
    read, expected = readers.get(kind, (str, "a list such as a,b or [1, 2]"))
    try:
        if kind == "list":
            return read_list(value, param.default)
        if isinstance(value, (list, dict)):
            raise ValueError
        return read(plain_text(value) if kind == "string" else plain_text(value).strip())
    except (ValueError, KeyError, ArithmeticError):
        raise JobError(f'The parameter "{param.name}" must be {expected}, not {json.dumps(value)}.') from None


def type_of_value(value: Any) -> str:
    return {bool: "boolean", int: "number", float: "number", list: "list"}.get(type(value), "string")


def read_number(text: str) -> int | Decimal:
    number = Decimal(text)
    if not number.is_finite():
        raise ValueError
    return int(text) if re.fullmatch(r"[-+]?\d+", text) else number


def guess_value(text: str) -> Any:
    """A boolean or a number where that changes nothing: 007 stays text."""
    if text in ("true", "false"):
        return text == "true"
    return read_number(text) if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", text) else text


def read_list(value: Any, default: Any) -> list[Any]:
    if isinstance(value, str) and not value.lstrip().startswith("["):
        texts = [item.strip() for item in value.split(",")] if value.strip() else []
        guessed = [guess_value(text) for text in texts]
        like = [*guessed, *(default if isinstance(default, list) else [])]
        return texts if any(isinstance(item, str) for item in like) else guessed
    try:
        items = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise JobError(f'{value} is not a JSON list. Write it like ["a", "b"], or as a,b.') from None
    items = items if isinstance(items, list) else [items]
    if any(isinstance(item, (list, dict)) for item in items):
        raise ValueError
    return [read_number(repr(item)) if isinstance(item, float) else item for item in items if item is not None]
