"""The types of the CSV columns that have no declared ones."""

from __future__ import annotations

from pyspark.sql import DataFrame

from ..text.files import TextFiles, TextSample
from ..text.profiling import TextProfile
from ..text.type_inference import TextColumn
from ..text.usual_spellings import profile_long_columns


def profile_cells(files: TextFiles, sample: TextSample, rows: DataFrame, values: list[str]) -> TextProfile:
    context, infers = files.context, files.context.options.flag("inferSchema", True)
    if values and infers and not sample.is_all and not files.is_head:
        return profile_long_columns(context, rows, values)
    rows = rows.coalesce(1) if sample.is_all else rows  # Saves the shuffle.
    return TextProfile(context, rows, values, classify=infers).measure()


def inferred_sql(files: TextFiles, column: TextColumn) -> str:
    infers = files.context.options.flag("inferSchema", True)
    return column.inferred() if infers and column.name.lower() not in files.listing.earlier_texts else column.value
