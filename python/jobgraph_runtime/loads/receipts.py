"""Has a table's own commit say which attempt made it, and take each batch from one attempt at most."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..engine.literals import sql_value
from ..engine.options import Options
from ..engine.run import Run
from ..engine.target import Target
from ..writers.delta import DeltaTarget
from ..writers.delta_commits import LAST_COMMIT, USER_METADATA, session_tells_commits, shown_changes
from ..writers.iceberg import IcebergTarget

ICEBERG_RECEIPT = "jobgraph.batch"
CLOCK_SKEW_SECONDS = 3600


class BatchTakenError(Exception):
    """The table has this batch from another attempt, and this one has changed nothing."""


@dataclass
class Receipts(ABC):
    run: Run
    log_id: str
    """Numbers start again in a new log."""

    @abstractmethod
    def token_of(self, number: int) -> str | None:
        """That of the attempt whose batch of this number the table has."""

    @abstractmethod
    def may_have_forgotten(self, begun_at: float) -> bool:
        """Whether a commit of that time may be gone from the history, and yet could be made again."""

    @abstractmethod
    @contextmanager
    def signing(self, number: int, token: str) -> Iterator[None]:
        """Surrounds the commit."""

    def can_sign(self) -> bool:
        """Whether it would be known that the table has passed over a commit."""
        return True

    def _batch(self, number: int) -> str:
        return f"jobgraph/{self.log_id}/{number}/"


@dataclass
class DeltaReceipts(Receipts):
    target: DeltaTarget

    def token_of(self, number: int) -> str | None:
        if not self.target.exists(self.run) or self._hides_history():
            return None
        history = self.run.spark.sql(f"DESCRIBE HISTORY {self.target.sql_name(self.run)}")
        batch = self._batch(number)
        # A merge may first make the table, or set a property.
        operations = "MERGE" if self.target.is_keyed else "WRITE|CREATE|REPLACE"
        signed = f"contains(userMetadata, {sql_value(batch)}) AND operation RLIKE '^({operations})'"
        return next((row[0].partition(batch)[2] for row in history.filter(signed).select("userMetadata").take(1)), None)

    def may_have_forgotten(self, begun_at: float) -> bool:
        # The transaction's id outlasts the history, but would also pass over a larger batch of that number.
        return self._hides_history()

    def can_sign(self) -> bool:
        return session_tells_commits(self.run) or not self._hides_history()

    @contextmanager
    def signing(self, number: int, token: str) -> Iterator[None]:
        given, settings = Options(self.target.options), self.run.settings
        own = given.find("userMetadata") or settings.get(USER_METADATA)
        receipt = f"{own or ''} {self._batch(number)}{token}".lstrip()
        session_tells = session_tells_commits(self.run)
        with settings.preferring(USER_METADATA, receipt) as is_set:
            signature = {"txnAppId": f"jobgraph/{self.log_id}", "txnVersion": number}
            options = Options({**signature, "userMetadata": None if is_set else receipt})
            self.target.options = options.over(given.without("userMetadata"))
            yield
        has_committed = settings.get(LAST_COMMIT) is not None if session_tells else self.token_of(number) == token
        if not has_committed:
            raise BatchTakenError

    def _hides_history(self) -> bool:
        return self.target.exists(self.run) and shown_changes(self.run, self.target.sql_name(self.run)) is None


@dataclass
class IcebergReceipts(Receipts):
    target: IcebergTarget

    def token_of(self, number: int) -> str | None:
        if not self.target.exists(self.run):
            return None
        receipts = self.run.spark.sql(
            f"SELECT summary['{ICEBERG_RECEIPT}'] AS r FROM {self.target.sql_name(self.run)}.snapshots"
        )
        batch = self._batch(number)
        return next((row[0][len(batch) :] for row in receipts.filter(receipts.r.startswith(batch)).take(1)), None)

    def may_have_forgotten(self, begun_at: float) -> bool:
        if not self.target.exists(self.run):
            return False
        query = (
            f"SELECT parent_id, unix_seconds(committed_at) FROM {self.target.sql_name(self.run)}.snapshots ORDER BY 2"
        )
        oldest = self.run.spark.sql(query).take(1)
        return any(parent is not None and at > begun_at - CLOCK_SKEW_SECONDS for parent, at in oldest)

    @contextmanager
    def signing(self, number: int, token: str) -> Iterator[None]:
        """Iceberg has no transaction ids, but can refuse a write if any other has come since a given snapshot."""
        options: dict[str, object] = {f"snapshot-property.{ICEBERG_RECEIPT}": self._batch(number) + token}
        if self.target.exists(self.run):
            heads = self.run.spark.sql(
                f"SELECT snapshot_id FROM {self.target.sql_name(self.run)}.refs WHERE name = 'main'"
            ).take(1)
            options |= {"isolation-level": "serializable", "validate-from-snapshot-id": heads[0][0] if heads else None}
            if self.token_of(number):
                raise BatchTakenError
        self.target.options = Options(options).over(self.target.options)
        yield


def receipts_of(run: Run, target: Target, log_id: str) -> Receipts | None:
    if isinstance(target, DeltaTarget):
        return DeltaReceipts(run, log_id, target)
    return IcebergReceipts(run, log_id, target) if isinstance(target, IcebergTarget) else None
