"""Keeps what a user's own Python does to its Spark session from outlasting the run."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from .restrictions import is_refused_on_serverless
from .run import Run


def isolate_session(run: Run) -> None:
    """Relative paths start at the base path, and views, settings and caches end with the run."""
    spark = run.spark

    def views() -> set[str]:
        return {row.viewName for row in spark.sql("SHOW VIEWS").collect() if row.isTemporary}

    def restore(earlier_views: set[str]) -> None:
        kept = {target.path.lower() for target in run.plan.written if target.is_view}
        for view in views() - earlier_views:
            if view.lower() not in kept:
                spark.catalog.dropTempView(view)
        try:
            spark.catalog.clearCache()
        except Exception as error:
            if not is_refused_on_serverless(error):  # Where nothing can be cached either.
                raise

    run.settings.undo_others_at_end()
    run.cleanup.defer(partial(restore, views()))
    if os.path.isdir(run.paths.base):
        run.cleanup.defer(partial(os.chdir, os.getcwd()))
        os.chdir(run.paths.base)
        if not run.on_connect:
            jvm: Any = spark._jvm
            files = jvm.org.apache.hadoop.fs.FileSystem.getLocal(spark._jsc.hadoopConfiguration())
            run.cleanup.defer(partial(files.setWorkingDirectory, files.getWorkingDirectory()))
            files.setWorkingDirectory(jvm.org.apache.hadoop.fs.Path(run.paths.base))
