"""Plain files: staged beside the destination and swapped in, or, over Spark Connect, written from held rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote

from pyspark.sql import DataFrame, DataFrameWriter
from pyspark.sql.types import ArrayType, MapType, StructField, StructType

from ..engine.checkpoints import checkpoint_and_count
from ..engine.observing import observe
from ..engine.options import Options
from ..engine.paths import covers_pattern, escape_glob, is_table_name, relative_parts
from ..engine.run import Run
from ..engine.target import Target, Written, resolve_columns
from ..stores.file_system import HadoopFiles, files_under, is_spark_output
from ..stores.xml import invalid_xml_name
from .partition_folders import refuse_other_folder_names
from .schema_matching import match_columns
from .staging import Staging


@dataclass(eq=False)
class FileTarget(Target):
    """A folder of csv, json, parquet, orc, avro, xml or txt files."""

    location: str = field(default="", init=False)
    staging: Staging | None = field(default=None, init=False)
    data_file: str | None = field(default=None, init=False)
    """One of the files that were there before the run, by its path from the destination."""
    schema: StructType | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.format = "text" if self.format == "txt" else self.format
        usual: dict[str, object] = {}
        if self.format in ("csv", "json", "xml"):
            # Spark's own formats drop microseconds.
            usual["timestampNTZFormat"] = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"
            usual["timestampFormat"] = "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX"
        if self.format == "csv":
            # Left to itself, Spark trims text and escapes quotes in a way that spreadsheets do not read.
            usual |= {
                "header": True,
                "escape": '"',
                "ignoreLeadingWhiteSpace": False,
                "ignoreTrailingWhiteSpace": False,
            }
        if self.format == "xml":
            usual["rowTag"] = "ROW"
        given = {key.lower() for key in self.options}
        self.options = {**{key: value for key, value in usual.items() if key.lower() not in given}, **self.options}

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        self.location = run.paths.resolve(self.path, self.node).rstrip("/")
        self.partition_by = resolve_columns(self, df, "partition_by")
        self._refuse_unwritable(df)
        if any(key.lower() in ("encoding", "charset") for key in self.options):
            run.settings.set("spark.sql.legacy.javaCharsets", "true")  # Spark 4 otherwise refuses windows-1252.
        if not run.on_connect and not self.staging:
            self.staging = Staging(HadoopFiles(run, self.location, self.options), run.id)
            if not run.dry_run:
                self.staging.recover()
        earlier = self._earlier_on_same_path(run)
        files = files_under(run, self.location, self.options)
        if self.mode in ("ignore", "error", "errorifexists"):
            self.ignored = files is not None or earlier is not None
            if self.ignored and self.mode != "ignore":
                raise self.error(f"{self.path} already exists, and the mode is {self.mode}.", "mode")
            return df
        if self.mode == "overwrite":
            self._refuse_overwriting_the_job(run)
        self._inspect(files or iter(()))
        if not self._replaces_all:
            df = self._fit_existing(run, df, earlier)
        self.schema = df.schema
        return df

    def holds_rows(self, run: Run) -> bool:
        if self.data_file is None:
            return False
        if self.format in ("csv", "json", "text", "parquet", "orc", "avro"):
            return not self._read(run, self.location).isEmpty()
        return True

    def stages_by_writing(self, run: Run) -> bool:
        return not run.on_connect

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        if not self.staging:
            df, self.rows = checkpoint_and_count(run, df)
            return df
        self._open_staging(run, self.staging)
        counted, counts = observe(df, ["count(1)"])
        self._writer(counted).save(self.staging.new)
        (self.rows,) = counts()
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        if not self.staging:
            self._write_in_place(df)
        elif self._replaces_all or not self.staging.files.exists(self.staging.files.root):
            self.staging.replace_all()
        elif self.mode == "overwrite":
            self.staging.replace_partitions()
        else:
            self.staging.add_files()
        return Written(self.rows)

    @property
    def _replaces_all(self) -> bool:
        return self.mode == "overwrite" and (not self.partition_by or self.replace_where is not None)

    def _writer(self, df: DataFrame) -> DataFrameWriter:
        writer = df.write.format(self.format).options(**self.options)
        return writer.partitionBy(*self.partition_by) if self.partition_by else writer

    def _read(self, run: Run, path: str) -> DataFrame:
        return run.spark.read.format(self.format).options(**self.options).load(escape_glob(path))

    def _write_in_place(self, df: DataFrame) -> None:
        if self._replaces_all and self.data_file is not None:
            # Spark deletes the old files before it looks at the options, so try those first, where the overwrite
            # will clear the trial away.
            self._writer(df.limit(100)).mode("overwrite").save(f"{self.location}/_trial")
        writer = self._writer(df).option("partitionOverwriteMode", "static" if self._replaces_all else "dynamic")
        writer.mode(self.mode).save(self.location)

    def _open_staging(self, run: Run, staging: Staging) -> None:
        missing, folder = [], staging.parent
        while not staging.files.exists(f"{folder}/"):
            missing.append(folder)
            folder = folder.rpartition("/")[0]
        for folder in reversed(missing):
            run.cleanup.defer(partial(staging.files.delete_if_empty, folder))
        run.cleanup.defer(staging.close)
        staging.open()

    def _refuse_unwritable(self, df: DataFrame) -> None:
        if self.mode == "merge":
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
        """Notes a data file, and refuses a folder whose contents are not this destination's to change."""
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
            hidden = any(name.startswith(("_", ".")) and "=" not in name for name in file.split("/"))
            if not hidden and is_spark_output(file):
                self.data_file = self.data_file or file
                if self.mode != "overwrite":
                    return

    def _fit_existing(self, run: Run, df: DataFrame, earlier: FileTarget | None) -> DataFrame:
        """Makes sure that the folder can still be read as one table once these rows are in it."""
        endings = re.findall(r"\.(csv|json|parquet|orc|avro|xml|txt)\b", (self.data_file or "").rpartition("/")[2])
        other_format = earlier.format if earlier else next(iter(endings), self.format).replace("txt", "text")
        if other_format != self.format:
            raise self.error(f"{self.path} holds {other_format} files. Use that format, or another folder.", "format")
        if earlier and earlier.schema:
            layout = list(earlier.partition_by)
            stored = [column for column in earlier.schema if column.name not in layout]
        elif self.data_file is not None:
            folders = [folder.partition("=") for folder in self.data_file.split("/")[:-1]]
            layout = [unquote(name) for name, _, _ in folders]
            refuse_other_folder_names(self, df, {unquote(name): unquote(value) for name, _, value in folders})
            stored = self._stored_columns(run, df, f"{self.location}/{self.data_file}")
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
        if self.format != "csv" or not self.flag("header"):
            return []
        own = {column.name.lower(): column for column in df.schema}
        return [own.get(column.name.lower(), column) for column in self._read(run, file).schema]
