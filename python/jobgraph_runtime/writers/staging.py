"""A hidden folder in a destination, where new files wait until they can all be moved in."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from ..stores.atomic_folder import LEFT_ALONE
from ..stores.commit_lock import DISCARDED, LOCK, CommitLock, CommitLostError
from ..stores.file_system import CONTROL_FOLDER, is_hidden

# How long a staging folder is left alone when there is no telling whether its run is alive.
STAGING_LIFETIME_SECONDS = 24 * 3600
PLACEHOLDER = "part-empty"
"""Starts the name of a file with no rows, which shows the columns of a folder that has no partitions yet."""

Replaces = Literal["all", "partitions", "nothing"]


class Staging:
    """One write to a destination. stores/commit_lock.py describes the folders."""

    def __init__(self, lock: CommitLock) -> None:
        self.lock, self.folder = lock, lock.folder
        self.token = lock.owner.new_token()
        self.own = f"{CONTROL_FOLDER}/{self.token}/{self.token}"
        self.new = f"{self.own}/_new"
        self._missing_levels = 0

    def recover(self) -> None:
        """Puts back what a run that died was replacing, and removes its files."""
        self.lock.settle()
        for name in self.folder.entries(CONTROL_FOLDER):
            if self._is_abandoned(name):
                self._discard(name)
        self._empty_bin()

    def open(self) -> None:
        while not self.folder.exists("/".join([".."] * self._missing_levels)):
            self._missing_levels += 1
        for attempts_left in reversed(range(5)):  # A writer that is leaving removes the folders that it finds empty.
            try:
                self.folder.create()
                for path in CONTROL_FOLDER, f"{CONTROL_FOLDER}/{self.token}", self.own, f"{self.own}/_old":
                    self.folder.make_folder(path)
                return
            except FileNotFoundError:
                if not attempts_left:
                    raise

    def commit(self, replaces: Replaces, known: set[str]) -> None:
        """`known` holds the files that the run has seen in the destination. It replaces no others, and adds its own."""
        held = f"{LOCK}/{self.token}"
        removed = CommitLostError("something removed this run's staged files")
        added: list[str] = []

        def plan() -> tuple[list[str], list[str]]:
            if not self.folder.exists(f"{held}/_old"):  # Spark makes _new/ again, with only the rest of its files.
                raise removed
            added.extend(self.folder.walk(f"{held}/_new"))
            outgoing, incoming = self._moves(f"{held}/_new", replaces)
            self._refuse_later_files(replaces, added, known)
            # The mark of a whole folder is the first to go and the last to come.
            return (
                sorted(outgoing, key=lambda path: (path != "_SUCCESS", path)),
                sorted(incoming, key=lambda path: (path == "_SUCCESS", path)),
            )

        try:
            self.lock.commit(self.token, plan)
        except FileNotFoundError:
            if self.folder.exists(self.own) or self.folder.exists(f"{CONTROL_FOLDER}/{DISCARDED}{self.token}"):
                raise
            raise removed from None
        known -= replaced_by(added, replaces, known)
        known |= set(added)

    def close(self) -> None:
        with suppress(OSError):  # The next writer tidies what is left.
            self._discard(self.token)
            self._empty_bin()
        for level in range(self._missing_levels):
            self.folder.delete_if_empty("/".join([".."] * level))
        self._missing_levels = 0

    def _moves(self, new: str, replaces: Replaces) -> tuple[list[str], list[str]]:
        present = [name for name in self.folder.entries("") if name not in LEFT_ALONE]
        if replaces == "all":
            return present, list(self.folder.entries(new))
        merged = dict(self._merge(new, "", replaces))
        has_data = not all(map(is_hidden, merged))
        placeholders = [name for name in present if has_data and name.startswith(PLACEHOLDER) and name not in merged]
        return [path for path, is_taken in merged.items() if is_taken] + placeholders, list(merged)

    def _merge(self, new: str, inner: str, replaces: Replaces) -> Iterator[tuple[str, bool]]:
        """The staged paths to move in whole, each with whether something must first make way for it."""
        present = self.folder.entries(inner)
        for name, is_folder in self.folder.entries(f"{new}/{inner}").items():
            path = f"{inner}{name}"
            if not is_folder or name not in present:
                yield path, name in present
            elif replaces == "partitions" and not any(self.folder.entries(f"{new}/{path}").values()):
                yield path, True
            else:
                yield from self._merge(new, f"{path}/", replaces)

    def _refuse_later_files(self, replaces: Replaces, added: list[str], known: set[str]) -> None:
        """A run that is slow, or was paused, must not replace what a later one has written meanwhile."""
        if replaces == "nothing":
            return
        folders = [""] if replaces == "all" else [f"{partition}/" for partition in partitions_of(added)]
        present = {f"{folder}{file}" for folder in folders for file in self.folder.walk(folder.rstrip("/"))}
        changed = present ^ replaced_by(added, replaces, known)
        if not all(is_hidden(file) or file.startswith(PLACEHOLDER) for file in changed):
            raise CommitLostError("something else changed it after this run had started")

    def _is_abandoned(self, name: str) -> bool:
        if f"{CONTROL_FOLDER}/{name}" == LOCK or name.startswith(DISCARDED):
            return False
        alive = self.lock.owner.sees_alive(name)
        if alive is not None:
            return not alive
        modified = self.folder.modified(f"{CONTROL_FOLDER}/{name}")
        return modified is not None and time.time() - modified > STAGING_LIFETIME_SECONDS

    def _discard(self, token: str) -> None:
        """Renamed first, so that its owner cannot commit what is half deleted."""
        with suppress(OSError):
            self.folder.rename(
                f"{CONTROL_FOLDER}/{token}", f"{CONTROL_FOLDER}/{DISCARDED}{self.lock.owner.new_token()}"
            )

    def _empty_bin(self) -> None:
        for name in self.folder.entries(CONTROL_FOLDER):
            if name.startswith(DISCARDED):
                self.folder.delete(f"{CONTROL_FOLDER}/{name}")
        self.folder.delete_if_empty(CONTROL_FOLDER)


def partitions_of(files: list[str]) -> set[str]:
    return {file.rpartition("/")[0] for file in files} - {""}


def replaced_by(added: list[str], replaces: Replaces, files: set[str]) -> set[str]:
    partitions = partitions_of(added) if replaces == "partitions" else set()
    return {file for file in files if replaces == "all" or file.rpartition("/")[0] in partitions}
