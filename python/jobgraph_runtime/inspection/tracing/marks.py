"""The column that tells the traced rows from the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ...engine.checkpoints import checkpoint_and_count
from ...engine.equality import comparable_columns, is_comparable
from ...engine.run import Run

MARK = "jobgraph_traced_row"
"""Never NULL, so that no `fill_na` changes it, and in snake case, so that `clean_names` does not."""

KEY = "_jobgraph_trace_key"
WANTED = "_jobgraph_trace_wanted"
MOST_BROADCAST_KEYS = 100_000


@dataclass
class Rows:
    """All the rows of a link, in their order, of which `count` are traced."""

    plain: DataFrame
    count: int = 0
    _marked: DataFrame | None = None

    @staticmethod
    def of(marked: DataFrame, count: int | None = None) -> Rows:
        count = marked.filter(MARK).count() if count is None else count
        return Rows(marked.drop(MARK), count, marked)

    @property
    def marked(self) -> DataFrame:
        """The mark comes last, where it shifts no column."""
        if self._marked is None:
            return self.plain.withColumn(MARK, F.lit(False))
        if self._marked.columns[-1] == MARK:
            return self._marked
        return self._marked.withColumnRenamed(MARK, KEY).withColumn(MARK, F.col(KEY)).drop(KEY)

    @property
    def traced(self) -> DataFrame:
        return self.marked.filter(MARK).drop(MARK)

    @property
    def untraced(self) -> DataFrame:
        return self.marked.filter(f"NOT {MARK}").drop(MARK)


def is_true(condition: Column) -> Column:
    """Unlike `coalesce`, this lets Spark push the condition down to the source."""
    return condition & condition.isNotNull()


def side_mark(index: int) -> str:
    """The mark of one input, where several meet in a row."""
    return f"{MARK}_{index}"


def key_of(df: DataFrame, columns: Sequence[str] | None) -> Column:
    """Some columns, or else all, as one value in which NULL equals NULL."""
    if columns is None and all(is_comparable(column.dataType) for column in df.schema):
        return F.struct("*")  # Names may repeat after a join.
    values = comparable_columns(df, df.columns if columns is None else columns) if columns != [] else [F.lit(0)]
    return F.struct(*(value.alias(f"key_{index}") for index, value in enumerate(values)))


def keys_of(df: DataFrame, columns: Sequence[str] | None) -> DataFrame:
    return df.select(key_of(df, columns).alias(WANTED))


def mark_by_keys(run: Run, df: DataFrame, key: Column, keys: DataFrame, mark: str = MARK) -> DataFrame:
    """Marks the rows whose key is among those that `keys_of` gave."""
    wanted, count = checkpoint_and_count(run, keys.distinct())
    # A broadcast join keeps the order of the rows, on which a later `limit` depends.
    lookup = wanted.hint("broadcast") if count <= MOST_BROADCAST_KEYS else wanted
    joined = df.withColumn(KEY, key).join(lookup, F.expr(f"{KEY} = {WANTED}"), "left")
    return joined.withColumn(mark, F.col(WANTED).isNotNull()).drop(KEY, WANTED)


def having_keys(df: DataFrame, columns: Sequence[str], keys: DataFrame) -> DataFrame:
    return df.withColumn(KEY, key_of(df, columns)).join(keys, F.expr(f"{KEY} = {WANTED}"), "semi").drop(KEY)
