"""A few new files show less of a source's columns than all of them would."""

from __future__ import annotations

from functools import partial

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, StringType, StructType

from ..engine.casts import exact_cast
from ..engine.identifiers import backticked, type_sql
from ..readers.nested import Conversion, FieldNames, convert_leaves, leaves
from ..readers.typed_files import cast_wider, wider_type
from .increment import Source


def with_earlier_columns(source: Source, rows: DataFrame, earlier: StructType) -> DataFrame:
    """The earlier files' columns, in their types where those hold these values; and then any that are new."""
    own = {column.name.lower(): column for column in rows.schema}
    pairs = [(before, own.pop(before.name.lower(), None)) for before in earlier]
    file_column = source.arguments.get("file_column")
    if all(now is None for _, now in pairs) and any(column.name != file_column for column in own.values()):
        raise source.error(
            f"The new files of {source.path} have none of the columns of the earlier ones, but "
            f"{', '.join(rows.columns)[:120]}. Move them away, or narrow the path to the files of one table."
        )
    # A column with no value is inferred as text.
    texts = [now.name for before, now in pairs if now and now.dataType == StringType() != before.dataType]
    counts = rows.agg(*(F.count(backticked(name)) for name in texts)).collect()[0] if texts else ()
    blank = {name for name, count in zip(texts, counts) if count == 0}
    columns = []
    for before, now in pairs:
        if now is None or now.name in blank:
            value = F.lit(None).cast(before.dataType)
        elif now.dataType != before.dataType == wider_type([before.dataType, now.dataType]):
            value = exact_cast(now, before.dataType, f"the earlier files of {source.path}")
        else:
            value = F.col(backticked(now.name))
        columns.append(value.alias(before.name))
    lacking = [before.name for before, now in pairs if now is None]
    if lacking and source.format not in ("json", "xml"):  # These leave NULLs out.
        source.context.warn(f"The new files have no column {' or '.join(lacking)}, so their rows have NULL there.")
    rows = rows.select(*columns, *(backticked(column.name) for column in own.values()))
    return with_earlier_fields(source, rows, earlier)


def with_earlier_fields(source: Source, rows: DataFrame, earlier: StructType) -> DataFrame:
    """The same within structs and arrays, where Spark's union supplies the fields that are missing."""
    nested = [own for own in earlier if is_nested(own.dataType) and is_nested(rows.schema[own.name].dataType)]
    changed = StructType([own for own in nested if type_sql(own.dataType) != type_sql(rows.schema[own.name].dataType)])
    conversions: dict[FieldNames, Conversion] = {}
    for path, now in leaves(StructType([rows.schema[own.name] for own in changed])):
        before = type_at(changed, path)
        if before is None or before == now:
            continue
        name, wider = ".".join(path), wider_type([before, now])
        if wider is not None:
            conversions[path] = partial(cast_wider, name=f"{name} of {source.path}", type=now, wider=wider)
        elif before == StringType():
            conversions[path] = lambda value: value.cast("string")
        else:
            conversions[path] = partial(only_null, name=name, type=before)
    if not changed:
        return rows
    nothing = source.run.spark.range(0).select(*(F.lit(None).cast(own.dataType).alias(own.name) for own in changed))
    both = nothing.unionByName(convert_leaves(rows, conversions), allowMissingColumns=True)
    return both.select(*map(backticked, rows.columns))


def is_nested(type: DataType) -> bool:
    return isinstance(type, (StructType, ArrayType))


def type_at(type: DataType, path: FieldNames) -> DataType | None:
    """As `leaves` counts paths, but of a struct too."""
    if isinstance(type, ArrayType):
        return type_at(type.elementType, path)
    if not path:
        return type
    if isinstance(type, StructType) and path[0] in type.names:
        return type_at(type[path[0]].dataType, path[1:])
    return None


def only_null(value: Column, name: str, type: DataType) -> Column:
    message = f"The field {name} was {type.simpleString()} in the earlier files, and is not now. Declare a schema."
    return F.when(value.isNotNull(), F.raise_error(message)).cast(type)
