"""A few new files show less of a source's columns than all of them would."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructType

from ..engine.casts import exact_cast
from ..engine.identifiers import backticked
from ..readers.typed_files import wider_type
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
    return rows.select(*columns, *(backticked(column.name) for column in own.values()))
