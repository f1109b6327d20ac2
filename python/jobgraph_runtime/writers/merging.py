"""What transactional tables share: merging by key, and replacing the rows that match a condition."""

from __future__ import annotations

import re
import uuid
from functools import partial

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from ..engine.checkpoints import checkpoint_and_count
from ..engine.coercion import inexact_comparison
from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.sql_operands import conjuncts_of
from ..engine.sql_probes import Analyse
from ..engine.target import Target, resolve_columns
from .sequencing import is_late, newest_changes, resolve_sequence

# An equality of a column of each side, such as `T.day = S.day`, makes it part of the key.
FURTHER_KEY = re.compile(r"(?i)([ST])\.(?:\w+|`[^`]+`) *(?:==?|<=>) *(?!\1)[ST]\.(?:\w+|`[^`]+`)")


def key_matches(target: Target) -> list[str]:
    return [f"T.{backticked(key)} <=> S.{backticked(key)}" for key in target.merge_keys]


def further_keys(target: Target) -> list[str]:
    return list(filter(FURTHER_KEY.fullmatch, conjuncts_of(target.merge_condition))) if target.merge_condition else []


def whole_key(target: Target) -> list[str]:
    """The incoming columns that tell one row of the table from another."""
    further = [name for each in further_keys(target) for name in re.findall(r"(?i)(?:^|[ =>])S\.(\w+|`[^`]+`)", each)]
    return [*target.merge_keys, *(name.strip("`") for name in further)]


def merge_match(target: Target) -> str:
    """The condition under which a source row `S` matches a row `T` of the table. NULL keys match each other."""
    keys = key_matches(target)
    return " AND ".join([*keys, f"({target.merge_condition}\n)"] if target.merge_condition else keys)


def analyse_conditions(target: Target, df: DataFrame, table: DataFrame | None) -> None:
    """Refuses merge keys, a merge_condition or a replace_where that do not fit the rows and the table, if it exists."""
    if target.mode == "merge":
        if not target.merge_keys:
            raise target.error("A merge needs merge_keys: the columns that identify a row.", "merge_keys")
        target.merge_keys = resolve_columns(target, df, "merge_keys")
        resolve_sequence(target, df, table)
        stored, incoming = (df if table is None else table).alias("T"), df.alias("S")
        _ = stored.join(incoming, F.expr(merge_match(target))).schema
        refuse_conversion(target, df, "merge_condition", lambda sql: stored.join(incoming, F.expr(sql[0])))
    if target.replace_where is not None:
        if target.mode != "overwrite":
            raise target.error("replace_where only goes with the mode overwrite.", "replace_where")
        _ = df.filter(target.replace_where).schema
        for rows in (df, df if table is None else table):
            refuse_conversion(target, df, "replace_where", partial(filtered, rows))


def filtered(df: DataFrame, conditions: list[str]) -> DataFrame:
    return df.filter(conditions[0])


def refuse_conversion(target: Target, df: DataFrame, field: str, analyse: Analyse) -> None:
    """The table evaluates these conditions itself, and takes no guard in them."""
    if mixed := inexact_comparison(df.sparkSession, getattr(target, field) or "", analyse):
        raise target.error(f"{mixed} Put a number in quotes to compare it as text, or cast the text.", field)


def refuse_repeating_keys(target: Target, df: DataFrame, table: DataFrame | None) -> None:
    """A row that merge_condition keeps from matching is not left out, but inserted beside the row with its key."""
    if target.mode != "merge" or not target.merge_condition or table is None:
        return
    stored = table.alias("T")
    unmatched = df.alias("S").join(stored, F.expr(merge_match(target)), "anti")
    same_key = [*key_matches(target), *further_keys(target)]
    keys = [F.col(backticked(key)).cast("string") for key in target.merge_keys]
    if row := unmatched.join(stored, F.expr(" AND ".join(same_key)), "semi").select(keys).first():
        raise target.error(
            f"The table has the key {key_text(target, row)}, but merge_condition does not hold for it, so the merge "
            "would insert that key a second time. To keep a late row from replacing a newer one, use sequence_by.",
            "merge_condition",
        )


def key_text(target: Target, row: Row) -> str:
    return ", ".join(f"{name} = {'NULL' if value is None else value}" for name, value in zip(target.merge_keys, row))


def stage_changes(run: Run, target: Target, df: DataFrame, table: DataFrame | None) -> DataFrame:
    """Computes the rows once, and refuses those that the commit could not take rightly."""
    df, target.rows = checkpoint_and_count(run, df)
    if target.sequence_by is not None:
        df, target.rows = checkpoint_and_count(run, newest_changes(target, df, whole_key(target)))
    refuse_unfit_rows(target, df)
    refuse_repeating_keys(target, df, table)
    return df


def count_late(target: Target, df: DataFrame, table: DataFrame) -> int:
    late = is_late(target, table)
    return (
        df.alias("S").join(table.alias("T"), F.expr(f"{merge_match(target)} AND {late}"), "semi").count() if late else 0
    )


def refuse_unfit_rows(target: Target, df: DataFrame) -> None:
    """Refuses a merge key that repeats, or a row outside replace_where. Pass it rows that are checkpointed."""
    if target.mode == "merge":
        keys = [F.col(backticked(key)).alias(f"key_{index}") for index, key in enumerate(whole_key(target))]
        repeated = df.groupBy(*keys).count().filter("count > 1")
        if row := repeated.select([F.col(name).cast("string") for name in repeated.columns]).first():
            tie = f" and the same {target.sequence_by}," if target.sequence_by else ""
            raise target.error(
                f"{row[-1]} rows have the same key, {key_text(target, row)},{tie} so the merge cannot tell which to "
                "keep. Add a keep_latest step before it, or more merge_keys.",
                "merge_keys",
            )
    if target.replace_where is not None and not df.filter(~F.expr(target.replace_where).eqNullSafe(True)).isEmpty():
        raise target.error(
            f"Some rows do not match {target.replace_where}, so the next run would not replace them but repeat them. "
            "Filter them out before the destination, or widen replace_where.",
            "replace_where",
        )


def merge_into(run: Run, target: Target, df: DataFrame, table: str, stored: DataFrame) -> Row | None:
    """Updates matching rows of `stored`, whose name in SQL is `table`, and inserts the rest. Gives Spark's report."""
    view = f"merge_source_{uuid.uuid4().hex}"
    df.createTempView(view)
    run.cleanup.defer(lambda: run.spark.catalog.dropTempView(view))
    names = [backticked(name) for name in df.columns]
    late, evolves = is_late(target, stored), target.flag("mergeSchema")
    if evolves and run.spark.version.startswith("3."):  # Spark 3 has no SQL for it.
        evolves = False
        run.settings.set("spark.databricks.delta.schema.autoMerge.enabled", "true")
    reported = run.spark.sql(
        f"MERGE {'WITH SCHEMA EVOLUTION ' if evolves else ''}INTO {table} AS T "
        f"USING {view} AS S ON {merge_match(target)} "
        f"WHEN MATCHED {f'AND NOT ({late}) ' if late else ''}"
        f"THEN UPDATE SET {', '.join(f'{name} = S.{name}' for name in names)} "
        f"WHEN NOT MATCHED THEN INSERT ({', '.join(names)}) VALUES ({', '.join(f'S.{name}' for name in names)})"
    ).collect()
    return reported[0] if reported else None
