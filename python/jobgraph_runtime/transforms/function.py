"""Calls the function of a `python` node."""

from __future__ import annotations

import importlib
import inspect
import traceback
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from ..engine.errors import JobError, RunSkipped
from ..engine.isolation import isolate_session
from ..engine.literals import NotCollected, TypedValue
from ..engine.node import Node
from ..engine.options import Options
from ..engine.spark_errors import is_spark_error
from ..readers.context import ReadContext
from .user_modules import ENTRY_MODULE, UserModules

COLLECTED_TYPES: dict[str, Callable[[str], Any]] = {
    "decimal": Decimal,
    "double": float,
    "float": float,
    "date": date.fromisoformat,
    "timestamp": lambda text: datetime.fromisoformat(text.replace("Z", "+00:00")),
}


def call_function(
    node: Node,
    sources: Mapping[str, str],
    file: str,
    name: str,
    first: DataFrame | SparkSession,
    *,
    named: Mapping[str, Any] | None = None,
    schema: str | None = None,
) -> DataFrame:
    """`sources` holds the text of `file`, and of the files that it imports."""
    arguments = {key: python_value(value) for key, value in (named or {}).items()}
    if not node.run.source_map.has_python:
        isolate_session(node.run)
    with node.running(), UserModules(node, sources, file).importable(), node.run.accelerator.paused():
        try:
            function = getattr(importlib.import_module(ENTRY_MODULE), name, None)
            if not callable(function):
                raise node.error(f"{file} has no function {name}. Create it, or pick another.", "function")
            refuse_unfit_arguments(node, function, name, arguments)
            result = function(first, **arguments)
        except (Exception, SystemExit) as error:
            if is_spark_error(error) or isinstance(error, (JobError, RunSkipped)):
                raise
            raise failure_in_code(node, error) from None
        if not hasattr(result, "sparkSession"):
            remedy = "End it with return df" if result is None else "Convert it with spark.createDataFrame"
            given = "nothing" if result is None else f"a {type(result).__module__}.{type(result).__name__}"
            message = f"{name}() returned {given.replace('builtins.', '')}, and must return a Spark DataFrame."
            raise node.error(f"{message} {remedy}.", "function")
        _ = result.schema  # So that over Connect too, a wrong column is this node's.
    return ReadContext(node, f"the result of {name}()", Options()).conform(result, schema)


def python_value(value: Any) -> Any:
    """A collected variable is kept as SQL needs it."""
    if isinstance(value, NotCollected):
        return str(value)
    if isinstance(value, TypedValue):
        return COLLECTED_TYPES.get(value.type.partition("(")[0], str)(value.text)
    if isinstance(value, dict):
        return {key: python_value(item) for key, item in value.items()}
    return list(map(python_value, value)) if isinstance(value, list) else value


def refuse_unfit_arguments(node: Node, function: Callable[..., Any], name: str, arguments: Mapping[str, Any]) -> None:
    try:
        inspect.signature(function, follow_wrapped=False).bind(None, **arguments)
    except TypeError as error:
        raise node.error(
            f"{name}() cannot be called so: {error}. Change it, or the node's arguments.", "args"
        ) from None


def failure_in_code(node: Node, error: BaseException) -> JobError:
    traceback.print_exc()
    reason = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    if isinstance(error, ModuleNotFoundError):
        reason += '. Add its package to "python_packages" in the cluster\'s profile, in jobgraph.json.'
    place = node.run.source_map.python_line_of(error)
    return JobError(f"{place}: {reason}" if place else reason, node=node.id, field="function", code=place)
