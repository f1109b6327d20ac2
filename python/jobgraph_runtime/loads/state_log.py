"""One destination's state: a log of its batches, read and written through Spark, which alone may reach the storage.

    0/0/1/9-0-TOKEN.begun/    an attempt at batch 9: every source's position once that batch is in
    0/0/1/9-0-TOKEN.rows0/    the rows of the first of those positions
    0/0/1/9-0-TOKEN.done/     it has reached the destination
    0/0/1/9-0-TOKEN.void/     or else, it surely never will

Nothing is renamed or changed, so it needs no more of an object store than that a listing shows what has been written.
Each attempt is whole by itself, so older folders are emptied. The numbers above an entry keep even those few.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from ..engine.errors import JobError
from ..engine.local_rows import text_rows
from ..engine.paths import escape_glob
from ..engine.run import Run
from ..stores.file_system import input_files

STATE_VERSION = 1
LINE_LENGTH = 2**20
GROUP_SIZES = (512, 64, 8)
ENTRY = re.compile(r"/(\d+)-(\d+)-([\w-]+)\.(begun|done|void)/[^/]+$")


@dataclass(frozen=True, order=True)
class Attempt:
    number: int
    """Of its batch, from 1."""
    rank: int
    """How many attempts at that batch its run knew of."""
    token: str

    def __str__(self) -> str:
        return f"{self.number}-{self.rank}-{self.token}"


def groups_of(number: int) -> list[str]:
    largest, *smaller = GROUP_SIZES
    return [str(number // largest), *(str(number // size % 8) for size in smaller)]


@dataclass
class Entries:
    """What a listing of the log has shown."""

    files: list[str]
    """By their paths from the log's folder."""

    def __post_init__(self) -> None:
        found = filter(None, map(ENTRY.search, self.files))
        self.all = {(Attempt(int(name[1]), int(name[2]), name[3]), name[4]) for name in found}

    def of_kind(self, kind: str) -> set[Attempt]:
        return {attempt for attempt, own in self.all if own == kind}

    @property
    def last_done(self) -> Attempt | None:
        """Where two runs have merged one batch, the first may have read less and yet have written last."""
        return min(self.of_kind("done"), key=lambda attempt: (-attempt.number, attempt), default=None)

    @property
    def next_number(self) -> int:
        return self.last_done.number + 1 if self.last_done else 1

    @property
    def unfinished(self) -> list[Attempt]:
        number = self.next_number
        return sorted(attempt for attempt in self.of_kind("begun") - self.of_kind("void") if attempt.number >= number)

    def new_attempt(self, token: str) -> Attempt:
        number = self.next_number
        return Attempt(number, sum(attempt.number == number for attempt in self.of_kind("begun")), token)

    def rivals(self, own: Attempt, earlier: Entries) -> set[Attempt]:
        """The attempts that have begun or ended well since `earlier`, at this batch or a later one."""
        news = {attempt for attempt, _ in self.all - earlier.all if attempt.number >= own.number}
        return news - self.of_kind("void") - {own}

    def obsolete_groups(self, number: int) -> set[str]:
        """The largest folders that hold only batches before the last two, and have not been emptied."""
        kept, found = groups_of(max(number - 1, 0)), set()
        for *folders, _ in (file.split("/") for file in self.files):
            for depth, (own, current) in enumerate(zip(folders, kept), 1):
                if own != current:
                    if own.isdigit() and int(own) < int(current) and len(folders) > depth:
                        found.add("/".join(folders[:depth]))
                    break
        return found


@dataclass
class StateLog:
    run: Run
    folder: str
    """Its own name is no number."""

    def list(self) -> Entries:
        name = self.folder.rpartition("/")[2]
        files = input_files(self.run, escape_glob(self.folder)) or []
        return Entries([file.rpartition(f"/{name}/")[2] for file in files])

    def read(self, attempt: Attempt, kind: str = "begun") -> dict[str, Any]:
        files = self.run.spark.read.text(escape_glob(self._path(attempt, kind)), wholetext=True).collect()
        try:
            content = dict(json.loads("".join(row[0] for row in files).replace("\n", "")))
        except ValueError:
            message = f"The state in {self._path(attempt, kind)} is damaged. Restore it, or delete {self.folder}"
            raise JobError(f"{message} and set the state anew with jobgraph state.") from None
        if content["version"] > STATE_VERSION:
            raise JobError(f"The state in {self.folder} was written by a newer Jobgraph. Upgrade this one.")
        return content

    def write(self, attempt: Attempt, kind: str, **content: Any) -> None:
        text = json.dumps({"version": STATE_VERSION, **content}, separators=(",", ":"))
        lines = text_rows(self.run, ([text[at : at + LINE_LENGTH]] for at in range(0, len(text), LINE_LENGTH)))
        lines.selectExpr("cells[0]").coalesce(1).write.text(self._path(attempt, kind))

    def read_rows(self, attempt: Attempt, index: int, schema: dict[str, Any]) -> DataFrame:
        reader = self.run.spark.read.schema(StructType.fromJson(schema))
        return self.run.accelerator.screen(reader.parquet(escape_glob(self._path(attempt, f"rows{index}"))))

    def write_rows(self, attempt: Attempt, index: int, rows: DataFrame) -> None:
        rows.write.parquet(self._path(attempt, f"rows{index}"))

    def compact(self, entries: Entries, number: int) -> None:
        """An overwrite is the only way to have Spark delete files."""
        for group in entries.obsolete_groups(number):
            nothing = self.run.spark.range(0, numPartitions=1).selectExpr("''")
            nothing.write.mode("overwrite").text(f"{self.folder}/{group}")

    def _path(self, attempt: Attempt, kind: str) -> str:
        return "/".join([self.folder, *groups_of(attempt.number), f"{attempt}.{kind}"])
