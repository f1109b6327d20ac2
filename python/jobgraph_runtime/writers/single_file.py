"""A destination whose path is one file. It is staged in a hidden folder beside that, and one rename replaces it."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from pyspark.sql import DataFrame

from ..engine.checkpoints import checkpoint_and_count
from ..engine.observing import observe
from ..engine.options import Options
from ..engine.run import Run
from ..engine.target import Written
from ..stores.commit_lock import CommitLostError
from ..stores.file_system import is_hidden
from .files import FileTarget
from .spreadsheet_csv import BYTE_ORDER_MARK, SPREADSHEET_OPTIONS, kept_as_text
from .staging import Staging


@dataclass(eq=False)
class SingleFileTarget(FileTarget):
    for_spreadsheets: bool = False
    seen_version: float | None = field(default=None, init=False)
    """When the file was last changed, as the run first saw it. None if there was none."""

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        if self.mode == "append" or self.partition_by:
            field = "partition_by" if self.partition_by else "mode"
            raise self.error(f'One file is always written whole. Remove "{field}", or write a folder.', field)
        usual = {"compression": "gzip"} if self.path.endswith(".gz") else {}
        self.options = Options(self.options).over(SPREADSHEET_OPTIONS if self.for_spreadsheets else usual)
        return super().analyse(run, df)

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        if not self.stages_by_writing(run):
            df, self.rows = checkpoint_and_count(run, df)
        with self._explaining_faults(run):
            self._staging.open()
            self._write_staged_file(run, df)
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        folder = self._staging.folder
        with self._explaining_faults(run):
            if folder.modified(self._name) != self.seen_version:
                raise CommitLostError("something else changed it after this run had started")
            folder.replace_file(self._staged_file, self._name)
        return Written(self.rows)

    @property
    def _name(self) -> str:
        return self.location.replace("\\", "/").rpartition("/")[2]

    @property
    def _parent(self) -> str:
        return self.location[: -len(self._name) - 1] or "/"

    @property
    def _staging(self) -> Staging:
        assert self.staging
        return self.staging

    @property
    def _staged_file(self) -> str:
        return f"{self._staging.own}/file"

    def _write_staged_file(self, run: Run, df: DataFrame) -> None:
        folder, new = self._staging.folder, self._staging.new
        # Unlike a shuffle, coalesce keeps the order of a sort.
        df = (kept_as_text(df) if self.for_spreadsheets else df).coalesce(1)
        counted, counts = observe(df, ["count(1)"]) if self.stages_by_writing(run) else (df, lambda: [self.rows])
        self._writer(counted).option("maxRecordsPerFile", 0).save(f"{self._parent}/{new}")
        (self.rows,) = counts()
        parts = [f"{new}/{name}" for name in folder.entries(new) if not is_hidden(name)]
        if len(parts) != 1:
            raise CommitLostError("something removed this run's staged file")
        if self.for_spreadsheets and self.write_options.find("encoding", "charset") is None:
            folder.write_bytes(self._staged_file, BYTE_ORDER_MARK + folder.read_bytes(parts[0]))
        else:
            folder.rename(parts[0], self._staged_file)

    def _look_at_destination(self, run: Run) -> None:
        if os.path.islink(self.location):  # A rename would replace the link, and not the file.
            self.location = os.path.realpath(self.location)
        if self.mode == "overwrite":
            self._refuse_overwriting_the_job(run)
        if earlier := self._earlier_on_same_path(run):
            raise self.error(f"{earlier.node} writes {self.path} too. Give each a file of its own.", "path")
        self.staging = self._find_staging(run, self._parent)
        if not self.staging:
            where = (
                "this Spark Connect server's files are out of reach" if run.on_connect else "this store cannot rename"
            )
            cause = f"{self.path} cannot be put in place as one file, since {where}."
            raise self.error(
                f"{cause} Write it to a disk or to HDFS from a Spark that runs there, or a folder.", "path"
            )
        if self.staging.folder.entries("").get(self._name):
            raise self.error(f"{self.path} is a folder. Move or delete it, or choose another path.", "path")
        self.seen_version = self.staging.folder.modified(self._name)
        if self.seen_version is None:
            return
        if self.mode in ("error", "errorifexists"):
            raise self.error(f"{self.path} already exists, and the mode is {self.mode}.", "mode")
        self.ignored = self.mode == "ignore"
        self.known_files = {self._name}
