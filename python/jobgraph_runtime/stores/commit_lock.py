"""Lets one writer at a time move files in a destination, and undoes the moves of one that stopped halfway.

In the destination's .jobgraph-commit:

    TOKEN/TOKEN/_new/     a writer's staged files
    lock/TOKEN/           the same, once the outer folder has been renamed to take the lock
    lock/TOKEN/_journal   the moves to make: first to _old/, and then from _new/
    discarded-TOKEN/      the same again, once that rename has committed the moves or ended their undoing

Every move has one end in lock/TOKEN. To take the lock over is to rename that folder, after which each call of its
former holder fails, however late it wakes. So no clock decides what is safe, only how long a writer waits. And since
a journal exists only within the lock, nothing can commit between its moves and their undoing.

All of it lies inside the destination: that may be a mount point, and another machine may know it by another path.
The underscores hide it from Spark even where a pattern such as out/* matches the outer folder.
"""

from __future__ import annotations

import json
import os
import re
import socket
import time
import uuid
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..engine.errors import JobError
from ..engine.run import Run
from .atomic_folder import AtomicFolder, atomic_folder
from .file_system import CONTROL_FOLDER

LOCK = f"{CONTROL_FOLDER}/lock"
DISCARDED = "discarded-"
PATIENCE_SECONDS = 15
POLL_SECONDS = 0.05


class CommitLostError(Exception):
    """Another writer has prevailed, and this one has changed nothing. The message says how."""


@dataclass(frozen=True)
class Owner:
    """The run that a token stands for."""

    machine: str
    process: int
    run: str

    @classmethod
    def of_run(cls, run_id: str) -> Owner:
        # Containers may share a host name, and yet not see each other's processes.
        namespace = os.readlink("/proc/self/ns/pid") if os.path.exists("/proc/self/ns/pid") else ""
        return cls(f"{zlib.crc32(f'{socket.gethostname()} {namespace}'.encode()):08x}", os.getpid(), run_id)

    def new_token(self) -> str:
        return f"{self.machine}-{self.process}-{self.run}-{uuid.uuid4().hex[:8]}"

    def sees_alive(self, token: str) -> bool | None:
        """Whether a token's process is running, or None where that cannot be seen. A wrong answer loses no data."""
        other = re.fullmatch(r"(\w+)-(\d+)-\w+-\w+", token)
        if not other or other[1] != self.machine or os.name != "posix":
            return None
        try:
            os.kill(int(other[2]), 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass  # It belongs to another user.
        return True


@dataclass
class CommitLock:
    folder: AtomicFolder
    owner: Owner
    while_waiting: Callable[[], None] = lambda: None
    """Raises to give up."""
    patience: float = PATIENCE_SECONDS
    """How long a holder that may be alive can go without a move before the lock is taken from it."""

    def settle(self) -> None:
        """Returns once the destination has been seen whole, with nobody holding the lock."""
        seen: object = None
        since = 0.0
        while holder := next(iter(self.folder.entries(LOCK)), None):
            progress = [holder, *(self.folder.modified(f"{LOCK}/{holder}/{side}") for side in ("_old", "_new"))]
            if progress != seen:
                seen, since = progress, time.monotonic()
            if self.owner.sees_alive(holder) is False or time.monotonic() - since >= self.patience:
                self._take_over(holder)
            else:
                self.while_waiting()
                time.sleep(POLL_SECONDS)
        self.folder.delete_if_empty(LOCK)

    def acquire(self, token: str) -> None:
        """Makes the token's staging folder the lock."""
        staging = f"{CONTROL_FOLDER}/{token}"
        unexplained = 0
        while True:
            self.settle()
            try:
                return self.folder.rename(staging, LOCK)
            except OSError:
                # The lock that was in the way may have been released since.
                unexplained = 0 if self.folder.entries(LOCK) else unexplained + 1
                if unexplained == 3:
                    raise

    def commit(self, token: str, plan: Callable[[], tuple[Sequence[str], Sequence[str]]]) -> None:
        """Moves out and then in the paths that `plan` gives, so that the new or the old are always together."""
        self.acquire(token)
        held = f"{LOCK}/{token}"
        try:
            outgoing, incoming = plan()
            for parent in sorted({str(above) for path in outgoing for above in PurePosixPath(path).parents} - {"."}):
                self.folder.make_folder(f"{held}/_old/{parent}")
            self.folder.write_text(f"{held}/_draft", json.dumps({"outgoing": outgoing, "incoming": incoming}))
            self.folder.rename(f"{held}/_draft", f"{held}/_journal")
            for path in outgoing:
                self.folder.rename(path, f"{held}/_old/{path}")
            for path in incoming:
                self.folder.rename(f"{held}/_new/{path}", path)
            self._release(token)
        except Exception:
            if not self._roll_back(token):
                raise CommitLostError("this run stood still while it moved its files, and another took over") from None
            raise

    def _take_over(self, holder: str) -> None:
        token = self.owner.new_token()
        try:
            self.folder.rename(f"{LOCK}/{holder}", f"{LOCK}/{token}")
        except FileNotFoundError:
            return  # It has finished, or another writer came first.
        self._roll_back(token)

    def _roll_back(self, token: str) -> bool:
        """Whether the lock was still the token's. Whoever takes it over starts again, so each step can be repeated."""
        held = f"{LOCK}/{token}"
        try:
            if self.folder.exists(f"{held}/_journal"):
                journal = json.loads(self.folder.read_text(f"{held}/_journal"))
                for path in reversed(journal["incoming"]):
                    if not self.folder.exists(f"{held}/_new/{path}") and self.folder.exists(path):
                        self.folder.rename(path, f"{held}/_new/{path}")
                for path in reversed(journal["outgoing"]):
                    if self.folder.exists(f"{held}/_old/{path}"):
                        self.folder.rename(f"{held}/_old/{path}", path)
            self._release(token)
        except OSError:
            if self.folder.exists(held):
                raise
            return False
        return True

    def _release(self, token: str) -> None:
        self.folder.rename(f"{LOCK}/{token}", f"{CONTROL_FOLDER}/{DISCARDED}{token}")
        self.folder.delete_if_empty(LOCK)


def lock_of(run: Run, folder: AtomicFolder) -> CommitLock:
    return CommitLock(folder, Owner.of_run(run.id), run.cancellation.raise_if_requested)


def settle_before_reading(run: Run, node: str, pattern: str) -> None:
    """A commit that is under way, or that was killed, would give a source only some of the files."""
    places = [pattern.rstrip("/")]
    while re.search(r"/.*/[^/]*[*?\[{=][^/]*$", places[-1]):  # A pattern or a partition, within a destination.
        places.append(places[-1].rpartition("/")[0])
    for place in () if run.dry_run else places:
        folder = atomic_folder(run, place)
        try:
            if not folder or not folder.entries(LOCK):
                continue
        except OSError:
            continue  # Spark will say what is wrong with the path, if it cannot read it either.
        try:
            lock_of(run, folder).settle()
        except OSError as error:
            message = f"A write to {place} was interrupted, and its old files could not be put back: {error}."
            raise JobError(f"{message} Run the job that writes it again.", node=node, field="path") from None
