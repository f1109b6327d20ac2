"""Stands between a notebook and methods of PySpark's, for as long as one cell runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

Wrapper = tuple[type, str, Callable[..., Any]]
"""A class, a method's name, and what is called in its place, with the original as its first argument."""


@contextmanager
def wrapping(wrappers: Sequence[Wrapper]) -> Iterator[None]:
    with ExitStack() as restoring:
        for owner, name, wrapper in wrappers:
            if hasattr(owner, name):
                restoring.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, wrapped_method(wrapper, getattr(owner, name)))
        yield


def wrapped_method(wrapper: Callable[..., Any], original: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **named: wrapper(original, *args, **named)
