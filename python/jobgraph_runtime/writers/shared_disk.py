"""Finds out whether a Spark Connect server writes to this machine's disk."""

from __future__ import annotations

import errno

from pyspark.errors import PySparkException

from ..engine.paths import escape_glob
from ..engine.run import Run
from ..engine.spark_errors import is_disk_full
from ..stores.atomic_folder import LocalFolder
from ..stores.file_system import input_files
from .staging import Staging


def shares_disk(run: Run, location: str, staging: Staging) -> bool:
    """The server must see a file that is made here, and make one that this process may move."""
    folder, probe = staging.folder, f"{staging.own}/_probe"
    assert isinstance(folder, LocalFolder)
    try:
        staging.recover()
        staging.open()
        folder.make_folder(probe)
        folder.write_text(f"{probe}/client", staging.token)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        return False
    try:
        if not input_files(run, escape_glob(f"{location}/{probe}/client")):
            return False
        run.spark.range(0, numPartitions=1).selectExpr("'' AS value").write.mode("append").text(f"{location}/{probe}")
    except PySparkException as error:
        run.cancellation.raise_if_requested()
        if is_disk_full(error):
            raise
        return False
    owners = [file.stat().st_uid for file in (folder.root / probe).iterdir()]
    return len(owners) > 1 and len(set(owners)) == 1
