"""What has changed in a Delta table: from its change feed, or without one, from the files that came and went."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from ..engine.checkpoints import checkpoint_and_count
from ..engine.errors import JobError
from ..engine.identifiers import backticked, table_sql
from ..engine.options import Options
from ..engine.paths import escape_glob, is_table_name
from ..engine.restrictions import is_managed_storage
from ..engine.spark_errors import spark_reasons
from ..engine.wording import counted
from .fingerprints import in_types, types_of, without
from .increment import Batch, Increment, Position, Source

CHANGE_TYPE, COMMIT_VERSION = "_change_type", "_commit_version"
PLAIN_FEATURES = {"appendOnly", "invariants", "checkConstraints", "generatedColumns", "timestampNtz", "changeDataFeed"}
"""With only these, a table's files are plain Parquet."""
EXPIRED = ("FILE_NOT_EXIST", "FileNotFound", "does not exist", "TRUNCATED_TRANSACTION_LOG", "Cannot time travel")


class Table:
    def __init__(self, source: Source) -> None:
        self.source = source
        if option := next(
            (name for name in ("versionAsOf", "timestampAsOf", "readChangeFeed") if source.options.find(name)), None
        ):
            raise source.error(f"The state chooses the versions to read. Remove the option {option}.")
        self.current = source.read(schema=None)
        source.run.plan.row_counters.pop(source.node.id, None)
        path, sql = source.path, source.run.spark.sql
        name = table_sql(path) if is_table_name(path) else f"delta.{backticked(source.run.paths.resolve(path))}"
        self.latest: int = sql(f"DESCRIBE HISTORY {name} LIMIT 1").collect()[0].version
        self.detail = sql(f"DESCRIBE DETAIL {name}").collect()[0]
        self.has_feed = self.detail.properties.get("delta.enableChangeDataFeed", "").lower() == "true"

    def position(self, version: int) -> Position:
        has_feed = self.has_feed and version == self.latest
        return Position(f"version {version}", {"version": version, "table": self.detail.id, "has_feed": has_feed})

    def read(self, **options: object) -> DataFrame:
        rows = self.source.read(schema=None, options=Options(options).over(self.source.options))
        self.source.run.plan.row_counters.pop(self.source.node.id, None)
        return rows

    def snapshot(self, version: int) -> DataFrame:
        return labelled(self.read(versionAsOf=version), "insert", version)

    def changes(self, since: Position, version: int) -> tuple[DataFrame, bool]:
        """The rows that came and went, and whether any may have gone."""
        start = since.data["version"]
        if self.has_feed and since.data["has_feed"]:
            feed = self.read(readChangeFeed=True, startingVersion=start + 1, endingVersion=version)
            return feed.drop("_commit_timestamp"), True
        old, new = self.read(versionAsOf=start), self.read(versionAsOf=version)
        may_open_files = not is_managed_storage(self.detail.location)
        old_files, new_files = (set(rows.inputFiles() if may_open_files else []) for rows in (old, new))
        if may_open_files and self._is_plain(old_files ^ new_files) and types_of(old).items() <= types_of(new).items():
            old, new = (
                self._files(own - other, new) for own, other in [(old_files, new_files), (new_files, old_files)]
            )
            if old_files <= new_files:
                return labelled(new, "insert", version), False
        old = old.select(in_types(old, types_of(new)))
        gone = labelled(without(old, new), "delete", version)
        return labelled(without(new, old), "insert", version).unionByName(gone), True

    def _is_plain(self, files: set[str]) -> bool:
        features = set(self.detail.tableFeatures or [])
        folders = [f"/{name}=" for name in self.detail.partitionColumns]
        inside = self.detail.location.partition(":")[2].lstrip("/")
        in_place = all(inside in file and all(folder in file for folder in folders) for file in files)
        return in_place and (self.detail.minReaderVersion == 1 or features <= PLAIN_FEATURES)

    def _files(self, files: set[str], like: DataFrame) -> DataFrame:
        if not files:
            return like.limit(0)
        reader = self.source.run.spark.read.schema(like.schema).option("basePath", unquote(self.detail.location))
        rows = reader.parquet(*(escape_glob(unquote(file)) for file in sorted(files)))
        return self.source.run.accelerator.screen(rows).select(*map(backticked, like.columns))


def labelled(rows: DataFrame, change: str, version: int) -> DataFrame:
    return rows.withColumns({CHANGE_TYPE: F.lit(change), COMMIT_VERSION: F.lit(version).cast("bigint")})


