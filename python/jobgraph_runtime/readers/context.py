"""What all readers share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType, DataType, StructField, StructType

from ..engine.casts import exact_cast
from ..engine.errors import JobError, MissingSource
from ..engine.identifiers import backticked
from ..engine.node import Node
from ..engine.options import Options
from ..engine.plan import Source
from ..engine.run import Run
from ..engine.streaming_options import refuse_streaming_options
from ..stores.commit_lock import settle_before_reading

MISSES_A_COLUMN = r"UNRESOLVED_COLUMN.WITHOUT_SUGGESTION|UNRESOLVED_USING_COLUMN|no columns to write"


@dataclass
class ReadContext:
    """One source node, while it is being read."""

    node: Node
    path: str
    options: Options
    file_column: str | None = None
    """The name of a last column, for each row's file."""

    def __post_init__(self) -> None:
        refuse_streaming_options(self.node.id, self.options)

    @property
    def run(self) -> Run:
        return self.node.run

    def register_path(self) -> str:
        """Records that the source reads its path, so that no destination overwrites it, and gives it in full."""
        full = self.run.paths.resolve(self.path, self.node.id)
        self.run.plan.sources.append(Source(self.node.id, full))
        settle_before_reading(self.run, self.node.id, full)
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

    def missing(self, message: str) -> MissingSource:
        return MissingSource(message, node=self.node.id, field="path")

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
        self.run.accelerator.screen(df)
        return self.conform_to(df, self.parse_schema(schema)) if schema else df

    def conform_to(self, df: DataFrame, declared: StructType) -> DataFrame:
        found = zip(self.find_declared(declared, df.columns), declared)
        casts = [self._cast(df.schema[at], to.dataType).alias(to.name) for at, to in found]
        return df.select(*casts, *self.file_names(declared.names))

    def file_names(self, others: Sequence[str]) -> list[str]:
        """The file column's name as SQL, if there is one, for rows that have these other columns."""
        if self.file_column and self.file_column.lower() in map(str.lower, others):
            raise self.error(
                f"{self.path} has a column {self.file_column} already. Choose another name.", "file_column"
            )
        return [backticked(self.file_column)] if self.file_column else []

    def file_items(self, others: Sequence[str], uri: str = "_metadata.file_path") -> list[str]:
        """The file column as an item to select, if there is one."""
        path = f"regexp_replace(url_decode(replace({uri}, '+', '%2B')), '^file:(//)?', '')"
        return [f"{path} AS {name}" for name in self.file_names(others)]

    def with_file_column(self, df: DataFrame) -> DataFrame:
        return df.selectExpr("*", *self.file_items(df.columns)) if self.file_column else df

    def _cast(self, column: StructField, type: DataType) -> Column:
        cast = exact_cast(column, type, f"the schema of {self.node.id}")
        if not self.options.flag("exactTypes") or column.dataType == type or not isinstance(type, AtomicType):
            return cast
        value = F.col(backticked(column.name))
        failure = self.changed_value_failure(column.name, value, type)
        return F.when(cast.cast(column.dataType) != value, failure).otherwise(cast)

    def changed_value_failure(self, column: str, value: Column, type: DataType) -> Column:
        before, after = str(self.changed_value_error(column, self.path, "\0", type)).split("\0")
        return F.raise_error(F.concat(F.lit(f"{before}the value "), value.cast("string"), F.lit(after)))

    def changed_value_error(self, column: str, file: str, value: str, type: DataType) -> JobError:
        return self.error(
            f"The column {column} of {file} has {value}, which the type {type.simpleString().upper()} would change. "
            "Give it another type in the schema, such as STRING; or remove the option exactTypes to allow that.",
            "schema",
        )

    def no_rows(self, schema: str | None, reason: str = "is empty") -> DataFrame:
        """What an empty file holds: no rows, and no columns but the declared ones."""
        if not schema:
            message = f"{self.path} {reason}, so it has no columns. Declare a schema to have them regardless."
            self.warn(message)
            # A job may stop at this source's lack of rows, so it is at fault only once a column is missed.
            self.run.plan.explainers.append(
                lambda error: self.error(message, "path") if re.search(MISSES_A_COLUMN, str(error)) else None
            )
        return self.no_rows_like(self.parse_schema(schema) if schema else None)

    def no_rows_like(self, columns: StructType | None) -> DataFrame:
        nulls = [F.lit(None).cast(column.dataType).alias(column.name) for column in columns or []]
        file = self.file_items(columns.names, "CAST(NULL AS STRING)") if columns else []
        return self.run.spark.range(0).select(*nulls, *map(F.expr, file))
