"""Stands in for a destination to which a job's test gives rows, so that the real writer changes a real table."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql.types import BooleanType, StructField, StructType

from ..engine.errors import JobError
from ..engine.run import Run
from ..engine.target import DELETED, Written, resolve_columns
from ..writers.delta import COLUMN_MAPPING, DeltaTarget, names_to_map
from .job_tests import parse_rows, report_rows_of
from .spelling import fields_sql


def table_holding(rows: str, schema: str | None) -> Callable[..., ScratchTable]:
    """`rows` is a JSON list of objects."""
    return partial(ScratchTable, rows_before=rows, schema_before=schema)


@dataclass(eq=False)
class ScratchTable(DeltaTarget):
    rows_before: str = "[]"
    schema_before: str | None = None

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        try:
            before = parse_rows(
                run.node(self.node), self.rows_before, self.schema_before or self._usual_schema(run, df)
            )
        except JobError as error:
            raise self.error(str(error), "given_rows") from None
        self.path = tempfile.mkdtemp(prefix="jobgraph-test-")
        run.cleanup.defer(partial(shutil.rmtree, self.path))
        writer = before.write.format("delta").partitionBy(resolve_columns(self, before, "partition_by"))
        (writer.option(COLUMN_MAPPING, "name") if names_to_map(before.schema) else writer).save(self.path)
        # These rows stand unless a commit follows.
        report_rows_of(run.node(self.node), before)
        return super().analyse(run, df)

    def commit(self, run: Run, df: DataFrame) -> Written:
        written = super().commit(run, df)
        report_rows_of(run.node(self.node), run.spark.read.format("delta").load(self.path))
        return written

    def error(self, message: str, field: str | None = None) -> JobError:
        return super().error(message.replace(self.path, f'"{self.node}"'), field)

    def _usual_schema(self, run: Run, df: DataFrame) -> str:
        """The columns that a first run would give the table, and then those that only the given rows have."""
        fields = [field for field in df.schema if field.name != DELETED]
        for sequence in list(fields) if self.mode == "history" else []:
            if sequence.name.lower() == (self.sequence_by or "").lower():
                fields += [StructField(name, sequence.dataType) for name in ("valid_from", "valid_to")]
                fields.append(StructField("is_current", BooleanType()))
        known = {field.name.lower() for field in fields}
        others = [{k: v for k, v in row.items() if k.lower() not in known} for row in json.loads(self.rows_before)]
        if any(others):
            fields += parse_rows(run.node(self.node), json.dumps(others), None).schema.fields
        return fields_sql(StructType(fields))
