"""Reads columns of text as the types of a schema, strictly and in one pass."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import (
    AtomicType,
    BooleanType,
    DataType,
    DateType,
    DecimalType,
    IntegralType,
    NumericType,
    StringType,
    StructField,
    TimestampNTZType,
    TimestampType,
)

from ...engine.errors import JobError
from ...engine.identifiers import backticked
from ..context import ReadContext
from ..row_guard import RowFault, any_of, guard_rows
from .files import SAMPLE_LINES
from .profiling import BOOLEAN, DATE_ORDERS, THOUSANDS_SPACES, TextProfile, fits_double_sql, matches_whole
from .times import parse_times_sql
from .type_inference import DATE_PATTERNS, TextColumn, without_marks_sql

TIME_TYPES = (DateType, TimestampType, TimestampNTZType)
AMBIGUOUS_ORDERS = ("day first", "month first")


def read_declared(
    context: ReadContext,
    rows: DataFrame,
    columns: list[tuple[str, StructField]],
    separator: str,
    faults: Sequence[RowFault] = (),
) -> DataFrame:
    """`columns` pair SQL over `rows`, which also have `_file`, with what each is declared as."""
    typed = [
        (value, to) for value, to in columns if isinstance(to.dataType, AtomicType) and to.dataType != StringType()
    ]
    profile, filled = profile_first_rows(context, rows, typed, separator)
    values, misfits, changes = {}, [], []
    for at, (value, to) in enumerate(typed):
        column = TextColumn(context, profile, at, to.name, value, separator)
        values[to.name] = parsed = parse_sql(column, to.dataType, has_values=at in filled)
        # Spark would move IS NULL into the branch of an IF, and so parse each time twice.
        is_null = f"array({parsed}) = array(NULL)" if isinstance(to.dataType, TIME_TYPES) else f"{parsed} IS NULL"
        misfits.append(RowFault(f"{is_null} AND trim({value}) <> ''", value, partial(misfit, context, to)))
        if context.options.flag("exactTypes") and (changed := changes_sql(column, to.dataType)):
            changes.append(RowFault(changed, value, partial(changed_value, context, to)))
    if context.mode == "DROPMALFORMED" and misfits:
        rows = rows.filter(f"NOT coalesce({any_of([fault.condition for fault in misfits])}, false)")
    named = [f"{values.get(to.name, value)} AS {backticked(to.name)}" for value, to in columns]
    named += context.file_items([to.name for _, to in columns], "_file")
    return guard_rows(context, rows, [*faults, *(misfits if context.is_strict else []), *changes], named)


def profile_first_rows(
    context: ReadContext, rows: DataFrame, columns: list[tuple[str, StructField]], separator: str
) -> tuple[TextProfile, set[int]]:
    """They show how numbers and dates are spelled, and all rows are held to that. Also, the columns with a value."""
    first = rows.selectExpr(*(value for value, _ in columns), "_file").take(SAMPLE_LINES) if columns else []
    filled = {at for row in first for at, value in enumerate(row[:-1]) if value}
    plain = r"-?\d*|\d{4}-\d\d-\d\d.*" + ("" if separator == ";" else r"|-?\d+\.\d+(?:[eE][-+]?\d+)?")
    spelled = [at for at, (_, to) in enumerate(columns) if isinstance(to.dataType, (NumericType, *TIME_TYPES))]
    if all(re.fullmatch(plain, row[at] or "") for row in first for at in spelled):
        return TextProfile(context, rows, []), filled
    table = F.explode(F.from_json(F.lit(json.dumps(first)), "array<array<string>>")).alias("row")
    sample = context.run.spark.range(0, 1, 1, 1).select(table).selectExpr("row", "element_at(row, -1) AS _file")
    return TextProfile(context, sample.coalesce(1), [f"row[{at}]" for at in range(len(columns))]).measure(), filled


def parse_sql(column: TextColumn, type: DataType, *, has_values: bool) -> str:
    """Gives NULL for a value that is not of the type."""
    name, text = type.simpleString(), f"trim({column.value})"
    if isinstance(type, TIME_TYPES):
        shown = column.date_orders()
        if shown is None:
            example = column.describe(*(set(column.patterns) & DATE_PATTERNS))
            remedy = "Set the option dateFormat or timestampFormat, as in dd/MM/yyyy."
            raise column.context.error(f"{example}, and its first rows do not show which is the day. {remedy}")
        clear = ["year first"] if has_values else [order for order in DATE_ORDERS if order not in AMBIGUOUS_ORDERS]
        return parse_times_sql(column.context, column.name, text, list(dict.fromkeys(shown + clear)), name)
    if not isinstance(type, NumericType):
        return f"try_cast({column.trimmed} AS {name})"
    mark = declared_mark(column)
    other = "," if mark == "." else "."
    groups = rf"\d{{1,3}}(?:[{other}{THOUSANDS_SPACES}]\d{{3}})+"
    number = rf"[-+]?(?:\d*|{groups})(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?|(?i)nan|[-+]?inf(?:inity)?"
    if mark not in column.patterns and not column.context.options.find("decimal"):
        number = rf"(?![-+]?\d{{1,3}}[{other}]\d{{3}}\z)(?:{number})"  # Nothing shows that those are thousands.
    plain = without_marks_sql(text, mark)
    if isinstance(type, IntegralType):
        plain = f"regexp_replace({plain}, '[.]0*$', '')"
    spelled = f"IF({matches_whole(text, number)}, try_cast({plain} AS {name}), NULL)"
    direct = f"try_cast({column.value} AS {name})"
    if isinstance(type, IntegralType) or (isinstance(type, DecimalType) and mark == "."):
        return f"coalesce({direct}, {spelled})"
    # Java's doubles also take 12D and 0x1p3.
    return f"IF({matches_whole(column.value, '[-0-9.]+')}, {direct}, {spelled})" if mark == "." else spelled


def declared_mark(column: TextColumn) -> str:
    mark = column.decimal_mark() or ("," if "," in column.patterns else None)
    if mark is None:
        raise column.unclear_number()
    return mark


def changes_sql(column: TextColumn, type: DataType) -> str | None:
    """Whether a value is one that would have kept its column from being given this type."""
    if isinstance(type, BooleanType):
        return f"NOT {matches_whole(column.trimmed, BOOLEAN)}"
    if isinstance(type, DateType):
        return f"{column.value} RLIKE '[1-9][0-9]?:|:0?[1-9]'"
    if not isinstance(type, NumericType):
        return None
    is_code = f"{column.trimmed} RLIKE '^([+]|-?0[0-9]|[0-9]+[eE][0-9]+$)'"
    number = without_marks_sql(column.trimmed, declared_mark(column))
    if isinstance(type, IntegralType):
        return is_code
    if isinstance(type, DecimalType):
        return f"{is_code} OR {number} RLIKE '[.][0-9]{{{type.scale}}}[0-9]*[1-9]|[eE]-'"
    return f"{is_code} OR NOT {fits_double_sql(number)}"


def misfit(context: ReadContext, column: StructField, value: str, file: str) -> JobError:
    return context.error(
        f"The column {column.name} of {file} has the value {value!r}, which is not of the type "
        f"{column.dataType.simpleString().upper()}. Correct the value or the schema, or say how such values are "
        "written with the option nullValue, decimal, dateFormat or timestampFormat.",
        "schema",
    )


def changed_value(context: ReadContext, column: StructField, value: str, file: str) -> JobError:
    return context.changed_value_error(column.name, file, f"the value {value!r}", column.dataType)
