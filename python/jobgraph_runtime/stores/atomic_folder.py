"""A folder in which a rename happens whole or not at all: one on a local disk, or on HDFS."""

from __future__ import annotations

import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError  # type: ignore[import-untyped]

from ..engine.options import GivenOptions
from ..engine.run import Run
from .file_system import CONTROL_FOLDER, HadoopFiles

HDFS_SCHEMES = ("hdfs", "viewfs", "webhdfs", "swebhdfs")
LEFT_ALONE = (CONTROL_FOLDER, "lost+found")
"""No part of a destination's data. The second lies at the top of most volumes."""


class AtomicFolder(ABC):
    """All that a commit asks of a file system. Paths start at the folder, which is itself "". Faults are OSErrors.

    Only `create` makes a missing parent. That is what fences a writer out once its folder has been renamed.
    """

    @abstractmethod
    def entries(self, folder: str) -> dict[str, bool]:
        """The names in a folder, each with whether it is a folder. Empty if it is missing."""

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @abstractmethod
    def is_file(self) -> bool:
        """Whether a file lies where the folder should."""

    @abstractmethod
    def modified(self, path: str) -> float | None:
        """In seconds since 1970, or None if it is missing."""

    @abstractmethod
    def read_bytes(self, path: str) -> bytes: ...

    @abstractmethod
    def write_bytes(self, path: str, content: bytes) -> None: ...

    def read_text(self, path: str) -> str:
        return self.read_bytes(path).decode()

    def write_text(self, path: str, text: str) -> None:
        self.write_bytes(path, text.encode())

    @abstractmethod
    def create(self) -> None:
        """Makes the folder itself."""

    @abstractmethod
    def make_folder(self, path: str) -> None:
        """One that is there already is no fault."""

    @abstractmethod
    def rename(self, source: str, destination: str) -> None:
        """Never copies, and fails if the destination is a folder with anything in it."""

    @abstractmethod
    def replace_file(self, source: str, destination: str) -> None:
        """In one step, so that a reader finds either the old file or the new. The old one's permissions stay."""

    @abstractmethod
    def delete_if_empty(self, folder: str) -> None: ...

    @abstractmethod
    def delete(self, folder: str) -> None:
        """As much of it as can be."""

    def walk(self, folder: str = "") -> Iterator[str]:
        """The files under a folder, by their paths from it, a table's log first."""
        for name, is_folder in sorted(self.entries(folder).items(), key=lambda entry: (entry[0][0] != "_", entry)):
            if name in LEFT_ALONE:
                continue
            if is_folder:
                yield from (f"{name}/{inner}" for inner in self.walk(f"{folder}/{name}".lstrip("/")))
            else:
                yield name


class LocalFolder(AtomicFolder):
    """Goes round Hadoop, whose local rename falls back to copying and deleting."""

    def __init__(self, root: str) -> None:
        self.root = Path(os.path.realpath(root))

    def entries(self, folder: str) -> dict[str, bool]:
        try:
            return {entry.name: entry.is_dir() for entry in os.scandir(self.root / folder)}
        except (FileNotFoundError, NotADirectoryError):
            return {}

    def exists(self, path: str) -> bool:
        try:
            os.lstat(os.path.normpath(self.root / path))
        except (FileNotFoundError, NotADirectoryError):
            return False
        return True

    def is_file(self) -> bool:
        return self.root.is_file()

    def modified(self, path: str) -> float | None:
        try:
            return (self.root / path).stat().st_mtime
        except FileNotFoundError:
            return None

    def read_bytes(self, path: str) -> bytes:
        return (self.root / path).read_bytes()

    def write_bytes(self, path: str, content: bytes) -> None:
        with (self.root / path).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def create(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)

    def make_folder(self, path: str) -> None:
        (self.root / path).mkdir(exist_ok=True)

    def rename(self, source: str, destination: str) -> None:
        os.rename(self.root / source, self.root / destination)

    def replace_file(self, source: str, destination: str) -> None:
        new, old = self.root / source, self.root / destination
        with new.open("ab") as file:
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(old, new)
        old.with_name(f".{old.name}.crc").unlink(missing_ok=True)  # Hadoop would hold the new file to the old checksum.
        os.replace(new, old)

    def delete_if_empty(self, folder: str) -> None:
        with suppress(OSError):
            os.rmdir(os.path.normpath(self.root / folder))

    def delete(self, folder: str) -> None:
        shutil.rmtree(self.root / folder, ignore_errors=True)


