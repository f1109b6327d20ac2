"""What all readers share."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import unquote

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import NumericType, StringType, StructField, StructType

from ..engine.casts import exact_cast
from ..engine.errors import JobError
from ..engine.node import Node
from ..engine.options import Options
from ..engine.paths import escape_glob, is_absolute, join_path
from ..engine.plan import Source
from ..engine.run import Run


@dataclass
class ReadContext:
    """One source node, while it is being read."""

    node: Node
    path: str
    options: Options

    @property
    def run(self) -> Run:
        return self.node.run

    def register_path(self) -> str:
        """Records that the source reads its path, so that no destination overwrites it, and gives it in full."""
        full = self.run.paths.resolve(self.path, self.node.id)
        self.run.plan.sources.append(Source(self.node.id, full))
        return full

    @property
    def mode(self) -> str:
        return (self.options.find("mode") or "FAILFAST").upper()

    @property
    def is_strict(self) -> bool:
        """Whether a malformed row stops the run."""
        return self.mode not in ("PERMISSIVE", "DROPMALFORMED")

    def error(self, message: str, field: str = "options") -> JobError:
        return self.node.error(self._with_short_paths(message), field)

    def warn(self, message: str) -> None:
        self.run.events.warn(self._with_short_paths(message), self.node.id)

    def _with_short_paths(self, message: str) -> str:
        """Names files as the job does, from its own folder."""
        base = self.run.paths.base.rstrip("/")
        return message.replace(f"{base}/", "") if base else message

    def parse_schema(self, schema: str) -> StructType:
        struct = schema if re.match(r"(?i)\s*struct\s*<", schema) else f"struct<{schema}\n>"
        parsed = self.run.spark.range(0).select(F.lit(None).cast(struct)).schema[0].dataType
        assert isinstance(parsed, StructType)
        return parsed

    def find_declared(self, declared: StructType, names: list[str], remedy: str = "") -> list[int]:
        """Where each declared column is among the source's own, whatever the letter case."""
        folded = [name.lower() for name in names]
        for name in declared.names:
            if name.lower() not in folded:
                message = f"The schema has the column {name}, but {self.path} has only {', '.join(names)}."
                raise self.error(f"{message} Correct the schema{remedy}.", "schema")
        return [names.index(name) if name in names else folded.index(name.lower()) for name in declared.names]

    def conform(self, df: DataFrame, schema: str | None) -> DataFrame:
        """Only the declared columns, cast to their types."""
        if not schema:
            return df
        declared, names = self.parse_schema(schema), df.columns
        found = zip(self.find_declared(declared, names), declared)
        place = f"the schema of {self.node.id}"
        return df.select(*(exact_cast(df.schema[at], to.dataType, place).alias(to.name) for at, to in found))


def file_pattern(context: ReadContext) -> str:
    """What to give Spark for the source's path. Only the job's own part of it is a pattern."""
    run, path = context.run, context.path
    full = context.register_path()
    return full if is_absolute(path) else join_path(escape_glob(run.paths.base), path)


def load_files(
    context: ReadContext, pattern: str, format: str, options: Options, schema: StructType | None = None
) -> DataFrame:
    """Spark's own reading of files, except that a partition folder such as zip=00123 keeps its value."""
    reader = context.run.spark.read.format(format).options(**options)
    try:
        df = (reader if schema is None else reader.schema(schema)).load(pattern)
        files = df.inputFiles()
    except Exception as error:
        if "PATH_NOT_FOUND" in str(error):
            raise context.node.error(f"There is no file at {pattern}. Correct the path.", "path") from None
        if "UNABLE_TO_INFER_SCHEMA" in str(error):
            raise context.error(f"There are no {format} files in {pattern}. Correct the path.", "path") from None
        if re.search("Input Pattern .* matches 0 files", str(error)):
            message = f"Spark cannot find the columns of {format} files whose path holds one of []{{}}*?."
            raise context.error(f"{message} Declare a schema, or rename the file or folder.", "path") from None
        raise
    folders = {folder for file in files for folder in re.findall(r"([^/=]+)=([^/]*)(?=/)", unquote(file))}
    codes = {name for name, value in folders if not survives_as_number(value) and f"/{name}=" not in pattern}
    codes &= {column.name for column in df.schema if isinstance(column.dataType, NumericType)}
    codes -= set(schema.names if schema else [])
    if not codes:
        return df
    columns = [StructField(column.name, StringType()) if column.name in codes else column for column in df.schema]
    return reader.schema(StructType(columns)).load(pattern)


def survives_as_number(value: str) -> bool:
    """Whether a folder's value stays as it is when Spark reads it as a number, which 00123 and 1.10 do not."""
    if re.fullmatch(r"-?\d+\.\d+", value):
        return repr(float(value)) == value
    return re.fullmatch(r"-?(0|[1-9]\d*)|__HIVE_DEFAULT_PARTITION__", value) is not None
