"""What a merge, a history and a replace_where refuse, whatever they write to."""

from __future__ import annotations

from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..engine.checkpoints import checkpoint_and_count
from ..engine.coercion import inexact_comparison
from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.sql_probes import Analyse
from ..engine.target import Target, resolve_columns
from .keyed.batch import Batch, prepare_batch, resolve_sequence
from .keyed.keys import further_keys, has_column, joined, key_text, merge_match, names_without, same_key
from .keyed.timeline import HISTORY_COLUMNS


def analyse_conditions(target: Target, df: DataFrame, table: DataFrame | None) -> None:
    """Refuses keys, a sequence or a condition that do not fit the rows and the table, if it exists."""
    if target.is_keyed:
        if not target.merge_keys:
            raise target.error(f"A {target.mode} needs merge_keys: the columns that identify a row.", "merge_keys")
        target.merge_keys = list(dict.fromkeys(resolve_columns(target, df, "merge_keys")))
        resolve_sequence(target, df, table)
        stored = df if table is None else table
        _ = joined(df, stored, merge_match(target)).schema
        refuse_conversion(target, df, "merge_condition", lambda sql: joined(df, stored, sql[0]))
    if target.mode == "history":
        analyse_history(target, df, table)
    if target.replace_where is not None:
        if target.mode != "overwrite":
            raise target.error("replace_where only goes with the mode overwrite.", "replace_where")
        _ = df.filter(target.replace_where).schema
        for rows in (df, df if table is None else table):
            refuse_conversion(target, df, "replace_where", partial(filtered, rows))


def analyse_history(target: Target, df: DataFrame, table: DataFrame | None) -> None:
    if target.sequence_by is None:
        raise target.error("A history needs sequence_by: the column that orders a key's changes.", "sequence_by")
    target.track = resolve_columns(target, df, "track")
    if taken := [name for name in HISTORY_COLUMNS if has_column(df, name)]:
        message = f"A history adds the column {taken[0]}, and the rows have one already. Rename or drop it before."
        raise target.error(message, "mode")
    if table is not None and (lacking := names_without([*HISTORY_COLUMNS, target.sequence_by], table.columns)):
        raise target.error(
            f"{target.path} is no history by {target.sequence_by}: it lacks {', '.join(lacking)}. "
            "Write to a new table, or for an incremental load, replace this one with run --full-refresh.",
            "mode",
        )


def filtered(df: DataFrame, conditions: list[str]) -> DataFrame:
    return df.filter(conditions[0])


def refuse_conversion(target: Target, df: DataFrame, field: str, analyse: Analyse) -> None:
    """The table evaluates these conditions itself, and takes no guard in them."""
    sql = "\n".join(target.merge_actions) if field == "merge_actions" else getattr(target, field) or ""
    if mixed := inexact_comparison(df.sparkSession, sql, analyse):
        raise target.error(f"{mixed} Put a number in quotes to compare it as text, or cast the text.", field)


def stage_changes(run: Run, target: Target, df: DataFrame, table: DataFrame | None) -> DataFrame:
    """Computes the rows once, and refuses those that the commit could not take rightly."""
    if target.is_keyed:
        return stage_batch(run, target, df, table).df
    df, target.rows = checkpoint_and_count(run, df)
    if target.replace_where is not None and not df.filter(~F.expr(target.replace_where).eqNullSafe(True)).isEmpty():
        raise target.error(
            f"Some rows do not match {target.replace_where}, so the next run would not replace them but repeat them. "
            "Filter them out before the destination, or widen replace_where.",
            "replace_where",
        )
    return df


def stage_batch(run: Run, target: Target, df: DataFrame, table: DataFrame | None) -> Batch:
    batch = prepare_batch(run, target, df)
    if target.merge_condition and table is not None:
        refuse_repeating_keys(target, batch.df, table)
    return batch


def refuse_repeating_keys(target: Target, df: DataFrame, table: DataFrame) -> None:
    """A row that merge_condition keeps from matching is not left out, but inserted beside the row with its key."""
    unmatched = joined(df, table, merge_match(target), "anti")
    whole = " AND ".join([same_key(target.merge_keys), *further_keys(target)])
    keys = [F.col(backticked(key)).cast("string") for key in target.merge_keys]
    if row := joined(unmatched, table, whole, "semi").select(keys).first():
        raise target.error(
            f"The table has the key {key_text(target, row)}, but merge_condition does not hold for it, so the merge "
            "would insert that key a second time. To keep a late row from replacing a newer one, use sequence_by.",
            "merge_condition",
        )
