"""Local checkpoints: rows that are computed once, and kept on the executors until the run ends."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from pyspark.sql import DataFrame

if TYPE_CHECKING:
    from .run import Run
    from .target import Target


def checkpoint_and_count(run: Run, df: DataFrame, *, kept_by: Target | None = None) -> tuple[DataFrame, int]:
    """Computes the rows, and gives their number. They outlast the run only if `kept_by` commits."""
    checkpointed = checkpoint(run, df, kept_by=kept_by)
    return checkpointed, checkpointed.count()


def checkpoint(run: Run, df: DataFrame, *, kept_by: Target | None = None) -> DataFrame:
    """The rows are fixed by the first action on them, which must read them all."""
    checkpointed = df.localCheckpoint(eager=False)
    if run.on_connect:
        release_at_end(run, checkpointed)
    else:
        blocks = checkpointed._jdf.queryExecution().logical().rdd()
        run.cleanup.defer(lambda: kept_by in run.plan.written or blocks.unpersist(False))
    return checkpointed


def materialize(run: Run, df: DataFrame) -> DataFrame:
    """Fixes rows that might differ if they were computed again, so that the rows checked are the rows written."""
    if run.dry_run:
        return df
    checkpointed, rows = checkpoint_and_count(run, df)
    if source := run.plan.counted_as(df):
        source.df, source.rows = checkpointed, rows
    return checkpointed


def release_at_end(run: Run, checkpointed: DataFrame) -> DataFrame:
    """Has the run, and not the garbage collector, tell a Connect server to forget a checkpoint.

    The client's finaliser may run in the middle of another call, and then waits for ever for a lock of gRPC's that its
    own thread holds.
    """
    if run.on_connect:
        from pyspark.sql.connect.plan import RemoveRemoteCachedRelation  # It needs gRPC, which classic Spark may lack.

        relation: Any = checkpointed._plan
        client = cast(Any, run.spark).client

        def release() -> None:
            command = RemoveRemoteCachedRelation(relation).command(client)
            relation._relation_id = None  # The finaliser does nothing for a relation without one.
            client.execute_command(command)

        run.cleanup.defer(release)
    return checkpointed
