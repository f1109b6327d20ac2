"""A batch of changes, computed once and narrowed to one for each key or, in a history, each key and sequence."""

from __future__ import annotations

from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import DateType, IntegralType, NumericType, TimestampNTZType, TimestampType

from ...engine.checkpoints import checkpoint
from ...engine.equality import comparable_columns
from ...engine.identifiers import backticked
from ...engine.literals import sql_value
from ...engine.run import Run
from ...engine.target import DELETED, Target
from .keys import key_text, names_without, same_key, whole_key


@dataclass
class Batch:
    df: DataFrame
    """Checkpointed."""
    rows: int
    deletions: int
    unsequenced: int
    has_repeats: bool
    key_match: str
    """Pairs these rows with a table's by the merge keys, in the form that lets it skip most files."""


def resolve_sequence(target: Target, df: DataFrame, table: DataFrame | None) -> None:
    if target.sequence_by is None:
        return
    column = next((each for each in df.schema if each.name.lower() == target.sequence_by.lower()), None)
    if column is None:
        message = f"There is no column {target.sequence_by}. The columns are: {', '.join(df.columns)}."
        raise target.error(message, "sequence_by")
    stored = [] if table is None else [each for each in table.schema if each.name.lower() == column.name.lower()]
    for each in [column, *stored]:
        if not isinstance(each.dataType, (NumericType, DateType, TimestampType, TimestampNTZType)):
            remedy = "in a step before the destination" if each is column else f"in {target.path}, by rewriting it"
            raise target.error(
                f"The column {each.name} is {each.dataType.simpleString()}, in whose order 9 may come after 10. "
                f"Cast it to a number or a time {remedy}.",
                "sequence_by",
            )
    target.sequence_by = column.name


def prepare_batch(run: Run, target: Target, df: DataFrame) -> Batch:
    """Refuses changes that cannot be put in order. Where no key repeats, that takes one pass."""
    batch = survey(run, target, df)
    target.rows = batch.rows
    if batch.unsequenced:
        message = f"A row has no {target.sequence_by}, so its place among its key's changes is not known."
        raise target.error(f"{message} Fill it in or filter the row out, before the destination.", "sequence_by")
    if batch.has_repeats and target.sequence_by and target.mode == "merge":
        batch = survey(run, target, newest_changes(target, batch.df))
    if batch.has_repeats and target.sequence_by:
        batch = survey(run, target, delivered_once(target, batch.df))
    if batch.has_repeats:
        refuse_repeats(target, batch.df)
    return batch


def deleted_sql(df: DataFrame) -> str:
    return DELETED if DELETED in df.columns else "false"


def sequence_sql(target: Target) -> str:
    return backticked(target.sequence_by) if target.sequence_by else "0"


def identity_of(target: Target) -> list[str]:
    """The columns that no two changes of a batch may share."""
    return [*whole_key(target), *([target.sequence_by] if target.mode == "history" and target.sequence_by else [])]


def identity_columns(target: Target) -> list[Column]:
    return [F.col(backticked(name)).alias(f"key_{index}") for index, name in enumerate(identity_of(target))]


def survey(run: Run, target: Target, df: DataFrame) -> Batch:
    df = checkpoint(run, df)
    keys = df.select(*map(backticked, target.merge_keys)).schema
    ranged = [index for index, key in enumerate(keys) if isinstance(key.dataType, IntegralType)]
    groups = df.groupBy(*identity_columns(target)).agg(
        F.expr("count(*) AS changes"),
        F.expr(f"count_if({deleted_sql(df)}) AS deletions"),
        F.expr(f"count_if({sequence_sql(target)} IS NULL) AS unsequenced"),
    )
    found = groups.selectExpr(
        *(f"coalesce(sum({name}), 0) AS {name}" for name in ("changes", "deletions", "unsequenced")),
        "count(*) AS identities",
        f"count_if({' OR '.join(f'key_{index} IS NULL' for index in range(len(keys)))}) AS null_keys",
        *(f"{bound}(key_{index}) AS {bound}_{index}" for index in ranged for bound in ("min", "max")),
    ).collect()[0]
    match = same_key(target.merge_keys)
    if found.changes and not found.null_keys:
        names = [backticked(name) for name in target.merge_keys]
        ranges = [f"T.{names[at]} BETWEEN {found[f'min_{at}']} AND {found[f'max_{at}']}" for at in ranged]
        match = " AND ".join([*(f"T.{name} = S.{name}" for name in names), *ranges])
    return Batch(df, found.changes, found.deletions, found.unsequenced, found.identities < found.changes, match)


def newest_changes(target: Target, df: DataFrame) -> DataFrame:
    by_key = Window.partitionBy(*map(backticked, whole_key(target))).orderBy(F.col(sequence_sql(target)).desc())
    return (
        df.select("*", F.rank().over(by_key).alias("_jobgraph_rank"))
        .filter("_jobgraph_rank = 1")
        .drop("_jobgraph_rank")
    )


def delivered_once(target: Target, df: DataFrame) -> DataFrame:
    """A change that was delivered twice counts once. What else a deletion holds does not matter."""
    identity = identity_of(target)
    values = F.struct(F.lit(0), *comparable_columns(df, names_without(df.columns, identity)))
    compared = df.select("*", F.when(~F.expr(deleted_sql(df)), values).alias("_jobgraph_values"))
    alike = Window.partitionBy(*map(backticked, identity), "_jobgraph_values").orderBy(sequence_sql(target))
    numbered = compared.select("*", F.row_number().over(alike).alias("_jobgraph_copy"))
    return numbered.filter("_jobgraph_copy = 1").drop("_jobgraph_values", "_jobgraph_copy")


def refuse_repeats(target: Target, df: DataFrame) -> None:
    repeated = df.groupBy(*identity_columns(target)).count().filter("count > 1")
    row = repeated.select([F.col(name).cast("string") for name in repeated.columns]).limit(1).collect()[0]
    tie = f" and the same {target.sequence_by}," if target.sequence_by else ""
    remedy = "a finer sequence" if target.sequence_by else "more merge_keys"
    raise target.error(
        f"{row[-1]} rows have the same key, {key_text(target, row)},{tie} so the {target.mode} cannot tell which to "
        f"keep. Add a keep_latest step before it, or {remedy}.",
        "merge_keys",
    )


def value_sql(df: DataFrame, aggregate: str) -> str | None:
    """An aggregate of sequences as an exact literal, by which a table can skip files. None if it is NULL."""
    type = df.selectExpr(aggregate).schema[0].dataType
    is_instant = isinstance(type, TimestampType)  # As text, it would depend on the zone and its repeated hour.
    text = df.selectExpr(f"CAST({f'unix_micros({aggregate})' if is_instant else aggregate} AS STRING)").collect()[0][0]
    if text is None:
        return None
    return f"timestamp_micros({text})" if is_instant else f"CAST({sql_value(text)} AS {type.simpleString()})"
