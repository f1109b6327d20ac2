"""Reads files that carry their own types, which may differ from one file to the next."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial, reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, DecimalType, DoubleType, LongType, NullType, StructType

from ..engine.casts import INTEGER_DIGITS
from ..engine.footer_count import FooterCount
from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from ..engine.parquet_calendar import write_of
from .context import ReadContext
from .listing import Listing, file_name, list_files
from .nanoseconds import NANOS_AS_LONG, allow_nanoseconds, convert_nanoseconds
from .nested import Conversion, FieldNames, convert_leaves, leaves


def read_files(
    node: Node,
    path: str,
    *,
    format: str,
    options: GivenOptions = None,
    schema: str | None = None,
    file_column: str | None = None,
    listing: Listing | None = None,
) -> DataFrame:
    """A column that only some of the files have is kept."""
    context = ReadContext(node, path, Options(options), file_column)
    listing = list_files(context, format, listing)
    if not listing.files and format != "binary":
        if not schema:
            message = f"There are no {format} files in {path}. Correct the path, or declare a schema to read no rows."
            raise context.error(message, "path")
        return context.no_rows(schema)
    df, declared = load_merged(listing, format), context.parse_schema(schema) if schema else None
    parts = load_apart(listing, format, declared) if df is None else {path: context.with_file_column(df)}
    for part in parts.values() if format == "parquet" else ():
        node.run.accelerator.screen(part)
    if format != "avro":
        node.run.plan.row_counters[node.id] = row_counter(listing, format, list(parts.values()))
    if declared:
        context.find_declared(declared, list({name: None for part in parts.values() for name in part.columns}))
        fitted = [context.conform(with_columns_of(part, declared), schema) for part in parts.values()]
    else:
        fitted = widen(context, parts)
    return reduce(lambda all, part: all.unionByName(part, allowMissingColumns=True), fitted)


def row_counter(listing: Listing, format: str, parts: list[DataFrame]) -> Callable[[], int]:
    def by_spark() -> int:
        return sum(part.count() for part in parts)

    run = listing.context.run
    if format == "parquet" and not run.on_connect and FooterCount.suits(listing.files):
        return FooterCount(run.spark, listing.files, by_spark)
    return by_spark


def load_merged(listing: Listing, format: str) -> DataFrame | None:
    """None where Spark cannot make one schema of the files."""
    context, options = listing.context, listing.context.options.over({"mergeSchema": True})
    if format == "avro" and options.flag("mergeSchema") and not options.find("avroSchema", "avroSchemaUrl"):
        return None
    try:
        # An earlier source may have had this turned on.
        as_long = "true" if NANOS_AS_LONG in context.run.job.configs else None
        with context.run.settings.preferring(NANOS_AS_LONG, as_long):
            return listing.load("binaryFile" if format == "binary" else format, options)
    except Exception as error:
        if re.search(r"CANNOT_MERGE_|Failed merging schema|TIMESTAMP\(NANOS", str(error)):
            return None
        raise


def load_apart(listing: Listing, format: str, declared: StructType | None) -> dict[str, DataFrame]:
    """A DataFrame for each schema among the files, by the first file that has it."""
    context = listing.context
    if format == "parquet":
        allow_nanoseconds(context.run)
    writes: dict[str, list[str]] = defaultdict(list)
    for uri in listing.files:
        writes[write_of(uri)].append(uri)
    groups: dict[str, tuple[StructType, list[str]]] = {}
    for uris in writes.values():
        schema = listing.schema_of(uris[0], format, context.options)
        groups.setdefault(schema.simpleString(), (schema, []))[1].extend(uris)
    parts = {}
    for schema, uris in groups.values():
        parts[uris[0]] = context.with_file_column(listing.only(uris).load(format, context.options, schema))
        if format == "parquet" and NANOS_AS_LONG not in context.run.job.configs:
            parts[uris[0]] = convert_nanoseconds(listing.only(uris[:1]), schema, parts[uris[0]], declared)
    return parts


def with_columns_of(df: DataFrame, declared: StructType) -> DataFrame:
    own = {name.lower() for name in df.columns}
    lacking = [column for column in declared if column.name.lower() not in own]
    return df.select("*", *(F.lit(None).cast(column.dataType).alias(column.name) for column in lacking))


def widen(context: ReadContext, parts: dict[str, DataFrame]) -> list[DataFrame]:
    """Gives each column one type in all the parts."""
    found: dict[str, dict[DataType, str]] = defaultdict(dict)
    for uri, part in parts.items():
        for path, type in leaves(part.schema):
            found[".".join(path).lower()].setdefault(type, uri)
    widened = []
    for part in parts.values():
        conversions: dict[FieldNames, Conversion] = {}
        for path, type in leaves(part.schema):
            name, types = ".".join(path), found[".".join(path).lower()]
            wider = wider_type(list(types))
            if wider is None:
                places = " and ".join(f"{own.simpleString().upper()} in {file_name(types[own])}" for own in types)
                raise context.error(f"The column {name} is {places}. Declare its type in a schema.", "schema")
            if wider != type:
                conversions[path] = partial(cast_wider, name=f"{name} of {context.path}", type=type, wider=wider)
        widened.append(convert_leaves(part, conversions))
    return widened


def wider_type(types: list[DataType]) -> DataType | None:
    """The type that holds the values of all of these, if any does."""
    types = [type for type in types if not isinstance(type, NullType)] or types
    names = {type.simpleString() for type in types}
    if len(names) == 1:
        return types[0]
    if names <= set(INTEGER_DIGITS):
        return max(types, key=lambda type: INTEGER_DIGITS[type.simpleString()])
    if names <= {*INTEGER_DIGITS, "float", "double"}:
        return DoubleType()
    decimals = [type for type in types if isinstance(type, DecimalType)]
    others = names - {type.simpleString() for type in decimals}
    if not others <= set(INTEGER_DIGITS):
        return None
    scale = max(type.scale for type in decimals)
    whole = max([*(type.precision - type.scale for type in decimals), *(INTEGER_DIGITS[name] for name in others)])
    # A value with too many digits for that fails its cast.
    return DecimalType(min(whole + scale, 38), scale)


def cast_wider(value: Column, name: str, type: DataType, wider: DataType) -> Column:
    if (type, wider) != (LongType(), DoubleType()):
        return value.cast(wider)
    reason = ", which would change in the DOUBLE of its other files. Declare a DECIMAL in a schema."
    failure = F.raise_error(F.concat(F.lit(f"The column {name} has the value "), value.cast("string"), F.lit(reason)))
    return F.when(value.cast(wider).cast(type) != value, failure).otherwise(value.cast(wider))
