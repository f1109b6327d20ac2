"""Plain files where none can be renamed: on an object store, or on a Connect server's own disks."""

from __future__ import annotations

from collections.abc import Iterable
from urllib.parse import unquote

from pyspark.sql import DataFrame

from ..engine.errors import JobError
from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.target import Target


def unsafe_overwrite_error(run: Run, target: Target, what: str) -> JobError:
    cause = (
        "this Spark Connect server cannot rename files, and this machine has no way to them as the server's user"
        if run.on_connect
        else "this store cannot rename files in one step"
    )
    return target.error(
        f"Replacing {what} could lose its rows in a crash, since {cause}. "
        "Set the format to delta, or set allow_unsafe_overwrite to accept that.",
        "allow_unsafe_overwrite",
    )


def replaced_partition(target: Target, df: DataFrame, data_files: Iterable[str]) -> str | None:
    """The folder of a partition that has both stored files and rows of `df`."""
    folders = {file.rpartition("/")[0] for file in data_files}
    stored = {tuple(unquote(name.partition("=")[2]) for name in folder.split("/")): folder for folder in folders}
    if not stored:
        return None
    values = df.selectExpr(*(f"CAST({backticked(name)} AS STRING)" for name in target.partition_by)).distinct()
    keys = (tuple(value or "__HIVE_DEFAULT_PARTITION__" for value in row) for row in values.collect())
    return next((stored[key] for key in keys if key in stored), None)
