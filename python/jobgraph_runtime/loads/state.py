"""What one destination has of its incremental sources, and the steps by which that moves with a commit."""

from __future__ import annotations

import time
import uuid
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, Literal

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.run import Run
from ..engine.target import Target, Written
from ..stores.commit_lock import Owner
from ..writers.iceberg import IcebergTarget
from .increment import Position
from .receipts import BatchTakenError, receipts_of
from .state_log import Attempt, StateLog

RIVAL_PATIENCE_SECONDS = 10
POLL_SECONDS = 0.2

# How a later run learns whether an attempt arrived: from the table, or it need not, or from the user.
Guard = Literal["receipt", "idempotent", "none"]


@dataclass
class Mark:
    """A source's position in a state."""

    keys: Sequence[str]
    source: str
    """Its path, for messages."""
    position: Position
    loaded_at: str = field(default_factory=lambda: datetime.now(timezone.utc).isoformat(timespec="seconds"))


def new_log_id() -> str:
    return uuid.uuid4().hex[:16]


def guard_of(target: Target) -> Guard:
    if target.is_idempotent:
        return "idempotent"
    can_sign = target.format == "delta" or (isinstance(target, IcebergTarget) and not target.is_keyed)
    return "receipt" if can_sign else "none"


class State:
    def __init__(self, run: Run, target: Target, log: StateLog, writers: list[str], *, may_write: bool) -> None:
        self.run, self.target, self.log = run, target, log
        self.writers = writers
        """The job's destinations at this place, if there are several."""
        self.entries = log.list()
        self.done = self.entries.last_done
        self.unfinished = {attempt: log.read(attempt) for attempt in self.entries.unfinished}
        content = log.read(self.done) if self.done else None
        first = content or next(iter(self.unfinished.values()), None)
        self.log_id: str = first["log"] if first else new_log_id()
        self.marks = self._marks_in(self.done, content) if self.done and content else []
        self.doubtful: list[Attempt] = []
        """The attempts that may have arrived, where nothing can tell."""
        self._arriving: tuple[Attempt, list[Mark]]
        self._recover(may_write)

    def mark_of(self, keys: Sequence[str]) -> Mark | None:
        return next((mark for key in keys for mark in self.marks if key in mark.keys), None)

    def has_lost_destination(self) -> bool:
        """Whether the last load saw a table or folder that is no longer there."""
        if not self.done or not self.marks or self.target.exists(self.run):
            return False
        return bool(self.log.read(self.done, "done")["exists"])

    def refuse_live_rival(self) -> None:
        """A merge has no transaction id to keep a second run out."""
        owner = Owner.of_run(self.run.id)
        for attempt, content in self.unfinished.items():
            is_own_process = attempt.token.startswith(f"{owner.machine}-{owner.process}-")
            if content["guard"] == "idempotent" and not is_own_process and owner.sees_alive(attempt.token):
                raise self._taken_error()

    def resolve(self, *, was_written: bool) -> None:
        if was_written and self.unfinished:
            self._adopt(max(self.unfinished))
            self.finish()
        for attempt in self.unfinished:
            self.log.write(attempt, "void")
        self.entries, self.unfinished, self.doubtful = self.log.list(), {}, []

    def record(self, marks: Sequence[Mark]) -> None:
        """Moves the state with no rows to write."""
        self._begin(marks, "idempotent")
        self.finish()

    def commit(self, target: Target, df: DataFrame, marks: Sequence[Mark]) -> Written:
        """Writes the rows that lead to `marks`. `finish` must follow."""
        guard = guard_of(target)
        if guard == "receipt" and (receipts := receipts_of(self.run, target, self.log_id)) and not receipts.can_sign():
            guard = "none"
        attempt = self._begin(marks, guard)  # It may start a new log.
        receipts = receipts_of(self.run, target, self.log_id) if guard == "receipt" else None
        try:
            with receipts.signing(attempt.number, attempt.token) if receipts else nullcontext():
                return target.commit(self.run, df)
        except BaseException as error:
            winner = None
            with suppress(Exception), self.run.cancellation.shielded():  # Spark may be gone.
                if receipts:
                    winner = receipts.token_of(attempt.number)
                elif guard == "idempotent" or target.wrote_nothing(self.run, error):
                    self.log.write(attempt, "void")
            if winner not in (None, attempt.token):
                raise self._taken_error() from None
            if isinstance(error, BatchTakenError):
                self._begin(marks, "none")  # The table no longer tells who took the batch, so the user must.
                raise self.doubt_error() from None
            raise

    def finish(self) -> None:
        """Records that the latest attempt has arrived."""
        attempt, self.marks = self._arriving
        with self.run.cancellation.shielded():
            self.log.write(attempt, "done", exists=self.target.exists(self.run))
            self.log.compact(self.entries, attempt.number)
        self.entries.all.add((attempt, "done"))
        self.done, self.unfinished, self.doubtful = attempt, {}, []

    def doubt_error(self) -> JobError:
        return self.target.error(
            f"An earlier run did not finish adding a batch to {self.target.path}, and it cannot be told whether the "
            "rows arrived. Unless that run is still going, look at the destination, and then give jobgraph state the "
            "option --resolve written, or --resolve unwritten. Or rebuild it with run --full-refresh."
        )

    def _taken_error(self) -> JobError:
        return self.target.error(
            f"Another run has taken this batch for {self.target.path}, so this one has left it alone. "
            "Run the job again once that one has ended."
        )

    def _recover(self, may_write: bool) -> None:
        for attempt, content in self.unfinished.items():
            receipts = receipts_of(self.run, self.target, content["log"]) if content["guard"] == "receipt" else None
            token = receipts and receipts.token_of(attempt.number)
            if token == attempt.token:
                self._adopt(attempt)
                if may_write:
                    self.finish()
                self.marks, self.unfinished, self.doubtful = self._arriving[1], {}, []
                return
            if content["guard"] == "none" or token or (receipts and receipts.may_have_forgotten(content["begun_at"])):
                self.doubtful.append(attempt)

    def _adopt(self, attempt: Attempt) -> None:
        content = self.unfinished[attempt]
        self.log_id, self._arriving = content["log"], (attempt, self._marks_in(attempt, content))

    def _begin(self, marks: Sequence[Mark], guard: Guard) -> Attempt:
        """Of two runs that each write their attempt and then look, at least one sees the other."""
        if self.doubtful:  # A refresh or a new mark overrules them, and the table may have used up this log's numbers.
            self.log_id = new_log_id()
        attempt = self.entries.new_attempt(Owner.of_run(self.run.id).new_token())
        for index, mark in enumerate(marks):
            if mark.position.rows is not None:
                self.log.write_rows(attempt, index, mark.position.rows)
        stored = [self.run.secrets.mask({"source": mark.source}) | mark_json(mark) for mark in marks]
        with self.run.cancellation.shielded():
            self.log.write(
                attempt, "begun", log=self.log_id, guard=guard, begun_at=time.time(), writers=self.writers, marks=stored
            )
            deadline = time.monotonic() + RIVAL_PATIENCE_SECONDS
            while rivals := (now := self.log.list()).rivals(attempt, self.entries):
                # Where each sees the other, the later yields.
                if min(rivals) < attempt or rivals & now.of_kind("done") or time.monotonic() > deadline:
                    self.log.write(attempt, "void")
                    raise self._taken_error()
                time.sleep(POLL_SECONDS)
        self.entries, self._arriving = now, (attempt, list(marks))
        return attempt

    def _marks_in(self, attempt: Attempt, content: dict[str, Any]) -> list[Mark]:
        marks = []
        for index, stored in enumerate(content["marks"] if content["writers"] == self.writers else []):
            rows = self.log.read_rows(attempt, index, stored["rows"]) if stored["rows"] else None
            position = Position(stored["text"], stored["data"], rows, stored["id"])
            marks.append(Mark(stored["keys"], stored["source"], position, stored["loaded_at"]))
        return marks


def mark_json(mark: Mark) -> dict[str, Any]:
    position = mark.position
    rows = None if position.rows is None else position.rows.schema.jsonValue()
    described = {"keys": list(mark.keys), "loaded_at": mark.loaded_at, "id": position.id, "text": position.text}
    return {**described, "rows": rows, "data": position.data}
