"""Parquet's timestamps in nanoseconds, which Spark reads only as whole numbers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, LongType, MapType, StructType

from ..engine.run import Run
from ..engine.settings import SettingRefused
from .listing import Listing
from .nested import Conversion, FieldNames, convert_leaves, leaves
from .parquet_footer import nanosecond_columns, read_footer

NANOS_AS_LONG = "spark.sql.legacy.parquet.nanosAsLong"


def allow_nanoseconds(run: Run) -> None:
    """Where the cluster refuses, only files that have such times fail."""
    if not run.settings.prefer(NANOS_AS_LONG, "true"):
        refusal = SettingRefused(NANOS_AS_LONG, "Parquet's times in nanoseconds need it. Write them in microseconds")
        run.plan.explainers.append(lambda error: refusal if "TIMESTAMP(NANOS" in str(error) else None)


def convert_nanoseconds(file: Listing, schema: StructType, df: DataFrame, declared: StructType | None) -> DataFrame:
    """`df` holds files like the one `file`, with `schema`. A declared column is cut to microseconds, or kept whole."""
    context, paths = file.context, list(stored_columns(schema, ()))
    found = nanosecond_columns(read_footer(file))
    if len(found) != len(paths) and set(found) != {None}:
        raise context.error(f"{context.path} has times in nanoseconds beside a variant. Write them in microseconds.")
    wanted = {".".join(path).lower(): type for path, type in leaves(declared or StructType())}
    conversions: dict[FieldNames, Conversion] = {}
    for path, is_instant in zip(paths, found):
        name = ".".join(path)
        if path and is_instant is not None and wanted.get(name.lower()) != LongType():
            may_cut = name.lower() in wanted and not context.options.flag("exactTypes")
            place = None if may_cut else f"{name} of {context.path}"
            conversions[path] = partial(as_timestamp, is_instant=is_instant, exact_in=place)
    return convert_leaves(df, conversions)


def stored_columns(type: DataType, path: FieldNames) -> Iterator[FieldNames]:
    """The leaves in the file's order, with an empty path for those of a map's key."""
    if isinstance(type, StructType):
        for field in type:
            yield from stored_columns(field.dataType, (*path, field.name))
    elif isinstance(type, ArrayType):
        yield from stored_columns(type.elementType, path)
    elif isinstance(type, MapType):
        yield from (() for _ in stored_columns(type.keyType, path))
        yield from stored_columns(type.valueType, path)
    else:
        yield path


def as_timestamp(nanos: Column, is_instant: bool, exact_in: str | None) -> Column:
    rest = F.pmod(nanos, F.lit(1000))
    micros = F.call_function("div", nanos - rest, F.lit(1000))
    as_written = F.expr("TIMESTAMP_NTZ '1970-01-01 00:00:00'") + F.expr("INTERVAL '0.000001' SECOND") * micros
    time = F.timestamp_micros(micros) if is_instant else as_written
    if exact_in is None:
        return time
    message = (
        f"The column {exact_in} has nanoseconds, and Spark's times end at microseconds. Declare it in a schema: "
        f"as {'TIMESTAMP' if is_instant else 'TIMESTAMP_NTZ'} to cut them off, or as BIGINT to keep them."
    )
    return F.when(rest != 0, F.raise_error(message)).otherwise(time)