class HdfsFolder(AtomicFolder):
    """Uses FileContext, since FileSystem makes missing parents, and renames a folder into one that is in its way."""

    def __init__(self, files: HadoopFiles) -> None:
        self._root = files.root
        self._fs = files.hadoop_fs
        self._array = files.gateway.new_array
        self._jvm = files.gateway.jvm
        self._context = self._fs.FileContext.getFileContext(self._path("").toUri(), files.settings)

    def entries(self, folder: str) -> dict[str, bool]:
        try:
            found = self._call(self._context.util().listStatus, self._path(folder))
        except FileNotFoundError:
            return {}
        return {status.getPath().getName(): status.isDirectory() for status in found}

    def exists(self, path: str) -> bool:
        return self.modified(path) is not None

    def is_file(self) -> bool:
        return self.exists("") and self._call(self._context.getFileStatus, self._path("")).isFile()

    def modified(self, path: str) -> float | None:
        try:
            return float(self._call(self._context.getFileStatus, self._path(path)).getModificationTime() / 1000)
        except FileNotFoundError:
            return None

    def read_bytes(self, path: str) -> bytes:
        stream = self._call(self._context.open, self._path(path))
        try:
            return bytes(self._call(self._jvm.org.apache.commons.io.IOUtils.toByteArray, stream))
        finally:
            stream.close()

    def write_bytes(self, path: str, content: bytes) -> None:
        flags = self._jvm.java.util.EnumSet.of(self._fs.CreateFlag.CREATE)
        stream = self._call(self._context.create, self._path(path), flags, self._array(self._fs.Options.CreateOpts, 0))
        try:
            self._call(stream.write, bytearray(content))
        finally:
            self._call(stream.close)

    def create(self) -> None:
        self._call(self._context.mkdir, self._path(""), None, True)

    def make_folder(self, path: str) -> None:
        self._call(self._context.mkdir, self._path(path), None, False)

    def rename(self, source: str, destination: str) -> None:
        no_options = self._array(self._fs.Options.Rename, 0)
        self._call(self._context.rename, self._path(source), self._path(destination), no_options)

    def replace_file(self, source: str, destination: str) -> None:
        new, old = self._path(source), self._path(destination)
        with suppress(FileNotFoundError):
            self._call(self._context.setPermission, new, self._call(self._context.getFileStatus, old).getPermission())
        overwrite = self._array(self._fs.Options.Rename, 1)
        overwrite[0] = self._fs.Options.Rename.OVERWRITE
        self._call(self._context.rename, new, old, overwrite)

    def delete_if_empty(self, folder: str) -> None:
        with suppress(OSError):
            self._call(self._context.delete, self._path(folder), False)

    def delete(self, folder: str) -> None:
        with suppress(OSError):
            self._call(self._context.delete, self._path(folder), True)

    def _path(self, path: str) -> Any:
        return self._fs.Path(self._fs.Path(f"{self._root}/{path}").toUri().normalize())

    def _call(self, method: Any, *arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Py4JJavaError as error:
            cause = error.java_exception
            is_missing = cause.getClass().getSimpleName() == "FileNotFoundException"
            raise (FileNotFoundError if is_missing else OSError)(str(cause.getMessage()).partition("\n")[0]) from None


def atomic_folder(run: Run, path: str, options: GivenOptions = None) -> AtomicFolder | None:
    """None on an object store. Over Connect it is this machine's folder, which the server need not share."""
    scheme = re.match(r"([A-Za-z][\w+.-]+):/", path)
    if scheme and scheme[1].lower() != "file" and (run.on_connect or scheme[1].lower() not in HDFS_SCHEMES):
        return None
    full = path
    if not run.on_connect:
        files = HadoopFiles(run, path, options or {})
        if not files.root.startswith("file:"):
            return HdfsFolder(files) if files.root.partition(":")[0] in HDFS_SCHEMES else None
        full = files.root
    return LocalFolder(re.sub(r"(?i)^file:(//(?=/))?(/(?=[A-Z]:))?", "", full))
