"""What a run tells: as lines of JSON for the runner, which validates them, or as words for a person."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from typing import Any, Literal

from .secrets import Secrets

Event = dict[str, Any]
Listener = Callable[[Event], None]


class Events:
    def __init__(self, listener: Listener, secrets: Secrets) -> None:
        self._listener = listener
        self._secrets = secrets

    def emit(self, event: str, /, **fields: Any) -> None:
        self._listener(self._secrets.mask({"type": event, **fields}))

    def warn(self, message: str, node: str) -> None:
        self.emit("warning", node=node, message=message)

    def node_state(self, node: str, state: Literal["running", "done", "skipped"]) -> None:
        self.emit("node", node=node, state=state)


def print_json(event: Event) -> None:
    sys.stdout.write(f"##jobgraph {json.dumps(event)}\n")
    sys.stdout.flush()


def print_words(event: Event) -> None:
    if words := WORDING.get(event["type"]):
        print(words(event))


def word_written(event: Event) -> str:
    rows = "the" if event["rows"] is None else format(event["rows"], ",")
    verbs = {"inserted": "inserted", "updated": "updated", "deleted": "deleted", "late": "ignored as late"}
    counts = "".join(f", {event[key]:,} {verb}" for key, verb in verbs.items() if event.get(key))
    return f"{event['node']}: wrote {rows} rows to {event['path']} ({event['mode']}{counts})"


def word_offenders(event: Event) -> str:
    return f"{event['node']}: {event['rows']:,} rows break the schema {json.dumps(event['fields'], ensure_ascii=False)}"


def word_finished(event: Event) -> str:
    status, error = event["status"], event.get("error") or {}
    ending = (
        f"The run {status if status in ('succeeded', 'failed') else f'was {status}'} after {event['seconds']:.1f} s."
    )
    detail = event.get("reason") or error.get("message")
    if not detail:
        return ending
    return f"{ending}\n{error['node']}: {detail}" if error.get("node") else f"{ending}\n{detail}"


WORDING: dict[str, Callable[[Event], str]] = {
    "restarted": "{0[message]}".format,
    "read": "{0[node]}: read {0[rows]:,} rows".format,
    "rule": lambda event: f"{event['severity'].upper()} {event['code']}: {event['message']}",
    "offenders": word_offenders,
    "warning": "{0[node]}: warning: {0[message]}".format,
    "debug": "{0[node]}:\n{0[text]}".format,
    "batch": "{0[node]}: {0[text]}".format,
    "written": word_written,
    "maintained": "{0[node]}: maintained {0[path]}".format,
    "finished": word_finished,
}
