"""Files that have not been loaded. A position lists those that have, by their paths from the source's folder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import unquote

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from ..engine.options import Options
from ..engine.wording import counted
from ..readers.listing import LISTING_TASKS, Listing, depth_of, file_name, fixed_part, list_files
from .column_drift import with_earlier_columns
from .increment import Batch, Increment, Position, Source

MAX_FILES = 500_000
MAX_CHECKSUM_BYTES = 64 * 2**20
UNFINISHED = re.compile(r"(?i)\.(tmp|part|partial|filepart|crdownload)$|/~\$[^/]*$")
"""What an upload is called until it is whole, and what Excel keeps beside an open workbook."""


class Stamp(NamedTuple):
    size: int
    modified: int
    checksum: int | None = None


def files_in(position: Position | None) -> dict[str, Stamp]:
    return {name: Stamp(*stamp) for name, stamp in position.data["files"].items()} if position else {}


def position_of(files: dict[str, Stamp], columns: Any) -> Position:
    return Position(counted(len(files), "file"), {"files": files, "columns": columns})


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")


class Folder:
    """The source's files as they are now."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.listing = list_files(source.context, "xlsx" if source.format == "excel" else source.format, stats=True)
        depth = depth_of(fixed_part(self.listing.pattern))
        takes_any = not UNFINISHED.search(source.options.find("pathGlobFilter") or source.path)
        self.uris: dict[str, str] = {}
        self.stamps: dict[str, Stamp] = {}
        for uri, (size, modified) in self.listing.stats.items():
            if not (takes_any and UNFINISHED.search(uri)):
                name = "/".join(unquote(uri).split("/")[min(depth - depth_of(uri), -1) :])
                self.uris[name], self.stamps[name] = uri, Stamp(size, modified)

    def only(self, names: Sequence[str]) -> Listing:
        return self.listing.named([self.uris[name] for name in names])

    def checksummed(self, names: Sequence[str]) -> dict[str, Stamp]:
        """A copy changes a file's time, and only this can tell that from a change. A large file goes by its time."""
        small = [name for name in names if self.stamps[name].size <= MAX_CHECKSUM_BYTES]
        rows = self.only(small).load("binaryFile", Options()) if small else None
        sums = [] if rows is None else rows.select("_metadata.file_path", F.xxhash64("content")).collect()
        found = {file_name(uri): checksum for uri, checksum in sums}
        return {name: self.stamps[name]._replace(checksum=found.get(file_name(self.uris[name]))) for name in names}


