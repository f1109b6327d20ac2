"""A hidden folder beside a destination, in which new files wait until they can all be moved in."""

from __future__ import annotations

import json
import os
import re
import socket
import time
import uuid
import zlib
from pathlib import PurePosixPath

from ..stores.file_system import HadoopFiles

# How long a staging folder is left alone when there is no telling whether its run is alive.
STAGING_LIFETIME_SECONDS = 24 * 3600


class Staging:
    """Holds `new`, the files written; `old`, those replaced; and `journal`, the moves of a swap that is under way.

    Deleting the journal is the moment of the commit. Until then every move can be undone, by this run or by the next.
    """

    def __init__(self, files: HadoopFiles, run_id: str) -> None:
        self.files = files
        self.parent, _, self.name = files.root.rpartition("/")
        self.machine = f"{zlib.crc32(socket.gethostname().encode()):08x}"
        self.prefix = f".{self.name}.jobgraph-"
        self.owner = f"{self.machine}-{os.getpid()}-{run_id}"
        self.folder = f"{self.prefix}{self.owner}-{uuid.uuid4().hex[:6]}"
        self.new = f"{self.parent}/{self.folder}/new"

    def recover(self) -> None:
        """Puts back what a run that died was replacing, and removes its files."""
        if self.files.exists(f"{self.parent}/"):
            for name in self.files.names(f"{self.parent}/"):
                if self._is_abandoned(name):
                    self._discard(name)

    def open(self) -> None:
        self.files.make_folder(f"{self.parent}/{self.folder}/old")

    def close(self) -> None:
        self._discard(self.folder)

    def replace_all(self) -> None:
        self._swap(self._replacing(""))

    def replace_partitions(self) -> None:
        partitions = sorted({file.rpartition("/")[0] for file in self.files.walk(self.new)} - {""})
        self._swap([move for partition in partitions for move in self._replacing(f"/{partition}")])

    def add_files(self) -> None:
        added = [file for file in self.files.walk(self.new) if not file.startswith("_") or "=" in file]
        self._swap([(f"{self.folder}/new/{file}", f"{self.name}/{file}") for file in added])

    def _replacing(self, part: str) -> list[tuple[str, str]]:
        place = self.name + part
        aside = [(place, f"{self.folder}/old/data{part}")] if self.files.exists(f"{self.parent}/{place}") else []
        return [*aside, (f"{self.folder}/new{part}", place)]

    def _swap(self, moves: list[tuple[str, str]]) -> None:
        folder = f"{self.parent}/{self.folder}"
        if not self.files.exists(f"{folder}/old"):
            raise OSError(f"Something removed {folder} while this run was writing to it. Run the job again.")
        self.files.write_text(f"{folder}/draft", json.dumps(moves))
        self.files.move(f"{folder}/draft", f"{folder}/journal")
        for inner in sorted({destination.rpartition("/")[0] for _, destination in moves} - {""}):
            self.files.make_folder(f"{self.parent}/{inner}")
        for source, destination in moves:
            self.files.move(f"{self.parent}/{source}", f"{self.parent}/{destination}")
        self.files.delete(f"{folder}/journal")

    def _discard(self, folder: str) -> None:
        journal = f"{self.parent}/{folder}/journal"
        if self.files.exists(journal):
            moves = json.loads(self.files.read_text(journal))
            for move in reversed(moves):
                source, destination = (f"{self.parent}/{path}" for path in move)
                if self.files.exists(destination) and not self.files.exists(source):
                    self.files.move(destination, source)
            # A partition's folder that the swap made. Longer paths sort later, so the innermost go first.
            made = {str(inner) for _, place in moves for inner in PurePosixPath(place).parents if "=" in inner.name}
            for inner in sorted(made - {self.name}, reverse=True):
                self.files.delete_if_empty(f"{self.parent}/{inner}")
            self.files.delete(journal)
        self.files.delete(f"{self.parent}/{folder}")

    def _is_abandoned(self, name: str) -> bool:
        owner = re.fullmatch(re.escape(self.prefix) + r"(\w+)-(\d+)-\w+-\w+", name)
        if not owner or name.startswith(self.prefix + self.owner):
            return False
        folder = f"{self.parent}/{name}"
        if owner[1] == self.machine and os.name == "posix":
            return int(owner[2]) == os.getpid() or not is_running(int(owner[2]))
        # A swap takes moments, so one that has lasted a minute has died.
        lifetime = 60 if self.files.exists(f"{folder}/journal") else STAGING_LIFETIME_SECONDS
        return time.time() - self.files.modified(folder) > lifetime


def is_running(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass  # It belongs to another user.
    return True
