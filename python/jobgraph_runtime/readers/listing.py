"""Which files a source reads. Every reader of files takes them from here, through Spark, which alone may reach them."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from urllib.parse import unquote, urlparse

from pyspark.sql import DataFrame, DataFrameReader
from pyspark.sql import functions as F
from pyspark.sql.types import NumericType, StringType, StructField, StructType

from ..engine.identifiers import backticked
from ..engine.literals import sql_value
from ..engine.options import Options
from ..engine.paths import escape_glob, is_absolute, join_path
from .context import ReadContext

COLON_IN_NAME = "Relative path in absolute URI"
"""Hadoop's complaint wherever it makes a path of a bare name that holds a colon."""
WITHOUT_CHECKSUMS = {"fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem", "fs.file.impl.disable.cache": True}
LISTING_TASKS = 32
"""Spark would start one for every few files."""
Stats = dict[str, tuple[int, int]]
"""By URI, each file's size and the millisecond of its last change."""


@dataclass
class Listing:
    context: ReadContext
    pattern: str
    options: Options
    """What Spark needs, besides the source's own options, to find and open the files."""
    files: list[str]
    """Their URIs."""
    is_narrowed: bool = False
    """Whether the pattern also matches other files."""
    stats: Stats = field(default_factory=dict)
    is_named: bool = False
    """Whether Spark is given the files themselves, and so looks at no others."""
    earlier_columns: StructType | None = None
    """Those of the source's files that earlier runs have loaded."""
    limit: int | None = None
    """How many rows to read at most, from the top."""

    @property
    def earlier_texts(self) -> set[str]:
        """The names, in lower case, of the earlier columns that are text, and stay so."""
        return {column.name.lower() for column in self.earlier_columns or [] if column.dataType == StringType()}

    def only(self, uris: Collection[str]) -> Listing:
        """Some of the files, with the partition columns that they have among all."""
        return replace(self, files=sorted(uris), is_narrowed=self.is_narrowed or len(uris) < len(self.files))

    def named(self, uris: Collection[str]) -> Listing:
        """Like `only`, but at a cost that follows their number, and with no file that has come since."""
        paths = [unquote(urlparse(uri).path) for uri in uris]
        if any(":" in path and escape_glob(path) != path for path in paths):  # Hadoop cannot match such a name.
            return replace(self, files=sorted(uris), is_narrowed=True)
        root = unescaped(self.pattern)
        has_partitions = any(
            depth_of(uri.partition("=")[0]) > depth_of(root) and re.search("=.*/", uri) for uri in uris
        )
        if not has_partitions or self.context.options.find("basePath"):
            return replace(self, files=sorted(uris), is_named=True)
        if fixed_part(self.pattern) != self.pattern:  # Each folder that it matches is a root of partitions.
            return replace(self, files=sorted(uris), is_narrowed=True)
        return replace(self, files=sorted(uris), is_named=True, options=self.options.over({"basePath": root}))

    def load(self, format: str, options: Options, schema: StructType | None = None) -> DataFrame:
        """Spark's own reading of the files, except that a partition folder such as zip=00123 keeps its value."""
        reader = self.context.run.spark.read.format(format).options(**self.options.over(options))
        paths = [escape_glob(unquote(uri)) for uri in self.files] if self.is_named else self.pattern
        try:
            df = load_quietly(self.context, reader if schema is None else reader.schema(schema), paths)
            columns = df.schema
        except Exception as error:
            if re.search(f"Input Pattern .* matches 0 files|{COLON_IN_NAME}", str(error)):
                message = f"Spark cannot find the columns of {format} files whose path holds one of []{{}}*?:."
                raise self.context.error(f"{message} Declare a schema, or rename the file or folder.", "path") from None
            raise
        codes = self._code_folders() & {column.name for column in columns if isinstance(column.dataType, NumericType)}
        for column in schema or []:
            if column.name in codes and self.context.options.flag("exactTypes"):
                raise self.context.changed_value_error(column.name, self.context.path, "a folder", column.dataType)
        if codes - set(schema.names if schema else []):
            fields = [StructField(column.name, StringType()) if column.name in codes else column for column in columns]
            df = load_quietly(self.context, reader.schema(StructType(fields)), paths)
        if self.is_narrowed and not self.is_named:
            # Spark applies this to its list of files, and opens no other. It spells a URI with one slash or with three.
            uri = F.regexp_replace("_metadata.file_path", ":/+", ":/")
            df = df.filter(uri.isin([re.sub(":/+", ":/", file) for file in self.files]))
        # One task takes the splits in order, and opens no more than it needs.
        return df if self.limit is None else df.coalesce(1).limit(self.limit)

    @property
    def is_one_file(self) -> bool:
        """A folder or a pattern may have gained a file by the time that it is read."""
        is_fixed = fixed_part(self.pattern) == self.pattern and len(self.files) == 1
        return is_fixed and depth_of(self.files[0]) == depth_of(self.pattern)

    @property
    def file_sql(self) -> str:
        """The URI of a row's file. Spark's own column costs a copy of each row, too much for a message's sake."""
        return sql_value(self.files[0]) if self.is_one_file and not self.context.file_column else "_metadata.file_path"

    def schema_of(self, uri: str, format: str, options: Options) -> StructType:
        """The columns that one file holds."""
        given = self.options.over(options).without("basePath", "pathGlobFilter")
        reader = self.context.run.spark.read.format(format).options(**given)
        return load_quietly(self.context, reader, escape_glob(unquote(uri))).schema

    def _code_folders(self) -> set[str]:
        folders = {folder for file in self.files for folder in re.findall(r"([^/=]+)=([^/]*)(?=/)", unquote(file))}
        return {name for name, value in folders if not survives_as_number(value) and f"/{name}=" not in self.pattern}


