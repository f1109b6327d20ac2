"""Plain files: staged inside the destination and moved in, or, where none can be moved, written from held rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import cast
from urllib.parse import unquote

from pyspark.sql import DataFrame, DataFrameWriter
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, MapType, StructField, StructType

from ..engine.checkpoints import checkpoint_and_count
from ..engine.errors import JobError
from ..engine.identifiers import backticked
from ..engine.observing import observe
from ..engine.options import Options
from ..engine.paths import covers_pattern, escape_glob, is_table_name, relative_parts
from ..engine.plan import Output
from ..engine.run import Run
from ..engine.spark_errors import is_connection_lost, is_disk_full
from ..engine.target import Target, Written, resolve_columns
from ..stores.atomic_folder import atomic_folder
from ..stores.charsets import allow_charset
from ..stores.commit_lock import CommitLostError, lock_of
from ..stores.file_system import files_under, is_hidden, is_spark_output
from ..stores.xml import invalid_xml_name
from .in_place import replaced_partition, unsafe_overwrite_error
from .partition_folders import refuse_other_folder_names, refusing_ambiguous_times
from .schema_matching import match_columns
from .shared_disk import shares_disk
from .staging import PLACEHOLDER, Replaces, Staging
from .text_formats import with_plain_numbers, write_options

ASIDE = "jobgraph_set_aside"


@dataclass(eq=False)
class FileTarget(Target):
    """A folder of csv, json, parquet, orc, avro, xml or txt files."""

    allow_unsafe_overwrite: bool = False
    location: str = field(default="", init=False)
    staging: Staging | None = field(default=None, init=False)
    """None where files cannot be renamed."""
    known_files: set[str] = field(default_factory=set, init=False)
    """The data files that were there before the run, by their paths from the destination. An append needs only one."""
    schema: StructType | None = field(default=None, init=False)
    write_options: Options = field(default_factory=Options, init=False)

    def __post_init__(self) -> None:
        self.format = "text" if self.format == "txt" else self.format

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        self.partition_by = resolve_columns(self, df, "partition_by")
        self._refuse_unwritable(df)
        self.write_options = write_options(self.format, Options(self.options), len(df.columns) - len(self.partition_by))
        if encoding := Options(self.options).find("encoding", "charset"):
            allow_charset(run, encoding)
        if not self.location:
            self.location = run.paths.resolve(self.path, self.node).rstrip("/")
            with self._explaining_faults(run):
                self._look_at_destination(run)
        if self._replaces != "all":
            df = self._fit_existing(run, df, self._earlier_on_same_path(run))
        self.schema = df.schema
        return refusing_ambiguous_times(df, self.partition_by)

    def exists(self, run: Run) -> bool:
        files = files_under(run, run.paths.resolve(self.path, self.node), self.options)
        return next(files or iter(()), None) is not None

    def wrote_nothing(self, run: Run, error: BaseException) -> bool:
        return self.staging is not None and isinstance(error, JobError)  # Its moves have been undone.

    def holds_rows(self, run: Run) -> bool:
        if not self.known_files:
            return False
        if self.format in ("csv", "json", "text", "parquet", "orc", "avro"):
            return not self._read(run, self.location).isEmpty()
        return True

    def stages_by_writing(self, run: Run) -> bool:
        return self.staging is not None and not run.on_connect

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        if not self.stages_by_writing(run):
            df, self.rows = checkpoint_and_count(run, df)
        if not self.staging:
            may_not_replace = self._replaces == "partitions" and not self.allow_unsafe_overwrite
            if may_not_replace and (partition := replaced_partition(self, df, self.known_files)):
                raise unsafe_overwrite_error(run, self, f"{self.path}/{partition}")
            return df
        with self._explaining_faults(run):
            self.staging.open()
            counted, counts = (df, lambda: [self.rows]) if run.on_connect else observe(df, ["count(1)"])
            self._writer(counted).save(f"{self.location}/{self.staging.new}")
            (self.rows,) = counts()
            if self.partition_by and not self.rows and (self._replaces == "all" or not self.known_files):
                self._stage_placeholder(df, self.staging)
        return df

    def stage_setting_aside(self, run: Run, df: DataFrame, condition: str) -> DataFrame:
        """Stages the rows of which the condition is false, and in the same write keeps the others, which it gives.

        Only for one that `is_plain_parquet`. `df` may have further columns, for the condition alone.
        """
        staging, schema = cast(Staging, self.staging), cast(StructType, self.schema)
        rows = df.selectExpr(*map(backticked, schema.names), f"{condition} AS {ASIDE}")
        both = f"{staging.own}/_both"
        with self._explaining_faults(run):
            staging.open()
            counted, counts = observe(rows, [f"count(IF({ASIDE}, NULL, 1))", f"count(IF({ASIDE}, 1, NULL))"])
            # Spark would otherwise sort all the rows, so as to have one file open at a time.
            with run.settings.preferring("spark.sql.maxConcurrentOutputFileWriters", "3"):
                self._writer(counted).partitionBy(ASIDE).save(f"{self.location}/{both}")
            self.rows, aside = counts()
            if not self.rows:
                self._writer(rows.drop(ASIDE).limit(0)).save(f"{self.location}/{staging.new}")
            else:
                staging.folder.rename(f"{both}/{ASIDE}=false", staging.new)
                if staging.folder.exists(f"{both}/_SUCCESS"):
                    staging.folder.rename(f"{both}/_SUCCESS", f"{staging.new}/_SUCCESS")
        kept = escape_glob(f"{self.location}/{both}/{ASIDE}=true")
        if not aside:
            return rows.drop(ASIDE).limit(0)
        return run.accelerator.screen(run.spark.read.schema(schema).parquet(kept))

    def commit(self, run: Run, df: DataFrame) -> Written:
        if not self.staging:
            self._write_in_place(run, df)
            return Written(self.rows)
        with self._explaining_faults(run):
            self.staging.commit(self._replaces, self.known_files)
        return Written(self.rows)

    @property
    def _replaces(self) -> Replaces:
        """A mode that wants an empty place replaces all that it has seen there, and so yields to any other writer."""
        if self.mode == "overwrite" and self.partition_by and self.replace_where is None:
            return "partitions"
        return "nothing" if self.mode == "append" else "all"

    def _look_at_destination(self, run: Run) -> None:
        if self.mode == "overwrite":
            self._refuse_overwriting_the_job(run)
        self.staging = self._find_staging(run, self.location)
        if self.staging and not (run.on_connect and run.dry_run):
            files = iter([""]) if self.staging.folder.is_file() else self.staging.folder.walk()
        else:
            files = files_under(run, self.location, self.options) or iter(())
        earlier = self._earlier_on_same_path(run)
        if self.mode in ("ignore", "error", "errorifexists"):
            self.ignored = next(files, None) is not None or earlier is not None
            if self.ignored and self.mode != "ignore":
                raise self.error(f"{self.path} already exists, and the mode is {self.mode}.", "mode")
            return
        self.known_files = earlier.known_files if earlier else self.known_files
        self._inspect(files)
        replaces_data = self._replaces == "all" and self.known_files
        if replaces_data and not self.staging and not self.allow_unsafe_overwrite:
            raise unsafe_overwrite_error(run, self, self.path)

    def _find_staging(self, run: Run, location: str) -> Staging | None:
        folder = atomic_folder(run, location, self.options)
        staging = Staging(lock_of(run, folder)) if folder else None
        if not staging or run.dry_run:
            return staging
        run.cleanup.defer(staging.close)
        if not run.on_connect:
            staging.recover()
        elif not shares_disk(run, location, staging):
            staging.close()  # A server that is another user could not write in the folders made here.
            return None
        return staging

    @contextmanager
    def _explaining_faults(self, run: Run) -> Iterator[None]:
        try:
            yield
        except CommitLostError as lost:
            raise self.error(f"{self.path} was not written, because {lost}. Run the job again.", "path") from None
        except Exception as error:
            if isinstance(error, JobError) or is_connection_lost(error):
                raise
            if is_disk_full(error):
                run.cleanup.defer(lambda: close_abandoned_files(run))
                raise self.error(
                    f"A disk filled up while {self.path} was being written, and no data was lost. Free some space: "
                    "the new files need room beside the old.",
                    "path",
                ) from None
            if isinstance(error, OSError):
                raise self.error(f"{self.path} could not be written: {error}.", "path") from None
            raise

    def _writer(self, df: DataFrame, *, partitioned: bool = True) -> DataFrameWriter:
        df = with_plain_numbers(df, self.partition_by) if self.format == "csv" else df
        writer = df.write.format(self.format).options(**self.write_options)
        return writer.partitionBy(*self.partition_by) if self.partition_by and partitioned else writer

    def _read(self, run: Run, path: str) -> DataFrame:
        return run.spark.read.format(self.format).options(**self.write_options).load(escape_glob(path))

    def _stage_placeholder(self, df: DataFrame, staging: Staging) -> None:
        """With no partitions Spark writes no file, and the next job would find no columns."""
        columns = [column for column in df.schema if self.format != "text" or column.name not in self.partition_by]
        nulls = [F.lit(None).cast(column.dataType).alias(column.name) for column in columns]
        no_rows, folder = df.sparkSession.range(0).select(nulls), f"{staging.own}/_placeholder"
        self._writer(no_rows, partitioned=False).save(f"{self.location}/{folder}")
        for name in [name for name in staging.folder.entries(folder) if not is_hidden(name)][:1]:
            staging.folder.rename(f"{folder}/{name}", f"{staging.new}/{PLACEHOLDER}.{name.partition('.')[2]}")

    def _write_in_place(self, run: Run, df: DataFrame) -> None:
        """Only with allow_unsafe_overwrite does Spark delete anything."""
        if self.mode != "overwrite" or not self.allow_unsafe_overwrite:
            if self.mode == "overwrite" and (earlier := self._earlier_on_same_path(run)):
                raise unsafe_overwrite_error(run, self, f"what {earlier.node} has written")
            self._writer(df).mode("append").save(self.location)
            return
        if self._replaces == "all" and self.known_files:
            # Spark deletes the old files before it looks at the options, so try those first, where the overwrite
            # will clear the trial away.
            self._writer(df.limit(100)).mode("overwrite").save(f"{self.location}/_trial")
        scope = "static" if self._replaces == "all" else "dynamic"
        self._writer(df).option("partitionOverwriteMode", scope).mode("overwrite").save(self.location)

    def _refuse_unwritable(self, df: DataFrame) -> None:
        if self.is_keyed:
            raise self.error(f"Plain {self.format} files cannot be merged into. Use Delta or Iceberg.", "mode")
        if self.replace_where is not None and self.replace_where.strip().lower() != "true":
            raise self.error(
                'Plain files can only be replaced as a whole ("true") or by partition. '
                "Use Delta or Iceberg to replace matching rows.",
                "replace_where",
            )
        stored = [column for column in df.schema if column.name not in self.partition_by]
        if not stored:
            raise self.error("Every column is a partition column, so the files would hold nothing.", "partition_by")
        if self.format == "text" and [column.dataType.simpleString() for column in stored] != ["string"]:
            raise self.error("A text file takes exactly one column, of type string. Pick it with `columns`.", "columns")
        if self.format == "xml" and (name := invalid_xml_name(StructType(stored), Options(self.options))):
            raise self.error(f"The column {name!r} cannot be a name in XML. Rename it, with letters, digits and _.")
        for column in stored:
            kind = column.dataType.simpleString()
            nested = isinstance(column.dataType, (StructType, ArrayType, MapType))
            if (self.format == "csv" and nested) or (kind == "void" and self.format in ("parquet", "orc")):
                remedy = "Turn it into text with to_json" if nested else "Cast its NULL to a type"
                raise self.error(f"A {self.format} file cannot hold the column {column.name} ({kind}). {remedy}.")

    def _file_targets(self, run: Run) -> list[FileTarget]:
        return [output.target for output in run.plan.outputs if isinstance(output.target, FileTarget)]

    def _earlier_on_same_path(self, run: Run) -> FileTarget | None:
        targets = self._file_targets(run)
        earlier = [other for other in targets[: targets.index(self)] if not other.ignored]
        return next((other for other in reversed(earlier) if relative_parts(self.location, other.location) == []), None)

    def _refuse_overwriting_the_job(self, run: Run) -> None:
        for source in run.plan.sources:
            if covers_pattern(self.location, source.path):
                raise self.error(
                    f"Overwriting {self.path} would destroy what the source {source.node} reads. "
                    "Write to another folder, or use a Delta table, which can be rewritten in place.",
                    "path",
                )
        for other in (output.target for output in run.plan.outputs):
            is_files = isinstance(other, FileTarget)
            if not is_files and (other.format not in ("delta", "iceberg") or is_table_name(other.path)):
                continue
            below = relative_parts(self.location, run.paths.resolve(other.path, other.node))
            if below or (below == [] and not is_files):
                raise self.error(
                    f"Overwriting {self.path} would destroy {other.path}, which {other.node} writes. "
                    "Put the two side by side.",
                    "path",
                )

    def _inspect(self, files: Iterator[str]) -> None:
        """Notes the data files, and refuses a folder whose contents are not this destination's to change."""
        for file in files:
            if not file:
                raise self.error(f"{self.path} is a file, but Spark writes a folder. Choose another path.", "path")
            if file.startswith("_delta_log/"):
                raise self.error(f"{self.path} is a Delta table. Set the format to delta, or another path.", "format")
            if self.mode == "overwrite" and not is_spark_output(file):
                raise self.error(
                    f"Overwriting {self.path} would delete {file}, which Spark did not write there. "
                    "Move it away, or choose another folder.",
                    "path",
                )
            if not is_hidden(file) and is_spark_output(file) and not file.startswith(PLACEHOLDER):
                self.known_files.add(file)
                if self.mode != "overwrite":
                    return

    def _fit_existing(self, run: Run, df: DataFrame, earlier: FileTarget | None) -> DataFrame:
        """Makes sure that the folder can still be read as one table once these rows are in it."""
        data_file = min(self.known_files, default=None)
        endings = re.findall(r"\.(csv|json|parquet|orc|avro|xml|txt)\b", (data_file or "").rpartition("/")[2])
        other_format = earlier.format if earlier else next(iter(endings), self.format).replace("txt", "text")
        if other_format != self.format:
            raise self.error(f"{self.path} holds {other_format} files. Use that format, or another folder.", "format")
        if earlier and earlier.schema:
            layout = list(earlier.partition_by)
            stored = [column for column in earlier.schema if column.name not in layout]
        elif data_file is not None:
            folders = [folder.partition("=") for folder in data_file.split("/")[:-1]]
            layout = [unquote(name) for name, _, _ in folders]
            refuse_other_folder_names(self, df, {unquote(name): unquote(value) for name, _, value in folders})
            stored = self._stored_columns(run, df, f"{self.location}/{data_file}")
        else:
            return df
        if [name.lower() for name in layout] != [name.lower() for name in self.partition_by]:
            raise self.error(
                f"{self.path} is partitioned by {', '.join(layout) or 'nothing'}, and two layouts in one folder cannot "
                'be read together. Match it, or overwrite it all once with replace_where set to "true".',
                "partition_by",
            )
        # On most disks Day=1 and day=1 are two folders, both of which Spark would read.
        spelling = dict(zip(self.partition_by, layout))
        df, self.partition_by = df.toDF(*(spelling.get(name, name) for name in df.columns)), layout
        if not stored or self.format in ("json", "text", "xml"):
            return df  # These name each value, or none, and leave out NULLs, so their files show no fixed columns.
        partitions = [df.schema[name] for name in self.partition_by]
        return match_columns(run, self, df, StructType(stored + partitions))

    def _stored_columns(self, run: Run, df: DataFrame, file: str) -> list[StructField]:
        if self.format in ("parquet", "orc", "avro"):
            return self._read(run, file).schema.fields
        if self.format != "csv" or not self.write_options.flag("header"):
            return []
        own = {column.name.lower(): column for column in df.schema}
        return [own.get(column.name.lower(), column) for column in self._read(run, file).schema]


def is_plain_parquet(run: Run, output: Output) -> bool:
    """Whether its staged files hold the declared rows, in one folder, and give them back exactly."""
    target = output.target
    return (
        type(target) is FileTarget
        and target.format == "parquet"
        and not target.partition_by
        and not Options(target.options).without("compression")
        and output.df.dtypes == output.declared.dtypes
        and run.settings.get("spark.sql.parquet.outputTimestampType") != "TIMESTAMP_MILLIS"
    )


def close_abandoned_files(run: Run) -> None:
    """A task that finds the disk full cannot close its file, which then keeps its space until Java collects it."""
    with suppress(Exception):  # Some clusters allow no reflection.
        run.spark.sql("SELECT reflect('java.lang.System', 'gc')").collect()
