"""Files as Spark sees them, wherever they are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, cast
from urllib.parse import unquote

from pyspark.errors import AnalysisException

from ..engine.paths import escape_glob
from ..engine.run import Run
from ..engine.spark_errors import condition_of

IGNORE_STREAM_METADATA = "spark.sql.streaming.fileStreamSink.ignoreMetadata"
CONTROL_FOLDER = ".jobgraph-commit"
"""Where, inside a destination, writers stage their files and keep their lock."""


class HadoopFiles:
    """The file system that holds a path. Classic Spark only: Connect gives no access to it."""

    def __init__(self, run: Run, path: str, options: Mapping[str, Any]) -> None:
        self._jvm = cast(Any, run.spark._jvm)
        self.gateway = cast(Any, run.spark.sparkContext._gateway)
        self.hadoop_fs = self._jvm.org.apache.hadoop.fs
        self._path = self.hadoop_fs.Path
        self.settings = settings = run.spark._jsparkSession.sessionState().newHadoopConf()
        for key, value in options.items():
            settings.set(key, str(value))
        self._files = self._path(path).getFileSystem(settings)
        self.root: str = self._files.makeQualified(self._path(path)).toString()
        """The path in full."""

    def exists(self, path: str) -> bool:
        return bool(self._files.exists(self._path(path)))

    def is_folder(self, path: str) -> bool:
        return bool(self._files.isDirectory(self._path(path)))

    def names(self, folder: str) -> list[str]:
        found = self._files.listStatus(self._path(folder))
        # S3A gives an array of a subclass, for which Py4J would find no method.
        statuses = self.gateway.new_array(self._jvm.org.apache.hadoop.fs.FileStatus, len(found))
        self._jvm.System.arraycopy(found, 0, statuses, 0, len(found))
        paths = self._jvm.org.apache.hadoop.fs.FileUtil.stat2Paths(statuses)
        # One call to the JVM for the whole folder, rather than one for each file.
        listing: str = self._jvm.org.apache.commons.lang3.ArrayUtils.toString(paths)[1:-1]
        separator = f",{listing.partition(':')[0]}:/"
        return sorted(path.rpartition("/")[2] for path in listing.split(separator) if path)

    def walk(self, folder: str) -> Iterator[str]:
        """The files under a folder, by their paths from it.

        SeaweedFS and the like go on listing a folder that has been emptied, but find nothing when asked for it.
        """
        names = [name for name in self.names(folder) if name != CONTROL_FOLDER]
        for name in sorted(names, key=lambda name: not name.startswith("_")):
            # Asking about each of Spark's own files would be slow where there are thousands.
            is_part = re.match(r"part-\d{5}-[\da-f]{8}-", name)
            if not is_part and self.is_folder(f"{folder}/{name}"):
                yield from (f"{name}/{inner}" for inner in self.walk(f"{folder}/{name}"))
            elif is_part or self.exists(f"{folder}/{name}"):
                yield name


def input_files(run: Run, pattern: str, options: Mapping[str, Any] | None = None) -> list[str] | None:
    """The visible files at or under a path or pattern, as full paths. None if nothing is there."""
    reader = run.spark.read.format("binaryFile").options(**(options or {})).option("recursiveFileLookup", True)
    try:
        # Spark would first ask whether a stream wrote there, and log a stack trace for a pattern or a new path.
        with run.settings.preferring(IGNORE_STREAM_METADATA, "true"):
            return sorted(unquote(uri) for uri in reader.load(pattern).inputFiles())
    except AnalysisException as error:
        if condition_of(error) == "PATH_NOT_FOUND":
            return None
        raise


def files_under(run: Run, path: str, options: Mapping[str, Any]) -> Iterator[str] | None:
    """What a folder holds, by paths from it, a table's log first; just "" if it is a file; None if nothing is there."""
    if not run.on_connect:
        files = HadoopFiles(run, path, options)
        if not files.exists(files.root):
            return None
        return files.walk(files.root) if files.is_folder(files.root) else iter([""])
    options = {**options, "ignoreMissingFiles": True}  # For the emptied folders that `HadoopFiles.walk` describes.
    visible = input_files(run, escape_glob(path), options)
    if visible is None:
        return None
    in_hidden_folders = input_files(run, f"{escape_glob(path)}/[._]*/*", options) or []
    folder = path.rstrip("/").partition("://")[2] or path.rstrip("/").removeprefix("file:")
    found = (f"{file}/".partition(f"{folder}/")[2].rstrip("/") for file in in_hidden_folders + visible)
    return (file for file in found if CONTROL_FOLDER not in file.split("/"))


def is_spark_output(file: str) -> bool:
    """Whether a file, by its path from a destination, is one that Spark leaves there."""
    *folders, name = file.split("/")
    in_place = all("=" in folder for folder in folders) or file.startswith(("_", "."))
    return in_place and name.startswith(("part-", "_", "."))


def is_hidden(file: str) -> bool:
    """Whether Spark passes over a file, by its path from the folder that is read."""
    return any(name.startswith(("_", ".")) and "=" not in name for name in file.split("/"))