def list_files(context: ReadContext, format: str, given: Listing | None = None, *, stats: bool = False) -> Listing:
    """The files at the source's path. A folder may have none, but no file that looks like data is passed over."""
    if given:
        return replace(given, context=context)
    pattern, options = source_pattern(context), Options()
    try:
        found = stat_files(context, pattern, options) if stats else None
        files = sorted(found) if found else match_files(context, pattern, options)
    except Exception as error:
        if COLON_IN_NAME not in str(error):
            raise
        pattern, _, name = pattern.rpartition("/")
        options = Options({"pathGlobFilter": name})
        files = match_files_by_name(context, pattern, options)
        found = stat_files(context, pattern, options) if stats else None
    if files is None and stats and fixed_part(pattern) != pattern and exists(context, fixed_part(pattern)):
        files = []  # Its folder is there, and nothing has come yet.
    if files is None:
        raise context.missing(f"There is no file at {unescaped(pattern)}. Correct the path.")
    if any(file.startswith("file:") and ":" in unquote(file).rpartition("/")[2] for file in files):
        options = options.over(WITHOUT_CHECKSUMS)  # The path of a local file's checksum is made from its bare name.
    else:
        refuse_hidden_files(context, pattern, files, format)
    return Listing(context, pattern, options, files, stats=found or {})


def open_files(context: ReadContext, pattern: str, options: Options) -> DataFrame | None:
    """A row for each file. None if nothing is there."""
    reader = context.run.spark.read.format("binaryFile").options(**options.over(context.options))
    try:
        files = load_quietly(context, reader, pattern)
        _ = files.schema
        return files
    except Exception as error:
        if "PATH_NOT_FOUND" in str(error):
            return None
        raise


def match_files(context: ReadContext, pattern: str, options: Options) -> list[str] | None:
    files = open_files(context, pattern, options)
    return None if files is None else sorted(files.inputFiles())


def stat_files(context: ReadContext, pattern: str, options: Options) -> Stats:
    """It opens none, and leaves out those with no bytes."""
    files = open_files(context, pattern, options)
    if files is None:
        return {}
    facts = "_metadata.file_size, unix_millis(_metadata.file_modification_time), _metadata.file_path"
    lines = files.selectExpr(f"concat_ws(' ', {facts})").coalesce(LISTING_TASKS).collect()
    return {uri: (int(size), int(modified)) for size, modified, uri in (line.split(" ", 2) for (line,) in lines)}


def load_quietly(context: ReadContext, reader: DataFrameReader, paths: str | list[str]) -> DataFrame:
    """Spark would take a pattern for a folder, to ask whether a stream wrote it, and log a stack trace."""
    if context.run.on_connect or not isinstance(paths, str) or not re.search(r"[*?\[{]", paths):
        return reader.load(paths)
    with context.run.settings.preferring("spark.sql.streaming.fileStreamSink.ignoreMetadata", "true"):
        return reader.load(paths)


