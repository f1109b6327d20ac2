"""The contract between a run and the places that it writes to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from pyspark.sql import DataFrame

from .checkpoints import checkpoint_and_count
from .errors import JobError

if TYPE_CHECKING:
    from .run import Run

DELETED = "_jobgraph_deleted"
"""The column that marks a row as a deletion, on its way to a target with `delete_when`."""


@dataclass
class Written:
    """What a commit did, as far as that is known."""

    rows: int | None = None
    inserted: int | None = None
    updated: int | None = None
    deleted: int | None = None
    late: int | None = None
    """Changes that were ignored, because the destination knew of a newer one."""


@dataclass(eq=False)
class Target:
    """Where rows go. A run analyses all of its targets, then stages them all, then commits each in turn."""

    node: str
    path: str
    format: str = ""
    mode: str = "overwrite"
    options: Mapping[str, Any] = field(default_factory=dict)
    columns: Sequence[str] = ()
    partition_by: Sequence[str] = ()
    merge_keys: Sequence[str] = ()
    merge_condition: str | None = None
    merge_actions: Sequence[str] = ()
    sequence_by: str | None = None
    track: Sequence[str] = ()
    delete_when: str | None = None
    delete_missing: bool = False
    allow_empty: bool = False
    replace_where: str | None = None
    rows: int | None = field(default=None, init=False)
    """How many rows were staged."""
    ignored: bool = field(default=False, init=False)
    """Set when there is nothing to do, as under the mode `ignore`."""

    is_rebuilt: bool = field(default=False, init=False)
    """Set by a full refresh: these rows replace all that it has, whatever its mode."""

    is_view: ClassVar[bool] = False
    transactional: ClassVar[bool] = False
    """Whether a commit that fails or is cancelled changes nothing. Other commits are never interrupted."""

    @property
    def is_keyed(self) -> bool:
        """Whether it pairs rows by `merge_keys`."""
        return self.mode in ("merge", "history")

    @property
    def is_idempotent(self) -> bool:
        """Whether to give it the last batch again changes nothing, however far that got. Written actions may add up."""
        return self.is_keyed and not self.merge_actions

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        """Refuses what cannot be written, changing nothing and reading no row of `df`. Returns the rows to stage."""
        return df

    def exists(self, run: Run) -> bool:
        """False only where it can be seen to be absent."""
        return True

    def wrote_nothing(self, run: Run, error: BaseException) -> bool:
        """Whether a commit that failed so has surely left it as it was."""
        return False

    def holds_rows(self, run: Run) -> bool:
        """Whether an overwrite would erase any row. Asked only when rows that it needs are missing."""
        return False

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        """Does all that can fail before the destination changes. Returns the rows to commit."""
        if self.transactional and not self.is_keyed and run.plan.outputs[0].target is self:
            return df  # The first commit is its own trial: if it fails, nothing has changed.
        df, self.rows = checkpoint_and_count(run, df)
        return df

    def stages_by_writing(self, run: Run) -> bool:
        """Whether `stage` is one plain write, during which metrics can be observed."""
        return False

    def commit(self, run: Run, df: DataFrame) -> Written:
        raise NotImplementedError

    def flag(self, option: str) -> bool:
        """Whether an option is true. Spark reads options' names in any case."""
        return {key.lower(): str(value).lower() for key, value in self.options.items()}.get(option.lower()) == "true"

    def error(self, message: str, field: str | None = None) -> JobError:
        return JobError(message, node=self.node, field=field)


def resolve_columns(target: Target, df: DataFrame, field: str) -> list[str]:
    """The columns that one of a target's fields lists, as the rows spell them."""
    spelling = {name.lower(): name for name in df.columns}
    for name in getattr(target, field):
        if name.lower() not in spelling:
            raise target.error(f"There is no column {name}. The columns are: {', '.join(df.columns)}.", field)
    return [spelling[name.lower()] for name in getattr(target, field)]