@dataclass
class ByFile(Increment):
    if_changed: str = "fail"

    by = "file"

    def batch(self, source: Source, since: Position | None, until: Position | None, *, moves: bool) -> Batch:
        source.run.settings.prefer("spark.sql.sources.parallelPartitionDiscovery.parallelism", str(LISTING_TASKS))
        folder, loaded = Folder(source), files_in(since)
        if until:
            names, files = self._between(folder, loaded, files_in(until)), loaded
        else:
            names, files = self._unloaded(folder, loaded, moves)
        earlier = since.data["columns"] if since and not source.schema else None
        rows = read_named(source, folder.only(names), earlier and StructType.fromJson(earlier))
        columns = rows.drop(source.arguments.get("file_column") or "").schema.jsonValue() if names else earlier
        moved = position_of(within_limit(folder, files), columns) if moves and files != loaded else None
        return Batch(rows, moved, counted(len(names), "new file"), is_empty=not names)

    def _unloaded(self, folder: Folder, loaded: dict[str, Stamp], moves: bool) -> tuple[list[str], dict[str, Stamp]]:
        """The files to read, and all that will then have been loaded."""
        others = sorted(
            name for name, stamp in folder.stamps.items() if name not in loaded or loaded[name][:2] != stamp[:2]
        )
        gone = renamed_from(loaded, folder)
        needs_sums = moves or gone or any(name in loaded for name in others)
        now = folder.checksummed(others) if needs_sums else {name: folder.stamps[name] for name in others}
        changed = [name for name in others if name in loaded and not has_same_content(loaded[name], now[name])]
        self._report_changes(folder, changed)
        new = [name for name in others if name not in loaded and now[name] not in gone]
        return new + (changed if self.if_changed == "reload" else []), {**loaded, **now}

    def _between(self, folder: Folder, loaded: dict[str, Stamp], wanted: dict[str, Stamp]) -> list[str]:
        moved = renamed_from(loaded, folder)
        names = [name for name, stamp in sorted(wanted.items()) if name not in loaded and stamp not in moved]
        if self.if_changed == "reload":
            names += [name for name in loaded if name in wanted and not has_same_content(loaded[name], wanted[name])]
        absent = {name: wanted[name] for name in names if name not in folder.uris}
        stamps = set(absent.values())
        times = {stamp[:2] for stamp in stamps}
        alike = folder.checksummed(
            [name for name, own in folder.stamps.items() if own[:2] in times and name not in loaded]
        )
        renamed = {stamp: name for name, stamp in alike.items() if stamp in stamps}
        if gone := [name for name, stamp in absent.items() if stamp not in renamed]:
            source = folder.source
            source.context.warn(
                f"Other destinations have {listed(gone)}, which {source.path} no longer holds for this one."
            )
        present = [name for name in names if name in folder.uris]
        touched = folder.checksummed([name for name in present if wanted[name][:2] != folder.stamps[name][:2]])
        self._report_changes(folder, [name for name in touched if not has_same_content(wanted[name], touched[name])])
        return sorted({*present, *renamed.values()})

    def _report_changes(self, folder: Folder, changed: Sequence[str]) -> None:
        if changed and self.if_changed == "fail":
            raise folder.source.error(
                f"{listed(changed)} in {folder.source.path} changed after being loaded. Put the old content back and "
                "deliver the new rows in a new file; or set if_changed to reload or skip; or rebuild with run "
                "--full-refresh."
            )
        if changed and self.if_changed == "skip":
            folder.source.context.warn(f"{listed(changed)} changed after being loaded, and is not loaded again.")

    def furthest(self, positions: Sequence[Position]) -> Position:
        largest = max(positions, key=lambda position: (len(position.data["files"]), position.id))
        if all(position.id == largest.id for position in positions):
            return largest
        files: dict[str, Stamp] = {}
        for name, stamp in (item for position in positions for item in files_in(position).items()):
            files[name] = max(stamp, files.get(name, stamp), key=lambda own: own.modified)
        whole = (position for position in sorted(positions, key=lambda own: own.id) if files_in(position) == files)
        return next(whole, None) or position_of(files, largest.data["columns"])

    def position_at(self, source: Source, value: str | None) -> Position:
        if value is not None:
            raise source.error("Files have no mark. Give now, to count all that are there as loaded, or start.")
        folder = Folder(source)
        return position_of(within_limit(folder, folder.checksummed(list(folder.stamps))), None)

    def lost(self, source: Source, position: Position) -> str | None:
        folder, loaded = Folder(source), files_in(position)
        renamed = {stamp for name, stamp in loaded.items() if name in folder.stamps and stamp.checksum is not None}
        gone = sorted(name for name, stamp in loaded.items() if name not in folder.stamps and stamp not in renamed)
        return f"{source.path} no longer holds {listed(gone)}" if gone else None


def renamed_from(loaded: dict[str, Stamp], folder: Folder) -> set[Stamp]:
    """A file with the content and the very time of one that is gone is that file."""
    return {stamp for name, stamp in loaded.items() if name not in folder.stamps and stamp.checksum is not None}


def has_same_content(before: Stamp, now: Stamp) -> bool:
    return before[:2] == now[:2] or (before.checksum is not None and before[::2] == now[::2])


def read_named(source: Source, listing: Listing, earlier: StructType | None) -> DataFrame:
    if not listing.files:
        return source.context.no_rows_like(source.context.parse_schema(source.schema) if source.schema else earlier)
    rows = source.read(listing=replace(listing, earlier_columns=earlier))
    return with_earlier_columns(source, rows, earlier) if earlier else rows


def within_limit(folder: Folder, files: dict[str, Stamp]) -> dict[str, Stamp]:
    """A file that has been moved away is remembered for as long as there is room, in case it comes back."""
    source = folder.source
    if len(folder.stamps) > MAX_FILES:
        raise source.error(f"{source.path} has more than {MAX_FILES:,} files. Move those that have been loaded away.")
    if len(files) <= MAX_FILES:
        return files
    gone = sorted((name for name in files if name not in folder.stamps), key=lambda name: files[name].modified)
    forgotten = set(gone[: len(files) - MAX_FILES])
    return {name: stamp for name, stamp in files.items() if name not in forgotten}