@dataclass
class ByVersion(Increment):
    change_columns: bool = False
    """Whether to give every change, with its kind and version. Otherwise only the rows that are new or changed."""

    by = "version"

    def whole(self, source: Source) -> DataFrame:
        return self.batch(source, None, None, moves=False).rows

    def batch(self, source: Source, since: Position | None, until: Position | None, *, moves: bool) -> Batch:
        table = Table(source)
        version = until.data["version"] if until else table.latest
        if any(
            own.data["table"] != table.detail.id or own.data["version"] > table.latest
            for own in filter(None, [since, until])
        ):
            raise source.error(
                f"{source.path} has been made anew since the last load, so its versions are others. Rebuild with run "
                "--full-refresh, or set the version with jobgraph state --set."
            )
        if since and since.data["version"] >= version:
            return Batch(self._finish(source, labelled(table.current.limit(0), "", 0)), None, "no new version", True)
        moved = table.position(version) if moves else None
        if since is None:
            rows = self._finish(source, table.snapshot(version))
            return Batch(rows, moved, f"version {version}, whole", is_empty=rows.isEmpty())
        source.run.plan.explainers.append(lambda error: expired_error(source, since, error))
        changes, may_have_gone = table.changes(since, version)
        if may_have_gone:
            changes, _ = checkpoint_and_count(source.run, changes)
            changes = self._as_changes(source, changes) if self.change_columns else self._net(source, changes)
        rows = self._finish(source, changes)
        return Batch(rows, moved, counted(version - since.data["version"], "new version"), is_empty=rows.isEmpty())

    def _as_changes(self, source: Source, changes: DataFrame) -> DataFrame:
        """An overwrite deletes a key and inserts it in one version, which a merge must take for an update."""
        changes = changes.filter(f"{CHANGE_TYPE} <> 'update_preimage'")
        keys = source.merge_keys
        if not keys or not {key.lower() for key in keys} <= {name.lower() for name in changes.columns}:
            return changes
        same = Window.partitionBy(COMMIT_VERSION, *map(backticked, keys))
        is_deletion = F.col(CHANGE_TYPE) == "delete"
        marked = changes.withColumn("_is_replaced", is_deletion & F.max(~is_deletion).over(same))
        return marked.filter("NOT _is_replaced").drop("_is_replaced")

    def _net(self, source: Source, changes: DataFrame) -> DataFrame:
        went = F.col(CHANGE_TYPE).isin("delete", "update_preimage")
        added, removed = (changes.filter(side).drop(CHANGE_TYPE, COMMIT_VERSION) for side in (~went, went))
        if deleted := changes.filter(f"{CHANGE_TYPE} = 'delete'").count():
            source.context.warn(
                f"{source.path} has lost or replaced {counted(deleted, 'row')}, and only new and changed rows are "
                f"passed on. To pass deletions too, merge with delete_when set to {CHANGE_TYPE} = 'delete'."
            )
        return without(added, removed)

    def _finish(self, source: Source, changes: DataFrame) -> DataFrame:
        if not self.change_columns:
            return source.context.conform(changes.drop(CHANGE_TYPE, COMMIT_VERSION), source.schema)
        if not source.schema:
            return changes
        declared = source.context.parse_schema(source.schema)
        own = {
            name: type
            for name, type in [(CHANGE_TYPE, "string"), (COMMIT_VERSION, "bigint")]
            if name not in declared.names
        }
        for name, type in own.items():
            declared.add(name, type)
        return source.context.conform_to(changes, declared)

    def furthest(self, positions: Sequence[Position]) -> Position:
        return max(positions, key=lambda position: (position.data["version"], position.id))

    def position_at(self, source: Source, value: str | None) -> Position:
        table = Table(source)
        if value is not None and not (value.isdecimal() and int(value) <= table.latest):
            raise source.error(f"{source.path} has the versions up to {table.latest}. Give one, or now, or start.")
        return table.position(table.latest if value is None else int(value))


def expired_error(source: Source, since: Position, error: BaseException) -> JobError | None:
    reasons = "\n".join(spark_reasons(error))
    name = source.path.rstrip("/").replace(".", "/").rpartition("/")[2]
    if not any(words in reasons for words in EXPIRED) or (name not in reasons and "time travel" not in reasons):
        return None
    return source.error(
        f"{source.path} no longer has all that has changed since {since.text}, as after a VACUUM. "
        "Rebuild with run --full-refresh, and load more often than the table is cleaned."
    )
