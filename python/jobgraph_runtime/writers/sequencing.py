"""A merge with `sequence_by`: of a key's changes the highest wins, within a batch and against what is stored."""

from __future__ import annotations

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import DateType, NumericType, TimestampNTZType, TimestampType

from ..engine.identifiers import backticked
from ..engine.target import Target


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


def newest_changes(target: Target, df: DataFrame, key: list[str]) -> DataFrame:
    """The changes with each key's highest sequence. One that was delivered twice counts once."""
    sequence = F.col(backticked(target.sequence_by or ""))
    if not df.filter(sequence.isNull()).isEmpty():
        message = f"A row has no {target.sequence_by}, so its place among its key's changes is not known."
        raise target.error(f"{message} Fill it in or filter the row out, before the destination.", "sequence_by")
    rank = F.rank().over(Window.partitionBy(*map(backticked, key)).orderBy(sequence.desc()))
    # Spark cannot compare maps, so rows are compared as text.
    micros = "yyyy-MM-dd HH:mm:ss.SSSSSS"
    text = F.to_json(F.struct("*"), {"timestampFormat": f"{micros}XXX", "timestampNTZFormat": micros})
    marked = df.select("*", rank.alias("_jobgraph_rank"), text.alias("_jobgraph_row"))
    return marked.filter("_jobgraph_rank = 1").dropDuplicates(["_jobgraph_row"]).drop("_jobgraph_rank", "_jobgraph_row")


def is_late(target: Target, table: DataFrame) -> str | None:
    """The condition under which the table's row `T` is newer than the change `S`, if it can be."""
    if target.sequence_by is None or target.sequence_by.lower() not in map(str.lower, table.columns):
        return None
    name = backticked(target.sequence_by)
    return f"(S.{name} < T.{name}) <=> true"
