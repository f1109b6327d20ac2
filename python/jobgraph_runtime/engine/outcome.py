"""Turns the exception that ended a run into its `finished` event: a reason and a place, with no stack trace."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from .blame import Blame, blame
from .errors import JobError, RunSkipped
from .plan import Plan
from .run import Run
from .spark_errors import (
    condition_of,
    fragment_of,
    is_connection_lost,
    leading_condition_of,
    spark_message,
    udf_message,
)
from .target import Target


def outcome_of(run: Run, error: BaseException) -> dict[str, Any]:
    """The end of a run that did not succeed, saying exactly which destinations it had changed."""
    if isinstance(error, RunSkipped):
        return {"status": "skipped", "reason": str(error)}
    partial = partly_written(run, error)
    changes, doubt = changes_made(run.plan, partial), {"partlyWritten": partial.node} if partial else {}
    if run.cancellation.requested or isinstance(error, KeyboardInterrupt) or was_cancelled_in_spark(error):
        return {"status": "cancelled", "reason": changes or None, **doubt}
    failure = {"message": "The connection to Spark was lost. See its log for the cause.", "node": run.current_node}
    if not is_connection_lost(error):
        with suppress(Exception):  # Describing an error asks Spark about it.
            failure = describe_failure(run, error)
    return {"status": "failed", "error": {**failure, "message": f"{failure['message']}\n{changes}".strip()}, **doubt}


def partly_written(run: Run, error: BaseException) -> Target | None:
    target = run.plan.unfinished
    with suppress(Exception):  # Spark may be gone.
        if target and target.wrote_nothing(run, error):
            return None
    return target


def changes_made(plan: Plan, partial: Target | None) -> str:
    if not plan.written and not partial:
        return ""
    waiting = [out.target for out in plan.outputs if out.target not in (*plan.written, partial)]
    lists = {
        "Written": plan.written,
        "Perhaps written in part": [partial] if partial else [],
        "Not written": [target for target in waiting if not target.ignored],
    }
    paths = {label: ", ".join(dict.fromkeys(target.path for target in targets)) for label, targets in lists.items()}
    return " ".join(f"{label}: {text}." for label, text in paths.items() if text)


def was_cancelled_in_spark(error: BaseException) -> bool:
    """As from Spark's own UI."""
    with suppress(Exception):  # Spark may be gone.
        condition = condition_of(error) or ""
        return not isinstance(error, JobError) and ("CANCELLED" in condition or condition == "OPERATION_CANCELED")
    return False


def describe_failure(run: Run, error: BaseException) -> dict[str, Any]:
    with suppress(Exception):
        error = run.plan.explained(error)
    if isinstance(error, JobError):
        node = error.node or run.current_node
        return {"message": str(error), "node": node, "field": error.field, "code": error.code and vars(error.code)}
    found = Blame(error, run.current_node)
    with suppress(Exception):  # The error itself matters more than its place.
        found = blame(run, error)
    message = udf_message(found.error) or spark_message(found.error)
    return {
        "message": f"{found.code}: {message}" if found.code else message,
        "code": found.code and vars(found.code),
        "node": found.node,
        "path": list(found.path) or None,
        "fragment": fragment_of(found.error),
        "condition": leading_condition_of(found.error),
    }