def match_files_by_name(context: ReadContext, folder: str, options: Options) -> list[str] | None:
    """Hadoop cannot match a pattern against names with a colon, but Spark can filter a folder by one."""
    message = f"Spark cannot match {context.path} among names with a colon. Rename them, or name their folder alone."
    try:
        files = match_files(context, folder, options)
    except Exception as error:
        raise context.error(message, "path") if COLON_IN_NAME in str(error) else error from None
    if context.options.find("pathGlobFilter") or any(depth_of(file) != depth_of(folder) + 1 for file in files or []):
        raise context.error(message, "path")
    return files or None


def source_pattern(context: ReadContext) -> str:
    """Only the job's own part of the path is a pattern, and in it not a name that exists as it is written."""
    context.register_path()

    def in_full(names: list[str]) -> str:
        path = "/".join(names)
        return path if is_absolute(context.path) else join_path(escape_glob(context.run.paths.base), path)

    names = context.path.split("/")
    for at, name in enumerate(names):
        if re.search(r"[\[{]", name) and "\\" not in name:
            literal = re.sub(r"[\[\]{}]", r"\\\g<0>", name)
            offers_no_choice = not re.search(r"\[[^\]]{2,}\]|\{.*\}", name)
            if offers_no_choice or exists(context, in_full([*names[:at], literal])):
                names[at] = literal
    return in_full(names)


def exists(context: ReadContext, pattern: str) -> bool:
    try:
        return match_files(context, pattern, Options({"recursiveFileLookup": True})) is not None
    except Exception as error:
        if COLON_IN_NAME in str(error):
            return False
        raise


def refuse_hidden_files(context: ReadContext, pattern: str, files: list[str], format: str) -> None:
    """Spark passes over every file whose name starts with _ or a dot, and has no option to read one."""
    for hidden in hidden_patterns(pattern, files, format, context.options):
        if exists(context, hidden) and not match_files(context, hidden, Options({"pathGlobFilter": "*"})):
            raise context.error(
                f"Spark cannot read {first_match(context, hidden)}, because of the way its name starts. Rename it; "
                "or, if it holds no data, leave it out with the option pathGlobFilter, as in [!_]*.",
                "path",
            )


def hidden_patterns(pattern: str, files: list[str], format: str, options: Options) -> list[str]:
    """Patterns for the files that the path takes in, and that are named like data but for their first character."""
    folder, _, name = pattern.rstrip("/").rpartition("/")
    if not files and name.startswith(("_", ".")) and "." in name[1:]:
        return [pattern]
    if not (options.find("pathGlobFilter") or "*").startswith("*"):
        return []
    endings = {format, *(ending for file in files for ending in re.findall(r"\.(\w+)(?:\.gz|\.bz2)?$", file))}
    inner = "/[!_.]*" if options.flag("recursiveFileLookup") else "/*=*"
    patterns = []
    for depth in sorted({depth_of(file) - depth_of(pattern) for file in files} or {1}):
        place, names = (pattern.rstrip("/") + inner * (depth - 1), "*") if depth else (folder, name)
        names = options.find("pathGlobFilter") or names if names.startswith("*") else names
        if names.startswith("*"):
            ending = f".{{{','.join(sorted(endings))}}}{{,.gz,.bz2}}" if names == "*" else ""
            patterns.append(f"{place}/_{names}{ending}")
    return patterns


def first_match(context: ReadContext, pattern: str) -> str:
    """Only the plan of a read tells, also over Connect, the paths that Spark has found and passed over."""
    plan = context.run.spark.sql(f"EXPLAIN FORMATTED SELECT * FROM binaryFile.{backticked(pattern)}").collect()[0][0]
    found = re.search(r"Location: \w+ \[(?:file:)?(.+?)(?:, \.\.\. \d+ entries)?\]\n", plan)
    return found[1] if found else unescaped(pattern)


def fixed_part(pattern: str) -> str:
    """Up to its first name with a wildcard."""
    return re.sub(r"/[^/]*(?<!\\)[*?\[{].*", "", pattern)


def depth_of(path: str) -> int:
    return len([name for name in re.sub(r"^\w{2,}:(//[^/]*)?", "", path).split("/") if name])


def unescaped(pattern: str) -> str:
    return re.sub(r"\\([*?\[\]{}])", r"\1", pattern)


def file_name(uri: str) -> str:
    return unquote(uri).removeprefix("file://").removeprefix("file:")


def survives_as_number(value: str) -> bool:
    """Whether a folder's value stays as it is when Spark reads it as a number, which 00123 and 1.10 do not."""
    if re.fullmatch(r"-?\d+\.\d+", value):
        return repr(float(value)) == value
    return re.fullmatch(r"-?(0|[1-9]\d*)|__HIVE_DEFAULT_PARTITION__", value) is not None
