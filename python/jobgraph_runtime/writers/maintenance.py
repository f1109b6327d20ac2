"""OPTIMIZE and VACUUM for a warehouse's tables. Neither changes a row."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine.errors import JobError, RunSkipped
from ..engine.identifiers import table_sql
from ..engine.run import Run
from ..stores.warehouse import Warehouse

RETENTION_CHECK = "spark.databricks.delta.retentionDurationCheck.enabled"
RETAIN_IGNORED = "spark.databricks.delta.vacuum.retentionWindowIgnore.enabled"
LISTING_TASKS = "spark.sql.sources.parallelPartitionDiscovery.parallelism"


def maintain_tables(
    run: Run,
    node: str,
    names: Sequence[str],
    *,
    warehouse: Warehouse,
    optimize: bool = True,
    vacuum: bool = True,
    retain_hours: int | None = None,
    allow_short_retention: bool = False,
) -> None:
    """`names` are tables and layers."""
    tables = tables_among(names, warehouse)
    if run.dry_run:
        return
    if vacuum and retain_hours is not None:
        advice = 'Remove "retain_hours", and set each table\'s property delta.deletedFileRetentionDuration'
        # Set either way, since a cluster may have it off.
        run.settings.set(RETENTION_CHECK, str(not allow_short_retention).lower(), advice)
        # Newer Deltas pass over RETAIN in silence, and would delete what a longer retention was to keep.
        run.settings.set(RETAIN_IGNORED, "false", advice)
    # By default VACUUM lists even the smallest table in 10,000 tasks. Databricks may have "auto" for a number.
    if (tasks := run.settings.effective("spark.sql.shuffle.partitions") or "").isdigit():
        run.settings.prefer(LISTING_TASKS, tasks)
    for table in tables:
        run.cancellation.raise_if_requested()
        removed, added = optimize_table(run, table) if optimize else (None, None)
        if vacuum:
            vacuum_table(run, table, retain_hours)
        run.events.emit("maintained", node=node, path=table, filesRemoved=removed, filesAdded=added, vacuumed=vacuum)


def tables_among(names: Sequence[str], warehouse: Warehouse) -> list[str]:
    layers = dict.fromkeys(name.partition(".")[0] for name in names)
    known = [table.lower() for layer in layers for table in warehouse.tables_in(layer)]
    for name in names:
        if "." in name and name not in known:
            raise JobError(f'There is no table {name}. Run the step that makes it, or remove it from "tables".')
    tables = [table for table in known if table in names or table.partition(".")[0] in names]
    if not tables:
        raise RunSkipped(f"There is no table in {' or '.join(names)} yet.")
    return tables


def optimize_table(run: Run, table: str) -> tuple[int, int]:
    """How many files it replaced, and by how many."""
    metrics = run.spark.sql(f"OPTIMIZE {table_sql(table)}").collect()[0].metrics
    return metrics.numFilesRemoved, metrics.numFilesAdded


def vacuum_table(run: Run, table: str, retain_hours: int | None) -> None:
    retention = "" if retain_hours is None else f" RETAIN {retain_hours} HOURS"
    try:
        run.spark.sql(f"VACUUM {table_sql(table)}{retention}").collect()
    except Exception as error:
        if "retentionDurationCheck" not in str(error):
            raise
        raise JobError(
            f'{table} keeps its versions for more than {retain_hours} hours. Raise or remove "retain_hours", '
            'or set "allow_short_retention".'
        ) from None
